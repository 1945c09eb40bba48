// The sheet after a second tap: range and bearing, and for a unit each weapon's odds.

import { h } from "../../lib/dom.js";
import { offerButtons, offerList } from "../acting.js";
import { distance, gameLength, tapeNote } from "../lengths.js";
import { histogramFigure, percent, sideMark, statList, verdictLine } from "../parts.js";
import { setMode, store, unitById, update } from "../store.js";
import { heading } from "./heading.js";
import { showButton } from "./tools.js";

/** @import { Measurement, ModeOf, Odds, Unit } from "../types" */

const SIGHT_WORDS = {
  yes: "In sight.",
  close: "Sight too close to call.",
  no: "Out of sight.",
};
const SHOT_WORDS = { yes: "", close: "Close call.", no: "Cannot fire." };

/**
 * @param {Unit} unit
 * @param {ModeOf<"asking">} mode
 */
export function targetSheet(unit, mode) {
  const target = unitById(mode.target);
  const title = heading([
    sideMark(unit.side),
    unit.name,
    " → ",
    target ? [sideMark(target.side), target.name] : "this spot",
  ]);
  if (!store.tapAnswer) return title;
  const { measurement, off_bow_deg = 0, shots = [], offers, revision } = store.tapAnswer;
  const { spot } = mode;
  const plan = () =>
    spot && setMode({ is: "planning", unit: unit.id, pose: { at: spot, heading: unit.heading } });
  const cards = shots.map((odds, index) =>
    oddsCard(odds, revision, index === 0, () => update({ mode: { ...mode, shot: index } })),
  );
  const hasMajor = shots.some((odds) => !odds.is_minor);
  const folded = cards.filter((_, index) => hasMajor && shots[index].is_minor);
  const listed = cards.filter((card) => !folded.includes(card));
  return [
    title,
    measurement && rangeLine(measurement, off_bow_deg),
    measurement?.sight && verdictLine(measurement.sight, SIGHT_WORDS),
    h("div", { class: "stack" }, listed),
    folded.length > 0 &&
      h(
        "details",
        {},
        h("summary", {}, `Other shots (${folded.length})`),
        h("div", { class: "stack" }, folded),
      ),
    spot && unit.mine && h("button", { class: "primary", onclick: plan }, "Move here"),
    offerList(offers, { revision }),
    target &&
      h("button", { onclick: () => setMode({ is: "asking", unit: target.id }) }, `Select ${target.name}`),
  ];
}

/**
 * @param {Measurement} measurement
 * @param {number} offBowDeg
 */
function rangeLine({ range, error, ends }, offBowDeg) {
  const degrees = Math.round(Math.abs(offBowDeg));
  const bearing = degrees === 0 ? "dead ahead" : `${degrees}° ${offBowDeg > 0 ? "left" : "right"}`;
  const notes = [bearing, tapeNote(distance(...ends))].filter(Boolean).join(" · ");
  return h(
    "div",
    { class: "row" },
    h(
      "p",
      { class: "grow" },
      h("span", { class: "huge" }, gameLength(range)),
      h("small", {}, error >= 0.005 && ` ±${error.toFixed(2)}`),
      " ",
      h("small", { class: "own-line" }, notes),
    ),
    showButton(ends, gameLength(range)),
  );
}

/**
 * @param {Odds} odds
 * @param {number} revision
 * @param {boolean} isBest Only the best shot has its reckoning unfolded.
 * @param {() => void} drawEvidence
 */
function oddsCard(odds, revision, isBest, drawEvidence) {
  const { verdict, fire } = odds;
  const isAllowed = verdict.answer !== "no";
  const chances = odds.chances.map(({ label, value }) =>
    h("div", {}, h("dt", {}, label), h("dd", { class: "large" }, percent(value))),
  );
  const modifiers = odds.modifiers.map(({ label, value, rule }) =>
    h("li", {}, h("b", {}, value), ` ${label}`, rule && h("small", {}, ` · ${rule}`)),
  );
  const reckoning = [
    modifiers.length > 0 && h("ul", { class: "plain fine" }, modifiers),
    statList(odds.stats),
  ];
  const working = [
    chances.length > 0 &&
      h(
        "div",
        { class: "row" },
        h("dl", { class: "stats" }, chances),
        odds.histogram && histogramFigure(odds.histogram),
      ),
    fire && offerButtons(fire, { revision, isPrimary: isAllowed }),
    isBest || !isAllowed || !odds.to_roll
      ? [odds.to_roll && h("p", { class: "fine" }, odds.to_roll), reckoning]
      : h("details", {}, h("summary", {}, odds.to_roll), h("div", { class: "stack" }, reckoning)),
  ];
  return h(
    "article",
    { class: "card stack odds", key: odds.label, onpointerdown: drawEvidence },
    h("h3", {}, odds.label),
    (verdict.answer !== "yes" || verdict.reason) && verdictLine(verdict, SHOT_WORDS),
    isAllowed
      ? working
      : (fire || chances.length > 0) &&
          h("details", {}, h("summary", {}, "If it could"), h("div", { class: "stack" }, working)),
  );
}
