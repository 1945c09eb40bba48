// Each side has a shape as well as a colour, for those who cannot tell the colours apart.

/** @import { Board } from "../play/types" */

const GLYPHS = "●▲■◆★▼✚✖○△□◇";

/**
 * @param {Board} board
 * @param {string} side
 */
export function glyphOf(board, side) {
  return GLYPHS[board.sides.findIndex(({ name }) => name === side)] ?? "";
}

/**
 * @param {Board} board
 * @param {string | undefined} side
 */
export function colourOf(board, side) {
  return board.sides.find(({ name }) => name === side)?.colour;
}

/**
 * The tone of a bar that shows this share of a unit's health.
 * @param {number} health
 */
export function healthTone(health) {
  if (health > 2 / 3 + 0.01) return "good";
  return health > 1 / 3 + 0.01 ? "warn" : "bad";
}
