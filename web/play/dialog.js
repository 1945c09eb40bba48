// A stack of views in the page's one modal dialog.

import { byId, h, render } from "../lib/dom.js";
import { messageOf, Refusal } from "../lib/http.js";
import { icon } from "./icons.js";
import { store, update } from "./store.js";
import { complain, routeComplaints } from "./toast.js";

/** @import { Children } from "../lib/dom.js" */
/** @import { FieldProblem } from "./types" */

/**
 * @typedef {object} View
 * @property {string} title
 * @property {() => Children} body
 * @property {() => Children} [footer] Stays in sight while the body scrolls.
 * @property {() => Promise<unknown>} [load] Runs before the body is first drawn, and whenever the game changes.
 * @property {() => void} [onClose]
 * @property {string} [anchor] The id of the element at which it opens, if not at the top.
 */

/** @typedef {{path: string, cause: string, label: string}} WrongField The label is known once the form is drawn. */

const SHORT_FORM_FIELDS = 2;

/** @type {{view: View, key: number, problem: string, fields: WrongField[], isLoaded: boolean, loadedFor: string, scrolledPx?: number}[]} */
const stack = [];
let viewsOpened = 0;
/** @type {Element | null} */
let lastFocused = null;

const element = /** @type {HTMLDialogElement} */ (byId("dialog"));
element.addEventListener("cancel", (event) => {
  event.preventDefault();
  closeDialog();
});
element.addEventListener("pointerdown", (event) => event.target === element && closeDialog());
element.addEventListener("keydown", submitShortForm);
routeComplaints((problem) => {
  const top = stack.at(-1);
  if (!top || store.mode.is === "picking") return false;
  /** @type {FieldProblem[]} */
  const fields = (problem instanceof Refusal && problem.details.fields) || [];
  top.fields = fields.map(wrongField);
  top.problem = fields.length ? "" : messageOf(problem);
  update();
  return true;
});

/** @param {View} view */
export function openDialog(view) {
  const covered = stack.at(-1);
  if (covered) covered.scrolledPx = element.querySelector(".scrolls")?.scrollTop;
  stack.push({ view, key: ++viewsOpened, problem: "", fields: [], isLoaded: !view.load, loadedFor: "" });
  update();
  return view;
}

/** @param {View} [view] By default, the one on top. */
export function closeDialog(view = stack.at(-1)?.view) {
  const index = stack.findIndex((entry) => entry.view === view);
  if (index >= 0) stack.splice(index, 1)[0].view.onClose?.();
  update();
}

/** @param {View} [kept] One that stays open. */
export function closeAllDialogs(kept) {
  for (const { view } of [...stack].reverse()) if (view !== kept) closeDialog(view);
}

export function dialogCount() {
  return stack.length;
}

/** @param {View | undefined} view */
export function isOpen(view) {
  return stack.some((entry) => entry.view === view);
}

/**
 * Ask one thing. The promise gives what `answer` was called with, or null if the player backed out.
 * @template T
 * @param {string} title
 * @param {(answer: (value: T) => void) => Children} body
 * @returns {Promise<T | null>}
 */
export function askDialog(title, body) {
  return new Promise((resolve) => {
    /** @param {T} value */
    const answer = (value) => {
      resolve(value);
      closeDialog(view);
    };
    const view = openDialog({ title, body: () => body(answer), onClose: () => resolve(null) });
  });
}

/**
 * @param {string} title
 * @param {Children} explanation
 * @param {string} yesLabel
 */
export async function confirmDialog(title, explanation, yesLabel) {
  const answer = await askDialog(title, (/** @type {(value: boolean) => void} */ answer) => [
    h("p", {}, explanation),
    h(
      "div",
      { class: "row" },
      h("button", { class: "grow", onclick: () => answer(false) }, "Cancel"),
      h("button", { class: "grow primary", onclick: () => answer(true) }, yesLabel),
    ),
  ]);
  return answer === true;
}

/**
 * Run a request, and show its failure where the player is looking.
 * @param {() => Promise<unknown>} job
 */
export async function attempt(job) {
  try {
    await job();
    clearProblem();
    return true;
  } catch (error) {
    complain(error);
    return false;
  }
}

export function clearProblem() {
  const top = stack.at(-1);
  if (top) Object.assign(top, { problem: "", fields: [] });
  update();
}

/**
 * What the server found wrong with a field of the open form.
 * @param {(string | number)[]} path
 * @param {string} label
 */
export function problemWith(path, label) {
  const field = stack.at(-1)?.fields.find((wrong) => wrong.path === path.join("."));
  if (field) field.label = label;
  return field && capitalised(field.cause);
}

/** @param {FieldProblem} problem */
function wrongField({ path, cause }) {
  // A unit's form is checked as one of the game's units.
  return { path: (path[0] === "units" ? path.slice(2) : path).join("."), cause, label: "" };
}

/** @param {string} text */
function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function drawDialog() {
  const top = stack.at(-1);
  if (!top || store.mode.is === "picking") {
    element.close();
    keepToastIn(byId("stage"));
    return;
  }
  const { view, key } = top;
  const moment = `${store.game?.id} ${store.game?.revision}`;
  if (view.load && top.loadedFor !== moment) {
    top.loadedFor = moment;
    view
      .load()
      .then(() => Object.assign(top, { isLoaded: true }))
      .catch((error) => Object.assign(top, { problem: messageOf(error) }))
      .then(() => update());
  }
  const leave = stack.length > 1 ? "Back" : "Close";
  const body = top.isLoaded ? view.body() : h("p", {}, "Loading…");
  const wrong = top.fields.map(({ label, cause }) => (label ? `${label}: ${cause}` : capitalised(cause)));
  const problem = top.problem || wrong.join("\n");
  const footer = top.isLoaded && view.footer?.();
  const holder = byId("dialog-view");
  const wasShowing = element.open && holder.firstElementChild;
  render(
    holder,
    h(
      "div",
      { class: "frame", key },
      h(
        "div",
        { class: "row title" },
        h("h2", { id: "dialog-title", class: "grow", tabindex: -1 }, view.title),
        h("button", { class: "quiet", "aria-label": leave, onclick: () => closeDialog() }, icon(leave)),
      ),
      h("div", { class: "scrolls stack", tabindex: 0 }, body),
      problem && h("p", { class: "problem bad", role: "alert" }, problem),
      footer && h("div", { class: "footer stack" }, footer),
    ),
  );
  if (!element.open) element.showModal();
  keepToastIn(element);
  if (wasShowing !== holder.firstElementChild) byId("dialog-title").focus();
  if (top.isLoaded) scrollToItsPlace(top);
  const wanting = element.querySelector(".takes-focus input");
  if (wanting !== lastFocused && wanting instanceof HTMLElement) wanting.focus();
  lastFocused = wanting;
}

/**
 * A view opens at its anchor, and comes back from under another where it was left.
 * @param {(typeof stack)[number]} top
 */
function scrollToItsPlace(top) {
  if (top.view.anchor) document.getElementById(top.view.anchor)?.scrollIntoView();
  else if (top.scrolledPx) element.querySelector(".scrolls")?.scrollTo(0, top.scrolledPx);
  top.view.anchor = "";
  top.scrolledPx = 0;
}

/**
 * A modal dialog dims all that is outside it, and hides it from screen readers.
 * @param {Element} parent
 */
function keepToastIn(parent) {
  if (byId("toast").parentElement !== parent) parent.append(byId("toast"));
}

/**
 * Enter presses the main button. Not in a long form, where a phone's Enter only means "next".
 * @param {KeyboardEvent} event
 */
function submitShortForm(event) {
  const fields = [...element.querySelectorAll("input:not([type]), select")];
  const isTyping = event.target instanceof HTMLInputElement && fields.includes(event.target);
  if (event.key !== "Enter" || event.isComposing || !isTyping || fields.length > SHORT_FORM_FIELDS) return;
  event.preventDefault();
  // The button may be waiting for the redraw that the last keystroke asked for.
  requestAnimationFrame(() => /** @type {HTMLElement | null} */ (element.querySelector(".primary"))?.click());
}
