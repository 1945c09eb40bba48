// The shipyard: one unit's form, with its cost and broken limits shown as it is edited.

import { h } from "../../lib/dom.js";
import { post } from "../../lib/http.js";
import { act, actionButton } from "../acting.js";
import { attempt, closeDialog, confirmDialog, openDialog } from "../dialog.js";
import { Draft } from "../draft.js";
import { form } from "../forms.js";
import { findings, lineList } from "../parts.js";
import { newestOnly } from "../questions.js";

/** @import { Design, Unit, Values } from "../types" */

/**
 * Edit `unit`, or build a new one for `side` from `template`.
 * @param {{unit?: Unit, everyStat?: boolean, side?: string, template?: Values}} subject
 */
export function openDesigner({ unit, everyStat = false, side = "", template = {} }) {
  // Only what the player set is sent, so that every other field keeps following the rules' defaults.
  const draft = new Draft();
  draft.set(template);
  const values = draft.changes;
  const inTurn = newestOnly();
  /** @type {Design} */
  let design;

  async function tryOut() {
    design = await post("/ui/design", { unit: unit?.id, side, values });
    draft.follow(design.recorded);
  }

  /** @param {Values} changes */
  function onChange(changes) {
    draft.set(changes);
    inTurn(() => attempt(tryOut));
  }

  const onDone = () => closeDialog(view);

  function save() {
    if (!unit) return act({ type: "add-units", side, units: [values] }, { onDone });
    return Object.keys(values).length
      ? act({ type: "edit-unit", unit: unit.id, changes: values }, { onDone })
      : onDone();
  }

  /** @param {Unit} doomed */
  async function remove(doomed) {
    if (await confirmDialog(`Remove ${doomed.name}?`, "Undo brings it back.", "Remove")) {
      await act({ type: "remove-unit", unit: doomed.id }, { onDone });
    }
  }

  const view = openDialog({
    title: unit ? unit.name : "New unit",
    load: tryOut,
    body: () => [
      form(everyStat ? design.every_input : design.inputs, { ...design.values, ...values }, onChange),
      lineList(design.unit.notes, "muted"),
      unit && h("button", { class: "bad", onclick: () => remove(unit) }, "Remove from the game"),
    ],
    footer: () => [
      h(
        "div",
        { class: "stack tally", role: "status", tabindex: 0 },
        findings({ ...design.unit, stats: [...design.unit.stats, ...ofTheSide(design)], notes: [] }),
        lineList(design.side?.problems ?? [], "bad"),
      ),
      actionButton(unit ? "Save" : "Add to the force", save, { class: "primary" }),
    ],
  });
}

/**
 * The budget belongs beside the button that would break it.
 * @param {Design} design
 */
function ofTheSide({ side }) {
  return (side?.stats ?? []).map((stat) => ({ ...stat, label: `Whole side: ${stat.label.toLowerCase()}` }));
}
