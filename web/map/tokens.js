// Drawing a unit: its hull, its course, whether it has yet to act, and what became of it. All in screen pixels.

import { svg } from "../lib/dom.js";
import { bearingDeg, clamp, distance, rotate, through } from "./geometry.js";
import { glyphOf } from "./sides.js";

/** @import { Props } from "../lib/dom.js" */
/** @import { Board, Point, Pose, Unit } from "../play/types" */
/** @import { Box, Label } from "./labels.js" */
/** @import { Area } from "./viewport.js" */
/**
 * @typedef {object} Projection How the game lies on the screen.
 * @property {Board} board
 * @property {DOMMatrix} toScreen
 * @property {number} pxPerUnit
 * @property {(headingDeg: number) => number} screenAngle The SVG rotation for a heading.
 * @property {Area} area
 * @property {number} fontPx Markers grow with the text, for a screen that is read from further off.
 */

const LEAST_LENGTH_EM = 1.4;
/** Of a marker's length, by the kind of model. */
const WIDTH_SHARES = { figure: 1, rock: 1, station: 1, ship: 0.8, vehicle: 0.8, missile: 0.5 };
const BRACKET_GAP_PX = 4;
const BRACKET_EM = 0.55;
const COURSE_GAP_PX = 6;
const COURSE_ARROW_EM = [1.1, 2.6];
const EDGE_MARKER_EM = 1.1;

export class Token {
  /**
   * @param {Unit} unit
   * @param {Pose} pose
   * @param {Projection} projection
   */
  constructor(unit, pose, projection) {
    const { toScreen, area, fontPx, pxPerUnit } = projection;
    const truePixel = through(toScreen, pose.at);
    const inset = EDGE_MARKER_EM * fontPx;
    const [x, y] = truePixel;
    this.unit = unit;
    this.projection = projection;
    /** A unit out of view is marked at the edge of the map, pointing the way to it. */
    this.isOutOfView = x < area.left || x > area.right || y < area.top || y > area.bottom;
    /** @type {Point} */
    this.pixel = this.isOutOfView
      ? [clamp(x, area.left + inset, area.right - inset), clamp(y, area.top + inset, area.bottom - inset)]
      : truePixel;
    this.angleDeg = this.isOutOfView
      ? bearingDeg(this.pixel, truePixel)
      : projection.screenAngle(pose.heading);
    /** Too small on the screen to be drawn to scale. */
    this.isMarker = this.isOutOfView || unit.length * pxPerUnit <= LEAST_LENGTH_EM * fontPx;
    this.halfSize = halfSizePx(unit, this.isOutOfView ? 0 : pxPerUnit, fontPx);
  }

  /** @returns {Box} The upright box around it. */
  get box() {
    const [halfLength, halfWidth] = this.halfSize;
    const [cos, sin] = rotate([1, 0], this.angleDeg).map(Math.abs);
    const [x, y] = this.pixel;
    const margin = this.unit.to_do ? BRACKET_GAP_PX : 0;
    return {
      x,
      y,
      halfWidth: halfLength * cos + halfWidth * sin + margin,
      halfHeight: halfLength * sin + halfWidth * cos + margin,
    };
  }

  /**
   * @param {{isChosen: boolean, isPictured: boolean}} look `isPictured`: the camera's picture shows its model here.
   * @param {Props} [props]
   */
  draw({ isChosen, isPictured }, props = {}) {
    const { unit, isMarker, isOutOfView, halfSize, angleDeg } = this;
    const classes = [
      "unit",
      unit.is_out && "out",
      isChosen && "chosen",
      isMarker ? "marker" : isPictured && "pictured",
      isOutOfView && "far",
    ];
    const isRound = WIDTH_SHARES[unit.model] === 1;
    const isDrawnShip = unit.model === "ship" && !isMarker && !isPictured && !unit.is_out;
    const hasBow = isOutOfView || (unit.model !== "rock" && (isRound || !isMarker) && !unit.is_out);
    const glyph =
      isMarker && unit.model !== "missile" && !unit.is_out && glyphOf(this.projection.board, unit.side);
    return svg(
      "g",
      {
        ...props,
        key: unit.id,
        "data-unit": unit.name,
        class: classes.filter(Boolean).join(" "),
        color: unit.colour,
        transform: `translate(${this.pixel}) rotate(${angleDeg})`,
      },
      svg("path", {
        class: "hull",
        d: isOutOfView ? ovalPath([halfSize[0], halfSize[0]]) : hullPath(unit, this.projection),
      }),
      isDrawnShip && svg("path", { class: "deck", d: deckPath(halfSize) }),
      hasBow && svg("path", { class: "bow", d: `M${halfSize[0] + 6} 0l-6.5 4.5v-9z` }),
      glyph && svg("text", { transform: `rotate(${-angleDeg})`, "aria-hidden": true }, glyph),
      unit.is_out && svg("path", { class: "cross", d: crossPath(halfSize) }),
      (unit.to_do || isChosen) &&
        svg("path", { class: "brackets", d: bracketsPath(halfSize, this.projection.fontPx) }),
    );
  }

  /** An arrow the way that it is moving, longer the faster it goes. */
  drawCourse() {
    const ends = this.#courseEnds();
    if (!ends) return null;
    const transform = `translate(${ends[0]}) rotate(${bearingDeg(...ends)})`;
    const d = `M0 0H${distance(...ends).toFixed(1)}m-5-4l5 4-5 4`;
    return svg("path", { class: "course", d, transform, color: this.unit.colour });
  }

  /**
   * @param {string} note
   * @returns {Label}
   */
  nameLabel(note) {
    const { name, badge, side, colour, health, is_out, whereabouts } = this.unit;
    const fate = is_out && (whereabouts || "out");
    return {
      text: [[name, badge].filter(Boolean).join(" "), fate || note].filter(Boolean).join(" · "),
      place: this.box,
      classes: is_out ? "name out" : "name",
      colour,
      glyph: glyphOf(this.projection.board, side),
      health: is_out ? null : health,
    };
  }

  /** @returns {Label[]} */
  speedLabel() {
    const ends = this.#courseEnds();
    if (!ends) return [];
    const [x, y] = ends[1];
    const [aheadX, aheadY] = rotate([0.95 * this.projection.fontPx, 0], bearingDeg(...ends));
    const text = String(Math.round(this.unit.speed));
    return [{ text, place: [[x + aheadX, y + aheadY]], classes: "speed", colour: this.unit.colour }];
  }

  /** @returns {[Point, Point] | null} */
  #courseEnds() {
    const { unit, pixel, projection } = this;
    if (unit.speed <= 0 || this.isOutOfView) return null;
    const courseDeg = projection.screenAngle(unit.course_deg ?? unit.heading);
    const [ahead, across] = rotate([1, 0], courseDeg - this.angleDeg).map(Math.abs);
    const toHullPx = Math.min(this.halfSize[0] / ahead, this.halfSize[1] / across) + COURSE_GAP_PX;
    const [shortest, longest] = COURSE_ARROW_EM.map((em) => em * projection.fontPx);
    const lengthPx = clamp((unit.speed * projection.pxPerUnit) / 2, shortest, longest);
    /** @type {(px: number) => Point} */
    const out = (px) => {
      const [x, y] = rotate([px, 0], courseDeg);
      return [pixel[0] + x, pixel[1] + y];
    };
    return [out(toHullPx), out(toHullPx + lengthPx)];
  }
}

/**
 * The outline that ranges are measured from, or a marker where that would be too small to see.
 * @param {Unit} unit
 * @param {Projection} projection
 */
export function hullPath(unit, { pxPerUnit, fontPx }) {
  const halfSize = halfSizePx(unit, pxPerUnit, fontPx);
  const isMarker = unit.length * pxPerUnit <= LEAST_LENGTH_EM * fontPx;
  const isRound = unit.base ? unit.base === "round" : unit.model === "figure";
  if (isRound || (isMarker && WIDTH_SHARES[unit.model] === 1)) return ovalPath(halfSize);
  const [x, y] = halfSize;
  return isMarker ? `M${1.3 * x} 0L${x / 2} ${y}H${-x}V${-y}H${x / 2}Z` : `M${x} ${y}H${-x}V${-y}H${x}Z`;
}

/**
 * @param {Unit} unit
 * @param {number} pxPerUnit
 * @param {number} fontPx
 * @returns {Point}
 */
function halfSizePx({ length, width, model }, pxPerUnit, fontPx) {
  const leastLengthPx = LEAST_LENGTH_EM * fontPx;
  const sizePx = [
    Math.max(length * pxPerUnit, leastLengthPx),
    Math.max(width * pxPerUnit, WIDTH_SHARES[model] * leastLengthPx),
  ];
  return [Math.round(5 * sizePx[0]) / 10, Math.round(5 * sizePx[1]) / 10];
}

/** @param {Point} halfSize */
function ovalPath([x, y]) {
  return `M${x} 0A${x} ${y} 0 1 0 ${-x} 0A${x} ${y} 0 1 0 ${x} 0Z`;
}

/**
 * A ship's shape within its outline, for when no picture shows the model.
 * @param {Point} halfSize
 */
function deckPath([x, y]) {
  return `M${x} 0L${0.25 * x} ${0.8 * y}H${-0.95 * x}L${-0.75 * x} 0L${-0.95 * x} ${-0.8 * y}H${0.25 * x}Z`;
}

/** @param {Point} halfSize */
function crossPath([halfLength, halfWidth]) {
  const arm = 0.6 * Math.min(halfLength, halfWidth);
  return `M${-arm} ${-arm}L${arm} ${arm}M${-arm} ${arm}L${arm} ${-arm}`;
}

/**
 * A viewfinder's four corners.
 * @param {Point} halfSize
 * @param {number} fontPx
 */
function bracketsPath([halfLength, halfWidth], fontPx) {
  const arm = BRACKET_EM * fontPx;
  const [x, y] = [halfLength + BRACKET_GAP_PX, halfWidth + BRACKET_GAP_PX];
  const corners = [-1, 1].flatMap((ahead) =>
    [-1, 1].map((side) => `M${ahead * (x - arm)} ${side * y}H${ahead * x}V${side * (y - arm)}`),
  );
  return corners.join("");
}
