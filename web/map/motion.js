// Brief motion that shows what happened: units slide to their new places, and shots fly.

import { svg } from "../lib/dom.js";
import { between, distance, through, turnDeg } from "./geometry.js";

/** @import { Board, Entry, Point, Pose, Unit } from "../play/types" */

const SLIDE_MS = 550;
/** As long as the longest animation of an effect, in map.css or screen.css. */
const EFFECTS_MS = 4000;
const MOST_EFFECTS = 24;

const prefersStillness = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * How far a motion has come, from 0 to 1, slowing towards its end. Always 1 for those who asked for none.
 * @param {number} startMs
 * @param {number} durationMs
 */
export function easedShare(startMs, durationMs) {
  if (prefersStillness.matches) return 1;
  return 1 - (1 - Math.min((performance.now() - startMs) / durationMs, 1)) ** 3;
}

export class Motion {
  /** @type {Board | null} */
  #board = null;
  #startMs = -Infinity;
  /** @type {Map<string, {path: Point[], fromDeg: number}>} */
  #slides = new Map();
  /** @type {Entry["events"]} */
  #events = [];

  /**
   * Start the motion from the board last drawn to this one.
   * @param {Board} board
   */
  follow(board) {
    const earlier = this.#board;
    this.#board = board;
    if (!earlier || earlier.revision === board.revision) return;
    // A leap is another game, or a page that was asleep.
    const isNext = board.revision > earlier.revision && earlier.mm_per_unit === board.mm_per_unit;
    this.#startMs = performance.now();
    this.#events = isNext ? (board.last?.events ?? []) : [];
    this.#slides = new Map();
    if (!isNext) return;
    const before = new Map(earlier.units.map((unit) => [unit.id, unit]));
    for (const unit of board.units) {
      const was = before.get(unit.id);
      if (!was?.at || !unit.at || was.map !== unit.map) continue;
      if (distance(was.at, unit.at) === 0 && was.heading === unit.heading) continue;
      const flown = this.#events.flatMap((e) => (e.type === "move" && e.unit.id === unit.id ? e.path : []));
      this.#slides.set(unit.id, { path: [was.at, ...flown, unit.at], fromDeg: was.heading });
    }
  }

  get isSliding() {
    return this.#slides.size > 0 && easedShare(this.#startMs, SLIDE_MS) < 1;
  }

  /**
   * Where to draw a unit at this moment.
   * @param {Unit} unit
   * @returns {Pose | null}
   */
  poseOf({ id, at, heading }) {
    const slide = this.#slides.get(id);
    if (!slide || !this.isSliding) return at && { at, heading };
    const share = easedShare(this.#startMs, SLIDE_MS);
    return { at: along(slide.path, share), heading: slide.fromDeg + share * turnDeg(slide.fromDeg, heading) };
  }

  /**
   * Tracers, bursts and damage figures. The stylesheet plays each once.
   * @param {string} mapName
   * @param {DOMMatrix} toScreen
   */
  effects(mapName, toScreen) {
    if (easedShare(this.#startMs, EFFECTS_MS) === 1) return null;
    const drawn = this.#events.flatMap((event) => {
      if (!("unit" in event) || !event.unit.at || event.unit.map !== mapName) return [];
      const [x, y] = through(toScreen, event.unit.at);
      if (event.type === "attack" && event.target.at) {
        const [x2, y2] = through(toScreen, event.target.at);
        return svg("line", { class: "tracer", x1: x, y1: y, x2, y2, pathLength: 1 });
      }
      if (event.type !== "damage" && event.type !== "loss") return [];
      return svg(
        "g",
        { transform: `translate(${x} ${y})` },
        svg("circle", { class: "burst", r: event.type === "loss" ? 46 : 26 }),
        event.type === "damage" && svg("text", { class: "harm" }, `−${event.amount}`),
      );
    });
    const props = { class: "effects", key: `effects ${this.#startMs}`, "aria-hidden": true };
    return svg("g", props, drawn.slice(0, MOST_EFFECTS));
  }
}

/**
 * The point a share of the way along a path.
 * @param {Point[]} path
 * @param {number} share
 */
function along(path, share) {
  const legs = path
    .slice(1)
    .map((to, index) => ({ from: path[index], to, length: distance(path[index], to) }));
  let toGo = share * legs.reduce((sum, { length }) => sum + length, 0);
  for (const { from, to, length } of legs) {
    if (toGo < length) return between(from, to, toGo / length);
    toGo -= length;
  }
  return path[path.length - 1];
}
