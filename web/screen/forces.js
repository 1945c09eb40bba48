// Each force's health: one bar, with a cell for each unit.

import { h } from "../lib/dom.js";
import { clamp } from "../map/geometry.js";
import { glyphOf } from "../map/sides.js";

/** @import { Game, Side, Unit } from "../play/types" */

/** With more, cells would be too thin to tell apart from across the room. */
const MOST_CELLS = 14;
const MOST_ROOMY_FORCES = 3;

/** @param {Game} game */
export function forces(game) {
  const rows = game.sides.flatMap((side) => {
    const units = game.units.filter((unit) => unit.side === side.name && unit.model !== "missile");
    return units.length ? force(game, side, units) : [];
  });
  return h("ul", { id: "forces", class: rows.length > MOST_ROOMY_FORCES && "crowded" }, rows);
}

/**
 * @param {Game} game
 * @param {Side} side
 * @param {Unit[]} units
 */
function force(game, { name, colour }, units) {
  const shares = units.map(({ is_out, health }) => (is_out ? 0 : clamp(health ?? 1, 0, 1)));
  const mean = shares.reduce((sum, share) => sum + share) / shares.length;
  const cells = shares.length > MOST_CELLS ? [mean] : shares;
  return h(
    "li",
    { key: name, style: `--side: ${colour}` },
    h("b", {}, `${glyphOf(game, name)} `, h("bdi", {}, name)),
    h("span", {}, `${units.filter((unit) => !unit.is_out).length} of ${units.length}`),
    h(
      "div",
      { class: "cells", role: "img", "aria-label": `${Math.round(100 * mean)}% health` },
      cells.map((share) => h("div", {}, h("div", { style: `width: ${100 * share}%` }))),
    ),
  );
}
