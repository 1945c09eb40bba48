// Which shapes belong on the map just now.

import { distance } from "../../map/geometry.js";
import { TONE_OF_ANSWER } from "../../map/map-view.js";
import { toCarry } from "../carrying.js";
import { gameLength } from "../lengths.js";
import { chosenShot, proposal, showsTable, store } from "../store.js";

/** @import { Point, Shape, Tone } from "../types" */

export function evidence() {
  const { showing } = store;
  const shown = showing ? [line(showing.ends, "warn", `${showing.by}: ${showing.text}`)] : [];
  return [...guides(), ...ofMode(), ...shown];
}

/** @returns {Shape[]} */
function ofMode() {
  const { mode } = store;
  if (mode.is === "asking") return store.isResultOpen ? [] : ofTap();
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

function ofTap() {
  const { shapes = [], measurement } = store.tapAnswer ?? {};
  if (!measurement) return shapes;
  const tone = measurement.sight ? TONE_OF_ANSWER[measurement.sight.answer] : "info";
  const drawn = [...shapes, ...(chosenShot()?.shapes ?? []), ...measurement.shapes];
  const range = line(measurement.ends, tone, gameLength(measurement.range));
  return [...drawn, range];
}

/** From each stand that has yet to be carried somewhere, to that place. */
function guides() {
  if (!showsTable()) return [];
  return toCarry().map(({ stand, goal }) => ({
    ...line([stand.at, goal.at], "warn"),
    kind: /** @type {const} */ ("arrow"),
    dashed: true,
  }));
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
