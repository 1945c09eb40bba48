// The camera's own picture, with the tags that are seen and the table's grid drawn over it.

import { byId, h, svg } from "../lib/dom.js";
import { withQuery } from "../lib/http.js";
import { shownCamera, store } from "./store.js";

/** @import { Picture, Pixel, Calibration } from "./types.js" */

const LABEL_PX = 13;
const ROOM_FOR_TAG_IDS_PX = 600;

export function viewfinder() {
  const { name = "", picture = null, status = "" } = shownCamera() ?? {};
  if (!picture) return h("p", { class: "blank muted" }, status || "The camera's picture will show here.");
  const [width, height] = picture.size;
  const shownWidth = byId("viewfinder").querySelector("img")?.clientWidth || byId("check").offsetWidth;
  const scale = width / shownWidth;
  return h(
    "div",
    { class: status ? "picture stale" : "picture" },
    h("img", {
      src: withQuery("/ui/setup/picture.jpg", { camera: name, v: picture.version }),
      width,
      height,
      alt: "What the camera sees",
    }),
    svg(
      "svg",
      { viewBox: `-0.5 -0.5 ${width} ${height}`, "aria-hidden": true, "font-size": LABEL_PX * scale },
      store.calibration
        ? coverage(store.calibration, picture.size, scale)
        : [grid(picture), tapeLine(picture), tags(picture, scale, shownWidth >= ROOM_FOR_TAG_IDS_PX)],
    ),
  );
}

/** @param {Picture} picture */
function grid({ grid, size: [width, height] }) {
  const path = grid?.lines.map((line) => (line.length ? `M${line.join("L")}` : "")).join("");
  // An inner svg cuts the lines off at the picture's edge.
  return (
    path &&
    svg(
      "svg",
      { id: "grid", width, height },
      svg("path", { class: "shade", d: path }),
      svg("path", { d: path }),
    )
  );
}

/** @param {Picture} picture */
function tapeLine({ grid, outlines }) {
  const ends = outlines
    .filter(({ id }) => store.tapeBetween.includes(id))
    .map(({ corners }) => centre(corners));
  const isShown = grid && store.preferences.step === "anchors" && ends.length === 2;
  return isShown && svg("polyline", { class: "tape", points: ends.join(" ") });
}

/**
 * @param {Picture} picture
 * @param {number} scale Picture pixels to a screen pixel.
 * @param {boolean} namesEveryTag
 */
function tags({ outlines, size }, scale, namesEveryTag) {
  return outlines.map(({ id, corners }) => {
    const isAnchor = store.live.anchor_ids.includes(id);
    const [x, y] = centre(corners);
    // Labels sit towards the picture's middle, where they cannot be cut off.
    const reach = Math.max(...corners.map((corner) => Math.abs(corner[1] - y))) + LABEL_PX * scale;
    const label = svg("text", { x, y: y < size[1] / 2 ? y + reach : y - reach }, id);
    return svg(
      "g",
      { class: isAnchor ? "outline anchor" : "outline" },
      svg("polygon", { points: corners.join(" ") }),
      (isAnchor || namesEveryTag) && label,
    );
  });
}

/**
 * @param {Calibration} calibration
 * @param {Pixel} size
 * @param {number} scale
 */
function coverage({ cells, corners }, size, scale) {
  const [width, height] = [size[0] / cells[0].length, size[1] / cells.length];
  const tiles = cells.flatMap((row, y) =>
    row.map((isCovered, x) =>
      svg("rect", { class: isCovered ? "covered" : "bare", x: x * width, y: y * height, width, height }),
    ),
  );
  return [tiles, corners.map(([cx, cy]) => svg("circle", { class: "corner", cx, cy, r: 2 * scale }))];
}

/** @param {Pixel[]} corners */
export function centre(corners) {
  return [0, 1].map((axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length);
}
