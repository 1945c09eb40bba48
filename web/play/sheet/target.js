// The sheet after a second tap: the best shot's chance, or else the range.

import { h } from "../../lib/dom.js";
import { distance } from "../../map/geometry.js";
import { act } from "../acting.js";
import { choiceOf, choicesOf } from "../choices.js";
import { explained, term } from "../help/terms.js";
import { gameLength, tapeNote } from "../lengths.js";
import { histogramFigure, named, percent, statList, verdictLine } from "../parts.js";
import { backToWatching, chosenShot, setMode, store, unitById, update } from "../store.js";
import { outcomeLine } from "./layout.js";
import { nextStep } from "./next.js";
import { showChoice } from "./tools.js";

/** @import { Choice } from "../choices.js" */
/** @import { Content } from "./layout.js" */
/** @import { Measurement, ModeOf, Odds, TapAnswer, Unit } from "../types" */

const SIGHT_WORDS = { yes: "In sight.", close: "Sight too close to call.", no: "Out of sight." };
const SHOT_WORDS = { yes: "", close: "Close call.", no: "Cannot fire." };
/** An error below this would be shown as ±0.00. */
const LEAST_ERROR_SHOWN = 0.005;

/**
 * @param {Unit} unit
 * @param {ModeOf<"asking">} mode
 * @returns {Content}
 */
export function targetSheet(unit, mode) {
  const target = unitById(mode.target);
  const title = [named(unit.name, unit.side), " → ", target ? named(target.name, target.side) : "this spot"];
  const answer = store.tapAnswer;
  if (!answer) return { title, leave: backToWatching };
  const { measurement, shots = [], offers, revision } = answer;
  const isFriend = target?.side === unit.side;
  // A shot at one's own side is there to be chosen, but is never put forward.
  const shot = isFriend && !mode.shot && shots.some(({ fire }) => fire) ? undefined : chosenShot();
  const isAllowed = shot?.verdict.answer !== "no";
  const fire = shot?.fire && { ...choiceOf(shot.fire, { revision }), objection: "" };
  const choices = choicesOf(offers, { revision });
  const select = target
    ? {
        label: `Select ${target.name}`,
        run: () => setMode({ is: "asking", unit: target.id }),
        isRare: !target.mine,
      }
    : null;
  const show = measurement && showChoice(measurement.ends, gameLength(measurement.range));
  const offered = choices.find(({ isRare }) => !isRare);
  const main =
    (isAllowed && fire) || moveChoice(unit, mode) || offered || (isFriend ? select : wayOn(unit)) || show;
  const otherShots = shots.filter((odds) => odds !== shot);
  const usable = otherShots.filter(({ verdict, is_minor }) => verdict.answer !== "no" && !is_minor).length;
  const others = [
    ...choices,
    usable > 0 && !isFriend && { label: `Other shots (${usable})`, run: () => update({ fold: "more" }) },
    !isAllowed && fire && { ...fire, label: `${fire.label} anyway`, isRare: true },
    select && { ...select, isRare: select.isRare || !isFriend },
    show && { ...show, isRare: Boolean(shot?.fire) },
    ...restatement([unit, target], answer),
  ];
  return {
    title,
    leave: backToWatching,
    body: measurement
      ? [
          shot?.chances.length && (isAllowed || shot.is_untimely)
            ? chanceOutcome(shot, measurement)
            : rangeOutcome(answer, measurement, shot),
          gapNote(answer),
        ]
      : h("p", { class: "hint" }, "They are not on the same map, so there is no range between them."),
    main,
    others: others.filter((choice) => !choice || choice.label !== main?.label),
    why:
      measurement && (shot?.chances.length || measurement.sight) ? working(answer, measurement, shot) : null,
    more:
      otherShots.length > 0 &&
      h(
        "div",
        { class: "shots" },
        otherShots.map((odds) => shotButton(odds, mode)),
      ),
  };
}

/**
 * @param {Odds} shot
 * @param {Measurement} measurement
 */
function chanceOutcome({ label, chances, headline, note, verdict }, { range }) {
  const last = chances[chances.length - 1];
  const facts = [label, gameLength(range)].join(" · ");
  return [
    outcomeLine({
      figure: percent(last.value),
      sentence: headline || last.label,
      note: facts,
    }),
    note && h("p", { class: "note" }, explained(note)),
    (verdict.answer === "close" || verdict.reason) && verdictLine({ ...verdict, rule: "" }, SHOT_WORDS),
  ];
}

/**
 * @param {TapAnswer} answer
 * @param {Measurement} measurement
 * @param {Odds | undefined} shot
 */
function rangeOutcome(answer, measurement, shot) {
  const { range, sight } = measurement;
  const isRefused = shot?.verdict.answer === "no";
  const sentence = isRefused ? shot.verdict.reason : sight ? SIGHT_WORDS[sight.answer] : "";
  const note = [isRefused && `${shot.label} cannot fire`, ...rangeNotes(answer, measurement)]
    .filter(Boolean)
    .join(" · ");
  return [
    outcomeLine({ figure: gameLength(range), sentence, note, tone: isRefused ? "long" : "" }),
    shot && !shot.chances.length && statList(shot.stats),
  ];
}

/**
 * @param {TapAnswer} answer
 * @param {Measurement} measurement
 */
function rangeNotes({ off_bow_deg = 0 }, { error, ends }) {
  const degrees = Math.round(Math.abs(off_bow_deg));
  const bearing = degrees === 0 ? "dead ahead" : `${degrees}° ${off_bow_deg > 0 ? "left" : "right"}`;
  return [error >= LEAST_ERROR_SHOWN && `±${error.toFixed(2)}`, bearing, tapeNote(distance(...ends))].filter(
    Boolean,
  );
}

/** @param {TapAnswer} answer */
function gapNote({ range_between_stands: range }) {
  // The demo's hand is still on its way, and nobody holds a tape to its models.
  if (typeof range !== "number" || store.room?.is_demo) return null;
  return h(
    "p",
    { class: "hint" },
    `A model is a little off its place. As they stand, the range is ${gameLength(range)}.`,
  );
}

/**
 * @param {(Unit | undefined)[]} pair
 * @param {TapAnswer} answer
 * @returns {Choice[]}
 */
function restatement(pair, { range_between_stands, revision }) {
  const actions = pair.flatMap((unit) => {
    const stand = unit?.mine && store.table.stands[unit.id];
    return stand && stand.standing === "in-place"
      ? { type: "place", unit: unit.id, at: stand.at, heading: stand.heading }
      : [];
  });
  if (typeof range_between_stands !== "number" || !actions.length) return [];
  const label = actions.length > 1 ? "Record them as they stand" : "Record mine as it stands";
  return [{ label, isRare: true, run: () => act({ type: "batch", actions }, { revision }) }];
}

/**
 * With nothing to do to this target, go on with the unit's own turn, or else with the next.
 * @param {Unit} unit
 * @returns {Choice | null}
 */
function wayOn({ id, name, mine, to_do }) {
  if (!mine || !to_do) return nextStep();
  return { label: `Back to ${name}`, run: () => setMode({ is: "asking", unit: id }) };
}

/**
 * @param {Unit} unit
 * @param {ModeOf<"asking">} mode
 * @returns {Choice | null}
 */
function moveChoice({ id, mine, heading }, { spot }) {
  if (!spot || !mine) return null;
  return {
    label: "Move here",
    run: () => setMode({ is: "planning", unit: id, pose: { at: spot, heading } }),
  };
}

/**
 * @param {TapAnswer} answer
 * @param {Measurement} measurement
 * @param {Odds | undefined} shot
 */
function working(answer, measurement, shot) {
  const range = [
    h(
      "p",
      {},
      h("b", {}, `Range ${gameLength(measurement.range)} `),
      h("small", {}, rangeNotes(answer, measurement).join(" · ")),
    ),
    measurement.sight && verdictLine(measurement.sight, SIGHT_WORDS),
  ];
  if (!shot?.chances.length) return range;
  const chances = shot.chances.map(({ label, value }) => ({
    label,
    value: percent(value),
    tone: /** @type {const} */ ("plain"),
  }));
  const modifiers = shot.modifiers.map(({ label, value, rule }) =>
    h("li", {}, h("b", {}, value), ` ${label}`, rule && h("small", {}, " · ", term(rule))),
  );
  return [
    range,
    shot.verdict.answer !== "yes" && verdictLine(shot.verdict, SHOT_WORDS),
    statList([...chances, ...shot.stats]),
    shot.to_roll && h("p", {}, h("small", {}, "Roll "), explained(shot.to_roll)),
    modifiers.length > 0 && h("ul", { class: "plain fine" }, modifiers),
    shot.histogram && histogramFigure(shot.histogram),
  ];
}

/**
 * @param {Odds} odds
 * @param {ModeOf<"asking">} mode
 */
function shotButton({ label, verdict, chances, headline }, mode) {
  const last = chances[chances.length - 1];
  const isAllowed = verdict.answer !== "no";
  const note = isAllowed ? headline || last?.label : verdict.reason;
  const onclick = () => update({ mode: { ...mode, shot: label }, fold: "" });
  return h(
    "button",
    { class: "shot", key: label, "aria-label": label, "aria-description": note, onclick },
    h("b", { class: isAllowed ? "" : "muted" }, isAllowed && last ? percent(last.value) : "–"),
    h("span", { class: "grow" }, label, h("small", { class: "own-line" }, note)),
  );
}
