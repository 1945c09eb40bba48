// The play page's map: the shared drawing, with what the player is placing and the tags that have no unit yet.

import { svg } from "../../lib/dom.js";
import { through } from "../../map/geometry.js";
import { placing } from "../../map/map-view.js";
import { PictureLoader } from "../../map/picture.js";
import { hullPath } from "../../map/tokens.js";
import { guidance } from "../lengths.js";
import { board, isRoomy, shownMap, showsTable, store, unitById, update } from "../store.js";
import { evidence } from "./evidence.js";
import { aim, centrePixel, mapView, tableExtentMm } from "./framing.js";
import { chooseUnit, currentHandle, gripOf, knobOf } from "./touch.js";

/** @import { Label } from "../../map/labels.js" */
/** @import { Projection } from "../../map/tokens.js" */
/** @import { Tag, Unit } from "../types" */

const FONT_PX = { phone: 12, roomy: 16 };
const KNOB_PX = 8;
const LOOSE_TAG_PX = 11;
/** With more new tags than this, each is labelled by its number alone. */
const FEW_TAGS = 4;

const pictures = new PictureLoader(() => update());

export function drawMap() {
  aim();
  const { mode, table, preferences, offline } = store;
  const isLive = showsTable() && preferences.showsPicture;
  const picture = isLive ? pictures.newest(table.picture, offline !== "") : keptPicture();
  mapView.draw({
    board: board(),
    mapName: shownMap(),
    extentMm: tableExtentMm(),
    fontPx: isRoomy() ? FONT_PX.roomy : FONT_PX.phone,
    table: showsTable() ? table : null,
    picture: picture && { ...picture, transform: levelledWithTag() },
    shapes: evidence(),
    chosen: mode.is === "asking" ? [mode.unit, mode.target] : [],
    unitProps: asControl,
    extras,
  });
}

/** While stepping back, the picture that the game kept of that time. */
function keptPicture() {
  const { mode, pastBoard, pastPictures, preferences } = store;
  const kept = mode.is === "replaying" && pastBoard && preferences.showsPicture && pastPictures?.table;
  return kept && kept.map === shownMap() ? { url: kept.url, boundsMm: kept.bounds_mm } : null;
}

/** @param {Unit} unit */
function asControl(unit) {
  if (store.mode.is !== "watching" && store.mode.is !== "asking") return {};
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    if (event.key === "Enter" || event.key === " ") chooseUnit(unit);
  };
  const facts = [
    unit.name,
    unit.side,
    unit.badge,
    unit.whereabouts,
    unit.health !== null && `${Math.round(100 * unit.health)}% health`,
    unit.speed > 0 && `speed ${Math.round(unit.speed)}`,
    unit.to_do && `to ${unit.to_do}`,
  ];
  return { role: "button", tabindex: 0, "aria-label": facts.filter(Boolean).join(", "), onkeydown };
}

/** @param {Projection} projection */
function extras(projection) {
  const { toScreen } = projection;
  const loose = showsTable() ? store.table.tags.filter((tag) => tag.loose) : [];
  const tapped = "points" in store.mode ? store.mode.points.map((point) => through(toScreen, point)) : [];
  const drawn = [
    svg(
      "g",
      {},
      loose.map((tag) => drawLooseTag(tag, projection)),
    ),
    svg(
      "g",
      {},
      tapped.map(([cx, cy]) => svg("circle", { class: "tapped", cx, cy, r: 5 })),
    ),
    drawHandle(projection),
    svg("path", { class: "crosshair", d: `M${centrePixel()}m-12 0h24m-12-12v24` }),
  ];
  /** @type {Label[]} */
  const labels = loose
    .sort((first, second) => Number(isEnrolling(second)) - Number(isEnrolling(first)))
    .map((tag) => {
      const [x, y] = through(toScreen, tag.at);
      const place = { x, y, halfWidth: LOOSE_TAG_PX, halfHeight: LOOSE_TAG_PX };
      return {
        text: `${loose.length > FEW_TAGS ? "" : "new tag "}${tag.id}`,
        place,
        classes: "warn",
        isVital: true,
      };
    });
  const handle = currentHandle();
  const bodies = (
    handle ? [handle.pose.at, knobOf(handle), ...(handle.resize ? [gripOf(handle)] : [])] : []
  ).map((point) => {
    const [x, y] = through(toScreen, point);
    return { x, y, halfWidth: KNOB_PX + 2, halfHeight: KNOB_PX + 2 };
  });
  return { drawn, labels, bodies };
}

/** @param {Projection} projection */
function drawHandle(projection) {
  const handle = currentHandle();
  if (!handle) return null;
  const [centre, knob, grip] = [handle.pose.at, knobOf(handle), gripOf(handle)].map((point) =>
    through(projection.toScreen, point),
  );
  const stand = store.table.stands[handle.unit.id];
  const hasArrived = store.mode.is === "planning" && stand && !guidance(stand, handle.pose);
  // White would vanish against a tag's paper.
  const usualTone = store.mode.is === "mounting" ? "warn" : "plain";
  const isIllegal = store.mode.is === "planning" && store.planAnswer?.move.verdict.answer === "no";
  const ghost = {
    class: "ghost",
    d: hullPath(handle.unit, projection),
    transform: placing(handle.pose, projection),
  };
  return svg(
    "g",
    { class: `handle ${isIllegal ? "bad" : hasArrived ? "good" : usualTone}` },
    store.mode.is !== "watching" && svg("path", ghost),
    svg("path", { class: "stalk", d: `M${centre}L${knob}` }),
    svg("circle", { cx: knob[0], cy: knob[1], r: KNOB_PX }),
    handle.resize && svg("circle", { class: "grip", cx: grip[0], cy: grip[1], r: KNOB_PX }),
  );
}

/**
 * @param {Tag} tag
 * @param {Projection} projection
 */
function drawLooseTag(tag, projection) {
  return svg(
    "g",
    { transform: placing(tag, projection) },
    svg("path", { class: "loose", d: "M-8-8H8L13 0 8 8H-8Z" }),
    isEnrolling(tag) && svg("circle", { class: "halo", r: 28 }),
  );
}

/** @param {Tag} tag */
function isEnrolling(tag) {
  return store.mode.is === "enrolling" && store.mode.tag === tag.id;
}

/**
 * The picture is true at the table's surface, so a raised model shows too large and too far out. While an
 * outline is being fitted to one, the picture is shrunk towards the camera until it is true at the tag's height.
 */
function levelledWithTag() {
  const { mode, table } = store;
  if (mode.is !== "mounting") return "";
  const fromMm = table.tags.find(({ id }) => id === mode.mount.id)?.picture_from_mm;
  if (!fromMm) return "";
  const [x, y, z] = fromMm;
  const heightMm = unitById(mode.unit)?.tags.find(({ id }) => id === mode.mount.id)?.height_mm ?? 0;
  return `translate(${x} ${y}) scale(${Math.max(0, 1 - heightMm / z)}) translate(${-x} ${-y})`;
}
