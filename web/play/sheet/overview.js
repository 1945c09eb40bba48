// The sheet while nothing is tapped: who has yet to act, and what to do next.

import { h } from "../../lib/dom.js";
import { carryingTask, leaveThemStanding } from "../carrying.js";
import { openSeat } from "../dialogs/players.js";
import { counted, lineList, named, statList } from "../parts.js";
import { game, isPlayer, store } from "../store.js";
import { roster } from "./chips.js";
import { carryingTitle, errandList } from "./errands.js";
import { nextStep, sideChoices, unitsYetToAct } from "./next.js";
import { newTags } from "./start.js";

/** @import { Content } from "./layout.js" */

/** @returns {Content} */
export function overviewSheet() {
  const { status } = game();
  const main = isPlayer() ? nextStep() : { label: "Take a side", run: openSeat };
  const task = carryingTask();
  const standing = [lineList(status.reminders, "reminders"), newTags(), statList(status.stats, "inline")];
  if (carryingTitle(task)) {
    return {
      title: carryingTitle(task),
      body: [errandList(task), standing],
      main,
      others: [{ label: "Leave them", run: leaveThemStanding }, ...sideChoices(main)],
      more: roster(),
    };
  }
  return {
    title: title(main !== null),
    body: [
      roster(),
      standing,
      !status.reminders.length && !status.stats.length && h("p", { class: "hint" }, hint()),
    ],
    main,
    others: sideChoices(main),
  };
}

/** @param {boolean} hasNextStep */
function title(hasNextStep) {
  const { turn, sides, offers } = game();
  const waiting = unitsYetToAct().length;
  if (!isPlayer()) return "You are watching";
  if (offers.some(({ rank }) => rank === "urgent")) return "The game is waiting for you";
  if (waiting) return `${counted(waiting, "unit")} ${waiting > 1 ? "have" : "has"} yet to act`;
  if (hasNextStep) return "Ready when you are";
  const isMyTurn = sides.some(({ name, mine }) => mine && name === turn.side);
  return turn.side && !isMyTurn ? ["Waiting for ", named(turn.side)] : "Your units";
}

function hint() {
  if (!unitsYetToAct().length) return "Tap a unit, then another, for the range between them.";
  const movesByHand = store.table.live && !store.room?.is_demo;
  return `${movesByHand ? "Move a model on the table" : "Drag a unit to move it"}, or tap it for more.`;
}
