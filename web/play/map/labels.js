// Text on the map. Labels keep their size at any zoom, and one that would cover another is moved or left out.

import { svg } from "../../lib/dom.js";
import { hasScoreboard } from "../sheet/scoreboard.js";
import { TOOLS_PX } from "./viewport.js";

/** @import { Point } from "../types" */
/** @typedef {{text: string, spots: Point[], tone?: string, colour?: string}} Label The first free spot is used. */

const CHARACTER_EM = 0.57;
const LINE_EM = 1.17;

/** Larger on a screen that is read from across the table. */
export function labelSizePx() {
  return hasScoreboard() ? 17 : 12;
}

/**
 * A label without text, which keeps later ones off a spot.
 * @param {Point} spot
 * @returns {Label}
 */
export function keepClear(spot) {
  return { text: "", spots: [spot] };
}

/**
 * @param {Label[]} labels The most important first.
 * @param {{clientWidth: number, clientHeight: number}} screen
 */
export function drawLabels(labels, { clientWidth, clientHeight }) {
  /** @type {{x: number, y: number, halfWidth: number}[]} */
  const taken = [];
  const linePx = LINE_EM * labelSizePx();
  return labels.flatMap(({ text, spots, tone = "", colour }) => {
    const halfWidth = (text.length * CHARACTER_EM * labelSizePx()) / 2;
    const box = spots
      .filter(([x, y]) => x >= 0 && x <= clientWidth && y >= TOOLS_PX + linePx / 2 && y <= clientHeight)
      .map(([x, y]) => ({ x: Math.min(Math.max(x, halfWidth), clientWidth - halfWidth), y, halfWidth }))
      .find(({ x, y }) =>
        taken.every((t) => Math.abs(t.x - x) > t.halfWidth + halfWidth || Math.abs(t.y - y) >= linePx),
      );
    if (!box) return [];
    taken.push(box);
    if (!text) return [];
    return svg(
      "text",
      { x: box.x.toFixed(1), y: box.y.toFixed(1), class: colour ? "" : tone, color: colour },
      text,
    );
  });
}
