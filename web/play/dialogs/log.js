// The game's log, newest first.

import { h } from "../../lib/dom.js";
import { get, withQuery } from "../../lib/http.js";
import { openOffer } from "../choices.js";
import { attempt, closeAllDialogs, openDialog } from "../dialog.js";
import { entryText } from "../entries.js";
import { game, setMode } from "../store.js";

/** @import { Entry, Offer } from "../types" */

/** @type {Offer} */
const NOTE = {
  label: "Add a note",
  action: { type: "note", text: "" },
  inputs: [{ name: "text", label: "Note", widget: "text" }],
};

export function openLog() {
  /** @type {Entry[]} */
  let entries = [];
  const oldest = () => entries.at(-1)?.revision ?? 1;
  const loadOlder = async () => entries.push(...(await get(withQuery("/ui/log", { up_to: oldest() - 1 }))));
  openDialog({
    title: "Log",
    async load() {
      entries = await get("/ui/log");
    },
    body: () => [
      entries.length
        ? h("ol", { class: "plain stack" }, entries.map(entryCard))
        : h("p", {}, "Nothing has happened yet."),
      oldest() > 1 && h("button", { onclick: () => attempt(loadOlder) }, "Older"),
    ],
    footer: () =>
      h(
        "div",
        { class: "row" },
        h("button", { class: "grow", onclick: () => openOffer(NOTE) }, NOTE.label),
        h("button", { class: "grow", onclick: () => replayFrom(game().revision) }, "Step back"),
      ),
  });
}

/** @param {number} revision */
function replayFrom(revision) {
  closeAllDialogs();
  setMode({ is: "replaying", revision });
}

/** @param {Entry} entry */
function entryCard(entry) {
  const time = new Date(entry.time).toLocaleTimeString([], { timeStyle: "short" });
  const onclick = () => replayFrom(entry.revision);
  return h(
    "li",
    { class: "card row" },
    h(
      "div",
      { class: "grow" },
      h("small", {}, `${entry.revision} · ${time} · ${entry.author}`),
      entryText(entry),
    ),
    h("button", { class: "tight", "aria-label": `Entry ${entry.revision} on the map`, onclick }, "Map"),
  );
}
