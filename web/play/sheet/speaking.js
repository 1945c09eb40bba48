// A screen reader ignores a live region that has only just appeared, so new sheets speak through a lasting one.

import { byId } from "../../lib/dom.js";

const SPOKEN_PARTS = "h2, .said :is(.outcome, .hint, .warnings)";
const SPEAKING_DELAY_MS = 700;

let spokenSubject = "";
let speakingTimer = 0;

/**
 * Read a new sheet's headlines out, once its answer has had time to arrive.
 * @param {string} subject
 */
export function speak(subject) {
  if (subject === spokenSubject) return;
  spokenSubject = subject;
  clearTimeout(speakingTimer);
  speakingTimer = setTimeout(() => {
    const parts = subject ? [...byId("sheet").querySelectorAll(SPOKEN_PARTS)] : [];
    byId("spoken").textContent = parts.map((part) => wordsIn(part).join(" ")).join(". ");
  }, SPEAKING_DELAY_MS);
}

/**
 * @param {Node} node
 * @returns {string[]}
 */
function wordsIn(node) {
  if (node instanceof Text) return node.data.trim() ? [node.data.trim()] : [];
  return node instanceof SVGElement ? [] : [...node.childNodes].flatMap(wordsIn);
}
