// The table screen: the map as large as it will go, and beside it the state of play.

import { byId, h, render } from "../lib/dom.js";
import { MapView } from "../map/map-view.js";
import { PictureLoader } from "../map/picture.js";
import { feed, follow, update } from "./feed.js";
import { forces } from "./forces.js";
import { ending, moment, turn } from "./moment.js";
import { sceneOf, unitOf } from "./scene.js";

/** @import { Game } from "../play/types" */

/** The page is laid out at this size and then magnified, so it reads the same on every TV. */
const LAID_OUT_PX = { width: 960, height: 540 };
const FONT_PX = 15;

const mapView = new MapView(byId("drawing"));
const pictures = new PictureLoader(() => update());

function redraw() {
  const { game, offline, fault } = feed;
  fillTheScreen();
  const trouble = offline || fault;
  render(
    byId("over"),
    game?.result && ending(game),
    trouble && h("p", { class: "trouble", role: "alert" }, trouble),
  );
  if (!game) return;
  render(byId("column"), turn(game), moment(game), forces(game));
  drawMap(game);
}

function fillTheScreen() {
  const scale = Math.min(innerWidth / LAID_OUT_PX.width, innerHeight / LAID_OUT_PX.height);
  const size = { width: `${innerWidth / scale}px`, height: `${innerHeight / scale}px` };
  Object.assign(byId("stage").style, size, { transform: `scale(${scale})` });
}

/** @param {Game} game */
function drawMap(game) {
  const weighed = unitOf(game, feed.highlights?.preview?.unit);
  const scene = sceneOf(game, weighed?.on_map ? weighed.map : game.map_on_table, FONT_PX);
  const picture = scene.table && pictures.newest(scene.table.picture, feed.offline !== "");
  const { viewport } = mapView;
  viewport.area = { left: 0, top: 0, right: byId("table").clientWidth, bottom: byId("table").clientHeight };
  const [upright, turned] = [0, 1].map((quarterTurns) => {
    viewport.quarterTurns = quarterTurns;
    return viewport.holding(cornersOf(scene.extentMm)).pxPerMm;
  });
  // A square table stays upright, whatever its anchors' last millimetre.
  viewport.quarterTurns = turned > 1.1 * upright ? 1 : 0;
  viewport.jumpTo(mapView.wholeTable(scene));
  mapView.draw({ ...scene, picture });
}

/**
 * @param {number[]} extentMm
 * @returns {[number, number][]}
 */
function cornersOf([left, bottom, right, top]) {
  return [
    [left, bottom],
    [right, top],
  ];
}

follow(() => "/ui/screen/events", redraw);
