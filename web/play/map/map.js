// The map, layer by layer: the table and its picture, shapes, units, labels.

import { byId, render, svg } from "../../lib/dom.js";
import { game, showsTable, store, unitById } from "../store.js";
import { evidence } from "./evidence.js";
import { drawLabels, keepClear, labelSizePx } from "./labels.js";
import { tablePicture } from "./picture.js";
import { drawArrowhead, drawShape, shapeLabel } from "./shapes.js";
import { drawTokens, tokenLabels } from "./tokens.js";
import { currentHandle, placedUnits } from "./touch.js";
import {
  centrePixel,
  closeUp,
  endCloseUp,
  follow,
  screenFromGame,
  screenFromMm,
  tableExtentMm,
  through,
} from "./viewport.js";

const LEAST_CLOSE_UP_MM = 240;

export function drawMap() {
  aim();
  const toScreen = screenFromGame();
  const { standing, current } = evidence();
  const shapes = [...standing, ...current];
  const picture = showsTable() ? tablePicture() : null;
  const labels = [
    ...[...current].reverse().flatMap((shape) => (shape.kind === "line" ? shapeLabel(shape, toScreen) : [])),
    ...tokenLabels(toScreen),
    ...placedUnits().flatMap(({ at }) => (at ? keepClear(through(toScreen, at)) : [])),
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
    svg(
      "g",
      { class: "labels", "font-size": labelSizePx(), "aria-hidden": true },
      drawLabels(labels, byId("stage")),
    ),
    svg("path", { class: "crosshair", d: `M${centrePixel()}m-12 0h24m-12-12v24` }),
  );
}

/** Fitting an outline to a model takes a close look. */
function aim() {
  const handle = store.mode.is === "mounting" && currentHandle();
  if (handle)
    closeUp(handle.pose.at, Math.max(LEAST_CLOSE_UP_MM, 2 * handle.unit.length * game().mm_per_unit));
  else endCloseUp();
  follow();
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
    transform: `${levelledWithTag()} scale(1 -1)`,
  });
}

/**
 * The picture is true at the table's surface, so a raised model shows too large and too far out. While an
 * outline is being fitted to one, the picture is shrunk towards the camera until it is true at the tag's height.
 */
function levelledWithTag() {
  const { mode, table } = store;
  if (mode.is !== "mounting" || !table.picture || !table.picture.from_mm) return "";
  const [x, y, z] = table.picture.from_mm;
  const heightMm = unitById(mode.unit)?.tags.find(({ id }) => id === mode.mount.id)?.height_mm ?? 0;
  return `translate(${x} ${y}) scale(${Math.max(0, 1 - heightMm / z)}) translate(${-x} ${-y})`;
}
