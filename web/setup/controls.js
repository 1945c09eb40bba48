// The set-up's form controls.

import { h } from "../lib/dom.js";
import { prefer, store, UNIT_NAMES } from "./store.js";

/** @import { Children, Props } from "../lib/dom.js" */
/** @import { Level } from "./types.js" */

const SIGNS = { good: "✓", poor: "!", bad: "✕", unknown: "…" };
const MEANINGS = { good: "Good", poor: "Could be better", bad: "Problem", unknown: "Waiting" };

/**
 * @param {string} text
 * @param {string} lead
 */
export function title(text, lead) {
  return [h("h2", { id: "step-title", tabindex: -1 }, text), h("p", { class: "muted" }, lead)];
}

/**
 * @param {string} heading
 * @param {Children[]} children
 */
export function card(heading, ...children) {
  return h("div", { class: "card stack", key: heading }, h("h3", {}, heading), children);
}

/**
 * A card that stays shut until it is wanted.
 * @param {string} heading
 * @param {Children[]} children
 */
export function foldedCard(heading, ...children) {
  return h(
    "details",
    { class: "card", key: heading },
    h("summary", {}, heading),
    h("div", { class: "stack unfolded" }, children),
  );
}

/**
 * @param {string} heading
 * @param {() => unknown} onSubmit
 * @param {Children[]} children
 */
export function formCard(heading, onSubmit, ...children) {
  return card(heading, form(onSubmit, children));
}

/**
 * @param {() => unknown} onSubmit
 * @param {Children[]} children
 */
export function form(onSubmit, ...children) {
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    onSubmit();
  };
  return h("form", { class: "stack", onsubmit }, children);
}

/**
 * @param {string} label
 * @param {string} value
 * @param {(text: string) => unknown} onInput
 * @param {Props} [props]
 */
export function textField(label, value, onInput, props = {}) {
  const oninput = (/** @type {{target: HTMLInputElement}} */ event) => onInput(event.target.value);
  const plain = { autocomplete: "off", autocapitalize: "off", spellcheck: "false", maxlength: 60 };
  return h(
    "label",
    { class: "field", key: label },
    label,
    h("input", { ...plain, value, oninput, ...props }),
  );
}

/**
 * @template {string | number} T
 * @param {string} label
 * @param {T} value
 * @param {[T, string][]} options
 * @param {(value: T) => unknown} onChange
 */
export function selectField(label, value, options, onChange) {
  const onchange = (/** @type {{target: HTMLSelectElement}} */ event) =>
    onChange(options[event.target.selectedIndex][0]);
  const choices = options.map(([option, text]) => h("option", { value: option }, text));
  return h("label", { class: "field", key: label }, label, h("select", { value, onchange }, choices));
}

/**
 * Buttons of which one is pressed.
 * @param {string} label
 * @param {string} value
 * @param {[string, string][]} options
 * @param {(value: string) => unknown} onChange
 */
export function choice(label, value, options, onChange) {
  const buttons = options.map(([option, text]) =>
    h("button", { type: "button", "aria-pressed": option === value, onclick: () => onChange(option) }, text),
  );
  return h("div", { class: "choice", role: "group", "aria-label": label }, buttons);
}

export function unitField() {
  const units = Object.entries(UNIT_NAMES);
  return selectField("Plain numbers are", store.preferences.unit, units, (unit) => prefer({ unit }));
}

/** @param {Level} level */
export function sign(level) {
  return h("span", { class: `sign ${level}`, role: "img", "aria-label": MEANINGS[level] }, SIGNS[level]);
}

/**
 * @param {Level} level
 * @param {Children[]} text
 */
export function remark(level, ...text) {
  const unbroken = text.map((part) =>
    typeof part === "string" ? part.replace(/(\d) (?=(mm|cm|in|studs)\b)/g, "$1\u00a0") : part,
  );
  return h("p", { class: "remark" }, sign(level), h("span", {}, unbroken));
}

/**
 * How the last use of a form went.
 * @param {string} name
 */
export function outcome(name) {
  const said = store.outcomes[name];
  return h(
    "div",
    { role: "status", class: "outcome stack" },
    said && remark(said.level, said.text),
    said?.cure && h("button", { type: "button", class: "primary", onclick: said.cure.act }, said.cure.label),
  );
}

export function joinCode() {
  const version = encodeURIComponent(store.joining?.address ?? "");
  return h("img", {
    class: "code",
    src: `/ui/join.svg?for=${version}`,
    alt: "The QR code to join this table",
  });
}
