// The projector: the table screen's drawing on black, warped to lie on the table. The server aligns it.

import { percent } from "../lib/dice.js";
import { byId, render, svg } from "../lib/dom.js";
import { withQuery } from "../lib/http.js";
import { MapView } from "../map/map-view.js";
import { feed, follow, update } from "./feed.js";
import { sceneOf } from "./scene.js";

/** @import { Scene } from "../map/map-view.js" */
/** @import { Game, Throw, Unit } from "../play/types" */

/** The flat drawing's longer side, before it is warped. Its lines and words come out at about their size. */
const DRAWING_PX = 1500;
const FONT_PX = 19;
const RIM_MM = 40;
/** A window that is being dragged to a new size is aligned once, at the end. */
const RESIZED_MS = 400;

const pageId = String(Math.floor(Math.random() * 1e15));
const mapView = new MapView(byId("drawing"));
/** @type {Throw | null} */
let thrown = null;
let resizeTimer = 0;

function redraw() {
  const { game, offline, fault } = feed;
  // With no server to say where the tags are, or when a pattern should end, darkness is the only safe picture.
  const shown = offline ? null : thrown;
  const homography = game && shown?.pixels_from_table;
  byId("stage").hidden = !homography;
  if (homography) drawMap(game, homography);
  render(
    byId("pattern"),
    svg("path", { class: "shades", d: shown?.shades.map((shade) => `M${shade.join("L")}Z`).join("") }),
    svg("path", { class: "shades", d: dotsPath(shown?.dark_dots) }),
    svg("path", { class: "dots", d: dotsPath(shown?.dots) }),
  );
  render(byId("advice"), offline || fault || shown?.problem);
}

/**
 * @param {Game} game
 * @param {number[][]} pixelsFromTable
 */
function drawMap(game, pixelsFromTable) {
  const scene = sceneOf(game, game.map_on_table, FONT_PX);
  const [left, bottom, right, top] = scene.extentMm;
  const sizeMm = [right - left + 2 * RIM_MM, top - bottom + 2 * RIM_MM];
  const pxPerMm = DRAWING_PX / Math.max(...sizeMm);
  const [width, height] = sizeMm.map((mm) => Math.round(mm * pxPerMm));
  const { viewport } = mapView;
  viewport.area = { left: 0, top: 0, right: width, bottom: height };
  viewport.jumpTo({ centreMm: [(left + right) / 2, (bottom + top) / 2], pxPerMm });
  const warp = asMatrix(pixelsFromTable).multiply(viewport.screenFromMm().inverse());
  Object.assign(byId("stage").style, { width: `${width}px`, height: `${height}px`, transform: `${warp}` });
  /** @param {Unit} unit */
  const unitProps = ({ id }) => ({ "data-has-model": scene.table?.stands[id]?.standing === "in-place" });
  mapView.draw({ ...scene, shapes: withOdds(scene.shapes), unitProps });
}

/**
 * There is no column of words here, so the odds join the range on the last shape, which is the line of fire.
 * @param {Scene["shapes"]} shapes
 */
function withOdds(shapes = []) {
  const [chance, line] = [feed.highlights?.preview?.chance, shapes.at(-1)];
  if (typeof chance !== "number" || !line) return shapes;
  return [...shapes.slice(0, -1), { ...line, label: `${percent(chance)} · ${line.label}` }];
}

/**
 * A plane's homography as a matrix of space, which CSS takes column by column.
 * @param {number[][]} homography
 */
function asMatrix([x, y, w]) {
  const columns = [0, 1, 2].map((column) => [x[column], y[column], 0, w[column]]);
  return new DOMMatrix([...columns[0], ...columns[1], 0, 0, 1, 0, ...columns[2]]);
}

/** @param {Throw["dots"]} dots */
function dotsPath(dots = []) {
  return dots
    .map(([x, y, r]) => `M${x - r} ${y}a${r} ${r} 0 0 0 ${2 * r} 0a${r} ${r} 0 0 0 ${-2 * r} 0`)
    .join("");
}

/** @param {Throw} sent */
function onThrow(sent) {
  thrown = sent;
  update();
}

const reconnect = follow(
  () => withQuery("/ui/projector/events", { id: pageId, width: innerWidth, height: innerHeight }),
  redraw,
  { throw: onThrow },
);
addEventListener("resize", () => {
  thrown = null;
  clearTimeout(resizeTimer);
  resizeTimer = setTimeout(reconnect, RESIZED_MS);
});
