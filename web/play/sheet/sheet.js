// The sheet shows the one thing that matters now.

import { byId, h, render } from "../../lib/dom.js";
import { choiceList, choicesOf } from "../choices.js";
import { coachCard } from "../help/coach.js";
import { game, isRoomy, proposal, store, unitById } from "../store.js";
import { computerProblem, computerSheet } from "./computer.js";
import { endingSheet } from "./ending.js";
import { layOut } from "./layout.js";
import { enrolSheet, mountSheet } from "./mounting.js";
import { planSheet, proposalSheet } from "./moving.js";
import { overviewSheet } from "./overview.js";
import { resultSheet } from "./result.js";
import { scoreboard } from "./scoreboard.js";
import { speak } from "./speaking.js";
import { setUpSheet } from "./start.js";
import { targetSheet } from "./target.js";
import { pickingSheet, replaySheet, rulerSheet } from "./tools.js";
import { unitSheet } from "./unit.js";

/** @import { Content } from "./layout.js" */

export function drawSheet() {
  const { mode, isResultOpen, fold } = store;
  const about = [mode.is, "unit" in mode && mode.unit, "target" in mode && mode.target, proposal()?.unit.id];
  const subject = isResultOpen ? "result" : about.join();
  const sheet = byId("sheet");
  const hadFocus = sheet.contains(document.activeElement);
  const wasFolded = !sheet.querySelector(".fold:not([hidden])");
  render(
    sheet,
    layOut(content(), subject, [isRoomy() && coachCard(), computerProblem(), prompts()]),
    isRoomy() && scoreboard(),
  );
  const openFold = fold ? sheet.querySelector(".fold:not([hidden])") : null;
  sheet.classList.toggle("tall", openFold !== null);
  if (wasFolded) openFold?.scrollIntoView({ block: "nearest" });
  // The button that changed the subject is gone, and would take the keyboard's place on the page with it.
  if (hadFocus && document.activeElement === document.body) focusSheet();
  speak(isResultOpen || (mode.is === "watching" && !proposal()) ? "" : subject);
}

function focusSheet() {
  /** @type {HTMLElement | null} */ (byId("sheet").querySelector(".scrolls"))?.focus({ preventScroll: true });
}

/** What the game is waiting for this seat to decide. */
function prompts() {
  const { offers, revision } = game();
  const urgent = offers.filter(({ rank }) => rank === "urgent");
  if (!urgent.length || store.isResultOpen || !["watching", "asking"].includes(store.mode.is)) return null;
  return h("div", { class: "urgent" }, choiceList(choicesOf(urgent, { revision }), "primary"));
}

/** @returns {Content} */
function content() {
  const { mode } = store;
  const unit = "unit" in mode ? unitById(mode.unit) : undefined;
  const computer = mode.is === "watching" && !game().result ? computerSheet() : null;
  // An unread result must not hide that the game waits for a model to be carried.
  if (computer && store.room?.opponent.doing === "waiting-for-models") return computer;
  if (store.isResultOpen) return resultSheet();
  if (mode.is === "measuring") return rulerSheet(mode);
  if (mode.is === "picking") return pickingSheet(mode);
  if (mode.is === "replaying") return replaySheet(mode);
  if (mode.is === "enrolling") return enrolSheet(mode);
  if (mode.is === "mounting" && unit) return mountSheet(unit, mode);
  if (mode.is === "planning" && unit) return planSheet(unit, mode.pose);
  if (mode.is === "asking" && unit)
    return mode.target || mode.spot ? targetSheet(unit, mode) : unitSheet(unit);
  // After the end, models are cleared away, and that is no move.
  if (game().result && !(mode.is === "watching" && mode.unit)) return endingSheet();
  const moved = proposal();
  if (moved?.stand.move) return proposalSheet(moved.unit, moved.stand, moved.stand.move);
  if (game().result) return endingSheet();
  return computer ?? (game().in_set_up ? setUpSheet() : overviewSheet());
}
