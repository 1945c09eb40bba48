// A passing message over the map, which screen readers speak.

import { byId, h, render } from "../lib/dom.js";
import { messageOf } from "../lib/http.js";

const LEAST_MS = 3500;
const MS_PER_CHARACTER = 45;

let timer = 0;

/**
 * @param {string} text
 * @param {string} [tone]
 */
export function toast(text, tone = "") {
  render(byId("toast"), h("p", { class: `card ${tone}` }, text));
  clearTimeout(timer);
  timer = setTimeout(() => render(byId("toast")), LEAST_MS + MS_PER_CHARACTER * text.length);
}

/** @type {(problem: unknown) => boolean} */
let complainInDialog = () => false;

/** @param {(problem: unknown) => boolean} handler Shows it in the open dialog, and says if there was one. */
export function routeComplaints(handler) {
  complainInDialog = handler;
}

/** @param {unknown} problem An error, or its text. */
export function complain(problem) {
  if (!complainInDialog(problem)) toast(messageOf(problem), "bad");
}
