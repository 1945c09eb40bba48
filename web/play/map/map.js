// The map, layer by layer: the table and its picture, shapes, units, labels.

import { byId, render, svg } from "../../lib/dom.js";
import { showsTable, store } from "../store.js";
import { evidence } from "./evidence.js";
import { drawLabels } from "./labels.js";
import { tablePicture } from "./picture.js";
import { drawArrowhead, drawShape, shapeLabel } from "./shapes.js";
import { drawTokens, tokenLabels } from "./tokens.js";
import { centrePixel, follow, screenFromGame, screenFromMm, tableExtentMm, through } from "./viewport.js";

export function drawMap() {
  follow();
  const toScreen = screenFromGame();
  const { standing, current } = evidence();
  const shapes = [...standing, ...current];
  const picture = showsTable() ? tablePicture() : null;
  const labels = [
    ...[...current].reverse().flatMap((shape) => (shape.kind === "line" ? shapeLabel(shape, toScreen) : [])),
    ...tokenLabels(toScreen),
    ...[...current.filter((shape) => shape.kind !== "line"), ...standing].flatMap((shape) =>
      shapeLabel(shape, toScreen),
    ),
  ];
  const tapped = "points" in store.mode ? store.mode.points.map((point) => through(toScreen, point)) : [];
  const map = byId("map");
  map.classList.toggle("pictured", Boolean(picture));
  render(
    map,
    svg("g", { transform: screenFromMm().toString() }, picture ? drawPicture(picture) : drawTable()),
    svg("g", { id: "world", transform: toScreen.toString() }, shapes.map(drawShape)),
    svg(
      "g",
      {},
      shapes.map((shape) => drawArrowhead(shape, toScreen)),
    ),
    drawTokens(toScreen),
    svg(
      "g",
      {},
      tapped.map(([cx, cy]) => svg("circle", { class: "tapped", cx, cy, r: 5 })),
    ),
    svg("g", { class: "labels", "aria-hidden": true }, drawLabels(labels, byId("stage"))),
    svg("path", { class: "crosshair", d: `M${centrePixel()}m-12 0h24m-12-12v24` }),
  );
}

function drawTable() {
  const [left, bottom, right, top] = tableExtentMm();
  return svg("rect", { class: "table", x: left, y: bottom, width: right - left, height: top - bottom });
}

/** @param {{url: string, boundsMm: number[]}} picture */
function drawPicture({ url, boundsMm: [left, bottom, right, top] }) {
  const box = { x: left, y: -top, width: right - left, height: top - bottom };
  const isStale = store.table.status !== "";
  return svg("image", {
    ...box,
    href: url,
    class: isStale && "stale",
    preserveAspectRatio: "none",
    transform: "scale(1 -1)",
  });
}
