// The steps of a quick battle that only this tab knows were taken or waved away, such as printing.
// They outlast a visit to the set-up page, and a rematch.

import { game, update } from "./store.js";

const STORAGE_KEY = "tablecam-steps";

/** @type {string[]} */
let taken = [];
try {
  taken = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "[]");
} catch {
  // Storage is switched off: the steps last until the page closes.
}

/** @param {string} step */
export function wasTaken(step) {
  return taken.includes(inThisGame(step));
}

/** @param {string[]} steps */
export function markTaken(...steps) {
  keep([...taken, ...steps.map(inThisGame)]);
}

export function forgetSteps() {
  keep([]);
}

/** @param {string} step */
function inThisGame(step) {
  return `${game().rules.title}: ${step}`;
}

/** @param {string[]} steps */
function keep(steps) {
  taken = steps;
  update();
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(steps));
  } catch {
    // As above.
  }
}
