// The host's games: starting, resuming, exporting and importing them, and the settings of the open one.

import { h } from "../../lib/dom.js";
import { download, get, post, withQuery } from "../../lib/http.js";
import { act, actionButton } from "../acting.js";
import { attempt, closeAllDialogs, closeDialog, confirmDialog, openDialog } from "../dialog.js";
import { fileButton, form } from "../forms.js";
import { store, update } from "../store.js";

/** @import { Input, Settings, Values } from "../types" */
/** @typedef {{id: string, name: string, rules: string, entries: number, played: string, problem: string}} SavedGame */
/** @typedef {{id: string, title: string, scenarios: Record<string, string>}} System */

export function openGames() {
  /** @type {{saved: SavedGame[], systems: System[]}} */
  let shelf;
  /** @type {Values} */
  const wanted = { rules: "", scenario: "", name: "" };

  async function load() {
    shelf = await get("/ui/games");
    wanted.rules ||= shelf.systems[0].id;
  }

  /** @param {SavedGame} saved */
  async function remove(saved) {
    if (
      await confirmDialog(
        "Delete this game?",
        "It moves to the folder “deleted”, beside the others.",
        "Delete",
      )
    ) {
      await attempt(() => post(`/ui/games/${encodeURIComponent(saved.id)}/delete`).then(load));
    }
  }

  openDialog({
    title: "Games",
    load,
    body: () => [
      h(
        "section",
        { class: "card stack" },
        h("h3", {}, "New game"),
        form(newGameInputs(shelf.systems, wanted.rules), wanted, (changes) =>
          Object.assign(wanted, "rules" in changes && { scenario: "" }, changes),
        ),
        h("button", { class: "primary", onclick: () => switchGame("/ui/games", wanted) }, "Start"),
        !!store.room?.seats.length && h("small", {}, "The open game is kept. Players pick their sides anew."),
      ),
      fileButton("Import a game or a scenario", (file) =>
        switchGame(withQuery("/ui/games/import", { name: file.name }), file),
      ),
      h("h3", {}, "Saved games"),
      shelf.saved.map((saved) => savedCard(saved, shelf.systems, () => remove(saved))),
    ],
  });
}

export function openSettings() {
  /** @type {Settings} */
  let settings;
  /** @type {Values} */
  const changes = {};
  const onDone = () => closeDialog(view);
  /** @param {Input[]} inputs */
  const fields = (inputs) =>
    form(inputs, { ...settings.values, ...changes }, (more) => Object.assign(changes, more));
  const save = () =>
    Object.keys(changes).length ? act({ type: "edit-game", changes }, { onDone }) : onDone();
  const view = openDialog({
    title: "Game settings",
    async load() {
      settings = await get("/ui/settings");
    },
    body: () => [
      fields(settings.inputs),
      h("details", {}, h("summary", {}, "Correct the turn"), fields(settings.corrections)),
    ],
    footer: () => actionButton("Save", save, { class: "primary" }),
  });
}

/**
 * @param {string} path
 * @param {object} [body]
 */
async function switchGame(path, body) {
  if (!(await attempt(() => post(path, body)))) return;
  update({ hasSwitchedGame: true });
  closeAllDialogs();
}

/**
 * @param {System[]} systems
 * @param {string} rulesId
 * @returns {Input[]}
 */
function newGameInputs(systems, rulesId) {
  const scenarios = Object.entries({
    "": "An empty table",
    ...systems.find(({ id }) => id === rulesId)?.scenarios,
  });
  return [
    {
      name: "rules",
      label: "Game",
      widget: "choice",
      options: systems.map(({ id, title }) => ({ value: id, label: title })),
    },
    {
      name: "scenario",
      label: "Start from",
      widget: "choice",
      options: scenarios.map(([value, label]) => ({ value, label })),
    },
    { name: "name", label: "Name (optional)", widget: "text" },
  ];
}

/**
 * @param {SavedGame} saved
 * @param {System[]} systems
 * @param {() => void} remove
 */
function savedCard(saved, systems, remove) {
  const path = `/ui/games/${encodeURIComponent(saved.id)}`;
  const title = systems.find(({ id }) => id === saved.rules)?.title;
  const isOpen = saved.id === store.game?.id;
  const actions = `${saved.entries} ${saved.entries === 1 ? "action" : "actions"}`;
  const played = new Date(saved.played).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return h(
    "section",
    { class: "card stack", key: saved.id },
    h(
      "p",
      {},
      h("b", {}, saved.name || title),
      " ",
      h("small", {}, [saved.name && title, played, actions].filter(Boolean).join(" · ")),
    ),
    saved.problem && h("p", { class: "bad" }, saved.problem),
    h(
      "div",
      { class: "row" },
      !saved.problem && [
        h(
          "button",
          { class: "grow", disabled: isOpen, onclick: () => switchGame(`${path}/resume`) },
          isOpen ? "Open now" : "Resume",
        ),
        h("button", { onclick: () => attempt(() => download(`${path}/export`)) }, "Export"),
      ],
      !isOpen && h("button", { onclick: remove }, "Delete"),
    ),
  );
}
