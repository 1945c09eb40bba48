// The coach of a first turn. It prescribes no order: it says a word about whatever the player is doing now.
// What it says of a game's rules comes from that game's page in the manual.

import { h } from "../../lib/dom.js";
import { hasYetToMove } from "../staying.js";
import { chosenShot, game, isPlayer, prefer, proposal, store, unitById } from "../store.js";
import { explained } from "./terms.js";

/** @import { CoachProgress, OwnAction, Unit } from "../types" */
/** @typedef {{lead: string, words: string}} Tip */

/** The parts of a turn. Each is a mark on the coach's card, which is lit once the player has done it. */
const DEEDS = /** @type {const} */ (["move", "attack", "end"]);

/** @type {OwnAction | null} */
let lastNoticed = null;

export function restartCoach() {
  remember({ done: [], isOver: false });
}

/** Notice what the player has just done. */
export function followPlayer() {
  const { ownAction } = store;
  const { id, revision, turn, result } = game();
  const isNews = ownAction && ownAction !== lastNoticed && ownAction.revision <= revision;
  if (isNews) lastNoticed = ownAction;
  const progress = progressNow();
  if (!progress) return;
  const hasGoneOn = progress.hasHeardTheEnd && (isNews || store.mode.is !== "watching");
  if (hasGoneOn || (result && progress.done.length)) return dismiss();
  const deed = isNews ? deedOf(ownAction) : isOnlyMeasuring() ? "attack" : "";
  if (deed && !progress.done.includes(deed)) {
    const done = [...progress.done, deed];
    remember({ ...progress, done, began: progress.began ?? { gameId: id, round: turn.round } });
  }
}

export function coachCard() {
  const progress = progressNow();
  if (!progress || game().result) return null;
  const isFinished = hasFinished(progress);
  const tip = isFinished ? isIdle() && closingTip(progress) : tipNow(progress.done);
  if (!tip) return null;
  const marks = DEEDS.map((deed) => h("i", { class: progress.done.includes(deed) && "done" }));
  return h(
    "aside",
    { class: "coach", "aria-label": "Coach" },
    h("p", { class: "grow", role: "status" }, h("b", {}, tip.lead), " ", explained(tip.words)),
    h(
      "button",
      { class: "quiet upright", "aria-label": isFinished ? "Got it" : "Skip the coach", onclick: dismiss },
      isFinished ? "Got it" : "Skip",
      h("span", { class: "marks", "aria-hidden": true }, marks),
    ),
  );
}

/** @returns {CoachProgress | null} Null when there is no one to coach. */
function progressNow() {
  const { coached, wantsCoach } = store.preferences;
  const { id, rules, in_set_up, units } = game();
  const progress = coached[rules.title] ?? { done: [], isOver: !wantsCoach };
  const isReady = store.guide?.gameId === id && !in_set_up && isPlayer() && units.some(({ mine }) => mine);
  return isReady && !progress.isOver ? progress : null;
}

/** @param {CoachProgress} progress */
function remember(progress) {
  prefer({ coached: { ...store.preferences.coached, [game().rules.title]: progress } });
}

function dismiss() {
  remember({ done: [], isOver: true });
}

/** @param {CoachProgress} progress */
function hasFinished({ done, began }) {
  const { id, turn, offers } = game();
  if (began && (began.gameId !== id || began.round < turn.round)) return true;
  const hasTurns = turn.side !== "" || offers.some(({ ends_turn }) => ends_turn);
  return done.includes("attack") && done.includes(hasTurns ? "end" : "move");
}

/**
 * The games of the first release record no events, so what was on the sheet also counts.
 * @param {OwnAction} action
 */
function deedOf({ revision, mode, confirmsStand, endsTurn }) {
  const { last } = game();
  const entry = last?.revision === revision ? last : null;
  const types = entry?.events.map(({ type }) => type) ?? [];
  if (entry?.type === "undo") return "";
  if (endsTurn) return "end";
  if (mode.is === "planning" || confirmsStand || types.includes("move")) return "move";
  return types.includes("attack") || (mode.is === "asking" && mode.target) ? "attack" : "";
}

/** In a game with no attacks, looking at a range takes their place. */
function isOnlyMeasuring() {
  const { mode, tapAnswer } = store;
  const isAtARange = mode.is === "asking" && mode.target && tapAnswer?.measurement;
  return Boolean(isAtARange && !game().turn.side && !hasUnitsToAct() && !chosenShot()?.fire);
}

function isIdle() {
  return store.mode.is === "watching" && !proposal() && !store.isResultOpen;
}

function hasUnitsToAct() {
  return game().units.some(({ mine, to_do }) => mine && to_do);
}

/** @param {"goal" | "move" | "attack" | "end"} topic */
function lesson(topic) {
  return store.guide?.lessons[topic] ?? "";
}

/**
 * @param {string[]} done
 * @returns {Tip | null}
 */
function tipNow(done) {
  const { mode, isResultOpen } = store;
  const unit = mode.is === "asking" ? unitById(mode.unit) : undefined;
  if (isResultOpen)
    return { lead: "The result.", words: "Details has every roll. The arrow at the top undoes any action." };
  if (mode.is === "planning" || proposal()) return moveTip();
  if (mode.is === "asking" && mode.spot)
    return { lead: "The range.", words: "Tap any spot to measure to it, or a unit to aim at it." };
  if (mode.is === "asking" && mode.target) return { lead: "Take aim.", words: lesson("attack") };
  if (unit) return unitTip(unit, done);
  return mode.is === "watching" ? overviewTip(done) : null;
}

/** @returns {Tip} */
function moveTip() {
  const move = proposal()?.stand.move ?? store.planAnswer?.move;
  const { mode } = store;
  if (mode.is === "planning" && mode.advice)
    return {
      lead: "A suggestion.",
      words: "The computer would do this. Take it, or tap the map for your own idea.",
    };
  const isUntouched = mode.is === "planning" && `${mode.pose.at}` === `${unitById(mode.unit)?.at}`;
  if (!move || isUntouched)
    return {
      lead: "Choose a place.",
      words: "Tap the map to try one out. Nothing counts until you confirm.",
    };
  if (move.verdict.answer === "no")
    return {
      lead: "The rules say no.",
      words: "Try another place, or press the yellow button. Why? names the rule.",
    };
  return { lead: "Happy with it?", words: "The yellow button records this move. Why? shows what it costs." };
}

/**
 * @param {Unit} unit
 * @param {string[]} done
 * @returns {Tip}
 */
function unitTip(unit, done) {
  const { mine, to_do } = unit;
  if (!mine)
    return { lead: "Not yours.", words: "You can read any unit's card. Close it to get back to your own." };
  const mayMove = !to_do || hasYetToMove(unit) || !store.tapAnswer?.best_shot;
  if (!done.includes("move") && mayMove) return { lead: "Move it.", words: lesson("move") };
  if (!done.includes("attack") && (store.tapAnswer?.best_shot || !to_do))
    return { lead: "Pick a target.", words: "Tap an enemy on the map. Looking costs nothing." };
  return {
    lead: "Carry on.",
    words: "Each unit acts in the same way. The yellow button always has a good next step.",
  };
}

/**
 * @param {string[]} done
 * @returns {Tip}
 */
function overviewTip(done) {
  const { offers, turn } = game();
  const leading = offers.find(({ rank }) => rank === "urgent" || rank === "main");
  const isWaiting = !hasUnitsToAct() && !leading && turn.side !== "";
  if (isWaiting) return { lead: "While you wait.", words: lesson("goal") };
  const start = hasUnitsToAct() || leading ? "Start with the yellow button." : "Start by tapping a unit.";
  if (!done.length) return { lead: "Your first turn.", words: `${lesson("goal")} ${start}` };
  if (!hasUnitsToAct() && leading?.ends_turn) return { lead: "All done?", words: lesson("end") };
  if (!hasUnitsToAct()) return { lead: "Next.", words: "Tap one of your units and then an enemy." };
  return { lead: "Keep going.", words: "Yellow brackets mark the units that have yet to act." };
}

/**
 * It is said once: going on to the next unit puts the coach away.
 * @param {CoachProgress} progress
 * @returns {Tip}
 */
function closingTip(progress) {
  if (!progress.hasHeardTheEnd) remember({ ...progress, hasHeardTheEnd: true });
  return {
    lead: "That's a turn.",
    words: "Tap any dotted word to have it explained. The ? on the map has the rules.",
  };
}
