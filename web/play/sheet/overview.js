// The sheet while nothing is tapped: what to do next, and what happened last.

import { h } from "../../lib/dom.js";
import { post } from "../../lib/http.js";
import { offerList } from "../acting.js";
import { attempt } from "../dialog.js";
import { openSeat } from "../dialogs/players.js";
import { lineList, statList } from "../parts.js";
import { game, isPlayer, proposal, setMode, store, strays } from "../store.js";
import { unitChips } from "./chips.js";
import { standGuide } from "./moving.js";
import { hasScoreboard, lastEntry } from "./scoreboard.js";
import { firstSteps, newTags } from "./start.js";

/** @import { Unit } from "../types" */

const MOST_GUIDES = 3;

export function overviewSheet() {
  const { status, offers, last, units, revision, in_set_up } = game();
  const own = units.filter((unit) => unit.mine && (unit.side || !unit.at));
  const toCarry = strays("aside").filter(({ unit }) => unit.mine && unit.at);
  const guides = toCarry.map(({ unit, stand }) => standGuide(unit, stand));
  return h(
    "div",
    { class: "stack" },
    store.room?.is_demo &&
      isPlayer() &&
      !proposal() &&
      revision === 0 &&
      h("p", { class: "info" }, DEMO_HINT),
    !isPlayer() && h("button", { onclick: openSeat }, "Watching. Take a side"),
    firstSteps(),
    in_set_up && newTags(),
    lineList(status.reminders),
    offerList(
      offers.filter((offer) => offer.rank !== "urgent"),
      { revision },
    ),
    store.room?.is_demo &&
      toCarry.length > 1 &&
      h("button", { onclick: () => carryAll(toCarry) }, "Carry them all to their places"),
    h("div", { class: "stack" }, guides.slice(0, MOST_GUIDES)),
    guides.length > MOST_GUIDES &&
      h(
        "details",
        {},
        h("summary", {}, `${guides.length - MOST_GUIDES} more to carry`),
        h("div", { class: "stack" }, guides.slice(MOST_GUIDES)),
      ),
    !in_set_up && newTags(),
    statList(status.stats),
    last && !hasScoreboard() && lastEntry(last),
    unitChips(own, (unit) => setMode({ is: "asking", unit: unit.id })),
  );
}

const DEMO_HINT = "Drag a model to move its stand. Tap one, then an enemy, for range and odds.";

/** @param {{unit: Unit}[]} toCarry */
function carryAll(toCarry) {
  const moves = toCarry.map(({ unit: { id, at, heading } }) =>
    post("/ui/demo/move", { unit: id, at, heading }),
  );
  return attempt(() => Promise.all(moves));
}
