// A choice is anything that a button can do: a game's offer, or a step of the page's own.

import { h } from "../lib/dom.js";
import { act, actionButton, holdTaps } from "./acting.js";
import { closeDialog, confirmDialog, openDialog } from "./dialog.js";
import { form } from "./forms.js";
import { icon } from "./icons.js";
import { game, store, strays } from "./store.js";

/** @import { Terms } from "./acting.js" */
/** @import { Offer } from "./types" */
/**
 * @typedef {object} Choice
 * @property {string} label
 * @property {() => unknown} [run]
 * @property {string} [href] Makes it a link instead.
 * @property {string} [detail] A second, smaller line.
 * @property {string} [objection] Why the rules forbid it.
 * @property {boolean} [isImpossible] Its objection cannot be overruled.
 * @property {boolean} [isRare] It is always under More.
 * @property {() => unknown} [withOwnDice]
 * @property {() => unknown} [change] Opens a form for its values.
 */

const RANKS = ["urgent", "main", "usual", "rare"];

/**
 * @param {Offer} offer
 * @param {Terms} [terms]
 * @returns {Choice}
 */
export function choiceOf(offer, terms = {}) {
  const hasForm = Boolean(offer.inputs?.length);
  const asksFirst = hasForm && offer.asks_first !== false;
  const objection = offer.verdict?.answer === "no" ? offer.verdict.reason : "";
  const offersOwnDice = offer.rolls_dice && !asksFirst && !store.preferences.rollsOwnDice;
  return {
    label: offer.label,
    run: () => (asksFirst ? openOffer(offer, terms) : take(offer, offer.action, terms)),
    detail: offer.detail,
    objection,
    // In a form, other values may meet the objection.
    isImpossible: offer.is_impossible && !asksFirst,
    isRare: offer.rank === "rare" || objection !== "",
    withOwnDice: offersOwnDice ? () => take(offer, offer.action, { ...terms, ownDice: true }) : undefined,
    change: hasForm && !asksFirst ? () => openOffer(offer, terms) : undefined,
  };
}

/**
 * @param {Offer[]} offers
 * @param {Terms} terms
 * @returns {Choice[]} In order of rank.
 */
export function choicesOf(offers, terms) {
  const ranked = RANKS.flatMap((rank) => offers.filter((offer) => (offer.rank ?? "usual") === rank));
  return ranked.map((offer) => choiceOf(offer, terms));
}

/**
 * @param {Choice} choice
 * @param {string} [look]
 */
export function choiceButton({ label, run, href, detail, objection, isImpossible }, look = "") {
  const face = [h("span", {}, label), (objection || detail) && h("small", {}, objection || detail)];
  const props = {
    class: ["button choice", look, objection && "objected"].filter(Boolean).join(" "),
    key: label,
    "aria-label": label,
    "aria-description": objection || detail || null,
  };
  if (href) return h("a", { ...props, href }, face);
  const press = () => {
    // What it opens may put another button under the same thumb.
    holdTaps();
    run?.();
  };
  return actionButton(face, press, { ...props, disabled: isImpossible });
}

/**
 * @param {() => unknown} withOwnDice
 * @param {string} [of] The label of the choice, when the button does not stand beside it.
 */
export function ownDiceButton(withOwnDice, of = "") {
  return actionButton([icon("Dice"), of ? `My dice: ${of}` : "My dice"], withOwnDice, {
    class: !of && "upright",
  });
}

/**
 * Choices one under another, each with its companions.
 * @param {Choice[]} choices
 * @param {string} [look]
 */
export function choiceList(choices, look = "") {
  const rows = choices.map((choice) =>
    h(
      "div",
      { class: "offer", key: choice.label },
      choiceButton(choice, look),
      choice.withOwnDice && ownDiceButton(choice.withOwnDice),
      choice.change && h("button", { onclick: choice.change }, "Change"),
    ),
  );
  return rows.length > 0 && h("div", { class: "offers" }, rows);
}

/**
 * The form for an offer. It stays open, with all that was typed, until the action is recorded.
 * @param {Offer} offer
 * @param {Terms} [terms]
 */
export function openOffer(offer, terms = {}) {
  const values = { ...offer.action };
  let revision = terms.revision ?? game().revision;
  /** @param {boolean} [ownDice] */
  async function submit(ownDice) {
    if (await take(offer, values, { ...terms, revision, ownDice })) closeDialog(view);
    else revision = game().revision;
  }
  const view = openDialog({
    title: offer.label,
    body: () => [
      offer.detail && h("p", { class: "muted" }, offer.detail),
      form(offer.inputs ?? [], values, (changes) => Object.assign(values, changes)),
    ],
    footer: () =>
      h(
        "div",
        { class: "row" },
        actionButton(offer.label, () => submit(), { class: "grow primary" }),
        offer.rolls_dice && !store.preferences.rollsOwnDice && ownDiceButton(() => submit(true)),
      ),
  });
}

/**
 * Act on an offer, after asking whatever must be asked first.
 * @param {Offer} offer
 * @param {Offer["action"]} action
 * @param {Terms} terms
 */
async function take({ label, question, ends_turn }, action, terms) {
  if (question && !(await confirmDialog(question, "Undo can take it back.", label))) return false;
  const unconfirmed = ends_turn ? strays("moved").map(({ unit }) => unit.name) : [];
  if (unconfirmed.length) {
    const warning = `Moved on the table, but not confirmed: ${unconfirmed.join(", ")}. Going on now leaves that out.`;
    if (!(await confirmDialog("A move is still waiting", warning, `${label} anyway`))) return false;
  }
  return act(action, { ...terms, endsTurn: ends_turn });
}
