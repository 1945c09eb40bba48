// Keeping the server's answers in step with what the player is looking at.

import { get, messageOf, post } from "../lib/http.js";
import { albumPath } from "./dialogs/pictures.js";
import { game, proposal, store, update } from "./store.js";
import { complain } from "./toast.js";

/**
 * Runs one job at a time. Of those that arrive meanwhile only the newest runs, so a drag never queues up.
 * @returns {(job: () => Promise<unknown>) => void}
 */
export function newestOnly() {
  /** @type {(() => Promise<unknown>) | null} */
  let next = null;
  let isRunning = false;
  return async (job) => {
    next = job;
    if (isRunning) return;
    isRunning = true;
    while (next) {
      const running = next;
      next = null;
      await running().catch((error) => store.offline || complain(messageOf(error)));
    }
    isRunning = false;
  };
}

const ask = newestOnly();
let lastQuestion = "";
let lastSubject = "";

/** Ask again if the player's question, or the game behind it, has changed. */
export function refreshAnswers() {
  const question = currentQuestion();
  const text = JSON.stringify([
    question?.subject,
    question?.about,
    game().id,
    game().revision,
    store.offline,
  ]);
  if (text === lastQuestion) return;
  lastQuestion = text;
  const subject = question?.subject ?? "";
  // An answer about the same subject stays up until its successor comes, so that nothing flickers.
  if (subject !== lastSubject) Object.assign(store, { tapAnswer: null, planAnswer: null, pastBoard: null });
  lastSubject = subject;
  if (!question) return;
  ask(async () => {
    const answer = await question.fetch();
    if (subject === lastSubject) update(answer);
  });
}

/** @returns {{subject: string, about?: unknown, fetch: () => Promise<Partial<typeof store>>} | null} */
function currentQuestion() {
  const { mode } = store;
  if (mode.is === "asking") {
    const tap = { unit: mode.unit, target: mode.target, spot: mode.spot };
    return {
      subject: JSON.stringify(tap),
      fetch: async () => ({ tapAnswer: await post("/ui/inspect", tap) }),
    };
  }
  if (mode.is === "replaying") {
    const fetch = async () => {
      const paths = [`/ui/past/${mode.revision}`, albumPath(`/at/${mode.revision}`)];
      const [pastBoard, pastPictures] = await Promise.all(paths.map(get));
      return { pastBoard, pastPictures };
    };
    return { subject: "the past", about: mode.revision, fetch };
  }
  const plan = mode.is === "planning" ? { unit: mode.unit, ...mode.pose } : proposedPlan();
  if (!plan) return null;
  const fetch = async () => ({ planAnswer: { ...(await post("/ui/plan", plan)), about: mode } });
  return { subject: `${mode.is} ${plan.unit}`, about: plan, fetch };
}

function proposedPlan() {
  const moved = proposal();
  if (!moved) return null;
  const { at, heading, error } = moved.stand;
  return { unit: moved.unit.id, at, heading, error };
}
