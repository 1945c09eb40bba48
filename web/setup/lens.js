// The optional lens calibration: the board is shown to the camera until the whole picture is covered.

import { h } from "../lib/dom.js";
import { card, outcome, title } from "./controls.js";
import { pdfButton, sheetRow } from "./print.js";
import { ask, attempt, change, store } from "./store.js";

let isFitting = false;
/** The name of the one being calibrated. */
let camera = "";

/** @param {string} name */
function start(name) {
  camera = name;
  return attempt("lens", async () => {
    await ask("lens/start", { camera });
    store.calibration = await ask("lens/look", { camera });
    scrollTo(0, 0);
  });
}

export async function lookForBoard() {
  if (!store.calibration || isFitting) return;
  const calibration = await ask("lens/look", { camera });
  store.calibration &&= calibration;
}

async function finish() {
  isFitting = true;
  const fit = async () => {
    const { used, summary, settings } = await ask("lens/finish", { camera });
    store.settings = settings;
    if (used) store.calibration = null;
    const text = `${used ? "" : "Not good enough to use yet. "}${summary.join(" ")}`;
    return /** @type {const} */ ({ level: used ? "good" : "poor", text });
  };
  await attempt("lens", fit, "Working out the lens…");
  isFitting = false;
  store.redraw();
}

function cancel() {
  store.calibration = null;
  store.outcomes.lens = undefined;
  store.redraw();
}

/** @param {import("./types.js").CameraSettings} settings */
export function lensControls({ name, lens }) {
  if (store.calibration) return null;
  const forget = () => attempt("lens", () => change("lens/forget", { camera: name }));
  return [
    h("button", { onclick: () => start(name) }, "Calibrate lens"),
    lens && h("button", { onclick: forget }, "Forget lens"),
  ];
}

/** @param {import("./types.js").Calibration} calibration */
export function lensStep({ advice, views, wanted_views, share, can_finish }) {
  /** @type {(label: string, value: number, text: string) => Element} */
  const meter = (label, value, text) =>
    h(
      "label",
      { class: "field" },
      h("span", { class: "row" }, h("span", { class: "grow" }, label), text),
      h("meter", { min: 0, max: 1, value }),
    );
  return [
    title("Calibrate the lens", "Optional. It helps most with a wide lens."),
    card(
      "Show the board",
      h("p", { class: "advice", role: "status" }, advice),
      meter("Picture covered", share, `${Math.round(100 * share)}%`),
      meter(
        "Views",
        Math.min(1, views / wanted_views),
        views < wanted_views ? `${views} of ${wanted_views}` : `${views}`,
      ),
      h(
        "p",
        { class: "muted" },
        "Hold it still for a second in each place, tilted a different way each time, until the picture is green.",
      ),
      h(
        "div",
        { class: "choice" },
        h("button", { onclick: cancel }, "Cancel"),
        h("button", { class: "primary", disabled: !can_finish || isFitting, onclick: finish }, "Finish"),
      ),
      outcome("lens"),
    ),
    card(
      "No board yet?",
      sheetRow("Calibration board", "Glue it to something flat", pdfButton("board", "board")),
    ),
  ];
}
