// How every sheet is laid out: one thing said, one main button, and the rest folded away.

import { h } from "../../lib/dom.js";
import { choiceButton, choiceList, ownDiceButton } from "../choices.js";
import { explained, term } from "../help/terms.js";
import { icon } from "../icons.js";
import { store, update } from "../store.js";

/** @import { Children } from "../../lib/dom.js" */
/** @import { Choice } from "../choices.js" */
/**
 * @typedef {object} Content
 * @property {Children} title
 * @property {() => unknown} [leave] What the cross does. Without it, there is none.
 * @property {Children} [body]
 * @property {Choice | null} [main]
 * @property {(Choice | null | undefined | false)[]} [others] The likeliest first. Those that do not fit go under More.
 * @property {Children} [why] The working behind the body.
 * @property {string} [whyLabel]
 * @property {Children} [more] Goes under More, before the choices that did not fit.
 */

/** Besides More. Any more, and a newcomer cannot see at a glance what to do. */
const MOST_BUTTONS = 5;
const MOST_IN_A_ROW = 2;

/**
 * @param {Content} content
 * @param {string} subject A new subject gets new elements, so that it starts scrolled to the top.
 * @param {Children} notice Stands above the body.
 */
export function layOut(
  { title, leave, body, main, others = [], why, whyLabel = "Why?", more },
  subject,
  notice,
) {
  const choices = others.flatMap((choice) => choice || []);
  const room = MOST_BUTTONS - [leave, why, main, main?.withOwnDice].filter(Boolean).length;
  const shown = choices.filter(({ isRare }) => !isRare).slice(0, Math.min(room, MOST_IN_A_ROW));
  const folded = [
    more,
    companions(main, shown),
    choiceList(choices.filter((choice) => !shown.includes(choice))),
  ].filter(Boolean);
  const hasMore = folded.length > 0;
  return [
    h(
      "div",
      { class: "row heading" },
      h("h2", { class: "grow" }, title),
      Boolean(why) && foldButton("why", whyLabel),
      leave && h("button", { class: "quiet", "aria-label": "Done", onclick: () => leave() }, icon("Close")),
    ),
    h(
      "div",
      { class: "scrolls stack", key: subject, tabindex: 0 },
      notice,
      h("div", { class: "stack said" }, body),
      Boolean(why) && fold("why", why),
      hasMore && fold("more", folded),
    ),
    h(
      "div",
      { class: "actions" },
      Boolean(main) &&
        shown.length > 0 &&
        h(
          "div",
          { class: "row" },
          shown.map((choice) => choiceButton(choice)),
        ),
      h(
        "div",
        { class: "row" },
        main
          ? choiceButton(main, main.objection ? "" : "primary")
          : shown.map((choice) => choiceButton(choice)),
        main?.withOwnDice && ownDiceButton(main.withOwnDice),
        hasMore && foldButton("more", [icon("More"), "More"], "upright"),
      ),
    ),
  ];
}

/**
 * One large number with a sentence beside it, or the sentence alone.
 * @param {{figure?: string, unit?: string, sentence: Children, note?: Children, tone?: string}} outcome
 */
export function outcomeLine({ figure, unit, sentence, note, tone = "" }) {
  return h(
    "div",
    { class: `outcome ${tone}`, role: "status" },
    figure && h("p", { class: "figure" }, h("span", {}, figure), " ", unit && h("small", {}, term(unit))),
    h(
      "div",
      { class: "grow" },
      h("p", { class: "sentence" }, withTerms(sentence)),
      Boolean(note) && h("p", { class: "note" }, withTerms(note)),
    ),
  );
}

/**
 * @param {Children} words
 * @returns {Children}
 */
function withTerms(words) {
  if (Array.isArray(words)) return words.map(withTerms);
  return typeof words === "string" ? explained(words) : words;
}

/**
 * What the choices on show can also do, and have no room for.
 * @param {Choice | null | undefined} main
 * @param {Choice[]} shown
 */
function companions(main, shown) {
  const buttons = [
    ...shown.flatMap(({ label, withOwnDice }) => (withOwnDice ? ownDiceButton(withOwnDice, label) : [])),
    ...[main, ...shown].flatMap((choice) =>
      choice?.change ? h("button", { onclick: choice.change }, `${choice.label}, with other values…`) : [],
    ),
  ];
  return buttons.length > 0 && h("div", { class: "offers" }, buttons);
}

/**
 * @param {typeof store.fold} name
 * @param {Children} label
 * @param {string} [look]
 */
function foldButton(name, label, look = "") {
  const isOpen = store.fold === name;
  const onclick = () => update({ fold: isOpen ? "" : name });
  return h(
    "button",
    { class: `opens ${look}`, key: name, "aria-expanded": isOpen, "aria-controls": name, onclick },
    label,
  );
}

/**
 * @param {typeof store.fold} name
 * @param {Children} content
 */
function fold(name, content) {
  return h("div", { id: name, class: "fold stack", key: name, hidden: store.fold !== name }, content);
}
