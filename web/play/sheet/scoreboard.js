// On a screen that the whole table reads: the last roll and the QR code, whatever else the sheet shows.

import { h } from "../../lib/dom.js";
import { joinPicture, openPlayers } from "../dialogs/players.js";
import { entryText } from "../parts.js";
import { game, proposal, store } from "../store.js";

/** @import { Entry, Room } from "../types" */

const roomy = matchMedia("(min-width: 900px) and (min-height: 600px)");

export function hasScoreboard() {
  return roomy.matches;
}

export function scoreboard() {
  const { last } = game();
  const isBrief = store.mode.is !== "watching" || proposal();
  return h(
    "div",
    { class: isBrief ? "scoreboard brief stack" : "scoreboard stack" },
    last && lastEntry(last),
    store.room?.is_host && invitation(store.room.seats),
  );
}

/** @param {Entry} entry */
export function lastEntry(entry) {
  const rolls = entry.rolls.map(({ label, result }) =>
    h("div", {}, h("dt", {}, label), h("dd", { class: "huge" }, result)),
  );
  return h(
    "div",
    { class: "card last", key: entry.revision, tabindex: hasScoreboard() && 0 },
    h("small", {}, `Last, by ${entry.author}`),
    hasScoreboard() && rolls.length > 0 && h("dl", { class: "stats" }, rolls),
    entryText(entry),
  );
}

/** @param {Room["seats"]} seats */
function invitation(seats) {
  const players = seats.map(({ name, sides }) => `${name} (${sides.join(", ") || "watching"})`);
  return h(
    "div",
    { class: "row" },
    joinPicture(),
    h(
      "div",
      { class: "stack grow" },
      h("b", {}, "Scan to join"),
      h("small", { class: "clamped" }, players.join(", ") || "No one has joined yet."),
      h("button", { onclick: openPlayers }, "Larger, and help"),
    ),
  );
}
