// The table from above, with its four anchors.

import { h, svg } from "../lib/dom.js";
import { seenIds, store } from "./store.js";

const [LEFT, RIGHT, NEAR, FAR] = [60, 260, 135, 45];
const CORNERS = [
  [LEFT, NEAR],
  [RIGHT, NEAR],
  [RIGHT, FAR],
  [LEFT, FAR],
];

/**
 * Each anchor is lit while it is seen.
 * @param {string[]} pairs The distances to draw, such as "0-1".
 */
export function anchorDiagram(pairs) {
  const { anchor_ids, cameras } = store.live;
  const seen = seenIds().filter((id) => anchor_ids.includes(id));
  const lines = pairs.map((pair) => {
    const [[x1, y1], [x2, y2]] = pair.split("-").map((end) => CORNERS[Number(end)]);
    return svg("line", { x1, y1, x2, y2, class: pair === "1-3" ? "optional" : "" });
  });
  const hasPicture = cameras.some((camera) => camera.picture);
  return diagram(
    "Anchor 0 is near left, 1 near right, 2 far right and 3 far left.",
    [svg("g", {}, lines), anchors(seen), svg("text", { class: "you", x: 160, y: 172 }, "your side")],
    hasPicture ? `${seen.length} of ${anchor_ids.length} anchors seen` : "No picture yet",
  );
}

/** @param {[number, number]} shares Of the anchors' extent, from near left. */
export function standingDiagram([right, far]) {
  const [offsetX, offsetY] = [(right - 0.5) * (RIGHT - LEFT), (0.5 - far) * (NEAR - FAR)];
  // However far back the photographer should stand, the mark goes just beside the table.
  const reach = Math.max(Math.abs(offsetX) / 144, Math.abs(offsetY) / 78, 1e-6);
  const mark = svg(
    "g",
    { class: "photographer", transform: `translate(${160 + offsetX / reach} ${90 + offsetY / reach})` },
    svg("rect", { x: -14, y: -9, width: 28, height: 18, rx: 5 }),
    svg("circle", { r: 5 }),
  );
  return diagram("Where to take the photo from.", [anchors([]), mark], "");
}

/** @param {number[]} seen */
function anchors(seen) {
  return CORNERS.map(([x, y], id) =>
    svg(
      "g",
      { class: seen.includes(id) ? "anchor seen" : "anchor", transform: `translate(${x} ${y})` },
      svg("rect", { x: -20, y: -14, width: 40, height: 28, rx: 5 }),
      svg("text", {}, id, seen.includes(id) && " ✓"),
    ),
  );
}

/**
 * @param {string} description
 * @param {import("../lib/dom.js").Children} content
 * @param {string} caption
 */
function diagram(description, content, caption) {
  return h(
    "figure",
    { class: "diagram" },
    svg(
      "svg",
      { viewBox: "0 0 320 180", role: "img", "aria-label": description },
      svg("rect", { class: "table", x: 34, y: 25, width: 252, height: 130, rx: 8 }),
      content,
    ),
    caption && h("figcaption", { role: "status" }, caption),
  );
}
