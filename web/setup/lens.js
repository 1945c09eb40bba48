// The optional lens calibration: the board is shown to the camera until the whole picture is covered.

import { h } from "../lib/dom.js";
import { post } from "../lib/http.js";
import { card, outcome, title } from "./controls.js";
import { pdfButton, sheetRow } from "./print.js";
import { attempt, change, store } from "./store.js";

let isFitting = false;

function start() {
  return attempt("lens", async () => {
    await post("/ui/setup/lens/start");
    store.sitting = await post("/ui/setup/lens/look");
    scrollTo(0, 0);
  });
}

export async function lookForBoard() {
  if (!store.sitting || isFitting) return;
  const sitting = await post("/ui/setup/lens/look");
  store.sitting &&= sitting;
}

async function finish() {
  isFitting = true;
  const fit = async () => {
    // Sent as a file, to be given an upload's patience: a fit can take many seconds.
    const { used, summary, settings } = await post("/ui/setup/lens/finish", new Blob());
    store.settings = settings;
    if (used) store.sitting = null;
    const text = `${used ? "" : "Not good enough to use yet. "}${summary.join(" ")}`;
    return /** @type {const} */ ({ level: used ? "good" : "poor", text });
  };
  await attempt("lens", fit, "Working out the lens…");
  isFitting = false;
  store.redraw();
}

function cancel() {
  store.sitting = null;
  store.outcomes.lens = undefined;
  store.redraw();
}

/** The lens's line in the camera check. */
export function lensControls() {
  if (store.sitting) return null;
  const forget = () => attempt("lens", () => change("lens/forget"));
  return [
    h("button", { onclick: start }, "Calibrate lens"),
    store.settings.lens && h("button", { onclick: forget }, "Forget lens"),
  ];
}

/** @param {import("./types.js").Sitting} sitting */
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
