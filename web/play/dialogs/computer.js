// Giving sides to the computer, and asking it whether the forces are even.

import { h } from "../../lib/dom.js";
import { post } from "../../lib/http.js";
import { attempt, openDialog } from "../dialog.js";
import { counted, named, percent } from "../parts.js";
import { game, store } from "../store.js";

/** @import { Evenness } from "../types" */

const PLAYERS = [
  { level: null, label: "Person" },
  { level: "easy", label: "Easy" },
  { level: "hard", label: "Hard" },
];

export function openComputer() {
  openDialog({
    title: "Computer opponent",
    body: () => [
      h("p", { class: "muted" }, "Any side can be given to the computer, or taken back, at any time."),
      game().sides.map(({ name }) => sideRow(name)),
      !game().sides.length && h("p", {}, "There are no sides yet. Add one under Forces."),
      evennessCard(),
    ],
  });
}

/** @param {string} side */
function sideRow(side) {
  const present = game().computer?.[side] ?? null;
  const buttons = PLAYERS.map(({ level, label }) => {
    const onclick = () => attempt(() => post("/ui/computer/level", { side, level }));
    return h("button", { class: "grow", key: label, "aria-pressed": level === present, onclick }, label);
  });
  return h(
    "fieldset",
    { key: side },
    h("legend", {}, named(side, side)),
    h("div", { class: "row" }, buttons),
  );
}

export function evennessCard() {
  if (!game().computer || game().result) return null;
  const weighing = store.room?.evenness;
  const onclick = () => attempt(() => post("/ui/computer/evenness"));
  return h(
    "div",
    { class: "stack" },
    h("button", { onclick, disabled: Boolean(weighing?.is_running) }, "Are these forces even?"),
    weighing && h("div", { class: "card stack", role: "status" }, findings(weighing)),
  );
}

/** @param {Evenness} weighing */
function findings({ games, most_games, is_running, shares, favourite, problem, revision }) {
  if (problem) return h("p", { class: "warn" }, problem);
  const verdict = favourite
    ? [named(favourite, favourite), " is the stronger."]
    : "No side is clearly stronger.";
  const rows = shares.map(({ side, share, lowest, highest }) =>
    h(
      "p",
      { key: side },
      named(side, side),
      ` wins ${percent(share)} `,
      h("small", {}, `(likely ${percent(lowest)} to ${percent(highest)})`),
    ),
  );
  const age = revision === game().revision ? "" : ", as the table stood earlier";
  return [
    is_running
      ? h("progress", { max: most_games, value: games, "aria-label": "Games played" })
      : h("p", {}, h("b", {}, verdict)),
    rows,
    h("small", {}, `From ${counted(games, "game")} that the computer played against itself${age}.`),
  ];
}
