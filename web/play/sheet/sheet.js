// The sheet shows the one thing that matters now.

import { byId, h, render } from "../../lib/dom.js";
import { offerButtons } from "../acting.js";
import { icon } from "../icons.js";
import { game, proposal, store, unitById, update } from "../store.js";
import { enrolSheet, mountSheet } from "./mounting.js";
import { planSheet, proposalSheet } from "./moving.js";
import { overviewSheet } from "./overview.js";
import { hasScoreboard, scoreboard } from "./scoreboard.js";
import { speak } from "./speaking.js";
import { targetSheet } from "./target.js";
import { pickingSheet, replaySheet, rulerSheet } from "./tools.js";
import { unitSheet } from "./unit.js";

export function drawSheet() {
  const { mode, isSheetTall } = store;
  const urgent = ["watching", "asking"].includes(mode.is)
    ? game().offers.filter((o) => o.rank === "urgent")
    : [];
  const grip = {
    class: "grip quiet",
    "aria-label": isSheetTall ? "Show more map" : "Show more of this",
    onclick: () => update({ isSheetTall: !isSheetTall }),
  };
  // A new subject gets a new element, so that it starts scrolled to the top with its folds shut.
  const subject = [
    mode.is,
    "unit" in mode && mode.unit,
    "target" in mode && mode.target,
    proposal()?.unit.id,
  ];
  const hadFocus = byId("sheet").contains(document.activeElement);
  byId("sheet").classList.toggle("tall", isSheetTall);
  render(
    byId("sheet"),
    h("button", grip, icon(isSheetTall ? "Down" : "Up")),
    h(
      "div",
      { class: "scrolls stack", key: subject.join(), tabindex: 0 },
      urgent.length > 0 &&
        h(
          "div",
          { class: "card urgent stack" },
          urgent.map((offer) => offerButtons(offer)),
        ),
      content(),
    ),
    hasScoreboard() && scoreboard(),
  );
  // The button that changed the subject is gone, and would take the keyboard's place on the page with it.
  if (hadFocus && document.activeElement === document.body) focusSheet();
  speak(mode.is === "watching" && !proposal() ? "" : subject.join());
}

function focusSheet() {
  /** @type {HTMLElement | null} */ (byId("sheet").querySelector(".scrolls"))?.focus({ preventScroll: true });
}

function content() {
  const { mode } = store;
  const unit = "unit" in mode ? unitById(mode.unit) : undefined;
  if (mode.is === "measuring") return rulerSheet(mode);
  if (mode.is === "picking") return pickingSheet(mode);
  if (mode.is === "replaying") return replaySheet(mode);
  if (mode.is === "enrolling") return enrolSheet(mode);
  if (mode.is === "mounting" && unit) return mountSheet(unit, mode);
  if (mode.is === "planning" && unit) return planSheet(unit, mode.pose);
  if (mode.is === "asking" && unit)
    return mode.target || mode.spot ? targetSheet(unit, mode) : unitSheet(unit);
  const moved = proposal();
  return [moved && proposalSheet(moved.unit, moved.stand), overviewSheet()];
}
