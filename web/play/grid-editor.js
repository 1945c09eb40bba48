// A grid of cells that are filled and emptied by tapping, such as a ship's modules.

import { h } from "../lib/dom.js";
import { columnName } from "./parts.js";

/** @import { Values } from "./types" */

const MOST_GRID_CELLS = 15;

/**
 * @param {string[] | null} value Its rows: "#" for a filled cell, "." for an empty one.
 * @param {(rows: string[]) => void} set
 */
export function gridEditor(value, set) {
  /** @type {string[]} */
  const drawn = value?.length ? value : ["#"];
  const width = Math.max(...drawn.map((row) => row.length));
  const rows = drawn.map((row) => row.padEnd(width, "."));
  /** @type {(y: number, x: number) => void} */
  const flip = (y, x) =>
    set(
      rows.map((row, at) =>
        at === y ? row.slice(0, x) + (row[x] === "." ? "#" : ".") + row.slice(x + 1) : row,
      ),
    );
  const cells = rows.map((row, y) =>
    h(
      "div",
      { class: "cells" },
      [...row].map((cell, x) => {
        const name = `${columnName(x)}${y + 1}`;
        return h("button", { "aria-pressed": cell !== ".", onclick: () => flip(y, x) }, name);
      }),
    ),
  );
  /** @param {Values} size */
  const resize = ({ columns = width, lines = rows.length }) => {
    if (![columns, lines].every((count) => Number.isInteger(count) && count >= 1 && count <= MOST_GRID_CELLS))
      return;
    set(Array.from({ length: lines }, (_, y) => (rows[y] ?? "").padEnd(columns, ".").slice(0, columns)));
  };
  const limits = {
    widget: /** @type {const} */ ("number"),
    whole: true,
    lowest: 1,
    highest: MOST_GRID_CELLS,
  };
  const sizeInputs = [
    { name: "columns", label: "Columns", ...limits },
    { name: "lines", label: "Rows", ...limits },
  ];
  return { sizeInputs, size: { columns: width, lines: rows.length }, resize, cells };
}
