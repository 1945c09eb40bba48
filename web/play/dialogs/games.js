// The host's games: starting, resuming, exporting and importing them, and the settings of the open one.

import { h } from "../../lib/dom.js";
import { download, get, post, withQuery } from "../../lib/http.js";
import { attempt, closeAllDialogs, confirmDialog, openDialog } from "../dialog.js";
import { fileButton, form } from "../forms.js";
import { store, update } from "../store.js";
import { openRulesFiles } from "./rules-file.js";

/** @import { Games, GameSystem, Input, SavedGame, Values } from "../types" */

let isSwitching = false;

export function openGames() {
  /** @type {Games} */
  let games;
  /** @type {Values} */
  const wanted = { rules: "", scenario: "", name: "" };

  async function load() {
    games = await get("/ui/games");
    wanted.rules ||= games.systems[0].id;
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

  /** @param {SavedGame} saved */
  const card = (saved) => savedCard(saved, games.systems, { remove: () => remove(saved), reload: load });

  openDialog({
    title: "Games",
    load,
    body: () => [
      // Only the game that tablecam failed to resume is this urgent.
      store.room?.offers_a_copy && games.saved.filter(({ can_be_restored }) => can_be_restored).map(card),
      h(
        "section",
        { class: "card stack" },
        h("h3", {}, "New game"),
        form(newGameInputs(games.systems, wanted.rules), wanted, (changes) =>
          Object.assign(wanted, "rules" in changes && { scenario: "" }, changes),
        ),
        h("button", { class: "primary", onclick: () => switchGame("/ui/games", wanted) }, "Start"),
        !!store.room?.seats.length &&
          h("small", {}, "The open game is kept, with its seats. Players pick sides for the new one."),
      ),
      h("button", { onclick: () => openRulesFiles(switchGame) }, "Your own rules"),
      fileButton("Import a game or a scenario", (file) =>
        switchGame(withQuery("/ui/games/import", { name: file.name }), file),
      ),
      h("h3", {}, "Saved games"),
      games.saved.filter(({ can_be_restored }) => !(can_be_restored && store.room?.offers_a_copy)).map(card),
    ],
  });
}

/**
 * @param {string} path
 * @param {object} [body]
 */
export async function switchGame(path, body) {
  if (isSwitching) return; // The second half of a double click.
  isSwitching = true;
  const hasSwitched = await attempt(() => post(path, body));
  if (hasSwitched) {
    update({ hasSwitchedGame: true });
    closeAllDialogs();
  }
  // The buttons stay on screen until the next frame is drawn.
  requestAnimationFrame(() => {
    isSwitching = false;
  });
}

/**
 * @param {GameSystem[]} systems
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
 * @param {GameSystem[]} systems
 * @param {{remove: () => void, reload: () => Promise<void>}} handlers
 */
function savedCard(saved, systems, { remove, reload }) {
  const path = `/ui/games/${encodeURIComponent(saved.id)}`;
  const title = systems.find(({ id }) => id === saved.rules)?.title;
  const isOpen = saved.id === store.game?.id;
  const actions = `${saved.entries} ${saved.entries === 1 ? "action" : "actions"}`;
  const played = new Date(saved.played).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  // Opening a save can bring damage to light, and then the list offers its copy.
  const resume = () =>
    switchGame(`${path}/resume`)
      .then(reload)
      .then(() => update());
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
    saved.can_be_restored && [
      h("p", { class: "bad" }, `This save is damaged. Its last good copy has ${actions}.`),
      h(
        "button",
        { class: "primary", onclick: () => switchGame(`${path}/restore`) },
        "Restore the good copy",
      ),
    ],
    saved.problem &&
      (saved.can_be_restored ? h("small", {}, saved.problem) : h("p", { class: "bad" }, saved.problem)),
    h(
      "div",
      { class: "row" },
      !saved.problem && [
        h("button", { class: "grow", disabled: isOpen, onclick: resume }, isOpen ? "Open now" : "Resume"),
        h("button", { onclick: () => attempt(() => download(`${path}/export`)) }, "Export"),
      ],
      !isOpen && h("button", { onclick: remove }, "Delete"),
    ),
  );
}
