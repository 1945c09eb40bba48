// Chances and rolls, in the same words on every page.

import { h } from "./dom.js";

/** @import { RollRecord } from "../play/types" */
/** @import { Children } from "./dom.js" */

const MOST_DICE_SHOWN = 10;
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
 */
export function rollRows(rolls, nameOf = (roll) => roll.label) {
  const rows = rolls.map((roll) =>
    h(
      "li",
      {},
      h("span", { class: "what" }, nameOf(roll)),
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
