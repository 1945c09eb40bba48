// The map of the smallest tag that the camera can read, for a table and a camera's place.

import { h, svg } from "../lib/dom.js";
import { choice, foldedCard, remark, selectField, textField, unitField } from "./controls.js";
import { prefer, store } from "./store.js";

/** @import { Preferences, TagMap } from "./types.js" */

const WIDTH = 360;
/** Room around the table for the cameras that stand beside it. */
const MARGIN = 24;

/** @type {[number, string][]} */
const COUNTS = [1, 2, 3, 4].map((count) => [count, `${count}`]);
/** @type {[number, string][]} */
const VIEWS = [
  [60, "60° narrow"],
  [70, "70°"],
  [78, "78° usual"],
  [90, "90° wide"],
  [120, "120° very wide"],
];
/** @type {[number, string][]} */
const RESOLUTIONS = [
  [480, "640 × 480"],
  [720, "720p"],
  [1080, "1080p"],
  [1440, "1440p"],
  [2160, "4K"],
];
/** @type {[string, string][]} */
const LIGHTS = [
  ["good", "Good"],
  ["dim", "Dim"],
];

/** @param {Partial<Preferences["plan"]>} changes */
function plan(changes) {
  prefer({ plan: { ...store.preferences.plan, ...changes } });
}

export function reachCard() {
  const now = store.preferences.plan;
  const { map, problem } = store.reach;
  /** @type {[string, string][]} */
  const places = [
    ["overhead", "Overhead"],
    ["beside", "Beside it"],
    ["both-sides", "Both sides"],
  ];
  return foldedCard(
    "How high, and how small a tag?",
    choice("Where the camera goes", now.place, places, (place) =>
      plan({ place, cameras: Math.max(now.cameras, place === "both-sides" ? 2 : 1) }),
    ),
    h(
      "div",
      { class: "fields" },
      textField("Table length", now.length, (length) => plan({ length })),
      textField("Table width", now.width, (width) => plan({ width })),
      textField("Height above it", now.height, (height) => plan({ height })),
      now.place !== "overhead" && textField("From the edge", now.setback, (setback) => plan({ setback })),
      selectField("Cameras", now.cameras, COUNTS, (cameras) => plan({ cameras })),
      selectField("Field of view", now.view_deg, VIEWS, (view_deg) => plan({ view_deg })),
      !store.live.cameras.at(0)?.picture &&
        selectField("Resolution", now.lines, RESOLUTIONS, (lines) => plan({ lines })),
      selectField("Light", now.light, LIGHTS, (light) => plan({ light })),
      unitField(),
    ),
    problem && h("div", { role: "status" }, remark("bad", problem)),
    map && mapWithVerdict(map),
  );
}

/** @param {TagMap} map */
export function mapWithVerdict(map) {
  const verdict = remark(map.cure ? "poor" : "good", h("strong", {}, map.summary), " ", map.cure);
  return [drawMap(map), h("div", { role: "status" }, verdict)];
}

/** @param {TagMap} map */
function drawMap(map) {
  const height = WIDTH / map.aspect;
  const [cellWidth, cellHeight] = [WIDTH / map.studs[0].length, height / map.studs.length];
  const within = (/** @type {number} */ value, /** @type {number} */ most) =>
    Math.min(Math.max(value, 10 - MARGIN), most + MARGIN - 10);
  const cameras = map.cameras_at.map(([right, far]) =>
    svg(
      "g",
      {
        class: "camera",
        transform: `translate(${within(WIDTH * right, WIDTH)} ${within(height * (1 - far), height)})`,
      },
      svg("rect", { x: -10, y: -7, width: 20, height: 14, rx: 4 }),
      svg("circle", { r: 4 }),
    ),
  );
  const cells = map.studs.flatMap((row, y) =>
    row.map((studs, x) => ({ studs, x: x * cellWidth, y: y * cellHeight })),
  );
  const bands = [...new Set(cells.map((cell) => cell.studs))].sort((a, b) => (a || 99) - (b || 99));
  const drawing = bands.map((studs) => {
    const own = cells.filter((cell) => cell.studs === studs);
    const outline = own.map(({ x, y }) => `M${x} ${y}h${cellWidth}v${cellHeight}h${-cellWidth}z`).join("");
    const { x, y } = labelPlace(own, cellWidth, cellHeight, height);
    return {
      area: svg("path", { class: bandClass(studs), d: outline }),
      label: !!studs && svg("text", { x, y }, `${studs} studs`),
    };
  });
  return h(
    "figure",
    { class: "reach stack" },
    svg(
      "svg",
      {
        viewBox: `${-MARGIN} ${-MARGIN} ${WIDTH + 2 * MARGIN} ${height + 2 * MARGIN}`,
        role: "img",
        "aria-label": map.summary,
      },
      drawing.map((band) => band.area),
      drawing.map((band) => band.label),
      cameras,
    ),
    h("figcaption", { class: "legend" }, bands.map(legendEntry)),
  );
}

/**
 * The middle of a band's thickest stretch in one column, left of the camera.
 * @param {{x: number, y: number}[]} cells
 * @param {number} cellWidth
 * @param {number} cellHeight
 * @param {number} height
 */
function labelPlace(cells, cellWidth, cellHeight, height) {
  const offCentre = (/** @type {{x: number}} */ cell) => Math.abs(cell.x - 0.37 * WIDTH);
  const nearest = cells.reduce((best, cell) => (offCentre(cell) < offCentre(best) ? cell : best));
  const column = cells.filter((cell) => cell.x === nearest.x);
  const y = column[(column.length - 1) >> 1].y + cellHeight / 2;
  return { x: Math.max(32, nearest.x + cellWidth / 2), y: Math.min(Math.max(9, y), height - 9) };
}

/** @param {number | null} studs */
function bandClass(studs) {
  return studs === 0 ? "unseen-band" : `studs-${studs ?? "none"}`;
}

/** @param {number | null} studs */
function legendEntry(studs) {
  const text = studs === 0 ? "no camera sees it" : studs === null ? "too far" : `${studs} studs`;
  return h("span", {}, h("span", { class: `swatch ${bandClass(studs)}` }), text);
}
