// The sheet while the computer plays, and its advice for one's own units.

import { h } from "../../lib/dom.js";
import { post } from "../../lib/http.js";
import { toCarry } from "../carrying.js";
import { attempt } from "../dialog.js";
import { openComputer } from "../dialogs/computer.js";
import { lineList, named } from "../parts.js";
import { hasYetToMove } from "../staying.js";
import { game, isPlayer, setMode, store, unitById } from "../store.js";
import { outcomeLine } from "./layout.js";
import { sideChoices, unitsYetToAct } from "./next.js";

/** @import { Choice } from "../choices.js" */
/** @import { Content } from "./layout.js" */
/** @import { Suggestion, Unit } from "../types" */

const WAY_ON = { playing: "Faster", "waiting-for-models": "Skip", paused: "Let it go on" };

/** @returns {Content | null} Null while the players have something of their own to do. */
export function computerSheet() {
  const opponent = store.room?.opponent;
  if (!opponent || opponent.doing === "nothing") return null;
  const { doing, side, reason, to_carry } = opponent;
  if (doing === "playing" && unitsYetToAct().length) return null;
  const errands = toCarry().filter(({ unit }) => to_carry.includes(unit.id));
  const wayOn = { label: WAY_ON[doing], run: () => attempt(() => post("/ui/computer/go-on")) };
  const others = [computerChoice(), ...sideChoices(null)].map(
    (choice) => choice && { ...choice, isRare: true },
  );
  const { last } = game();
  const said = {
    // A shot's result has had the sheet already, and needs no reason.
    playing: last?.outcome.weight
      ? { sentence: "It is thinking…" }
      : { sentence: last?.outcome.text, note: reason },
    "waiting-for-models": {
      sentence: `Please carry ${to_carry.map((id) => unitById(id)?.name).join(" and ")} along the arrow`,
      note: reason,
    },
    paused: { sentence: "It keeps still after an undo", note: "Undo some more, or let it go on from here." },
  };
  return {
    title: side ? ["The computer plays ", named(side, side)] : "The computer waits",
    body: [
      outcomeLine(said[doing]),
      lineList(
        errands.map(({ unit, way }) => `${unit.name}: ${way}`),
        "reminders",
      ),
    ],
    main: isPlayer() && doing === "paused" ? wayOn : null,
    others: isPlayer() ? [doing !== "paused" && wayOn, ...others] : [],
  };
}

/** Why the computer handed a side back, until someone gives it another. */
export function computerProblem() {
  const problem = store.room?.opponent.problem;
  return Boolean(problem) && h("p", { class: "warn fine", role: "alert" }, problem);
}

/** @returns {Choice | null} */
export function computerChoice() {
  return game().computer && isPlayer() ? { label: "Computer opponent", run: openComputer } : null;
}

/**
 * @param {Unit} unit
 * @returns {Choice | null}
 */
export function suggestionChoice(unit) {
  const { id, mine, to_do, at, on_map } = unit;
  if (!game().computer || !mine || !on_map || (at && !to_do)) return null;
  async function suggest() {
    const { mode } = store;
    /** @type {Suggestion} */
    const { at, heading, reason, stays } = await post("/ui/computer/suggestion", { unit: id });
    if (store.mode !== mode) return;
    const pose = { at, heading };
    setMode({ is: "planning", unit: id, pose, advice: { pose, reason, stays } });
  }
  return { label: "Suggest a move", isRare: Boolean(at) && !hasYetToMove(unit), run: () => attempt(suggest) };
}

/** The reason for a suggested move, for as long as the ghost stays where it was put. */
export function adviceLine() {
  const { mode } = store;
  const advice = mode.is === "planning" && mode.advice?.pose === mode.pose && mode.advice;
  return advice && h("p", { class: "info fine" }, advice.reason);
}
