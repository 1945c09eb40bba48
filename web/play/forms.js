// Drawing the forms that games declare.

import { h } from "../lib/dom.js";
import { problemWith } from "./dialog.js";
import { gridEditor } from "./grid-editor.js";
import { icon } from "./icons.js";
import { setMode, store, update } from "./store.js";
import { asTyped, rememberTyped } from "./typed-lengths.js";

/** @import { Children } from "../lib/dom.js" */
/** @import { Input, Point, Values } from "./types" */
/** @typedef {(string | number)[]} Path The way to a field, through the groups and rows that hold it. */
/** @typedef {(input: Input, value: any, set: (value: unknown) => void, path: Path) => Children} Widget */

/**
 * @param {Input[]} inputs
 * @param {Values} values
 * @param {(changes: Values) => void} onChange Gets the one field that changed, whole.
 * @param {Path} [within]
 * @returns {Element}
 */
export function form(inputs, values, onChange, within = []) {
  /** @param {Input} input */
  function field(input) {
    /** @param {unknown} value */
    const set = (value) => {
      onChange({ [input.name]: value });
      update();
    };
    const value = values[input.name] === undefined ? input.default : values[input.name];
    const path = [...within, input.name];
    const problem = problemWith(path, input.label);
    return h(
      "div",
      { class: `input ${input.widget} ${problem ? "wrong" : ""}`, key: input.name },
      WIDGETS[input.widget](input, value, set, path),
      problem ? h("small", { class: "bad" }, problem) : input.help && h("small", {}, input.help),
    );
  }
  const isAllRare = inputs.every((input) => input.is_rare);
  const rare = isAllRare ? [] : inputs.filter((input) => input.is_rare);
  return h(
    "div",
    { class: "form" },
    inputs.filter((input) => !rare.includes(input)).map(field),
    rare.length > 0 &&
      h(
        "details",
        { key: "more" },
        h("summary", {}, "More settings"),
        h("div", { class: "form" }, rare.map(field)),
      ),
  );
}

/**
 * A typed number, with a point or a comma, or null if it is something else.
 * @param {unknown} text
 */
export function numberFrom(text) {
  const typed = String(text ?? "").trim();
  // "1,500" could be either, so it goes to the server as text, which asks.
  const isPlain = /^-?(\d+[.,]?\d*|[.,]\d+)$/.test(typed) && !/^-?[1-9]\d{0,2},\d{3}$/.test(typed);
  return isPlain ? Number(typed.replace(",", ".")) : null;
}

/**
 * A button that opens the device's file picker.
 * @param {Children} label
 * @param {(file: File) => unknown} onFile
 * @param {import("../lib/dom.js").Props} [inputProps]
 */
export function fileButton(label, onFile, inputProps = {}) {
  /** @param {{target: HTMLInputElement}} event */
  const onchange = async ({ target }) => {
    const file = target.files?.[0];
    if (file) await onFile(file);
    target.value = "";
  };
  return h(
    "label",
    { class: "button" },
    label,
    h("span", { class: "unseen" }, h("input", { ...inputProps, type: "file", onchange })),
  );
}

/**
 * Step aside to the map until the player has tapped the points.
 * @param {Input} input
 * @param {(points: Point[]) => void} onPicked
 */
export function pickPoints(input, onPicked) {
  const earlier = store.mode;
  /** @param {Point[] | null} points */
  const finish = (points) => {
    setMode(earlier);
    if (points) onPicked(points);
  };
  setMode({ is: "picking", input, points: [], finish });
}

/**
 * @param {Input} input
 * @param {Children} control
 */
function labelled(input, control) {
  return h("label", { class: "field" }, h("span", {}, input.label), control);
}

/**
 * @param {string} label
 * @param {Children[]} children
 */
function boxed(label, ...children) {
  return h("fieldset", { class: "stack" }, h("legend", {}, label), children);
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => void} set
 */
export function checkbox(label, checked, set) {
  const box = h("input", { type: "checkbox", checked, onchange: (event) => set(event.target.checked) });
  return h("label", { class: "check" }, box, label);
}

/**
 * @param {Input} input
 * @param {any} value
 * @param {(text: string) => void} take
 * @param {import("../lib/dom.js").Props} [props]
 */
function textBox(input, value, take, props = {}) {
  const number =
    typeof value === "number" && (input.is_length ? asTyped(value) : String(Number(value.toFixed(3))));
  return h("input", {
    ...props,
    value: number || value,
    placeholder: input.optional ? String(input.default ?? "optional") : null,
    oninput: (event) => take(event.target.value),
    onchange: (event) => input.is_length && rememberTyped(event.target.value),
  });
}

/** @param {Input[]} parts */
function blank(parts) {
  const firstValues = parts.map((part) => [
    part.name,
    part.default ?? (part.optional ? null : part.options?.[0]?.value),
  ]);
  return Object.fromEntries(firstValues.filter(([, value]) => value !== undefined));
}

/** @type {Widget} */
function numberWidget(input, value, set) {
  /** @param {string} text Anything but a number goes as typed: the server reads "3 bricks", or says why not. */
  const take = (text) => set(text.trim() === "" && input.optional ? null : (numberFrom(text) ?? text));
  const usual = typeof input.default === "number" ? input.default : null;
  const box = textBox(input, value, take, {
    inputmode: input.whole && (input.lowest ?? -1) >= 0 ? "numeric" : null,
    "aria-label": input.whole ? input.label : null,
  });
  if (!input.whole) return labelled(input, box);
  /**
   * @param {number} by
   * @param {string} sign
   */
  const step = (by, sign) => {
    const next = Math.min(
      Math.max((numberFrom(value) ?? usual ?? 0) + by, input.lowest ?? -Infinity),
      input.highest ?? Infinity,
    );
    const name = `${input.label}: one ${by > 0 ? "more" : "less"}`;
    return h("button", { "aria-label": name, disabled: next === value, onclick: () => set(next) }, sign);
  };
  return h(
    "div",
    { class: "field" },
    input.label,
    h("div", { class: "stepper" }, step(-1, "−"), box, step(1, "+")),
  );
}

/** @type {Widget} */
function choiceWidget(input, value, set) {
  const isUnlisted = !input.options?.some((option) => option.value === value);
  const none = input.optional || isUnlisted ? [{ value: input.optional ? null : value, label: "—" }] : [];
  const options = [...none, ...(input.options ?? [])];
  const select = h(
    "select",
    {
      value: Math.max(
        0,
        options.findIndex((option) => option.value === value),
      ),
      onchange: (event) => set(options[event.target.selectedIndex].value),
    },
    options.map((option, index) => h("option", { value: index }, option.label)),
  );
  return labelled(input, select);
}

/** @type {Widget} */
function choicesWidget(input, value, set) {
  /** @type {unknown[]} */
  const chosen = value ?? [];
  const boxes = (input.options ?? []).map((option) =>
    checkbox(option.label, chosen.includes(option.value), (isOn) =>
      set(isOn ? [...chosen, option.value] : chosen.filter((other) => other !== option.value)),
    ),
  );
  return boxed(input.label, h("div", { class: "checks" }, boxes));
}

/** @type {Widget} */
function rowsWidget(input, value, set, path) {
  /** @type {Values[]} */
  const rows = value ?? [];
  const parts = input.parts ?? [];
  const drawn = rows.map((row, index) =>
    h(
      "div",
      { class: "form-row" },
      form(
        parts,
        row,
        (changes) => set(rows.map((other, at) => (at === index ? { ...other, ...changes } : other))),
        [...path, index],
      ),
      h(
        "button",
        { class: "quiet", onclick: () => set(rows.filter((_, at) => at !== index)) },
        icon("Close"),
        "Remove",
      ),
    ),
  );
  const add = h(
    "button",
    { "aria-label": `Add to ${input.label}`, onclick: () => set([...rows, blank(parts)]) },
    "Add",
  );
  return boxed(input.label, h("div", { class: "stack" }, drawn), add);
}

/** @type {Widget} */
function groupWidget(input, value, set, path) {
  const parts = input.parts ?? [];
  return boxed(
    input.label,
    input.optional && checkbox("In use", Boolean(value), (isOn) => set(isOn ? blank(parts) : null)),
    value && form(parts, value, (changes) => set({ ...value, ...changes }), path),
  );
}

/** @type {Widget} */
function pointsWidget(input, value, set) {
  const isOne = input.widget === "point";
  const chosen = isOne ? value && "chosen" : `${value?.length ?? 0} tapped`;
  const pick = () => pickPoints(input, (points) => set(isOne ? points[0] : points));
  return h(
    "div",
    { class: "row" },
    h("span", { class: "grow" }, input.label, " ", h("small", {}, chosen)),
    h("button", { onclick: pick }, "Tap on the map"),
  );
}

/** @type {Widget} */
function gridWidget(input, value, set) {
  const { sizeInputs, size, resize, cells } = gridEditor(value, set);
  return boxed(input.label, form(sizeInputs, size, resize), h("div", { class: "slides" }, cells));
}

/** @type {Widget} */
function jsonWidget(input, value, set) {
  /** @param {string} text */
  const take = (text) => {
    try {
      set(JSON.parse(text));
    } catch {
      set(text);
    }
  };
  const shown = typeof value === "string" ? value : JSON.stringify(value ?? null);
  return labelled(
    input,
    h("input", { value: shown, autocapitalize: "off", oninput: (event) => take(event.target.value) }),
  );
}

/** @type {Record<string, Widget>} */
const WIDGETS = {
  number: numberWidget,
  text: (input, value, set) =>
    labelled(
      input,
      textBox(input, value, (text) => set(text || (input.optional ? null : ""))),
    ),
  words: (input, value, set) =>
    labelled(
      input,
      h("input", {
        value: (value ?? []).join(", "),
        placeholder: "with commas between",
        oninput: (event) =>
          set(event.target.value.split(",").flatMap((/** @type {string} */ word) => word.trim() || [])),
      }),
    ),
  toggle: (input, value, set) => checkbox(input.label, Boolean(value), set),
  choice: choiceWidget,
  choices: choicesWidget,
  point: pointsWidget,
  points: pointsWidget,
  grid: gridWidget,
  group: groupWidget,
  rows: rowsWidget,
  json: jsonWidget,
};
