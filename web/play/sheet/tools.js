// The sheets of three tools: the free ruler, tapping points for a form, and stepping back through the game.

import { h } from "../../lib/dom.js";
import { post } from "../../lib/http.js";
import { bearingDeg, distance } from "../../map/geometry.js";
import { attempt } from "../dialog.js";
import { closeUpFigure } from "../dialogs/pictures.js";
import { entryText } from "../entries.js";
import { icon } from "../icons.js";
import { gameLength, tapeNote } from "../lengths.js";
import { backToWatching, game, setMode, store } from "../store.js";
import { outcomeLine } from "./layout.js";

/** @import { Choice } from "../choices.js" */
/** @import { Content } from "./layout.js" */
/** @import { ModeOf, Point } from "../types" */

/**
 * @param {Point[]} ends
 * @param {string} text
 * @returns {Choice}
 */
export function showChoice(ends, text) {
  return { label: "Show everyone", run: () => attempt(() => post("/ui/show", { ends, text })) };
}

/**
 * @param {ModeOf<"measuring">} mode
 * @returns {Content}
 */
export function rulerSheet({ points }) {
  const ruler = { title: "Ruler", leave: backToWatching };
  if (points.length < 2) {
    return {
      ...ruler,
      body: outcomeLine({ sentence: points.length ? "Tap the other end." : "Tap two spots." }),
    };
  }
  const length = distance(points[0], points[1]);
  const note = `Bearing ${Math.round(bearingDeg(points[0], points[1]))}°`;
  const figure = gameLength(length, 1);
  return {
    ...ruler,
    body: outcomeLine({ figure, sentence: tapeNote(length), note }),
    main: showChoice(points, figure),
  };
}

/**
 * @param {ModeOf<"picking">} mode
 * @returns {Content}
 */
export function pickingSheet(mode) {
  const { input, points, finish } = mode;
  const isImpossible = points.length < (input.lowest ?? 0);
  const use = { label: `Use these (${points.length})`, isImpossible, run: () => finish(points) };
  const takeBack = { label: "Take back", run: () => setMode({ ...mode, points: points.slice(0, -1) }) };
  return {
    title: input.label,
    leave: () => finish(null),
    body: h("p", {}, input.help || "Tap the map."),
    main: input.widget === "points" ? use : null,
    others: [points.length > 0 && takeBack],
  };
}

/**
 * @param {ModeOf<"replaying">} mode
 * @returns {Content}
 */
export function replaySheet({ revision }) {
  const newest = game().revision;
  /** @param {number} wanted */
  const go = (wanted) => setMode({ is: "replaying", revision: wanted });
  const slider = { type: "range", min: 0, max: newest, value: revision, "aria-label": "Moment" };
  const past = store.pastBoard;
  const closeUps = (past && store.pastPictures?.close_ups.map((closeUp) => closeUpFigure(closeUp))) ?? [];
  const controls = h(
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
  );
  return {
    title: ["Looking back ", h("small", {}, `${revision} of ${newest}`)],
    leave: backToWatching,
    body: [
      controls,
      past &&
        h("div", { role: "status" }, past.last ? entryText(past.last) : h("p", {}, "The start of the game.")),
      closeUps.length > 0 && h("div", { class: "close-ups" }, closeUps),
    ],
  };
}
