// The map, layer by layer: the table and its picture, shapes, units, labels. It draws what it is given and
// has no controls, so any page can show it.

import { render, svg } from "../lib/dom.js";
import { through } from "./geometry.js";
import { drawLabels } from "./labels.js";
import { Motion } from "./motion.js";
import { drawArrowhead, drawShape, shapeLabel } from "./shapes.js";
import { hullPath, Token } from "./tokens.js";
import { around, mmFromGame, Viewport } from "./viewport.js";

/** @import { Children, Props } from "../lib/dom.js" */
/** @import { Board, Point, Pose, Shape, Table, Unit } from "../play/types" */
/** @import { Box, Label } from "./labels.js" */
/** @import { LoadedPicture } from "./picture.js" */
/** @import { Projection } from "./tokens.js" */
/**
 * @typedef {object} Scene
 * @property {Board} board
 * @property {string} mapName
 * @property {number[]} extentMm The table's least x and y, then its greatest.
 * @property {number} fontPx
 * @property {Table | null} [table] What the camera sees, if this map is the one on the table.
 * @property {(LoadedPicture & {transform?: string}) | null} [picture]
 * @property {Shape[]} [shapes] Those of the moment, drawn over the game's own.
 * @property {(string | undefined)[]} [chosen] The ids of the units to pick out.
 * @property {(unit: Unit) => Props} [unitProps] Makes a unit a control.
 * @property {(projection: Projection) => {drawn: Children, labels: Label[], bodies: Box[]}} [extras] A page's own
 *   top layer, with the parts of it that labels should keep off.
 */

export const TONE_OF_ANSWER = /** @type {const} */ ({ yes: "good", close: "warn", no: "bad" });

const RIM_MM = 60;
/** A unit further than this from the table no longer widens the view, and is marked at its edge. */
const FURTHEST_FRAMED_MM = 250;

export class MapView {
  viewport = new Viewport();
  /** @type {Token[]} As last drawn. */
  tokens = [];
  #motion = new Motion();
  #element;
  #nextFrame = 0;

  /** @param {Element} element An `svg` with the class "map". */
  constructor(element) {
    this.#element = element;
  }

  /**
   * The framing that shows the table, and any unit just off it.
   * @param {Pick<Scene, "board" | "mapName" | "extentMm">} scene
   */
  wholeTable({ board, mapName, extentMm: [left, bottom, right, top] }) {
    const toMm = mmFromGame(board);
    const nearby = unitsOn(board, mapName)
      .flatMap(({ at }) => (at ? [through(toMm, at)] : []))
      .filter(([x, y]) => Math.max(left - x, x - right, bottom - y, y - top) < FURTHEST_FRAMED_MM);
    /** @type {Point[]} */
    const points = [[left, bottom], [right, top], ...nearby];
    return this.viewport.holding(points.flatMap((point) => around(point, RIM_MM)));
  }

  /**
   * Draw a scene, and go on drawing it for as long as something in it moves.
   * @param {Scene} scene
   */
  draw(scene) {
    cancelAnimationFrame(this.#nextFrame);
    this.#motion.follow(scene.board);
    const isMoving = [this.viewport.advance(), this.#motion.isSliding].includes(true);
    render(this.#element, this.#layers(scene));
    if (isMoving) this.#nextFrame = requestAnimationFrame(() => this.draw(scene));
  }

  /** @param {Scene} scene */
  #layers(scene) {
    const { board, mapName, table, picture, chosen = [] } = scene;
    const projection = this.#projection(scene);
    const { toScreen } = projection;
    const units = unitsOn(board, mapName);
    // Small units come last, so that none is hidden under a large one.
    this.tokens = units
      .flatMap((unit) => {
        const pose = this.#motion.poseOf(unit);
        return pose ? new Token(unit, pose, projection) : [];
      })
      .filter(({ unit, isOutOfView }) => !(isOutOfView && unit.model === "rock"))
      .sort((first, second) => second.unit.length - first.unit.length);
    const shapes = [...(board.maps[mapName] ?? []), ...(scene.shapes ?? [])];
    const extras = scene.extras?.(projection);
    /** @param {Token} token */
    const drawToken = (token) => {
      const { unit } = token;
      const isPictured = Boolean(picture) && table?.stands[unit.id]?.standing === "in-place";
      return token.draw({ isChosen: chosen.includes(unit.id), isPictured }, scene.unitProps?.(unit));
    };
    const bodies = [...this.tokens.map((token) => token.box), ...(extras?.bodies ?? [])];
    return [
      svg("g", { transform: this.viewport.screenFromMm().toString() }, drawTable(scene)),
      svg(
        "g",
        { id: "world", transform: toScreen.toString() },
        shapes.map((shape) => drawShape(shape, board)),
      ),
      svg(
        "g",
        {},
        shapes.map((shape) => drawArrowhead(shape, board, toScreen)),
      ),
      svg(
        "g",
        {},
        units.map((unit) => drawStand(unit, scene, projection)),
      ),
      svg(
        "g",
        {},
        this.tokens.map((token) => token.drawCourse()),
      ),
      svg("g", { "font-size": scene.fontPx }, this.tokens.map(drawToken)),
      svg("g", {}, extras?.drawn),
      drawLabels(
        [...(extras?.labels ?? []), ...this.#labels(scene, projection)],
        bodies,
        projection.area,
        scene.fontPx,
      ),
      this.#motion.effects(mapName, toScreen),
    ];
  }

  /**
   * @param {Scene} scene
   * @returns {Projection}
   */
  #projection({ board, fontPx }) {
    const { viewport } = this;
    return {
      board,
      fontPx,
      area: viewport.area,
      toScreen: viewport.screenFromGame(board),
      pxPerUnit: viewport.now.pxPerMm * board.mm_per_unit,
      screenAngle: (headingDeg) => -(headingDeg + board.layout.rotation_deg + 90 * viewport.quarterTurns),
    };
  }

  /**
   * @param {Scene} scene
   * @param {Projection} projection
   * @returns {Label[]} The most important first.
   */
  #labels({ board, mapName, table, shapes = [], chosen = [] }, { toScreen }) {
    /** @param {Shape[]} some */
    const ofShapes = (some) => some.flatMap((shape) => shapeLabel(shape, board, toScreen));
    /** @param {Token} token */
    const importance = ({ unit }) =>
      4 * Number(chosen.includes(unit.id)) +
      Number(unit.to_do !== "") -
      2 * Number(unit.is_out || unit.model === "missile");
    const tokens = [...this.tokens].sort((first, second) => importance(second) - importance(first));
    const names = tokens.map((token) => {
      const stand = table?.live ? table.stands[token.unit.id] : undefined;
      const isUnseen = stand?.standing === "in-place" && !stand.seen;
      return { ...token.nameLabel(isUnseen ? "unseen" : ""), isVital: chosen.includes(token.unit.id) };
    });
    const ranges = ofShapes(shapes.filter(({ kind }) => kind === "line").reverse());
    return [
      ...ranges.map((label) => ({ ...label, isVital: true })),
      ...names,
      ...tokens.flatMap((token) => token.speedLabel()),
      ...ofShapes(shapes.filter(({ kind }) => kind !== "line")),
      ...ofShapes(board.maps[mapName] ?? []),
    ];
  }
}

/**
 * The units that a map draws, or will once they are placed.
 * @param {Board} board
 * @param {string} mapName
 */
export function unitsOn(board, mapName) {
  return board.units.filter((unit) => unit.on_map && unit.map === mapName);
}

/**
 * The SVG transform that puts something at a pose.
 * @param {Pose} pose
 * @param {Projection} projection
 */
export function placing({ at, heading }, { toScreen, screenAngle }) {
  return `translate(${through(toScreen, at)}) rotate(${screenAngle(heading)})`;
}

/** @param {Scene} scene */
function drawTable({ extentMm, picture, table, shapes = [] }) {
  const [left, bottom, right, top] = picture?.boundsMm ?? extentMm;
  const size = { x: left, width: right - left, height: top - bottom };
  if (!picture) return svg("rect", { ...size, class: "table", y: bottom, rx: 16 });
  return svg("image", {
    ...size,
    y: -top,
    href: picture.url,
    class: table?.status ? "stale" : shapes.length > 0 && "dimmed",
    preserveAspectRatio: "none",
    transform: `${picture.transform ?? ""} scale(1 -1)`,
  });
}

/**
 * Where the camera has a unit's model, when that is not its place on record.
 * @param {Unit} unit
 * @param {Scene} scene
 * @param {Projection} projection
 */
function drawStand(unit, { table }, projection) {
  const stand = table?.stands[unit.id];
  const wasLifted = stand?.standing === "aside" && !stand.seen;
  if (!stand || stand.standing === "in-place" || wasLifted) return null;
  const tone = stand.move ? TONE_OF_ANSWER[stand.move.verdict.answer] : "faint";
  const outline = { d: hullPath(unit, projection), transform: placing(stand, projection) };
  return svg("path", { ...outline, class: `stand ${tone}` });
}
