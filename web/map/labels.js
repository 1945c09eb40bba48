// Text on the map, each on a dark plate. Labels keep their size at any zoom, and never cover one another.

import { svg } from "../lib/dom.js";
import { clamp } from "./geometry.js";
import { healthTone } from "./sides.js";

/** @import { Point } from "../play/types" */
/** @import { Area } from "./viewport.js" */
/** @typedef {{x: number, y: number, halfWidth: number, halfHeight: number}} Box */
/**
 * @typedef {object} Label
 * @property {string} text
 * @property {Point[] | Box} place The spots to try in turn, or a box to stand beside.
 * @property {string} [classes] A tone, and any other look.
 * @property {string} [colour]
 * @property {string} [glyph] A side's shape, drawn in `colour` before the text.
 * @property {number | null} [health] Drawn as a bar. With no room for the text, the bar still shows.
 * @property {boolean} [isVital] It may cover a unit, sooner than be left out.
 */

const PADDING_EM = 0.36;
const HEIGHT_EM = 1.4;
const GLYPH_EM = 0.95;
const BAR_EM = 0.27;
const BARE_BAR_EM = 1.9;
const GAP_PX = 2;
const MOST_CHARACTERS = 26;
/** Below first, where a name is looked for; then above, to the sides and at the corners. */
const DIRECTIONS = [
  [0, 1],
  [0, -1],
  [1, 0],
  [-1, 0],
  [0.7, 1],
  [-0.7, 1],
  [0.7, -1],
  [-0.7, -1],
];

/**
 * @param {Label[]} labels The most important first.
 * @param {Box[]} bodies The units, which labels keep off.
 * @param {Area} area
 * @param {number} fontPx
 */
export function drawLabels(labels, bodies, area, fontPx) {
  /** @type {Box[]} */
  const taken = [];
  /**
   * @param {Label} label
   * @param {boolean} mayCoverUnits
   */
  function tryToPlace(label, mayCoverUnits) {
    const box = candidates(label, sizeOf(label, fontPx), area).find(
      (box) => !overlapsAny(box, taken) && (mayCoverUnits || !overlapsAny(box, bodies)),
    );
    if (box) taken.push(box);
    return box && drawPlate(label, box, fontPx);
  }
  const plates = labels.flatMap((whole) => {
    const label = { ...whole, text: shortened(whole.text) };
    const barAlone = typeof label.health === "number" && { ...label, text: "", glyph: "" };
    return (
      tryToPlace(label, false) ||
      (label.isVital && tryToPlace(label, true)) ||
      (barAlone && tryToPlace(barAlone, true)) ||
      []
    );
  });
  return svg("g", { class: "labels", "font-size": fontPx, "aria-hidden": true }, plates);
}

/** @param {string} text */
function shortened(text) {
  const characters = [...text];
  return characters.length > MOST_CHARACTERS ? `${characters.slice(0, MOST_CHARACTERS - 1).join("")}…` : text;
}

/**
 * @param {Label} label
 * @param {number} fontPx
 */
function sizeOf({ text, glyph, health }, fontPx) {
  const widthEm = text ? textWidthEm(text) + (glyph ? GLYPH_EM : 0) + 2 * PADDING_EM : BARE_BAR_EM;
  const heightEm = (text ? HEIGHT_EM : 0) + (typeof health === "number" ? BAR_EM : 0);
  return { halfWidth: (widthEm * fontPx) / 2, halfHeight: (heightEm * fontPx) / 2 };
}

/**
 * @param {Label} label
 * @param {{halfWidth: number, halfHeight: number}} size
 * @param {Area} area
 * @returns {Box[]}
 */
function candidates({ place }, { halfWidth, halfHeight }, { left, top, right, bottom }) {
  const spots = Array.isArray(place)
    ? place
    : DIRECTIONS.map(([across, down]) => [
        place.x + across * (place.halfWidth + halfWidth + GAP_PX),
        place.y + down * (place.halfHeight + halfHeight + GAP_PX),
      ]);
  return spots
    .filter(([x, y]) => x >= left && x <= right && y >= top + halfHeight && y <= bottom - halfHeight)
    .map(([x, y]) => ({ x: clamp(x, left + halfWidth, right - halfWidth), y, halfWidth, halfHeight }));
}

/**
 * @param {Box} box
 * @param {Box[]} others
 */
function overlapsAny({ x, y, halfWidth, halfHeight }, others) {
  return others.some(
    (other) =>
      Math.abs(other.x - x) < other.halfWidth + halfWidth + 1 &&
      Math.abs(other.y - y) < other.halfHeight + halfHeight + 1,
  );
}

/**
 * @param {Label} label
 * @param {Box} box
 * @param {number} fontPx
 */
function drawPlate({ text, classes = "", colour, glyph, health }, { x, y, halfWidth, halfHeight }, fontPx) {
  const [width, height] = [2 * halfWidth, 2 * halfHeight];
  const [padding, middle, barHeight] = [PADDING_EM * fontPx, (HEIGHT_EM * fontPx) / 2, BAR_EM * fontPx];
  const bar = { y: height - barHeight, height: barHeight, rx: barHeight / 2 };
  const transform = `translate(${(x - halfWidth).toFixed(1)} ${(y - halfHeight).toFixed(1)})`;
  const textX = (width + (glyph ? GLYPH_EM * fontPx : 0)) / 2;
  return svg(
    "g",
    { class: `label ${classes}`, color: colour, transform },
    svg("rect", { class: "plate", width, height, rx: 0.3 * fontPx }),
    glyph && svg("text", { class: "glyph", x: padding + 0.35 * fontPx, y: middle }, glyph),
    text && svg("text", { class: "words", x: textX, y: middle }, text),
    typeof health === "number" && [
      svg("rect", { ...bar, class: "track", width }),
      svg("rect", { ...bar, class: `health ${healthTone(health)}`, width: clamp(health, 0, 1) * width }),
    ],
  );
}

const MEASURING_PX = 100;
const MOST_WIDTHS_KEPT = 2000;
const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
ruler.font = `600 ${MEASURING_PX}px ${getComputedStyle(document.body).fontFamily}`;
/** @type {Map<string, number>} */
const widthsEm = new Map();

/** @param {string} text */
function textWidthEm(text) {
  if (widthsEm.size > MOST_WIDTHS_KEPT) widthsEm.clear();
  const widthEm = widthsEm.get(text) ?? ruler.measureText(text).width / MEASURING_PX;
  widthsEm.set(text, widthEm);
  return widthEm;
}
