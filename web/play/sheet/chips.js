// Units as a row of buttons.

import { h } from "../../lib/dom.js";
import { sideMark } from "../parts.js";
import { shownMap } from "../store.js";

/** @import { Unit } from "../types" */

/**
 * @param {Unit[]} units
 * @param {(unit: Unit) => void} choose
 */
export function unitChips(units, choose) {
  const chips = units.map((unit) => {
    const note = whereabouts(unit) || unit.to_do;
    const props = { class: unit.is_out ? "chip muted" : "chip", key: unit.id, onclick: () => choose(unit) };
    return h(
      "button",
      { ...props, "aria-label": unit.name, title: note },
      sideMark(unit.side),
      h("span", {}, unit.name, note && h("small", {}, note)),
    );
  });
  return chips.length > 0 && h("div", { class: "chips" }, chips);
}

/** @param {Unit} unit */
function whereabouts(unit) {
  if (!unit.on_map) return "not on the map";
  if (!unit.at) return "not placed";
  return unit.map === shownMap() ? "" : `in ${unit.map}`;
}
