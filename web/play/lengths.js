// Geometry, and lengths in words. Game distances come first, with the tape's beside them when they differ.

import { board, store } from "./store.js";

/** @import { Point, Pose } from "./types" */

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
  const { symbol, decimals } = board().unit;
  return `${length.toFixed(Math.max(decimals, leastDecimals))} ${symbol}`;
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
  return Math.abs(tapePerGameUnit() - 1) < 1e-6 ? "" : `tape ${tapeLength(length)}`;
}

/**
 * @param {Point} first
 * @param {Point} second
 */
export function distance(first, second) {
  return Math.hypot(second[0] - first[0], second[1] - first[1]);
}

/**
 * @param {Point} from
 * @param {Point} to
 */
export function bearingDeg(from, to) {
  return ((Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI + 360) % 360;
}

/**
 * The shorter turn between two headings; positive is to the left.
 * @param {number} fromDeg
 * @param {number} toDeg
 */
export function turnDeg(fromDeg, toDeg) {
  return ((((toDeg - fromDeg) % 360) + 540) % 360) - 180;
}

/**
 * @param {Point} vector
 * @param {number} angleDeg
 * @returns {Point}
 */
export function rotate([x, y], angleDeg) {
  const angle = (angleDeg * Math.PI) / 180;
  return [x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle)];
}

/**
 * A point as a pose sees it: x ahead, y to the left.
 * @param {Pose} pose
 * @param {Point} point
 */
export function toLocal(pose, point) {
  return rotate([point[0] - pose.at[0], point[1] - pose.at[1]], -pose.heading);
}

/**
 * @param {Pose} pose
 * @param {Point} local
 * @returns {Point}
 */
export function toWorld(pose, local) {
  const [x, y] = rotate(local, pose.heading);
  return [pose.at[0] + x, pose.at[1] + y];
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
  return [
    Math.abs(ahead) > near && `${tapeLength(Math.abs(ahead))} ${ahead > 0 ? "further" : "back"}`,
    Math.abs(left) > near && `${tapeLength(Math.abs(left))} to its ${left > 0 ? "left" : "right"}`,
    Math.abs(turn) > NEAR_DEG && `turn ${Math.round(Math.abs(turn))}° ${turn > 0 ? "left" : "right"}`,
  ]
    .filter(Boolean)
    .join(", ");
}
