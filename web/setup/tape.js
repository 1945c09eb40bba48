// The one tape reading: it checks the set-up, and corrects a shrunken print.

import { h } from "../lib/dom.js";
import { formCard, outcome, selectField, textField, unitField } from "./controls.js";
import { ask, attempt, seenIds, store } from "./store.js";

let tape = "";

/** @param {string} gridStep */
export function tapeCard(gridStep) {
  /** @type {[number, string][]} */
  const options = [...new Set([...store.tapeBetween, ...seenIds()])]
    .sort((a, b) => a - b)
    .map((id) => [id, `${store.live.anchor_ids.includes(id) ? "Anchor" : "Tag"} ${id}`]);
  const end = (/** @type {string} */ label, /** @type {0 | 1} */ index) =>
    selectField(label, store.tapeBetween[index], options, (id) => {
      store.tapeBetween[index] = id;
      store.outcomes.tape = undefined;
      store.redraw();
    });
  const isTyped = store.settings.layout.method !== "picture";
  return formCard(
    "Check with a tape (optional)",
    () => attempt("tape", compare, "Comparing…"),
    h(
      "p",
      { class: "muted" },
      `The grid on the picture has ${gridStep} squares, and should lie flat on the table. `,
      isTyped
        ? "Measure something new, centre to centre: a diagonal, or two tags laid flat and far apart."
        : "One reading between two anchors, centre to centre, narrows every error and corrects a shrunken print.",
    ),
    h(
      "div",
      { class: "fields" },
      end("From", 0),
      end("To", 1),
      textField("Your tape says", tape, (text) => (tape = text), {
        required: true,
        placeholder: store.preferences.unit,
      }),
      unitField(),
    ),
    h("button", {}, "Compare"),
    outcome("tape"),
  );
}

/** @returns {Promise<import("./types.js").Outcome>} */
async function compare() {
  const { agrees, text, settings } = await ask("tape", { between: store.tapeBetween, length: tape });
  store.settings = settings;
  return { level: agrees ? "good" : "bad", text };
}
