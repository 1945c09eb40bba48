// Chances and rolls, in the same words on every page.

import { h } from "./dom.js";

/** @import { RollRecord } from "../play/types" */
/** @import { Children } from "./dom.js" */

/** As many as fit on one line of a phone, beside their name and their result. */
const DICE_AT_A_GLANCE = 5;
const ROUNDING_NOISE = 1e-11;

/**
 * A chance is never rounded to a certainty that it is not.
 * @param {number} chance
 */
export function percent(chance) {
  const whole = Math.round(chance * 100);
  if (whole === 0 && chance > ROUNDING_NOISE) return "<1%";
  if (whole === 100 && chance < 1 - ROUNDING_NOISE) return ">99%";
  return `${whole}%`;
}

/**
 * @param {RollRecord[]} rolls
 * @param {(roll: RollRecord) => Children} [nameOf]
 * @param {number} [mostDice]
 */
export function rollRows(rolls, nameOf = (roll) => roll.label, mostDice = DICE_AT_A_GLANCE) {
  const rows = rolls.map((roll) =>
    h(
      "li",
      {},
      h("span", { class: "what" }, nameOf(roll)),
      h("span", { class: "dice" }, dice(roll.shown, mostDice)),
      h("b", {}, resultInWords(roll)),
    ),
  );
  return rows.length > 0 && h("ul", { class: "plain rolls" }, rows);
}

/**
 * @param {number[]} shown
 * @param {number} most
 */
function dice(shown, most) {
  if (!shown.length) return h("small", {}, "own dice");
  // A note of one more would take as much room as that die.
  const unshown = shown.length > most + 1 ? shown.length - most : 0;
  return [
    shown.slice(0, shown.length - unshown).map((face) => [h("span", { class: "die" }, face), " "]),
    unshown > 0 && h("small", {}, `+${unshown} more`),
  ];
}

/** @param {RollRecord} roll */
function resultInWords({ asks_for, instruction, result, shown }) {
  // Entries of the first release do not say what was asked for, but their instruction shows it.
  const countsPasses = asks_for ? asks_for === "hits" : instruction.includes("need");
  if (!countsPasses) return shown.length === 1 && shown[0] === result ? "" : `= ${result}`;
  if (shown.length === 1) return result ? "passed" : "failed";
  return `${result || "none"} passed`;
}
