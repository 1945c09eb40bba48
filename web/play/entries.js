// An entry of the log, with its dice.

import { rollRows } from "../lib/dice.js";
import { h } from "../lib/dom.js";
import { explained, term } from "./help/terms.js";
import { lineList } from "./parts.js";

/** @import { Children } from "../lib/dom.js" */
/** @import { Entry } from "./types" */

const MOST_DICE_IN_THE_LOG = 10;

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
 * @param {Entry["rolls"]} rolls
 * @param {boolean} [withInstructions]
 */
export function rollList(rolls, withInstructions = false) {
  if (!withInstructions) return rollRows(rolls, (roll) => term(roll.label));
  return rollRows(rolls, (roll) => [term(roll.label), ` (${roll.instruction})`], MOST_DICE_IN_THE_LOG);
}
