// The camera check, which stays beside every step.

import { h } from "../lib/dom.js";
import { useSource } from "./camera.js";
import { outcome, remark, sign } from "./controls.js";
import { lensControls } from "./lens.js";
import { store } from "./store.js";

/** @import { Finding } from "./types.js" */

const ABOUT_TAGS = ["Anchors", "Tag size"];

export function cameraCheck() {
  const { check, status, warnings, camera, picture } = store.live;
  const { source, simulated, lens } = store.settings;
  // While the board is on show, the anchors and the stands are bound to be hidden.
  const findings = check.filter(({ name }) => !store.sitting || !ABOUT_TAGS.includes(name));
  const hasCamera = !!source && !simulated;
  /** @type {Finding} */
  const lensFinding = { name: "Lens", value: lens ?? "estimated", level: "good", cure: "" };
  return [
    h("h2", { id: "check-title" }, "Camera check", camera && h("small", {}, camera)),
    h(
      "div",
      { class: "stack outcome", role: "status" },
      status && remark("bad", status),
      !store.sitting && warnings.map((warning) => remark("poor", warning)),
    ),
    !picture && !status && h("p", { class: "muted" }, "It starts once there is a camera or a photo."),
    picture &&
      h("ul", { class: status ? "findings stale" : "findings" }, [...findings, lensFinding].map(row)),
    hasCamera &&
      h(
        "div",
        { class: "choice" },
        camera && !source.includes("://") && h("button", { onclick: () => useSource(source) }, "Focus again"),
        picture && lensControls(),
      ),
    !store.sitting && outcome("lens"),
  ];
}

/** @param {Finding} finding */
function row({ name, value, level, cure }) {
  return h(
    "li",
    { key: name },
    sign(level),
    h("span", {}, name),
    h("strong", {}, value),
    cure && h("small", {}, cure),
  );
}
