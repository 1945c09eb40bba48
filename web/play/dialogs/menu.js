// Everything that is not needed every turn.

import { h } from "../../lib/dom.js";
import { get, post, withQuery } from "../../lib/http.js";
import { act, actionButton } from "../acting.js";
import { choiceList, choicesOf, openOffer } from "../choices.js";
import { attempt, closeAllDialogs, openDialog } from "../dialog.js";
import { form } from "../forms.js";
import { openHelp } from "../help/help.js";
import { MM_PER_TAPE_UNIT, tapeUnit } from "../lengths.js";
import { lineList, textTable } from "../parts.js";
import { photoAdvice, photoButton } from "../photo.js";
import { game, isPlayer, prefer, shownMap, store, update } from "../store.js";
import { openComputer } from "./computer.js";
import { openForces } from "./forces.js";
import { openGames } from "./games.js";
import { openLog } from "./log.js";
import { reportChoices } from "./pictures.js";
import { openPlayers, openSeat } from "./players.js";
import { openQuickBattle } from "./quick.js";
import { openScreens } from "./screens.js";
import { openSettings } from "./settings.js";

/** @import { Input, Offer, PanelAnswer, Values } from "../types" */

const TABLE_EDGES = ["Anchors 0 and 1", "Anchors 3 and 0", "Anchors 2 and 3", "Anchors 1 and 2"];

export function openMenu() {
  openDialog({
    title: game().name || game().rules.title,
    body: () => [
      h("div", { class: "offers" }, playItems()),
      isPlayer() && photoAdvice(),
      store.room?.is_host && h("fieldset", { class: "offers" }, h("legend", {}, "Host"), hostItems()),
      h("fieldset", {}, h("legend", {}, "This screen"), screenForm()),
      h("small", {}, game().rules.credit),
    ],
  });
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 */
function item(label, onclick) {
  return h("button", { key: label, onclick }, label);
}

function playItems() {
  const { panels, redo } = game();
  const spare = () => attempt(() => post("/ui/demo/spare").then(closeAllDialogs));
  return [
    item("Forces", openForces),
    item("Log", openLog),
    item("Help", openHelp),
    item("TV and projector", openScreens),
    reportChoices().map(({ label, run }) => item(label, run)),
    game().computer && isPlayer() && item("Computer opponent", openComputer),
    panels.map((title) => item(title, () => openPanel(title))),
    redo !== null && actionButton("Redo", () => act({ type: "redo" }), { title: redo }),
    isPlayer() && [
      terrainOffers().map((offer) => item(offer.label, () => openOffer(offer, { onDone: closeAllDialogs }))),
      store.room?.is_demo ? item("Put down a new stand", spare) : photoButton("Take a photo"),
    ],
    !store.room?.is_host && item("My seat", openSeat),
  ];
}

function hostItems() {
  return [
    item("Quick battle", openQuickBattle),
    item("Games", openGames),
    item("Game settings", openSettings),
    item("Players and QR code", openPlayers),
    !store.room?.is_demo && h("a", { class: "button", href: "/setup" }, "Set up the table"),
    h("a", { class: "button", href: "/setup#check" }, "Camera check"),
  ];
}

function screenForm() {
  /** @param {string[]} words */
  const options = (words) => words.map((word) => ({ value: word, label: word }));
  const maps = Object.keys(game().maps);
  const edges = TABLE_EDGES.map((label, value) => ({ value, label }));
  /** @type {Input[]} */
  const inputs = [
    { name: "quarterTurns", label: "I stand between", widget: "choice", options: edges },
    {
      name: "tapeUnit",
      label: "Tape distances in",
      widget: "choice",
      options: options(Object.keys(MM_PER_TAPE_UNIT)),
    },
    { name: "rollsOwnDice", label: "I always roll my own dice", widget: "toggle" },
    { name: "showsPicture", label: "Camera picture under the map", widget: "toggle" },
  ];
  if (maps.length > 1)
    inputs.push({ name: "chosenMap", label: "Map", widget: "choice", options: options(maps) });
  /** @param {Values} changes */
  const onChange = (changes) => ("chosenMap" in changes ? update(changes) : prefer(changes));
  return form(inputs, { ...store.preferences, tapeUnit: tapeUnit(), chosenMap: shownMap() }, onChange);
}

/** @returns {Offer[]} */
function terrainOffers() {
  const kinds = Object.entries(game().rules.terrain_kinds).map(([value, label]) => ({ value, label }));
  const drawn = game().terrain.map((id) => ({ value: id, label: id }));
  /** @type {Offer} */
  const draw = {
    label: "Draw terrain",
    action: { type: "draw-terrain", kind: kinds[0]?.value, outline: [], map: shownMap() },
    inputs: [
      { name: "kind", label: "Kind", widget: "choice", options: kinds },
      { name: "outline", label: "Its corners, in order", widget: "points", lowest: 3 },
    ],
  };
  /** @type {Offer} */
  const erase = {
    label: "Erase terrain",
    action: { type: "erase-terrain", terrain: drawn.at(-1)?.value },
    inputs: [{ name: "terrain", label: "Which", widget: "choice", options: drawn }],
  };
  return [...(kinds.length ? [draw] : []), ...(drawn.length ? [erase] : [])];
}

/** @param {string} title */
function openPanel(title) {
  /** @type {PanelAnswer} */
  let answer;
  openDialog({
    title,
    async load() {
      answer = await get(withQuery("/ui/panel", { title }));
    },
    body() {
      const { panel, revision } = answer;
      if (!panel) return h("p", {}, "Nothing is left here.");
      return [
        lineList(panel.notes),
        choiceList(choicesOf(panel.offers, { revision })),
        panel.sheets.map(textTable),
      ];
    },
  });
}
