// The host's form for the open game: the house rules that apply to it, and corrections to the turn.

import { h } from "../../lib/dom.js";
import { get } from "../../lib/http.js";
import { act, actionButton } from "../acting.js";
import { closeDialog, openDialog } from "../dialog.js";
import { Draft } from "../draft.js";
import { form } from "../forms.js";

/** @import { Input, Settings } from "../types" */

export function openSettings() {
  /** @type {Settings} */
  let settings;
  const draft = new Draft();
  const onDone = () => closeDialog(view);
  /** @param {Input[]} inputs */
  const fields = (inputs) =>
    form(inputs, { ...settings.values, ...draft.changes }, (more) => draft.set(more));

  async function load() {
    settings = await get("/ui/settings");
    draft.follow(settings.values);
  }

  const save = () =>
    Object.keys(draft.changes).length
      ? act({ type: "edit-game", changes: draft.changes }, { onDone })
      : onDone();
  const view = openDialog({
    title: "Game settings",
    load,
    body: () => [
      fields(settings.inputs),
      h("details", {}, h("summary", {}, "Correct the turn"), fields(settings.corrections)),
    ],
    footer: () => actionButton("Save", save, { class: "primary" }),
  });
}
