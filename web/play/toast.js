// A passing message over the map, which screen readers speak.

import { byId, h, render } from "../lib/dom.js";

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

/** @type {(text: string) => boolean} */
let complainInDialog = () => false;

/** @param {(text: string) => boolean} handler Shows the text in the open dialog, and says if there was one. */
export function routeComplaints(handler) {
  complainInDialog = handler;
}

/** @param {string} text */
export function complain(text) {
  if (!complainInDialog(text)) toast(text, "bad");
}
