// Edits that are not saved yet, to values that someone else may change meanwhile.

/** @import { Values } from "./types" */

export class Draft {
  /** @type {Values} Only the fields that the player has set. */
  changes = {};
  /** @type {Values} */
  #recorded = {};

  /** @param {Values} changes */
  set(changes) {
    Object.assign(this.changes, changes);
  }

  /**
   * Take in the values now on record. Within an edited group or list, what the player left alone follows them.
   * @param {Values} recorded
   */
  follow(recorded) {
    for (const [name, edited] of Object.entries(this.changes)) {
      if (name in this.#recorded) this.changes[name] = merged(this.#recorded[name], edited, recorded[name]);
    }
    this.#recorded = recorded;
  }
}

/**
 * A three-way merge, in which the player's edit wins a conflict.
 * @param {any} original
 * @param {any} edited
 * @param {any} latest
 * @returns {unknown}
 */
function merged(original, edited, latest) {
  if (JSON.stringify(original) === JSON.stringify(edited)) return latest;
  const all = [original, edited, latest];
  if (!all.every((value) => value !== null && typeof value === "object")) return edited;
  if (!Array.isArray(edited)) {
    const names = Object.keys({ ...latest, ...edited });
    return Object.fromEntries(
      names.map((name) => [name, merged(original[name], edited[name], latest[name])]),
    );
  }
  // Once rows are added or removed, there is no telling which is which.
  const rowsMatch = all.every((rows) => rows.length === edited.length);
  return rowsMatch ? edited.map((row, index) => merged(original[index], row, latest[index])) : edited;
}
