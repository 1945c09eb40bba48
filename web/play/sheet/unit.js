// The sheet for one tapped unit: its card, and what it can do.

import { h } from "../../lib/dom.js";
import { act, actionButton, offerList } from "../acting.js";
import { openDesigner } from "../dialogs/designer.js";
import { openTags } from "../dialogs/tags.js";
import { pickPoints } from "../forms.js";
import { chooseUnit, placedUnits } from "../map/touch.js";
import { diagram, lineList, sideMark, statList, textTable, trackList } from "../parts.js";
import { setMode, store } from "../store.js";
import { unitChips } from "./chips.js";
import { heading } from "./heading.js";
import { standGuide } from "./moving.js";

/** @import { Input, Unit } from "../types" */

/** @param {Unit} unit */
export function unitSheet(unit) {
  const title = heading([
    sideMark(unit.side),
    unit.name,
    " ",
    h("small", {}, store.tapAnswer?.card?.subtitle),
  ]);
  const { card, offers = [], revision } = store.tapAnswer ?? {};
  if (!card) return title;
  const stand = store.table.stands[unit.id];
  const others = placedUnits().filter((other) => other.at && other !== unit);
  const isPlaced = Boolean(unit.at && unit.on_map);
  const plan = () =>
    unit.at && setMode({ is: "planning", unit: unit.id, pose: { at: unit.at, heading: unit.heading } });
  return [
    title,
    unit.mine &&
      unit.on_map &&
      !unit.at &&
      h("p", { class: "info" }, "Put its stand on the table, or tap the map to place it."),
    unit.mine && stand?.standing === "aside" && standGuide(unit, stand),
    stand?.standing === "moved" &&
      h(
        "button",
        { class: "warn", onclick: () => setMode({ is: "watching", unit: unit.id }) },
        "Its stand was moved: see the verdict",
      ),
    trackList(card.tracks),
    statList(card.stats),
    diagram(card.diagram),
    lineList(card.notes, "muted"),
    unit.mine && isPlaced && h("button", { onclick: plan }, "Plan a move"),
    offerList(offers, { revision }, unit.mine && corrections(unit)),
    h("div", { class: "stack" }, card.sheets.map(textTable)),
    isPlaced &&
      others.length > 0 &&
      h("details", {}, h("summary", {}, "Range and odds to…"), unitChips(others, chooseUnit)),
  ];
}

/** @param {Unit} unit */
function corrections(unit) {
  /** @type {Input} */
  const input = { name: "at", label: `Where ${unit.name} really is`, widget: "point" };
  const place = () =>
    pickPoints(input, ([at]) => act({ type: "place", unit: unit.id, at, heading: unit.heading }));
  const stand = store.table.stands[unit.id];
  const takeStand = () => act({ type: "place", unit: unit.id, at: stand.at, heading: stand.heading });
  return [
    h("button", { onclick: () => openDesigner({ unit, everyStat: true }) }, "Edit any stat"),
    h("button", { onclick: () => openTags(unit.id) }, "Tags"),
    h("button", { onclick: place }, "Correct its place"),
    stand && stand.standing !== "in-place" && actionButton("Record it at its stand", takeStand),
  ];
}
