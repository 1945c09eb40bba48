// A unit's tags.

import { h } from "../../lib/dom.js";
import { get } from "../../lib/http.js";
import { act, actionButton } from "../acting.js";
import { askDialog, attempt, closeAllDialogs, openDialog } from "../dialog.js";
import { form } from "../forms.js";
import { mountFor } from "../mounts.js";
import { setMode, store, unitById } from "../store.js";

/** @import { Input, TagMount, Unit } from "../types" */

/** @type {Input} */
const NUMBER_INPUT = {
  name: "id",
  label: "Tag number",
  widget: "number",
  whole: true,
  lowest: 0,
  highest: 9999,
};

/** @param {string} unitId */
export function openTags(unitId) {
  const typed = { id: store.table.tags.find((tag) => tag.loose)?.id ?? 10 };
  openDialog({
    title: "Tags",
    body() {
      const unit = unitById(unitId);
      if (!unit) return null;
      const give = async () => {
        await attempt(() => giveTag(unit, typed.id));
        if (store.mode.is === "mounting") closeAllDialogs();
      };
      return [
        h(
          "p",
          { class: "muted" },
          `Put a tag on the table and tap it on the map, or give ${unit.name} one by its number.`,
        ),
        h(
          "div",
          { class: "stack" },
          unit.tags.map((mount) => tagRow(unit, mount)),
        ),
        form([NUMBER_INPUT], typed, (changes) => Object.assign(typed, changes)),
        actionButton("Give it this tag", give, { class: "primary", disabled: !(typed.id >= 0) }),
      ];
    },
  });
}

/**
 * @param {Unit} unit
 * @param {TagMount} mount
 */
function tagRow(unit, mount) {
  const adjust = () => {
    closeAllDialogs();
    setMode({ is: "mounting", unit: unit.id, mount });
  };
  const remove = () =>
    act({ type: "set-tags", unit: unit.id, tags: unit.tags.filter((tag) => tag !== mount) });
  return h(
    "div",
    { class: "row card" },
    h("p", { class: "grow" }, `Tag ${mount.id} `, h("small", {}, `${mount.height_mm} mm up`)),
    h("button", { onclick: adjust }, "Adjust"),
    actionButton("Remove", remove),
  );
}

/**
 * Give a unit a tag, at the size and height that the picture suggests, and then let the player adjust it.
 * @param {Unit} unit
 * @param {number} tagId
 */
export async function giveTag(unit, tagId) {
  const kept = unit.tags.length ? await askWhichToKeep(unit, tagId) : [];
  if (!kept) return;
  /** @type {TagMount} */
  const suggested = await get(`/ui/tags/${tagId}`);
  // The unit's other tags already say where its model lies.
  const stand = kept.length > 0 && store.table.stands[unit.id];
  const mount = stand ? mountFor(suggested, stand) : suggested;
  const onDone = () => setMode({ is: "mounting", unit: unit.id, mount });
  await act({ type: "set-tags", unit: unit.id, tags: [...kept, mount] }, { onDone });
}

/**
 * @param {Unit} unit
 * @param {number} tagId
 */
function askWhichToKeep(unit, tagId) {
  const others = unit.tags.filter((tag) => tag.id !== tagId);
  return askDialog(`Tag ${tagId} for ${unit.name}`, (/** @type {(kept: TagMount[]) => void} */ answer) => [
    others.map((old) =>
      h(
        "button",
        { onclick: () => answer(others.filter((tag) => tag !== old)) },
        `Swap it for tag ${old.id}`,
      ),
    ),
    h("button", { onclick: () => answer(others) }, "Add it as one more"),
  ]);
}
