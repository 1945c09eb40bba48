// Drawing the rules' shapes.

import { svg } from "../lib/dom.js";
import { bearingDeg, between, boundsOf, through } from "./geometry.js";
import { colourOf } from "./sides.js";

/** @import { Board, Point, Shape } from "../play/types" */
/** @import { Label } from "./labels.js" */

const LABEL_CLEARANCE_PX = 14;
/** The middle of a ring or of a crescent lies outside it, so an area with more corners is labelled on its edge. */
const MOST_CORNERS_LABELLED_INSIDE = 8;
/** Where along a line's last leg its label may stand, the likeliest first. */
const SHARES_OF_A_LINE = [0.5, 0.35, 0.65];

/** @type {WeakMap<Shape, string>} */
const pathData = new WeakMap();

/**
 * A shape in game distances, for a group that carries the view's transform.
 * @param {Shape} shape
 * @param {Board} board
 */
export function drawShape(shape, board) {
  if (shape.kind === "label") return null;
  if (!pathData.has(shape)) {
    const end = shape.kind === "area" || shape.kind === "outline" ? "Z" : "";
    const paths = shape.paths.filter((path) => path.length > 0);
    pathData.set(shape, paths.map((path) => `M${path.join("L")}${end}`).join(""));
  }
  const kind = shape.dashed ? `${shape.kind} dashed` : shape.kind;
  return svg("path", { d: pathData.get(shape), ...paint(shape, board, kind) });
}

/**
 * @param {Shape} shape
 * @param {Board} board
 * @param {DOMMatrix} toScreen
 */
export function drawArrowhead(shape, board, toScreen) {
  const path = shape.paths[0] ?? [];
  if (shape.kind !== "arrow" || path.length < 2) return null;
  const [from, tip] = path.slice(-2).map((point) => through(toScreen, point));
  const transform = `translate(${tip}) rotate(${bearingDeg(from, tip)})`;
  return svg("path", { d: "M1 0L-10 5.5V-5.5Z", transform, ...paint(shape, board, "head") });
}

/**
 * @param {Shape} shape
 * @param {Board} board
 * @param {DOMMatrix} toScreen
 * @returns {Label[]}
 */
export function shapeLabel(shape, board, toScreen) {
  if (!shape.label || !shape.paths[0]?.length) return [];
  const points = shape.paths[0].map((point) => through(toScreen, point));
  const colour = colourOf(board, shape.side);
  return [{ text: shape.label, place: spotsFor(shape, points), classes: colour ? "" : shape.tone, colour }];
}

/**
 * @param {Shape} shape
 * @param {Point[]} points
 * @returns {Point[]}
 */
function spotsFor({ kind }, points) {
  if (kind === "label") return points;
  if (kind === "outline" || (kind === "area" && points.length > MOST_CORNERS_LABELLED_INSIDE)) {
    // A wedge starts and ends at its apex, where a label would cover the unit.
    return points.slice(1, -1).sort((first, second) => first[1] - second[1]);
  }
  if (kind === "area") {
    const [left, top, right, bottom] = boundsOf(points);
    const middle = between([left, top], [right, bottom]);
    return [middle, ...aboveAndBelow(middle)];
  }
  const [from, to = from] = points.slice(-2);
  return SHARES_OF_A_LINE.flatMap((share) => aboveAndBelow(between(from, to, share)));
}

/**
 * @param {Point} point
 * @returns {Point[]}
 */
function aboveAndBelow([x, y]) {
  return [
    [x, y - LABEL_CLEARANCE_PX],
    [x, y + LABEL_CLEARANCE_PX],
  ];
}

/**
 * @param {Shape} shape
 * @param {Board} board
 * @param {string} kind
 */
function paint({ side, tone = "plain" }, board, kind) {
  const color = colourOf(board, side);
  return { class: [kind, !color && tone, tone === "faint" && "thin"].filter(Boolean).join(" "), color };
}
