// Sending an action, and seeing it through: typed dice, close calls, overruling, and lost answers.

import { h } from "../lib/dom.js";
import { post, Refusal } from "../lib/http.js";
import { askDialog, clearProblem, confirmDialog } from "./dialog.js";
import { DiceScreen } from "./dialogs/dice.js";
import { form, numberFrom } from "./forms.js";
import { explained, ruleNote } from "./help/terms.js";
import { tapePerGameUnit, tapeUnit } from "./lengths.js";
import { game, proposal, store, update } from "./store.js";
import { complain } from "./toast.js";

/** @import { Children, Props } from "../lib/dom.js" */
/** @import { Input, Values } from "./types" */

/**
 * @typedef {object} Terms
 * @property {number} [revision] The one that the player was looking at. By default, the newest.
 * @property {boolean} [ownDice]
 * @property {boolean} [endsTurn]
 * @property {() => void} [onDone] Runs if the action is recorded.
 */

const DOUBLE_TAP_MS = 450;
const SECOND_TAP_MS = 300;
const RESENDS = 3;
const RESEND_PAUSE_MS = 700;
const CATCH_UP_MS = 3000;
const CATCH_UP_CHECK_MS = 20;

/** The request whose answer never came. Repeating its action repeats its id, so that it cannot act twice. */
let unanswered = { action: "", id: "" };

/** The revision of the last action that this page had recorded. */
let recordedRevision = 0;

/** @type {{action: string, over: Promise<unknown>} | null} */
let underWay = null;

/**
 * Actions go one at a time. A repeat of the one under way is a double tap, and is dropped.
 * @param {Values} action
 * @param {Terms} [terms]
 * @returns {Promise<boolean>} Whether it was recorded.
 */
export async function act(action, terms = {}) {
  while (underWay) {
    if (underWay.action === JSON.stringify(action)) return false;
    await underWay.over;
  }
  const outcome = send(action, terms);
  const over = Promise.allSettled([outcome.then(streamCaughtUp), pause(DOUBLE_TAP_MS)]).then(() => {
    underWay = null;
    update({ isActing: false });
  });
  underWay = { action: JSON.stringify(action), over };
  // Whoever acts has read what went before.
  update({ isActing: true, unread: [], isResultOpen: false });
  return outcome;
}

/**
 * @param {Values} action
 * @param {Terms} terms
 */
async function send(
  action,
  { revision, ownDice = store.preferences.rollsOwnDice, endsTurn = false, onDone },
) {
  const doing = { mode: store.mode, confirmsStand: Boolean(proposal()), endsTurn };
  const dice = new DiceScreen();
  const seen = store.fault ?? game();
  const request = {
    game: seen.id,
    revision: revision ?? seen.revision,
    request_id: unanswered.action === JSON.stringify(action) ? unanswered.id : newId(),
    action,
    own_dice: ownDice,
  };
  try {
    const isRecorded = await negotiate(request, dice);
    if (isRecorded) {
      clearProblem();
      update({ fold: "", ownAction: { ...doing, revision: recordedRevision } });
      onDone?.();
    }
    return isRecorded;
  } catch (error) {
    dice.close();
    complain(error);
    return false;
  }
}

/** Ignore the second tap of a double tap, which would land on whatever the first one brought up. */
export function holdTaps() {
  update({ holdsTaps: true });
  setTimeout(() => update({ holdsTaps: false }), SECOND_TAP_MS);
}

/** Whether another action is under way, or the verdict on show is for where the ghost was a moment ago. */
function mustWait() {
  const { isActing, holdsTaps, mode, planAnswer } = store;
  if (isActing || holdsTaps) return true;
  if (mode.is !== "planning" || planAnswer?.about.is !== "planning") return false;
  return JSON.stringify(planAnswer.about.pose) !== JSON.stringify(mode.pose);
}

/**
 * A button that acts. It ignores taps while what it would do is not settled.
 * @param {Children} label
 * @param {() => unknown} onclick
 * @param {Props} [props]
 */
export function actionButton(label, onclick, props = {}) {
  return h(
    "button",
    { ...props, "aria-disabled": mustWait(), onclick: () => mustWait() || onclick() },
    label,
  );
}

/**
 * Send the request again and again, each time with the answer to what the server last asked.
 * @param {Values} request
 * @param {DiceScreen} dice
 */
async function negotiate(request, dice) {
  for (;;) {
    try {
      await deliver({ ...request, rolls: dice.results });
      dice.close();
      return true;
    } catch (error) {
      const amendment = await amend(error, request, dice);
      if (!amendment) {
        dice.close();
        return false;
      }
      Object.assign(request, amendment);
    }
  }
}

/**
 * @param {unknown} error
 * @param {Values} request
 * @param {DiceScreen} dice
 * @returns {Promise<Values | null>} What to change in the request, or null if the player gives up.
 */
async function amend(error, request, dice) {
  if (!(error instanceof Refusal)) throw error;
  if (error.kind === "roll-needed") return dice.ask(error.details.roll);
  if (error.kind === "too-close") {
    const settled = await settle(error.message);
    return settled ? { tape: [...(request.tape ?? []), settled.tape] } : null;
  }
  if (error.kind === "illegal") {
    /** @type {{reason: string, rule: string}[]} */
    const objections = error.details.objections;
    const reason = objections.map(({ reason, rule }) =>
      h("span", { class: "objection" }, explained(reason), ruleNote(rule)),
    );
    return (await confirmDialog("Against the rules", reason, "Overrule")) ? { overrule: true } : null;
  }
  if (["stale", "offline", "storage"].includes(error.kind) && dice.results.length) {
    const isWanted = await confirmDialog("Not recorded yet", error.message, "Send the same dice again");
    return isWanted ? { revision: error.details.revision ?? game().revision } : null;
  }
  throw error;
}

/** @param {Values} request */
async function deliver(request) {
  for (let resends = 0; ; resends++) {
    unanswered = { action: "", id: "" };
    try {
      recordedRevision = (await post("/ui/actions", request)).revision;
      return;
    } catch (error) {
      if (!(error instanceof Refusal) || error.kind !== "offline") throw error;
      unanswered = { action: JSON.stringify(request.action), id: request.request_id };
      if (resends === RESENDS) throw error;
      await pause(RESEND_PAUSE_MS);
    }
  }
}

/** @param {string} reason */
function settle(reason) {
  const typed = { tape: "" };
  return askDialog("Too close to call", (/** @type {(value: Values) => void} */ answer) => {
    const tape = numberFrom(typed.tape);
    const useTape = () => answer({ tape: Number((Number(tape) / tapePerGameUnit()).toFixed(4)) });
    /** @type {Input} */
    const input = { name: "tape", label: `What your tape reads (${tapeUnit()})`, widget: "number" };
    return [
      h("p", {}, reason),
      form([input], typed, (changes) => Object.assign(typed, changes)),
      h(
        "button",
        { class: "primary", disabled: !(tape !== null && tape >= 0), onclick: useTape },
        "Use the tape",
      ),
      h("button", { onclick: () => answer({ tape: "roll-off" }) }, "Roll off"),
    ];
  });
}

/**
 * The answer can outrun the stream, and until that arrives the buttons are those of the moment before.
 * @param {boolean} isRecorded
 */
async function streamCaughtUp(isRecorded) {
  const giveUpMs = Date.now() + CATCH_UP_MS;
  while (isRecorded && (store.fault ?? game()).revision < recordedRevision && Date.now() < giveUpMs) {
    await pause(CATCH_UP_CHECK_MS);
  }
}

/** Plain HTTP has no `crypto.randomUUID`. */
function newId() {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(36)).join("-");
}

/** @param {number} ms */
function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
