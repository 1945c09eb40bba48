// Which shapes belong on the map just now.

import { distance, gameLength, guidance } from "../lengths.js";
import { TONE_OF_ANSWER } from "../parts.js";
import { board, proposal, shownMap, showsTable, store, strays } from "../store.js";

/** @import { ModeOf, Point, Shape, Tone } from "../types" */

/**
 * The game's standing shapes, and those of the moment, which draw over them.
 * @returns {{standing: Shape[], current: Shape[]}}
 */
export function evidence() {
  const { showing } = store;
  const shown = showing ? [line(showing.ends, "warn", `${showing.by}: ${showing.text}`)] : [];
  return { standing: board().maps[shownMap()] ?? [], current: [...guides(), ...ofMode(), ...shown] };
}

/** @returns {Shape[]} */
function ofMode() {
  const { mode } = store;
  if (mode.is === "asking") return ofTap(mode);
  if (mode.is === "planning")
    return [...(store.planAnswer?.shapes ?? []), ...(store.planAnswer?.move.shapes ?? [])];
  if (mode.is === "picking") return [line(mode.points, "info")];
  if (mode.is === "measuring" && mode.points.length === 2) {
    return [line(mode.points, "info", gameLength(distance(mode.points[0], mode.points[1]), 1))];
  }
  const move = proposal()?.stand.move;
  const region = move?.verdict.answer === "no" ? (store.planAnswer?.shapes ?? []) : [];
  return [...region, ...(move?.shapes ?? [])];
}

/** @param {ModeOf<"asking">} mode */
function ofTap(mode) {
  const { shapes = [], measurement, shots = [] } = store.tapAnswer ?? {};
  if (!measurement) return shapes;
  const tone = measurement.sight ? TONE_OF_ANSWER[measurement.sight.answer] : "info";
  const drawn = [...shapes, ...(shots[mode.shot ?? 0]?.shapes ?? []), ...measurement.shapes];
  const range = line(measurement.ends, tone, gameLength(measurement.range));
  return [...drawn, range];
}

/** From each stand that has yet to be carried somewhere, to that place. */
function guides() {
  if (!showsTable()) return [];
  return strays("aside").flatMap(({ unit, stand }) =>
    unit.at && guidance(stand, { at: unit.at, heading: unit.heading })
      ? { ...line([stand.at, unit.at], "faint"), kind: /** @type {const} */ ("arrow"), dashed: true }
      : [],
  );
}

/**
 * @param {Point[]} points
 * @param {Tone} tone
 * @param {string} [label]
 * @returns {Shape}
 */
function line(points, tone, label) {
  return { kind: "line", paths: [points], tone, label };
}
