// Text on the map. Labels keep their size at any zoom, and one that would cover another is moved or left out.

import { svg } from "../../lib/dom.js";
import { TOOLS_PX } from "./viewport.js";

/** @import { Point } from "../types" */
/** @typedef {{text: string, spots: Point[], tone?: string, colour?: string}} Label The first free spot is used. */

const CHARACTER_PX = 6.8;
const LINE_PX = 14;

/**
 * @param {Label[]} labels The most important first.
 * @param {{clientWidth: number, clientHeight: number}} screen
 */
export function drawLabels(labels, { clientWidth, clientHeight }) {
  /** @type {{x: number, y: number, halfWidth: number}[]} */
  const taken = [];
  return labels.flatMap(({ text, spots, tone = "", colour }) => {
    const halfWidth = (text.length * CHARACTER_PX) / 2;
    const box = spots
      .filter(([x, y]) => x >= 0 && x <= clientWidth && y >= TOOLS_PX + LINE_PX / 2 && y <= clientHeight)
      .map(([x, y]) => ({ x: Math.min(Math.max(x, halfWidth), clientWidth - halfWidth), y, halfWidth }))
      .find(({ x, y }) =>
        taken.every((t) => Math.abs(t.x - x) > t.halfWidth + halfWidth || Math.abs(t.y - y) >= LINE_PX),
      );
    if (!box) return [];
    taken.push(box);
    return svg(
      "text",
      { x: box.x.toFixed(1), y: box.y.toFixed(1), class: colour ? "" : tone, color: colour },
      text,
    );
  });
}
