// Lengths in words. Game distances come first, with the tape's beside them when they differ.

import { toLocal, turnDeg } from "../map/geometry.js";
import { board, store } from "./store.js";

/** @import { Pose } from "./types" */

/** @type {Record<string, number>} */
export const MM_PER_TAPE_UNIT = { in: 25.4, cm: 10, studs: 8 };

const NEAR_MM = 8;
const NEAR_DEG = 6;

export function tapeUnit() {
  const gameMm = board().unit.mm;
  const own = Object.keys(MM_PER_TAPE_UNIT).find((unit) => MM_PER_TAPE_UNIT[unit] === gameMm);
  return store.preferences.tapeUnit || own || "cm";
}

/** How many of the tape's units one game unit is. */
export function tapePerGameUnit() {
  return board().mm_per_unit / MM_PER_TAPE_UNIT[tapeUnit()];
}

/**
 * @param {number} length
 * @param {number} [leastDecimals]
 */
export function gameLength(length, leastDecimals = 0) {
  const { symbol, plural, decimals } = board().unit;
  const number = length.toFixed(Math.max(decimals, leastDecimals));
  return `${number} ${number === "1" ? symbol : plural}`;
}

/** @param {number} length In game distances. */
export function tapeLength(length) {
  return `${(length * tapePerGameUnit()).toFixed(1)} ${tapeUnit()}`;
}

/**
 * What a tape would read, or "" where that is the game's distance anyway.
 * @param {number} length
 */
export function tapeNote(length) {
  return Math.abs(tapePerGameUnit() - 1) < 1e-6 ? "" : `${tapeLength(length)} on the tape`;
}

/**
 * What a hand must do to bring a stand to a pose, as the model sees it. "" once it is there.
 * @param {Pose} stand
 * @param {Pose} goal
 */
export function guidance(stand, goal) {
  const near = NEAR_MM / board().mm_per_unit;
  const [ahead, left] = toLocal(stand, goal.at);
  const turn = turnDeg(stand.heading, goal.heading);
  const shifts = [
    Math.abs(ahead) > near && `${tapeLength(Math.abs(ahead))} ${ahead > 0 ? "further" : "back"}`,
    Math.abs(left) > near && `${tapeLength(Math.abs(left))} to its ${left > 0 ? "left" : "right"}`,
  ].filter(Boolean);
  return [
    shifts.length > 0 && `${shifts.join(" and ")} on the tape`,
    Math.abs(turn) > NEAR_DEG && `turn ${Math.round(Math.abs(turn))}° ${turn > 0 ? "left" : "right"}`,
  ]
    .filter(Boolean)
    .join(", ");
}
