// Which part of the table the screen shows. It works in millimetres, so a change of scale leaves the view alone.

import { byId } from "../../lib/dom.js";
import { board, shownMap, store, update } from "../store.js";

/** @import { Point } from "../types" */

/** The height of the row of tools along the top of the map. */
export const TOOLS_PX = 52;

const MARGIN_PX = 8;
const TABLE_RIM_MM = 60;
const SHEET_SHARE = 0.51;
const PX_PER_MM_RANGE = [0.005, 8];

const view = { centreMm: new DOMPoint(), pxPerMm: 0.2, followsTable: true };
/** @type {typeof view | null} The view to go back to. */
let beforeCloseUp = null;

export function screenFromMm() {
  const { width, height } = clearArea();
  return new DOMMatrix()
    .translate(width / 2, TOOLS_PX + height / 2)
    .scale(view.pxPerMm, -view.pxPerMm)
    .rotate(90 * store.preferences.quarterTurns)
    .translate(-view.centreMm.x, -view.centreMm.y);
}

export function screenFromGame() {
  return screenFromMm().multiply(mmFromGame());
}

export function pxPerGameUnit() {
  return view.pxPerMm * board().mm_per_unit;
}

/**
 * The SVG rotation at which something with this heading is drawn.
 * @param {number} headingDeg
 */
export function screenAngle(headingDeg) {
  return -(headingDeg + board().layout.rotation_deg + 90 * store.preferences.quarterTurns);
}

/**
 * @param {DOMMatrix} matrix
 * @param {Point} point
 * @returns {Point}
 */
export function through(matrix, [x, y]) {
  return [matrix.a * x + matrix.c * y + matrix.e, matrix.b * x + matrix.d * y + matrix.f];
}

/** @param {Point} pixel */
export function gamePointAt(pixel) {
  return through(screenFromGame().inverse(), pixel);
}

/** @returns {Point} */
export function centrePixel() {
  return through(screenFromMm(), [view.centreMm.x, view.centreMm.y]);
}

/**
 * Move the map so that what lay under one pixel lies under another, zoomed by a factor.
 * @param {Point} fromPixel
 * @param {Point} toPixel
 * @param {number} [zoom]
 */
export function carry(fromPixel, toPixel, zoom = 1) {
  const held = through(screenFromMm().inverse(), fromPixel);
  view.pxPerMm = Math.min(Math.max(view.pxPerMm * zoom, PX_PER_MM_RANGE[0]), PX_PER_MM_RANGE[1]);
  const under = through(screenFromMm().inverse(), toPixel);
  view.centreMm = new DOMPoint(view.centreMm.x + held[0] - under[0], view.centreMm.y + held[1] - under[1]);
  view.followsTable = false;
  update();
}

export function showWholeTable() {
  view.followsTable = true;
  update();
}

/**
 * Zoom in on a place, until `endCloseUp`. The player may still pan and zoom meanwhile.
 * @param {Point} at
 * @param {number} acrossMm
 */
export function closeUp(at, acrossMm) {
  if (beforeCloseUp) return;
  beforeCloseUp = { ...view };
  const { width, height } = clearArea();
  const centreMm = new DOMPoint(...through(mmFromGame(), at));
  Object.assign(view, { centreMm, pxPerMm: Math.min(width, height) / acrossMm, followsTable: false });
}

export function endCloseUp() {
  Object.assign(view, beforeCloseUp);
  beforeCloseUp = null;
}

/** Until the player pans or zooms, keep the table and every unit that has left it in sight. */
export function follow() {
  if (!view.followsTable) return;
  const [left, bottom, right, top] = tableExtentMm();
  const xs = [left - TABLE_RIM_MM, right + TABLE_RIM_MM];
  const ys = [bottom - TABLE_RIM_MM, top + TABLE_RIM_MM];
  const toMm = mmFromGame();
  for (const unit of board().units) {
    if (!unit.at || !unit.on_map || unit.map !== shownMap()) continue;
    const [x, y] = through(toMm, unit.at);
    xs.push(x - TABLE_RIM_MM, x + TABLE_RIM_MM);
    ys.push(y - TABLE_RIM_MM, y + TABLE_RIM_MM);
  }
  const spans = [xs, ys].map((values) => Math.max(...values) - Math.min(...values));
  const [across, up] = store.preferences.quarterTurns % 2 ? spans.reverse() : spans;
  const { width, height } = clearArea();
  view.pxPerMm = Math.max(
    PX_PER_MM_RANGE[0],
    Math.min((width - MARGIN_PX) / across, (height - MARGIN_PX) / up),
  );
  view.centreMm = new DOMPoint(
    Math.min(...xs) / 2 + Math.max(...xs) / 2,
    Math.min(...ys) / 2 + Math.max(...ys) / 2,
  );
}

export function tableExtentMm() {
  return store.table.extent_mm ?? [0, 0, ...board().layout.size_mm];
}

function mmFromGame() {
  const { layout, mm_per_unit } = board();
  return new DOMMatrix()
    .translate(...layout.origin_mm)
    .rotate(layout.rotation_deg)
    .scale(mm_per_unit);
}

/** The part of the map that the sheet leaves clear at its usual height, so that no tap makes the map jump. */
function clearArea() {
  const { clientWidth: width, clientHeight } = byId("stage");
  const isSheetBelow = byId("sheet").offsetLeft === 0;
  return { width, height: clientHeight * (isSheetBelow ? 1 - SHEET_SHARE : 1) - TOOLS_PX };
}
