// The camera check, which stays beside every step.

import { h } from "../lib/dom.js";
import { changeCamera } from "./camera.js";
import { outcome, remark, sign } from "./controls.js";
import { lensControls } from "./lens.js";
import { mapWithVerdict } from "./reach.js";
import { shownCamera, store } from "./store.js";

/** @import { Finding, Level, LiveCamera } from "./types.js" */

const ABOUT_TAGS = ["Anchors", "Tag size"];

export function cameraCheck() {
  const { warnings, coverage, cameras } = store.live;
  const camera = shownCamera();
  const settings = store.settings.cameras.find(({ name }) => name === camera?.name);
  const { check = [], status = "", picture = null } = camera ?? {};
  // While the board is on show, the anchors and the stands are bound to be hidden.
  const findings = check.filter(({ name }) => !store.calibration || !ABOUT_TAGS.includes(name));
  /** @type {Finding} */
  const lensFinding = { name: "Lens", value: settings?.lens ?? "estimated", level: "good", cure: "" };
  const news = warnings.filter((warning) => !status || !warning.endsWith(status));
  return [
    h("h2", { id: "check-title" }, "Camera check", camera && h("small", {}, camera.device || camera.name)),
    cameras.length > 1 && !store.calibration && h("div", { class: "choice wrap" }, cameras.map(cameraTab)),
    h(
      "div",
      { class: "stack outcome", role: "status" },
      status && remark("bad", status),
      !store.calibration && news.map((warning) => remark("poor", warning)),
    ),
    !picture && !status && h("p", { class: "muted" }, "It starts once there is a camera or a photo."),
    picture &&
      h("ul", { class: status ? "findings stale" : "findings" }, [...findings, lensFinding].map(row)),
    settings &&
      picture &&
      h(
        "div",
        { class: "choice" },
        settings.is_webcam &&
          h("button", { onclick: () => changeCamera("reopen", settings.name) }, "Focus again"),
        lensControls(settings),
      ),
    !store.calibration && outcome("lens"),
    coverage &&
      !store.calibration &&
      h(
        "details",
        { id: "coverage", open: cameras.length > 1 || coverage.unseen_share > 0 },
        h("summary", {}, cameras.length > 1 ? "What the cameras see together" : "What the camera sees"),
        h("div", { class: "stack" }, mapWithVerdict(coverage)),
      ),
  ];
}

/** @param {LiveCamera} camera */
function cameraTab(camera) {
  const onclick = () => {
    store.shown = camera.name;
    store.redraw();
  };
  return h(
    "button",
    { key: camera.name, "aria-pressed": camera === shownCamera(), onclick },
    sign(worstLevel(camera)),
    camera.name,
  );
}

/**
 * @param {LiveCamera} camera
 * @returns {Level}
 */
function worstLevel({ status, check }) {
  const levels = check.map(({ level }) => level);
  if (status || levels.includes("bad")) return "bad";
  return levels.includes("poor") ? "poor" : "good";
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
