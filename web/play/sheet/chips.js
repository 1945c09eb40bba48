// Units as a row of buttons.

import { h } from "../../lib/dom.js";
import { isOnTheTable } from "../carrying.js";
import { healthBar, named, sideMark } from "../parts.js";
import { game, setMode, shownMap } from "../store.js";

/** @import { Unit } from "../types" */

/** This seat's units, those that have yet to act first, on one line that slides. */
export function roster() {
  const { units, turn } = game();
  /** @param {Unit} unit */
  const urgency = (unit) =>
    2 * Number(unit.to_do !== "") + Number(unit.side === turn.side) - 4 * Number(unit.is_out);
  const own = units.filter((unit) => unit.mine && (unit.side || !unit.at));
  own.sort((first, second) => urgency(second) - urgency(first));
  return unitChips(own, (unit) => setMode({ is: "asking", unit: unit.id }), "roster");
}

/**
 * @param {Unit[]} units
 * @param {(unit: Unit) => void} choose
 * @param {string} [look]
 */
export function unitChips(units, choose, look = "") {
  const chips = units.map((unit) => {
    const note = whereabouts(unit) || unit.to_do;
    const classes = ["chip", unit.is_out && "muted", unit.to_do && "waits"].filter(Boolean).join(" ");
    const spoken = { "aria-label": unit.name, "aria-description": note || null };
    return h(
      "button",
      { ...spoken, class: classes, key: unit.id, onclick: () => choose(unit) },
      sideMark(unit.side),
      h("span", {}, named(unit.name), note && h("small", {}, note)),
      unit.health !== null && !unit.is_out && healthBar(unit.health),
    );
  });
  return chips.length > 0 && h("div", { class: `chips ${look}` }, chips);
}

/**
 * Where a unit is, or what became of it. "" for one that is simply on the table.
 * @param {Unit} unit
 */
export function whereabouts(unit) {
  if (unit.whereabouts) return unit.whereabouts;
  if (unit.is_out) return "out of the fight";
  if (!unit.on_map) return "not on the map";
  if (!unit.at) return "not placed";
  if (unit.map !== shownMap()) return `in ${unit.map}`;
  return unit.map === game().map_on_table && !unit.to_do && !isOnTheTable(unit.at) ? "off the table" : "";
}
