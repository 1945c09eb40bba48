// On a screen that the whole table reads: the last action and the QR code, whatever else the sheet shows.

import { h } from "../../lib/dom.js";
import { joinPicture, openPlayers } from "../dialogs/players.js";
import { rollList } from "../entries.js";
import { named } from "../parts.js";
import { game, store } from "../store.js";
import { isInviting } from "./quick.js";

/** @import { Entry, Room } from "../types" */

const MOST_ROLLS_SHOWN = 4;

export function scoreboard() {
  const { last, result } = game();
  const hasRoom = store.mode.is === "watching" && !store.fold && !store.isResultOpen && !result;
  return h(
    "div",
    { class: "scoreboard stack" },
    hasRoom && last?.text && lastEntry(last),
    store.room?.is_host && !isInviting() && invitation(store.room.seats),
  );
}

/** @param {Entry} entry */
function lastEntry({ revision, author, outcome, rolls }) {
  return h(
    "div",
    { class: "last", key: revision },
    h("small", {}, "Last, by ", named(author)),
    h("p", { class: `large clamped ${outcome.tone}` }, outcome.text),
    rollList(rolls.slice(0, MOST_ROLLS_SHOWN)),
  );
}

/** @param {Room["seats"]} seats */
function invitation(seats) {
  const players = seats.map(({ name, sides }, index) => [
    index > 0 && ", ",
    named(name),
    ` (${sides.join(", ") || "watching"})`,
  ]);
  return h(
    "div",
    { class: "row invitation" },
    joinPicture(),
    h(
      "div",
      { class: "stack grow" },
      h("b", {}, "Scan to join"),
      h("small", { class: "clamped" }, players.length ? players : "No one has joined yet."),
      h("button", { onclick: openPlayers }, "Larger, and help"),
    ),
  );
}
