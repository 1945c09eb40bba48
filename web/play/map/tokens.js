// Drawing units, their stands, and tags that have no unit yet. All in screen pixels.

import { svg } from "../../lib/dom.js";
import { distance, guidance } from "../lengths.js";
import { sideGlyph, TONE_OF_ANSWER } from "../parts.js";
import { showsTable, store } from "../store.js";
import { labelSizePx } from "./labels.js";
import { chooseUnit, currentHandle, knobOf, placedUnits } from "./touch.js";
import { pxPerGameUnit, screenAngle, through } from "./viewport.js";

/** @import { Point, Pose, Tag, Unit } from "../types" */
/** @import { Label } from "./labels.js" */

const LEAST_LENGTH_PX = 15;
const LEAST_WIDTH_PX = 11;
const LABEL_GAP_EM = 0.75;
// A unit with this many others this near goes unnamed until the player zooms in or taps it.
const CROWD = 2;
const CROWD_PX = 42;
const FEW_TAGS = 4;

/** @param {DOMMatrix} toScreen */
export function drawTokens(toScreen) {
  /** @param {Pose} pose */
  const placing = (pose) => `translate(${through(toScreen, pose.at)}) rotate(${screenAngle(pose.heading)})`;
  const units = placedUnits();
  const loose = showsTable() ? store.table.tags.filter((tag) => tag.loose) : [];
  return [
    svg(
      "g",
      {},
      units.map((unit) => drawStand(unit, placing)),
    ),
    svg(
      "g",
      {},
      units.map((unit) => unit.at && drawUnit(unit, placing({ at: unit.at, heading: unit.heading }))),
    ),
    svg(
      "g",
      {},
      loose.map((tag) => drawLooseTag(tag, placing(tag))),
    ),
    svg("g", {}, drawHandle(toScreen, placing)),
  ];
}

/**
 * @param {DOMMatrix} toScreen
 * @returns {Label[]} The selected units' first.
 */
export function tokenLabels(toScreen) {
  const units = placedUnits().sort((first, second) => Number(isChosen(second)) - Number(isChosen(first)));
  const pixels = units.flatMap((unit) =>
    unit.at && unit.model !== "missile" ? { unit, pixel: through(toScreen, unit.at) } : [],
  );
  /** @type {(unit: Unit, pixel: Point) => boolean} */
  const isCrowded = (unit, pixel) =>
    pixels.filter((other) => other.unit !== unit && distance(other.pixel, pixel) < CROWD_PX).length >= CROWD;
  const names = units.flatMap((unit) => {
    const stand = showsTable() ? store.table.stands[unit.id] : undefined;
    const at = unit.at ?? stand?.at;
    if (!at || (store.mode.is === "mounting" && store.mode.unit === unit.id)) return [];
    const [x, y] = through(toScreen, at);
    const [halfLength, halfWidth] = halfSizePx(unit);
    const angle = (screenAngle(unit.heading) * Math.PI) / 180;
    const gap =
      Math.abs(halfLength * Math.sin(angle)) +
      Math.abs(halfWidth * Math.cos(angle)) +
      LABEL_GAP_EM * labelSizePx();
    if (isCrowded(unit, [x, y]) && !isChosen(unit)) return [];
    const text = [
      !isMarker(unit) && sideGlyph(unit.side),
      unit.name,
      unit.badge,
      stand && !stand.seen && store.table.live && "(unseen)",
    ];
    /** @type {Point[]} */
    const spots = [
      [x, y + gap],
      [x, y - gap],
    ];
    return { text: text.filter(Boolean).join(" "), spots, colour: unit.colour };
  });
  const looseCount = store.table.tags.filter((tag) => tag.loose).length;
  const tags = store.table.tags
    .filter((tag) => tag.loose && showsTable())
    .sort((first, second) => Number(isEnrolling(second)) - Number(isEnrolling(first)))
    .map((tag) => {
      const [x, y] = through(toScreen, tag.at);
      /** @type {Point[]} */
      const spots = [
        [x, y + 20],
        [x, y - 20],
      ];
      return { text: `${looseCount > FEW_TAGS ? "" : "new tag "}${tag.id}`, spots, tone: "warn" };
    });
  return [...tags, ...names];
}

/**
 * @param {Unit} unit
 * @param {string} transform
 */
function drawUnit(unit, transform) {
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    if (event.key === "Enter" || event.key === " ") chooseUnit(unit);
  };
  const canBeChosen = store.mode.is === "watching" || store.mode.is === "asking";
  const name = [unit.name, unit.side, unit.badge, unit.to_do && `to ${unit.to_do}`]
    .filter(Boolean)
    .join(", ");
  const control = canBeChosen && { role: "button", tabindex: 0, "aria-label": name, onkeydown };
  const classes = ["unit", unit.is_out && "out", isChosen(unit) && "chosen", isMarker(unit) && "marker"];
  const upright = `rotate(${-screenAngle(unit.heading)})`;
  return svg(
    "g",
    {
      ...control,
      key: unit.id,
      "data-unit": unit.name,
      class: classes.filter(Boolean).join(" "),
      color: unit.colour,
      transform,
    },
    svg("path", { class: "hull", d: hullPath(unit) }),
    unit.model !== "rock" && svg("path", { class: "bow", d: `M${halfSizePx(unit)[0] + 6} 0l-6 4v-8z` }),
    isMarker(unit) && svg("text", { transform: upright, "aria-hidden": true }, sideGlyph(unit.side)),
  );
}

/**
 * Where the camera has a unit's model, when that is not its place on record.
 * @param {Unit} unit
 * @param {(pose: Pose) => string} placing
 */
function drawStand(unit, placing) {
  const stand = showsTable() ? store.table.stands[unit.id] : undefined;
  if (!stand || stand.standing === "in-place") return null;
  const tone = stand.move ? TONE_OF_ANSWER[stand.move.verdict.answer] : "faint";
  return svg("path", { class: `stand ${tone}`, d: hullPath(unit), transform: placing(stand) });
}

/**
 * @param {DOMMatrix} toScreen
 * @param {(pose: Pose) => string} placing
 */
function drawHandle(toScreen, placing) {
  const handle = currentHandle();
  if (!handle) return null;
  const [centre, knob] = [through(toScreen, handle.pose.at), through(toScreen, knobOf(handle))];
  const stand = store.table.stands[handle.unit.id];
  const hasArrived = store.mode.is === "planning" && stand && !guidance(stand, handle.pose);
  // White would vanish against a tag's paper.
  const usualTone = store.mode.is === "mounting" ? "warn" : "plain";
  const isIllegal = store.mode.is === "planning" && store.planAnswer?.move.verdict.answer === "no";
  return svg(
    "g",
    { class: `handle ${isIllegal ? "bad" : hasArrived ? "good" : usualTone}` },
    store.mode.is !== "watching" &&
      svg("path", { class: "ghost", d: hullPath(handle.unit), transform: placing(handle.pose) }),
    svg("path", { class: "stalk", d: `M${centre}L${knob}` }),
    svg("circle", { cx: knob[0], cy: knob[1], r: 8 }),
  );
}

/**
 * @param {Tag} tag
 * @param {string} transform
 */
function drawLooseTag(tag, transform) {
  return svg(
    "g",
    { transform },
    svg("path", { class: "loose", d: "M-8-8H8L13 0 8 8H-8Z" }),
    isEnrolling(tag) && svg("circle", { class: "halo", r: 28 }),
  );
}

/** @param {Tag} tag */
function isEnrolling(tag) {
  return store.mode.is === "enrolling" && store.mode.tag === tag.id;
}

/** @param {Unit} unit */
function isChosen(unit) {
  const { mode } = store;
  return mode.is === "asking" && (mode.unit === unit.id || mode.target === unit.id);
}

/**
 * Whether a unit is too small on the screen to be drawn to scale.
 * @param {Unit} unit
 */
function isMarker(unit) {
  return unit.length * pxPerGameUnit() <= LEAST_LENGTH_PX;
}

/** @param {Unit} unit */
function halfSizePx(unit) {
  const isRound = unit.model === "figure" || unit.model === "rock";
  const leastWidthPx = isRound
    ? LEAST_LENGTH_PX
    : unit.model === "missile"
      ? LEAST_WIDTH_PX / 2
      : LEAST_WIDTH_PX;
  const scale = pxPerGameUnit();
  return [Math.max(unit.length * scale, LEAST_LENGTH_PX) / 2, Math.max(unit.width * scale, leastWidthPx) / 2];
}

/**
 * The outline that ranges are measured from, or a marker where that would be too small to see.
 * @param {Unit} unit
 */
function hullPath(unit) {
  const [x, y] = halfSizePx(unit).map((half) => half.toFixed(1));
  if (unit.model === "figure") return `M${x} 0A${x} ${y} 0 1 0 -${x} 0A${x} ${y} 0 1 0 ${x} 0Z`;
  return `M${x} ${y}H-${x}V-${y}H${x}Z`;
}
