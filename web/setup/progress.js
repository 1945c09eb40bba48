// Which steps are done, and moving on from one that has just ticked itself off.

import { goTo, isErrand, seenIds, store } from "./store.js";

/** @import { Step } from "./types.js" */

/** Long enough to see the tick, and what it was for. */
const PAUSE_MS = 1000;

/** @type {Step[]} */
export const STEP_ORDER = isErrand ? ["camera", "anchors"] : ["camera", "print", "anchors", "join"];

/** @type {Record<Step, () => unknown>} */
const IS_DONE = {
  camera: () => store.settings.uses_photos || areCamerasSending(),
  print: () => store.settings.table || seenIds().length,
  anchors: () => store.settings.table && !isMisfit(),
  join: () => store.joining?.phone_arrived,
};

/** The step on show. One that the host came back to, or has typed in, is theirs to leave. */
const shown = {
  step: store.preferences.step,
  mayMoveOn: isErrand || !store.settings.table,
  doneSinceMs: Number.POSITIVE_INFINITY,
};

/** @param {Step} step */
export function isDone(step) {
  return Boolean(IS_DONE[step]());
}

/** Whether there are pictures, and none of them fits the anchors as they were measured. */
export function isMisfit() {
  const pictures = store.live.cameras.flatMap(({ picture }) => picture ?? []);
  return pictures.length > 0 && !pictures.some(({ grid }) => grid);
}

/** The next step that is not done, or else the last. None follows an errand's last. */
export function followingStep() {
  const later = STEP_ORDER.slice(STEP_ORDER.indexOf(store.preferences.step) + 1);
  return later.find((step) => !isDone(step)) ?? (isErrand ? undefined : later.at(-1));
}

export function noteShownStep() {
  const { step } = store.preferences;
  if (step !== shown.step)
    Object.assign(shown, { step, mayMoveOn: !isDone(step), doneSinceMs: Number.POSITIVE_INFINITY });
}

export function holdShownStep() {
  shown.mayMoveOn = false;
}

export function moveOnWhenDone() {
  // Dropping the last camera also leaves only photos, and the host is then about to pick another.
  const isTicked = shown.step === "camera" ? areCamerasSending() : isDone(shown.step);
  shown.doneSinceMs = isTicked ? Math.min(shown.doneSinceMs, performance.now()) : Number.POSITIVE_INFINITY;
  if (!shown.mayMoveOn || store.calibration || performance.now() - shown.doneSinceMs < PAUSE_MS) return;
  const step = followingStep();
  if (step) goTo(step);
  else if (isErrand) location.replace("/");
}

function areCamerasSending() {
  const { cameras } = store.live;
  const isChosen = store.settings.cameras.length > 0;
  return isChosen && cameras.length > 0 && cameras.every(({ picture, status }) => picture && !status);
}
