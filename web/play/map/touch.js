// What a tap or a drag on the map means, given what the player is doing.

import { post } from "../../lib/http.js";
import { bearingDeg, distance, toLocal, toWorld } from "../../map/geometry.js";
import { unitsOn } from "../../map/map-view.js";
import { modelPose, mountFor } from "../mounts.js";
import { newestOnly } from "../questions.js";
import {
  backToWatching,
  board,
  isPlayer,
  proposal,
  setMode,
  shownMap,
  showsTable,
  store,
  unitById,
} from "../store.js";
import { gamePointAt, mapView, pxPerGameUnit } from "./framing.js";

/** @import { Point, Pose, Unit } from "../types" */
/** @typedef {{unit: Unit, pose: Pose, moveTo: (pose: Pose) => void, resize?: (size: Point) => void}} Handle */

const REACH_PX = 24;
const SAME_PLACE_PX = 5;
const KNOB_CLEARANCE_PX = 34;
const ON_MARKER_PX = 10;
const ON_EDGE_MARKER_PX = 18;
const STAND_IN_HULL_MM = [96, 48];
/** Two studs: a minifig's feet. */
const LEAST_HULL_MM = 16;

const sendToHand = newestOnly();

/**
 * Have the demo's simulated hand carry a stand.
 * @param {Unit} unit
 * @param {Pose} pose
 */
export function moveDemoStand(unit, { at, heading }) {
  sendToHand(() => post("/ui/demo/move", { unit: unit.id, at, heading }));
}

/** The units that the map draws. */
export function placedUnits() {
  return unitsOn(board(), shownMap());
}

/**
 * The thing that the player is placing, which can be dragged and turned.
 * @returns {Handle | null}
 */
export function currentHandle() {
  const { mode } = store;
  const unit = "unit" in mode ? unitById(mode.unit) : undefined;
  if (mode.is === "planning" && unit) return planHandle(unit, mode.pose);
  if (mode.is === "mounting" && unit) {
    const pose = modelPose(mode.mount);
    /** @param {Pose} moved */
    const moveTo = (moved) => setMode({ ...mode, mount: mountFor(mode.mount, moved) });
    /** @param {Point} size */
    const resize = (size) => setMode({ ...mode, size });
    const sized = mode.size ? { ...unit, length: mode.size[0], width: mode.size[1] } : withAnOutline(unit);
    return pose && { unit: sized, pose, moveTo, resize };
  }
  const moved = proposal();
  return moved?.unit.mine && store.room?.is_demo ? standHandle(moved.unit, moved.stand) : null;
}

/**
 * A unit that is measured from its centre has no size, but its model has.
 * @param {Unit} unit
 */
function withAnOutline(unit) {
  const [length, width] = STAND_IN_HULL_MM.map((mm) => mm / board().mm_per_unit);
  return unit.length ? unit : { ...unit, length, width };
}

/**
 * The knob ahead of a handle's bow, which turns it.
 * @param {Handle} handle
 */
export function knobOf({ unit, pose }) {
  return toWorld(pose, [unit.length / 2 + KNOB_CLEARANCE_PX / pxPerGameUnit(), 0]);
}

/**
 * The grip at a handle's rear corner, which sizes it about its centre.
 * @param {Handle} handle
 */
export function gripOf({ unit, pose }) {
  return toWorld(pose, [-unit.length / 2, -unit.width / 2]);
}

/** @param {Unit} unit */
export function chooseUnit(unit) {
  const { mode } = store;
  const first = mode.is === "asking" ? unitById(mode.unit) : undefined;
  // With a shot on show or just fired, a tap on another unit of the same side is for that unit's turn.
  const isNextInLine =
    first?.side === unit.side && unit.to_do && mode.is === "asking" && (mode.target || store.isResultOpen);
  if (isNextInLine) setMode({ is: "asking", unit: unit.id });
  else if (first === unit && mode.is === "asking" && !mode.target && !mode.spot) backToWatching();
  else if (first?.at && first !== unit) setMode({ is: "asking", unit: first.id, target: unit.id });
  else setMode({ is: "asking", unit: unit.id });
}

/** @param {Point} pixel */
export function tap(pixel) {
  const { mode } = store;
  const point = gamePointAt(pixel);
  const handle = currentHandle();
  if (mode.is === "picking") {
    const points = [...mode.points, point];
    if (mode.input.widget === "point" || points.length === mode.input.highest) mode.finish(points);
    else setMode({ ...mode, points });
  } else if (mode.is === "measuring") {
    setMode({ ...mode, points: mode.points.length === 1 ? [...mode.points, point] : [point] });
  } else if (handle && mode.is !== "watching") {
    handle.moveTo({ ...handle.pose, at: point });
  } else if (mode.is !== "replaying" && mode.is !== "mounting") {
    const marked = mapView.tokens.filter((token) => token.isOutOfView);
    const [nearest] = marked.sort(
      (first, second) => distance(first.pixel, pixel) - distance(second.pixel, pixel),
    );
    if (nearest && distance(nearest.pixel, pixel) < ON_EDGE_MARKER_PX) chooseUnit(nearest.unit);
    else select(point);
  }
}

/**
 * @param {Point} pixel
 * @returns {((pixel: Point) => void) | null}
 */
export function grab(pixel) {
  const point = gamePointAt(pixel);
  const current = currentHandle();
  if (current && distance(knobOf(current), point) * pxPerGameUnit() < REACH_PX) {
    return (to) =>
      current.moveTo({ at: current.pose.at, heading: bearingDeg(current.pose.at, gamePointAt(to)) });
  }
  if (current?.resize && distance(gripOf(current), point) * pxPerGameUnit() < REACH_PX) {
    const least = LEAST_HULL_MM / board().mm_per_unit;
    return (to) => {
      const [length, width] = toLocal(current.pose, gamePointAt(to)).map((half) => 2 * Math.abs(half));
      current.resize?.([Math.max(least, length), Math.max(least, width)]);
    };
  }
  const handle = current && gapPx(current.unit, current.pose, point) < REACH_PX ? current : unitHandle(point);
  if (!handle) return null;
  const [offsetX, offsetY] = [handle.pose.at[0] - point[0], handle.pose.at[1] - point[1]];
  return (to) => {
    const [x, y] = gamePointAt(to);
    handle.moveTo({ at: [x + offsetX, y + offsetY], heading: handle.pose.heading });
  };
}

/** @param {Point} point */
function select(point) {
  const { mode } = store;
  const first = mode.is === "asking" ? unitById(mode.unit) : undefined;
  // Beside the selected unit, a tap means that spot: short moves would be out of reach otherwise.
  const near = unitsNear(point).filter(({ unit, gap }) => unit !== first || gap < ON_MARKER_PX);
  const tag = looseTagNear(point);
  if (first?.mine && !first.at && !tag) {
    setMode({ is: "planning", unit: first.id, pose: { at: point, heading: first.heading } });
  } else if (tag && !(near[0]?.centrePx < distance(tag.at, point) * pxPerGameUnit())) {
    setMode({ is: "enrolling", tag: tag.id });
  } else if (near.length) {
    // Where units share a place, each tap goes on to the next of them.
    const stacked = near.filter(({ centrePx }) => Math.abs(centrePx - near[0].centrePx) < SAME_PLACE_PX);
    const last = stacked.findIndex(
      ({ unit }) => mode.is === "asking" && unit.id === (mode.target ?? mode.unit),
    );
    chooseUnit(stacked[(last + 1) % stacked.length].unit);
  } else if (first) {
    setMode({ is: "asking", unit: first.id, spot: point });
  } else {
    backToWatching();
  }
}

/** @param {Point} point */
function looseTagNear(point) {
  const loose = isPlayer() && showsTable() ? store.table.tags.filter((tag) => tag.loose) : [];
  const [nearest] = loose.sort((first, second) => distance(first.at, point) - distance(second.at, point));
  return nearest && distance(nearest.at, point) * pxPerGameUnit() < REACH_PX ? nearest : null;
}

/**
 * The units under a finger, on record or at their stands, the likeliest first.
 * @param {Point} point
 */
function unitsNear(point) {
  const hits = placedUnits().flatMap((unit) => {
    const stand = showsTable() ? store.table.stands[unit.id] : undefined;
    const poses = [unit.at && { at: unit.at, heading: unit.heading }, stand].flatMap((pose) => pose ?? []);
    const gap = Math.min(...poses.map((pose) => gapPx(unit, pose, point)));
    const centrePx = Math.min(...poses.map((pose) => distance(pose.at, point) * pxPerGameUnit()));
    return gap < REACH_PX ? { unit, gap, centrePx } : [];
  });
  return hits.sort((first, second) => first.centrePx - second.centrePx);
}

/**
 * How far a point is from counting as on a unit: 0 inside its hull, else its distance from the centre.
 * @param {Unit} unit
 * @param {Pose} pose
 * @param {Point} point
 */
function gapPx(unit, pose, point) {
  const [ahead, left] = toLocal(pose, point);
  const isInside = Math.abs(ahead) <= unit.length / 2 && Math.abs(left) <= unit.width / 2;
  return isInside ? 0 : Math.hypot(ahead, left) * pxPerGameUnit();
}

/**
 * @param {Point} point
 * @returns {Handle | null}
 */
function unitHandle(point) {
  if (!["watching", "asking", "planning"].includes(store.mode.is)) return null;
  const unit = unitsNear(point).find((hit) => hit.unit.mine)?.unit;
  if (!unit) return null;
  const stand = store.table.stands[unit.id];
  if (store.room?.is_demo && stand && (stand.seen || stand.standing !== "aside"))
    return standHandle(unit, stand);
  return planHandle(unit, unit.at ? { at: unit.at, heading: unit.heading } : stand);
}

/**
 * @param {Unit} unit
 * @param {Pose} pose
 * @returns {Handle}
 */
function planHandle(unit, pose) {
  return {
    unit,
    pose,
    moveTo: ({ at, heading }) => setMode({ is: "planning", unit: unit.id, pose: { at, heading } }),
  };
}

/**
 * @param {Unit} unit
 * @param {Pose} pose
 * @returns {Handle}
 */
function standHandle(unit, pose) {
  return { unit, pose, moveTo: (moved) => moveDemoStand(unit, moved) };
}
