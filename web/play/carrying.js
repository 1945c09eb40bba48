// The models that the rules have moved, and that a hand has yet to carry to their places.

import { through } from "../map/geometry.js";
import { mmFromGame } from "../map/viewport.js";
import { guidance } from "./lengths.js";
import { game, isInMyCare, store, strays, update } from "./store.js";

/** @import { Point, Unit } from "./types" */

/** @type {Set<string>} The errands that the player has chosen to leave. */
const left = new Set();
/** @type {Set<string>} Each unit of the task under way, those already carried too. */
const inTask = new Set();

/** The demo's hand does its own carrying, a place off the table cannot be reached, and the end frees all. */
export function toCarry() {
  if (store.room?.is_demo || game().result) return [];
  return strays("aside").flatMap(({ unit, stand }) => {
    if (!unit.at || !isOnTheTable(unit.at) || left.has(errand(unit))) return [];
    const goal = { at: unit.at, heading: unit.heading };
    const way = guidance(stand, goal);
    return way ? { unit, stand, goal, way } : [];
  });
}

/** @returns {{unit: Unit, way: string}[]} This seat's share. A model's `way` is "" once it has arrived. */
export function carryingTask() {
  const ways = new Map(toCarry().flatMap(({ unit, way }) => (isInMyCare(unit) ? [[unit.id, way]] : [])));
  if (!ways.size) inTask.clear();
  for (const id of ways.keys()) inTask.add(id);
  return game()
    .units.filter(({ id }) => inTask.has(id))
    .map((unit) => ({ unit, way: ways.get(unit.id) ?? "" }));
}

/** Let the models stand where they are, until the rules move them again. */
export function leaveThemStanding() {
  for (const { unit } of toCarry()) left.add(errand(unit));
  update();
}

/** @param {Point} at */
export function isOnTheTable(at) {
  const [least, lowest, most, highest] = store.table.extent_mm ?? [0, 0, ...game().layout.size_mm];
  const [x, y] = through(mmFromGame(game()), at);
  return x >= least && x <= most && y >= lowest && y <= highest;
}

/** @param {Unit} unit */
function errand({ id, at, heading }) {
  return JSON.stringify([game().id, id, at, heading]);
}
