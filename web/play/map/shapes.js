// Drawing the rules' shapes.

import { svg } from "../../lib/dom.js";
import { bearingDeg } from "../lengths.js";
import { sideColour } from "../parts.js";
import { through } from "./viewport.js";

/** @import { Point, Shape } from "../types" */
/** @import { Label } from "./labels.js" */

const LABEL_CLEARANCE_PX = 11;

/** @type {WeakMap<Shape, string>} */
const pathData = new WeakMap();

/**
 * A shape in game distances, for a group that carries the view's transform.
 * @param {Shape} shape
 */
export function drawShape(shape) {
  if (shape.kind === "label") return null;
  if (!pathData.has(shape)) {
    const end = shape.kind === "area" || shape.kind === "outline" ? "Z" : "";
    const paths = shape.paths.filter((path) => path.length > 0);
    pathData.set(shape, paths.map((path) => `M${path.join("L")}${end}`).join(""));
  }
  return svg("path", {
    d: pathData.get(shape),
    ...paint(shape, `${shape.kind} ${shape.dashed ? "dashed" : ""}`),
  });
}

/**
 * @param {Shape} shape
 * @param {DOMMatrix} toScreen
 */
export function drawArrowhead(shape, toScreen) {
  const path = shape.paths[0] ?? [];
  if (shape.kind !== "arrow" || path.length < 2) return null;
  const [from, tip] = path.slice(-2).map((point) => through(toScreen, point));
  const transform = `translate(${tip}) rotate(${bearingDeg(from, tip)})`;
  return svg("path", { d: "M0 0L-9 4.5V-4.5Z", transform, ...paint(shape, "head") });
}

/**
 * @param {Shape} shape
 * @param {DOMMatrix} toScreen
 * @returns {Label[]}
 */
export function shapeLabel(shape, toScreen) {
  if (!shape.label || !shape.paths[0]?.length) return [];
  const points = shape.paths[0].map((point) => through(toScreen, point));
  const colour = shape.side ? sideColour(shape.side) : undefined;
  return [{ text: shape.label, spots: spotsFor(shape, points), tone: shape.tone, colour }];
}

/**
 * @param {Shape} shape
 * @param {Point[]} points
 * @returns {Point[]}
 */
function spotsFor(shape, points) {
  if (shape.kind === "label") return points;
  // A wedge starts and ends at its apex, where a label would cover the unit.
  if (shape.kind === "outline") return points.slice(1, -1).sort((first, second) => first[1] - second[1]);
  const [x, y] = middleOf(shape.kind === "area" ? points : points.slice(-2));
  const beside = [-LABEL_CLEARANCE_PX, LABEL_CLEARANCE_PX].map(
    (shift) => /** @type {Point} */ ([x, y + shift]),
  );
  // The middle of a ring or of a crescent lies outside it, so a many-sided area is labelled on its edge.
  if (shape.kind === "area")
    return points.length <= 8 ? [[x, y], ...beside] : spotsFor({ ...shape, kind: "outline" }, points);
  return beside;
}

/**
 * @param {Point[]} points
 * @returns {Point}
 */
function middleOf(points) {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  return [(Math.min(...xs) + Math.max(...xs)) / 2, (Math.min(...ys) + Math.max(...ys)) / 2];
}

/**
 * @param {Shape} shape
 * @param {string} classes
 */
function paint(shape, classes) {
  const color = shape.side ? sideColour(shape.side) : undefined;
  return { class: `${classes} ${color ? "" : shape.tone} ${shape.tone === "faint" ? "thin" : ""}`, color };
}
