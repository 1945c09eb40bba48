// One screen for all the dice of an action: it says what to roll, and one tap takes each result.

import { h } from "../../lib/dom.js";
import { closeDialog, isOpen, openDialog } from "../dialog.js";
import { form, numberFrom } from "../forms.js";
import { update } from "../store.js";

/** @import { View } from "../dialog.js" */
/** @import { Input, RollRequest, Values } from "../types" */

const MOST_BUTTONS = 72;
/** The next roll's buttons come up where the last one's were, and must not take the second half of a double tap. */
const DOUBLE_TAP_MS = 450;

export class DiceScreen {
  /** @type {{roll: RollRequest, result: number}[]} */
  #typed = [];
  /** @type {RollRequest | null} */
  #wanted = null;
  /** @type {(amendment: Values | null) => void} */
  #reply = () => {};
  /** @type {View | undefined} */
  #view;
  #draft = { total: "" };
  #holdsTaps = false;

  get results() {
    return this.#typed.map(({ result }) => result);
  }

  /**
   * @param {RollRequest} roll
   * @returns {Promise<Values | null>} What to change in the request, or null if the player backed out.
   */
  ask(roll) {
    this.#wanted = roll;
    this.#draft = { total: "" };
    if (!isOpen(this.#view)) {
      this.#view = openDialog({
        title: "Roll your dice",
        body: () => this.#body(),
        footer: () => this.#footer(),
        onClose: () => this.#reply(null),
      });
    }
    update();
    return new Promise((resolve) => {
      this.#reply = resolve;
    });
  }

  close() {
    if (this.#view) closeDialog(this.#view);
  }

  /** @param {Values} amendment */
  #answer(amendment) {
    this.#wanted = null;
    this.#reply(amendment);
    update();
  }

  /** @param {number} result */
  #take(result) {
    if (!this.#wanted) return;
    this.#typed.push({ roll: this.#wanted, result });
    this.#answer({});
  }

  /** @param {number} result */
  #tap(result) {
    if (this.#holdsTaps) return;
    this.#holdsTaps = true;
    setTimeout(() => {
      this.#holdsTaps = false;
      update();
    }, DOUBLE_TAP_MS);
    this.#take(result);
  }

  #body() {
    const roll = this.#wanted;
    const earlier = this.#typed.map(({ roll, result }) => h("li", {}, `${roll.label}: `, h("b", {}, result)));
    return [
      earlier.length > 0 && h("ul", { class: "plain muted" }, earlier),
      roll &&
        h(
          "div",
          { class: "stack", key: this.#typed.length },
          h("div", { role: "status" }, h("h3", {}, roll.label), h("p", { class: "large" }, roll.instruction)),
          h("p", { class: "muted" }, question(roll)),
          roll.highest - roll.lowest < MOST_BUTTONS ? this.#buttons(roll) : this.#keypad(roll),
        ),
    ];
  }

  /** @param {RollRequest} roll */
  #buttons({ lowest, highest }) {
    const values = Array.from({ length: highest - lowest + 1 }, (_, index) => lowest + index);
    return h(
      "div",
      { class: "numbers" },
      values.map((value) =>
        h("button", { "aria-disabled": this.#holdsTaps, onclick: () => this.#tap(value) }, value),
      ),
    );
  }

  /** @param {RollRequest} roll */
  #keypad({ lowest, highest }) {
    const total = numberFrom(this.#draft.total) ?? Number.NaN;
    const isPossible = Number.isInteger(total) && lowest <= total && total <= highest;
    /** @type {Input} */
    const input = { name: "total", label: `${lowest} to ${highest}`, widget: "number" };
    return [
      h(
        "div",
        { class: "takes-focus" },
        form([input], this.#draft, (changes) => Object.assign(this.#draft, changes)),
      ),
      h(
        "button",
        {
          class: "primary",
          disabled: !isPossible,
          onclick: () => this.#take(total),
        },
        "Enter",
      ),
    ];
  }

  #footer() {
    const takeBack = () => {
      this.#typed.pop();
      this.#answer({});
    };
    const disabled = !this.#wanted;
    return h(
      "div",
      { class: "row" },
      h("button", { disabled: disabled || !this.#typed.length, onclick: takeBack }, "Take back"),
      h(
        "button",
        { class: "grow", disabled, onclick: () => this.#answer({ own_dice: false }) },
        "Roll the rest for me",
      ),
    );
  }
}

/** @param {RollRequest} roll */
function question(roll) {
  if (roll.asks_for === "hits")
    return roll.highest === 1 ? "Tap 1 if it made it, 0 if not." : "How many made it?";
  return /[+-]/.test(roll.instruction) ? "The total, with its plus or minus:" : "The total:";
}
