// The key to the map's colours and marks, each drawn by the map's own stylesheet.

import { h, svg } from "../../lib/dom.js";
import { named } from "../parts.js";
import { board } from "../store.js";

/** @import { Children } from "../../lib/dom.js" */

const HULL = "M-13-7H13V7H-13Z";
const REGION = "M-18 9V-2Q0-18 18-2V9Z";

export function mapKey() {
  const sides = board().sides.map(({ name }) => named(name, name));
  return [h("p", { class: "row wrap" }, sides), h("ul", { class: "plain key" }, marks().map(keyRow))];
}

/** @returns {[Children, string][]} */
function marks() {
  const color = board().sides[0]?.colour;
  /** @type {(classes: string, d: string) => Element} */
  const path = (classes, d) => svg("path", { class: classes, d });
  /** @type {(classes: string, ...parts: Element[]) => Element} */
  const unit = (classes, ...parts) =>
    svg("g", { class: `unit ${classes}`, color }, path("hull", HULL), parts);
  const bar = { x: -18, y: -2, height: 5, rx: 2.5 };
  return [
    [unit("", path("brackets", "M-17-5v-6h6M11-11h6v6M17 5v6h-6M-11 11h-6v-6")), "It has yet to act"],
    [
      [
        svg("rect", { ...bar, class: "track", width: 36 }),
        svg("rect", { ...bar, class: "health warn", width: 22 }),
      ],
      "The health that it has left",
    ],
    [
      svg("path", { class: "course", color, d: "M-16 0H16m-5-4l5 4-5 4" }),
      "Its course, and its speed at the tip",
    ],
    [unit("out", path("cross", "M-4-4L4 4M-4 4L4-4")), "Out of the fight"],
    [path("area good", REGION), "Green: allowed, such as where a move may end"],
    [path("outline warn", REGION), "Amber: a limit, or too close to call"],
    [path("area bad", REGION), "Red: not allowed, or dangerous"],
    [path("outline info", REGION), "Light blue: a range or an arc"],
    [path("stand faint", HULL), "Where a model stands, if that is not its place in the game"],
    [
      [path("arrow dashed warn", "M-18 0H10"), path("head warn", "M18 0L7 5.5V-5.5Z")],
      "Carry the model this way",
    ],
    [
      svg(
        "g",
        { class: "unit marker", color },
        svg("circle", { class: "hull", r: 8 }),
        path("bow", "M15 0l-7 5v-10z"),
      ),
      "At the map's edge: a unit out of view, that way",
    ],
  ];
}

/** @param {[Children, string]} mark */
function keyRow([drawing, meaning]) {
  const sample = svg("svg", { class: "map", viewBox: "-22 -15 44 30", "aria-hidden": true }, drawing);
  return h("li", { class: "row" }, sample, meaning);
}
