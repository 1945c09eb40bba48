// What the play page's map looks at: the whole table, what is selected, or wherever the player has put it.

import { byId } from "../../lib/dom.js";
import { through } from "../../map/geometry.js";
import { MapView } from "../../map/map-view.js";
import { around, mmFromGame } from "../../map/viewport.js";
import { modelPose } from "../mounts.js";
import { board, isRoomy, proposal, shownMap, store, unitById, update } from "../store.js";

/** @import { Framing } from "../../map/viewport.js" */
/** @import { Point, Unit } from "../types" */

/** The height of the row of tools along the top of the map. */
const TOOLS_PX = 52;
/** The height of the strip along its bottom, which holds the news or the buttons that turn a ghost. */
const STRIP_PX = 54;
/** The height of the coach's card, as `--coach-height` has it. */
const COACH_PX = 68;
const MARGIN_PX = 4;
const ROOM_AROUND_UNIT_MM = 110;
const ROOM_AROUND_REACH_MM = 30;
/** Any closer, and a player would lose their bearings on the table. */
const MOST_ZOOM = 2;
const LEAST_CLOSE_UP_MM = 120;

export const mapView = new MapView(byId("map"));
const { viewport } = mapView;

/** Whether the player has panned or zoomed, and so wants the map left alone. */
let isByHand = false;
/** The selection that the map last turned to, and the points that it keeps in view for it. */
let framed = { subject: "", pointsMm: /** @type {Point[]} */ ([]) };
let lastArea = "";

export function pxPerGameUnit() {
  return viewport.now.pxPerMm * board().mm_per_unit;
}

/** @param {Point} pixel */
export function gamePointAt(pixel) {
  return through(viewport.screenFromGame(board()).inverse(), pixel);
}

export function centrePixel() {
  return viewport.centrePixel;
}

/**
 * @param {Point} fromPixel
 * @param {Point} toPixel
 * @param {number} [zoom]
 */
export function carry(fromPixel, toPixel, zoom = 1) {
  viewport.carry(fromPixel, toPixel, zoom);
  isByHand = true;
  update();
}

export function showWholeTable() {
  isByHand = false;
  framed.pointsMm = [];
  update();
}

export function tableExtentMm() {
  return store.table.extent_mm ?? [0, 0, ...board().layout.size_mm];
}

/** Turn the map to what matters now. It holds still while something is dragged over it. */
export function aim() {
  const { clientWidth, clientHeight } = byId("stage");
  const coachPx = document.body.classList.contains("coached") ? COACH_PX : 0;
  viewport.area = {
    left: MARGIN_PX,
    top: TOOLS_PX,
    right: clientWidth - MARGIN_PX,
    bottom: clientHeight - coachPx - STRIP_PX,
  };
  viewport.quarterTurns = store.preferences.quarterTurns;
  const area = JSON.stringify([viewport.area, viewport.quarterTurns]);
  const isResized = area !== lastArea;
  lastArea = area;
  if (store.isDragging) return;
  followSelection();
  if (isByHand) return;
  if (isResized) viewport.jumpTo(wanted());
  else viewport.glideTo(wanted());
}

function followSelection() {
  const selection = currentSelection();
  if (!selection || selection.subject === framed.subject) return;
  const isCloseUp = store.mode.is === "mounting" || framed.subject.startsWith("mounting");
  const isOutOfView = mapView.tokens.some(
    (token) => token.isOutOfView && selection.units.includes(token.unit),
  );
  if (isCloseUp || isOutOfView) isByHand = false;
  framed = selection;
}

/** @returns {Framing} */
function wanted() {
  const whole = mapView.wholeTable({ board: board(), mapName: shownMap(), extentMm: tableExtentMm() });
  if (!framed.pointsMm.length) return whole;
  const close = viewport.holding(framed.pointsMm);
  if (store.mode.is === "mounting") return close;
  // A large screen shows the whole table well enough, and others may be reading it.
  const withTable = viewport.holding(framed.pointsMm.concat(tableCorners()));
  const isOnTheTable = withTable.pxPerMm >= whole.pxPerMm;
  if (isOnTheTable && isRoomy()) return whole;
  return { ...close, pxPerMm: Math.min(close.pxPerMm, MOST_ZOOM * whole.pxPerMm) };
}

/** @returns {Point[]} */
function tableCorners() {
  const [left, bottom, right, top] = tableExtentMm();
  return [
    [left, bottom],
    [right, top],
  ];
}

/** @returns {{subject: string, units: Unit[], pointsMm: Point[]} | null} Null leaves the map as it is. */
function currentSelection() {
  const { mode, tapAnswer } = store;
  const toMm = mmFromGame(board());
  const unit = "unit" in mode ? unitById(mode.unit) : undefined;
  if (mode.is === "mounting" && unit) {
    const pose = modelPose(mode.mount);
    const reachMm = Math.max(LEAST_CLOSE_UP_MM, unit.length * board().mm_per_unit);
    return (
      pose && { subject: `mounting ${unit.id}`, units: [], pointsMm: around(through(toMm, pose.at), reachMm) }
    );
  }
  // The player is about to tap or drag on the map.
  const isAtWork = ["planning", "picking"].includes(mode.is) || (mode.is === "asking" && mode.spot);
  const isDraggedInDemo = store.room?.is_demo && proposal()?.unit.mine;
  if (isAtWork || isDraggedInDemo || (mode.is === "asking" && !tapAnswer)) return null;
  if (mode.is !== "asking" || !unit?.at || !unit.on_map) return { subject: "", units: [], pointsMm: [] };
  const other = unitById(mode.target ?? tapAnswer?.best_shot?.target_id);
  const units = other ? [unit, other] : [unit];
  const reach = (tapAnswer?.shapes ?? []).filter(({ kind, tone }) => kind === "area" && tone === "good");
  const pointsMm = [
    ...units.flatMap(({ at, length }) =>
      at ? around(through(toMm, at), ROOM_AROUND_UNIT_MM + (length * board().mm_per_unit) / 2) : [],
    ),
    ...reach
      .flatMap(({ paths }) => paths.flat())
      .flatMap((point) => around(through(toMm, point), ROOM_AROUND_REACH_MM)),
  ];
  return { subject: JSON.stringify([unit.id, mode.target, unit.at]), units, pointsMm };
}
