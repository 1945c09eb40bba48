// An entry of the log, with its dice.

import { h } from "../lib/dom.js";
import { explained, term } from "./help/terms.js";
import { lineList } from "./parts.js";

/** @import { Children } from "../lib/dom.js" */
/** @import { Entry, RollRecord } from "./types" */

const MOST_DICE_SHOWN = 10;

/**
 * @param {Entry} entry
 * @returns {Children}
 */
export function entryText({ text, rolls, overruled }) {
  return [
    h("p", { class: "lines" }, explained(text)),
    rollList(rolls, true),
    lineList(
      overruled.map((reason) => `Overruled: ${reason}`),
      "warn fine",
    ),
  ];
}

/**
 * @param {RollRecord[]} rolls
 * @param {boolean} [withInstructions]
 */
export function rollList(rolls, withInstructions = false) {
  const rows = rolls.map((roll) =>
    h(
      "li",
      {},
      h("span", { class: "what" }, term(roll.label), withInstructions && ` (${roll.instruction})`),
      h("span", { class: "dice" }, dice(roll.shown)),
      h("b", {}, resultInWords(roll)),
    ),
  );
  return rows.length > 0 && h("ul", { class: "plain rolls" }, rows);
}

/** @param {number[]} shown */
function dice(shown) {
  if (!shown.length) return h("small", {}, "own dice");
  const unshown = shown.length - MOST_DICE_SHOWN;
  return [
    shown.slice(0, MOST_DICE_SHOWN).map((face) => [h("span", { class: "die" }, face), " "]),
    unshown > 0 && h("small", {}, `+${unshown} more`),
  ];
}

/** @param {RollRecord} roll */
function resultInWords({ asks_for, instruction, result, shown }) {
  // Entries of the first release do not say what was asked for, but their instruction shows it.
  const countsPasses = asks_for ? asks_for === "hits" : instruction.includes("need");
  if (!countsPasses) return `= ${result}`;
  if (shown.length === 1) return result ? "passed" : "failed";
  return `${result || "none"} passed`;
}
