// Every side's force: what it costs, and adding to it from the shipyard, a ready fleet or a file.

import { h } from "../../lib/dom.js";
import { download, get, post, withQuery } from "../../lib/http.js";
import { act, actionButton } from "../acting.js";
import { openOffer } from "../choices.js";
import { askDialog, attempt, confirmDialog, openDialog } from "../dialog.js";
import { fileButton } from "../forms.js";
import { findings, lineList, named } from "../parts.js";
import { game, isPlayer, store } from "../store.js";
import { evennessCard } from "./computer.js";
import { openDesigner } from "./designer.js";
import { USUAL_SIDES } from "./players.js";
import { openPrint } from "./print.js";
import { openTags } from "./tags.js";

/** @import { Fleet, Forces, Inspection, Offer, Unit } from "../types" */

/** @type {Offer} */
const ADD_SIDE = {
  label: "Add a side",
  action: { type: "add-side", name: "" },
  inputs: [
    {
      name: "name",
      label: "Its name",
      widget: "text",
      help: "A colour, such as red, also colours its units.",
    },
  ],
};

export function openForces() {
  /** @type {Forces} */
  let forces;
  openDialog({
    title: "Forces",
    async load() {
      forces = await get("/ui/forces");
    },
    body() {
      const sides = [...game().sides].sort((first, second) => Number(second.mine) - Number(first.mine));
      const hasNeutrals = game().units.some((unit) => !unit.side);
      return [
        h(
          "div",
          { class: "stack" },
          sides.map(({ name, mine }) => sideCard(forces, name, mine || Boolean(store.room?.is_host))),
        ),
        isPlayer() &&
          (sides.length > 0 || hasNeutrals) &&
          h("details", { open: hasNeutrals }, h("summary", {}, "Neutral units"), sideCard(forces, "", true)),
        store.room?.is_host &&
          !sides.length &&
          actionButton(`Two sides: ${USUAL_SIDES.join(" and ")}`, addUsualSides, { class: "primary" }),
        isPlayer() && h("button", { onclick: () => openOffer(ADD_SIDE) }, ADD_SIDE.label),
        isPlayer() && sides.length > 1 && evennessCard(),
        store.room?.is_host &&
          fileButton("Load a file with several sides", (file) => attempt(() => loadFile(file, ""))),
      ];
    },
  });
}

/** @param {string} side */
function rename(side) {
  openOffer({ ...ADD_SIDE, label: "Rename", action: { type: "rename-side", side, name: side } });
}

/**
 * @param {string} side
 * @param {number} unitCount
 */
async function remove(side, unitCount) {
  const warning = `${unitCount ? "Its units go with it. " : ""}Undo brings it back.`;
  if (await confirmDialog(`Remove ${side}?`, warning, "Remove")) await act({ type: "remove-side", side });
}

function addUsualSides() {
  return act({ type: "batch", actions: USUAL_SIDES.map((name) => ({ ...ADD_SIDE.action, name })) });
}

/**
 * @param {Forces} forces
 * @param {string} side
 * @param {boolean} isMine
 */
function sideCard(forces, side, isMine) {
  const units = game().units.filter((unit) => unit.side === side);
  const inspection = forces.sides[side];
  const save = () => attempt(() => download(withQuery("/ui/fleet.toml", { side })));
  return h(
    "section",
    { class: "card stack", key: side, "aria-label": side || "Neutral" },
    side && h("h3", {}, named(side, side)),
    inspection && findings(inspection),
    h(
      "div",
      { class: "stack" },
      units.map((unit) => unitRow(unit, forces.units[unit.id])),
    ),
    isMine &&
      h(
        "div",
        { class: "offers" },
        h(
          "button",
          { class: !units.length && "primary", onclick: () => build(forces, side) },
          "Build a unit",
        ),
        Object.keys(forces.fleets).length > 0 &&
          h("button", { onclick: () => attempt(() => loadReady(forces, side)) }, "Ready fleet"),
        fileButton("Load a file", (file) => attempt(() => loadFile(file, side))),
        units.length > 0 && h("button", { onclick: save }, "Save as a file"),
        h("button", { onclick: () => openPrint(side) }, "Print"),
        side && h("button", { onclick: () => rename(side) }, "Rename the side"),
        side && h("button", { onclick: () => remove(side, units.length) }, "Remove the side"),
      ),
  );
}

/**
 * @param {Unit} unit
 * @param {Inspection | undefined} inspection Only for the player's own units.
 */
function unitRow(unit, inspection) {
  const [first] = inspection?.stats ?? [];
  const tags = unit.tags.map(({ id }) => id).join(", ");
  return h(
    "div",
    { key: unit.id },
    h(
      "div",
      { class: "row" },
      h(
        "p",
        { class: "grow" },
        named(unit.name),
        " ",
        h("small", {}, first && `${first.label} ${first.value}`),
      ),
      (unit.mine || store.room?.is_host) && [
        h(
          "button",
          { class: "tight", "aria-label": `Tags of ${unit.name}`, onclick: () => openTags(unit.id) },
          tags ? `Tag ${tags}` : "No tag",
        ),
        h(
          "button",
          { class: "tight", "aria-label": `Edit ${unit.name}`, onclick: () => openDesigner({ unit }) },
          "Edit",
        ),
      ],
    ),
    lineList(inspection?.problems.map((problem) => `✕ ${problem}`) ?? [], "bad fine"),
  );
}

/**
 * @param {string} title
 * @param {[string, string][]} valuesAndLabels
 */
function chooseFrom(title, valuesAndLabels) {
  return askDialog(title, (/** @type {(value: string) => void} */ answer) =>
    h(
      "div",
      { class: "offers" },
      valuesAndLabels.map(([value, label]) => h("button", { onclick: () => answer(value) }, label)),
    ),
  );
}

/**
 * @param {Forces} forces
 * @param {string} side
 */
async function build({ templates }, side) {
  const labels = Object.keys(templates);
  const label =
    labels.length === 1
      ? labels[0]
      : await chooseFrom(
          "Start from",
          labels.map((name) => [name, name]),
        );
  if (label) openDesigner({ side, template: templates[label] });
}

/**
 * @param {Forces} forces
 * @param {string} side
 */
async function loadReady({ fleets }, side) {
  const name = await chooseFrom("Ready fleets", Object.entries(fleets));
  if (name) await add(await get(`/ui/fleets/${encodeURIComponent(name)}`), side);
}

/**
 * @param {File} file
 * @param {string} side
 */
async function loadFile(file, side) {
  await add(await post(withQuery("/ui/fleets", { name: file.name }), file), side);
}

/**
 * @param {Fleet} fleet
 * @param {string} side With "", the units keep the sides that the file gives them.
 */
async function add({ units, sides }, side) {
  const wanted =
    side && sides.length > 1
      ? await chooseFrom(
          "Which of its sides?",
          sides.map((name) => [name, name]),
        )
      : "";
  if (wanted === null) return;
  await act({ type: "add-units", side, units: units.filter((unit) => !wanted || unit.side === wanted) });
}
