// The drawing that the TV and the projector share: the map, what is being weighed, and where models must go.

import { svg } from "../lib/dom.js";
import { bearingDeg, distance, through } from "../map/geometry.js";
import { placing } from "../map/map-view.js";
import { hullPath } from "../map/tokens.js";
import { feed } from "./feed.js";

/** @import { Label } from "../map/labels.js" */
/** @import { Scene } from "../map/map-view.js" */
/** @import { Projection } from "../map/tokens.js" */
/** @import { Errand, Game, Pose, Unit } from "../play/types" */

/** An arrow's sizes, in heights of the text. */
const ARROW_EM = { halfShaft: 0.28, halfHead: 0.85, head: 1.3, gap: 0.9 };

/**
 * @param {Game} game
 * @param {string} mapName
 * @param {number} fontPx
 * @returns {Scene}
 */
export function sceneOf(game, mapName, fontPx) {
  const isTheTable = mapName === game.map_on_table;
  const preview = feed.highlights?.preview;
  const weighed = unitOf(game, preview?.unit);
  const shown = weighed?.map === mapName ? preview : null;
  const errands = isTheTable ? (feed.highlights?.errands ?? []) : [];
  return {
    board: game,
    mapName,
    fontPx,
    extentMm: feed.table?.extent_mm ?? [0, 0, ...game.layout.size_mm],
    table: isTheTable ? feed.table : null,
    shapes: shown?.shapes,
    chosen: [shown?.unit, shown?.target ?? undefined],
    extras(projection) {
      const carried = errands.flatMap((errand) => {
        const unit = unitOf(game, errand.unit);
        return unit ? drawErrand(errand, unit, projection) : [];
      });
      const ghost = weighed && shown?.end && outlineAt(weighed, shown.end, `ghost ${shown.tone}`, projection);
      return {
        drawn: [ghost, carried.map(({ drawn }) => drawn)],
        labels: carried.flatMap(({ labels }) => labels),
        bodies: [],
      };
    },
  };
}

/**
 * @param {Game} game
 * @param {string | null | undefined} id
 */
export function unitOf(game, id) {
  return game.units.find((unit) => unit.id === id);
}

/**
 * @param {Errand} errand
 * @param {Unit} unit
 * @param {Projection} projection
 */
function drawErrand({ start, goal }, unit, projection) {
  const arrow = start && drawArrow(start, goal[0], projection);
  const drawn = svg("g", { class: "errand", key: unit.id }, outlineAt(unit, goal, "goal", projection), arrow);
  const [x, y] = through(projection.toScreen, start ?? goal[0]);
  const reach = (Math.max(unit.length, unit.width) * projection.pxPerUnit) / 2;
  /** @type {Label} */
  const label = {
    text: `Carry ${unit.name}`,
    place: { x, y, halfWidth: reach, halfHeight: reach },
    classes: "carry",
  };
  return { drawn, labels: arrow ? [label] : [] };
}

/**
 * @param {Unit} unit
 * @param {[Pose["at"], number]} pose
 * @param {string} look
 * @param {Projection} projection
 */
function outlineAt(unit, [at, heading], look, projection) {
  const transform = placing({ at, heading }, projection);
  return svg("path", { class: look, d: hullPath(unit, projection), transform });
}

/**
 * None where the way is too short for one.
 * @param {Pose["at"]} start
 * @param {Pose["at"]} end
 * @param {Projection} projection
 */
function drawArrow(start, end, { toScreen, fontPx }) {
  const [from, to] = [through(toScreen, start), through(toScreen, end)];
  const [halfShaft, halfHead, head, gap] = Object.values(ARROW_EM).map((em) => em * fontPx);
  const tip = distance(from, to) - gap;
  if (tip < gap + head) return null;
  const d = `M${gap} ${halfShaft}H${tip - head}V${halfHead}L${tip} 0L${tip - head} ${-halfHead}V${-halfShaft}H${gap}Z`;
  return svg("path", { class: "way", d, transform: `translate(${from}) rotate(${bearingDeg(from, to)})` });
}
