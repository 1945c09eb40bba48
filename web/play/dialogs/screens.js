// How to put the game on a TV or a projector, and the demo's simulated projector.

import { h } from "../../lib/dom.js";
import { get, post } from "../../lib/http.js";
import { attempt, openDialog } from "../dialog.js";
import { checkbox } from "../forms.js";
import { isPlayer, prefer, store, update } from "../store.js";

/** @import { Projector, ScreenAddresses } from "../types" */

const DEMO_FRAME_MS = 250;

let demoFrame = 0;

export function openScreens() {
  /** @type {ScreenAddresses} */
  let addresses;
  openDialog({
    title: "TV and projector",
    async load() {
      addresses = await get("/ui/screen/addresses");
    },
    body: () => [
      h("fieldset", { class: "stack join" }, h("legend", {}, "TV"), tv(addresses.screen)),
      h(
        "fieldset",
        { class: "stack" },
        h("legend", {}, "Projector"),
        store.room?.is_demo ? demoButton() : projector(addresses.projector),
      ),
      isPlayer() &&
        checkbox("On my turn, show what I am weighing", store.preferences.showsOnScreens, (showsOnScreens) =>
          prefer({ showsOnScreens }),
        ),
    ],
  });
}

/** @param {string} url */
function tv(url) {
  const src = `/ui/screen/code.svg?version=${store.room?.join_version}`;
  return [
    h("img", {
      class: "code",
      loading: "lazy",
      src,
      alt: "QR code for the table screen",
      width: 150,
      height: 150,
    }),
    h("p", {}, h("small", {}, "Scan it, or type this in the TV's browser"), address(url)),
    h("a", { class: "button", href: "/screen", target: "_blank" }, "Open the table screen here"),
  ];
}

/** @param {string | null} url */
function projector(url) {
  const state = store.room?.projector && statusLine(store.room.projector);
  if (!url) return state || h("p", { class: "muted" }, "The host can throw the map onto the table itself.");
  return [
    state || h("p", {}, "Aim it at the table. Drag its window onto it, and click there. It aligns itself."),
    !state &&
      h("a", { class: "button", href: "/projector", target: "_blank" }, "Open the projector's window"),
    h("p", { class: "join" }, h("small", {}, "Or type this on the device that feeds it"), address(url)),
  ];
}

/**
 * With no more to type than a browser needs.
 * @param {string} url
 */
function address(url) {
  return h("b", { class: "address" }, url.replace("http://", ""));
}

/** @param {Projector} projector */
function statusLine({ error_mm, problem }) {
  const aligned =
    error_mm !== null && `Aligned. Its dots fell within ${error_mm.toFixed(1)} mm of their places.`;
  return h(
    "p",
    { role: "status", class: aligned ? "good" : problem && "warn" },
    aligned || problem || "Aligning…",
  );
}

/** @param {string} step */
function work(step) {
  return attempt(() => post("/ui/demo/projector", { do: step }));
}

function demoButton() {
  if (!isPlayer())
    return h("p", { class: "muted" }, "A player can switch on the demo's simulated projector.");
  const onclick = async () => {
    if (store.room?.projector || (await work("switch-on"))) openDemoProjector();
  };
  return h("button", { onclick }, "Try a simulated projector");
}

function openDemoProjector() {
  // Each picture asks for the next once it has come, so a slow laptop is never asked for more than it can give.
  const next = () =>
    setTimeout(() => {
      demoFrame += 1;
      update();
    }, DEMO_FRAME_MS);
  /** @type {(label: string, step: string) => Element} */
  const button = (label, step) => h("button", { class: "grow", key: step, onclick: () => work(step) }, label);
  openDialog({
    title: "Simulated projector",
    body() {
      const projector = store.room?.projector;
      const src = `/ui/demo/camera.jpg?frame=${demoFrame}`;
      const alt = "What the simulated camera sees";
      return [
        h("img", { class: "demo-camera", loading: "lazy", src, alt, onload: next, onerror: next }),
        projector ? statusLine(projector) : h("p", {}, "It is off."),
        h("small", {}, "It stays on while you play: its light shows in the picture under the map."),
        h(
          "div",
          { class: "row wrap" },
          projector
            ? [
                button("Bump it", "bump-projector"),
                button("Bump the camera", "bump-camera"),
                button("Switch off", "switch-off"),
              ]
            : button("Switch on", "switch-on"),
        ),
      ];
    },
  });
}
