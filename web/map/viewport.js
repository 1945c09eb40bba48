// Which part of the table a screen shows. It works in millimetres, so a change of scale leaves the view alone.

import { between, boundsOf, clamp, rotate, through } from "./geometry.js";
import { easedShare } from "./motion.js";

/** @import { Board, Point } from "../play/types" */
/** @typedef {{centreMm: Point, pxPerMm: number}} Framing */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Area In pixels. */

const LEAST_PX_PER_MM = 0.005;
const MOST_PX_PER_MM = 8;
const GLIDE_MS = 280;

export class Viewport {
  /** @type {Area} The part of the screen that nothing else covers. */
  area = { left: 0, top: 0, right: 1, bottom: 1 };
  /** How far the map is turned, so that the viewer's edge of the table is at the bottom. */
  quarterTurns = 0;
  /** @type {Framing} */
  now = { centreMm: [0, 0], pxPerMm: 0.2 };
  /** @type {{from: Framing, to: Framing, startMs: number} | null} */
  #glide = null;

  /** @returns {Point} */
  get centrePixel() {
    const { left, top, right, bottom } = this.area;
    return between([left, top], [right, bottom]);
  }

  screenFromMm() {
    const { centreMm, pxPerMm } = this.now;
    return new DOMMatrix()
      .translate(...this.centrePixel)
      .scale(pxPerMm, -pxPerMm)
      .rotate(90 * this.quarterTurns)
      .translate(-centreMm[0], -centreMm[1]);
  }

  /** @param {Board} board */
  screenFromGame(board) {
    return this.screenFromMm().multiply(mmFromGame(board));
  }

  /**
   * The closest framing that holds all these points.
   * @param {Point[]} pointsMm
   * @returns {Framing}
   */
  holding(pointsMm) {
    const turnDeg = 90 * this.quarterTurns;
    const [left, bottom, right, top] = boundsOf(pointsMm.map((point) => rotate(point, turnDeg)));
    const { area } = this;
    const pxPerMm = Math.min(
      (area.right - area.left) / (right - left),
      (area.bottom - area.top) / (top - bottom),
    );
    return {
      centreMm: rotate(between([left, bottom], [right, top]), -turnDeg),
      pxPerMm: clamp(pxPerMm, LEAST_PX_PER_MM, MOST_PX_PER_MM),
    };
  }

  /** @param {Framing} framing */
  jumpTo(framing) {
    this.now = framing;
    this.#glide = null;
  }

  /** @param {Framing} framing */
  glideTo(framing) {
    const isUnchanged = JSON.stringify(framing) === JSON.stringify(this.#glide?.to ?? this.now);
    if (!isUnchanged) this.#glide = { from: this.now, to: framing, startMs: performance.now() };
  }

  /** Bring a glide up to this moment, and say whether it goes on. */
  advance() {
    if (!this.#glide) return false;
    const { from, to, startMs } = this.#glide;
    const share = easedShare(startMs, GLIDE_MS);
    const pxPerMm = from.pxPerMm * (to.pxPerMm / from.pxPerMm) ** share;
    if (share < 1) this.now = { centreMm: between(from.centreMm, to.centreMm, share), pxPerMm };
    else this.jumpTo(to);
    return share < 1;
  }

  /**
   * Move the map so that what lay under one pixel lies under another, zoomed by a factor.
   * @param {Point} fromPixel
   * @param {Point} toPixel
   * @param {number} zoom
   */
  carry(fromPixel, toPixel, zoom) {
    const held = through(this.screenFromMm().inverse(), fromPixel);
    const { centreMm } = this.now;
    const pxPerMm = clamp(this.now.pxPerMm * zoom, LEAST_PX_PER_MM, MOST_PX_PER_MM);
    this.jumpTo({ centreMm, pxPerMm });
    const under = through(this.screenFromMm().inverse(), toPixel);
    this.jumpTo({ centreMm: [centreMm[0] + held[0] - under[0], centreMm[1] + held[1] - under[1]], pxPerMm });
  }
}

/** @param {Board} board */
export function mmFromGame({ layout, mm_per_unit }) {
  return new DOMMatrix()
    .translate(...layout.origin_mm)
    .rotate(layout.rotation_deg)
    .scale(mm_per_unit);
}

/**
 * Two opposite corners of the square around a point.
 * @param {Point} point
 * @param {number} reach
 * @returns {Point[]}
 */
export function around([x, y], reach) {
  return [
    [x - reach, y - reach],
    [x + reach, y + reach],
  ];
}
