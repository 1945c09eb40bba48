// The sheets of three tools: the free ruler, tapping points for a form, and stepping back through the game.

import { h } from "../../lib/dom.js";
import { post } from "../../lib/http.js";
import { attempt } from "../dialog.js";
import { icon } from "../icons.js";
import { bearingDeg, distance, gameLength, tapeNote } from "../lengths.js";
import { entryText } from "../parts.js";
import { game, setMode, store } from "../store.js";
import { heading } from "./heading.js";

/** @import { ModeOf, Point } from "../types" */

/**
 * @param {Point[]} ends
 * @param {string} text
 */
export function showButton(ends, text) {
  const onclick = () => attempt(() => post("/ui/show", { ends, text }));
  return h("button", { class: "tight", "aria-label": "Show everyone", onclick }, icon("Show"), "Show");
}

/** @param {ModeOf<"measuring">} mode */
export function rulerSheet({ points }) {
  if (points.length < 2)
    return [heading("Ruler"), h("p", {}, points.length ? "Tap the other end." : "Tap two spots.")];
  const length = distance(points[0], points[1]);
  const notes = [`bearing ${Math.round(bearingDeg(points[0], points[1]))}°`, tapeNote(length)];
  return [
    heading("Ruler"),
    h(
      "div",
      { class: "row" },
      h(
        "p",
        { class: "grow", role: "status" },
        h("span", { class: "huge" }, gameLength(length, 1)),
        " ",
        h("small", {}, notes.filter(Boolean).join(" · ")),
      ),
      showButton(points, gameLength(length, 1)),
    ),
  ];
}

/** @param {ModeOf<"picking">} mode */
export function pickingSheet(mode) {
  const { input, points, finish } = mode;
  const takeBack = () => setMode({ ...mode, points: points.slice(0, -1) });
  const isEnough = points.length >= (input.lowest ?? 0);
  return [
    heading(input.label, () => finish(null)),
    h("p", {}, input.help || "Tap the map."),
    input.widget === "points" &&
      h(
        "div",
        { class: "row" },
        h("button", { disabled: !points.length, onclick: takeBack }, "Take back"),
        h(
          "button",
          { class: "grow primary", disabled: !isEnough, onclick: () => finish(points) },
          `Use these (${points.length})`,
        ),
      ),
  ];
}

/** @param {ModeOf<"replaying">} mode */
export function replaySheet({ revision }) {
  const newest = game().revision;
  /** @param {number} wanted */
  const go = (wanted) => setMode({ is: "replaying", revision: wanted });
  const slider = { type: "range", min: 0, max: newest, value: revision, "aria-label": "Moment" };
  const past = store.pastBoard;
  return [
    heading(["Looking back ", h("small", {}, `${revision} of ${newest}`)]),
    h(
      "div",
      { class: "row" },
      h(
        "button",
        { "aria-label": "Earlier", disabled: revision === 0, onclick: () => go(revision - 1) },
        icon("Back"),
      ),
      h("input", { ...slider, oninput: (event) => go(Number(event.target.value)) }),
      h(
        "button",
        { "aria-label": "Later", disabled: revision >= newest, onclick: () => go(revision + 1) },
        icon("Forward"),
      ),
    ),
    past && h("div", { role: "status" }, past.last ? entryText(past.last) : "The start of the game."),
  ];
}
