// A player may leave a unit where it is. That is no action, so only this device knows, and it stops urging a move.

import { game, update } from "./store.js";

/** @import { Game, Unit } from "./types" */

const MOVE = "move";

/** @type {Map<string, string[]>} What each unit was let off, by the moment and its id. */
const excused = new Map();

/** @param {Unit} unit */
export function hasYetToMove({ to_do }) {
  return to_do.split(", ").includes(MOVE);
}

/** @param {Unit} unit */
export function letStay({ id, to_do }) {
  const tasks = to_do.split(", ");
  const key = keyOf(game(), id);
  excused.set(key, [...(excused.get(key) ?? []), ...(tasks.includes(MOVE) ? [MOVE] : tasks)]);
  update({ game: withoutExcusedTasks(game()) });
}

/**
 * @param {Game} view
 * @returns {Game}
 */
export function withoutExcusedTasks(view) {
  const units = view.units.map((unit) => {
    const letOff = excused.get(keyOf(view, unit.id));
    const tasks = unit.to_do.split(", ").filter((task) => !letOff?.includes(task));
    return letOff ? { ...unit, to_do: tasks.join(", ") } : unit;
  });
  return { ...view, units };
}

/**
 * @param {Game} view
 * @param {string} unitId
 */
function keyOf({ id, turn }, unitId) {
  return JSON.stringify([id, turn.round, turn.phase, turn.side, unitId]);
}
