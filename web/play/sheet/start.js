// Before a game begins: the steps to its first turn, of which the next one stands out.

import { h } from "../../lib/dom.js";
import { openForces } from "../dialogs/forces.js";
import { openGames } from "../dialogs/games.js";
import { icon } from "../icons.js";
import { game, isPlayer, setMode, store } from "../store.js";

/** @typedef {{label: string, note: string, isDone: boolean, go: string | (() => void)}} Step */

export function firstSteps() {
  if (!isPlayer() || !game().in_set_up) return null;
  const steps = [...(store.room?.is_host && !store.room.is_demo ? hostSteps() : []), forcesStep()];
  // A step that was skipped, as the table is for a game on the map alone, is not urged again.
  const next = steps[steps.map(({ isDone }) => isDone).lastIndexOf(true) + 1];
  const shown = steps.filter((step) => !step.isDone || !game().units.length || step === steps.at(-1));
  return h(
    "ol",
    { class: "plain stack steps" },
    shown.map((step) => stepRow(step, step === next)),
  );
}

/** Whether the host has only just arrived: the game's own headline would be two steps ahead of them. */
export function isFirstVisit() {
  return Boolean(store.room?.is_host) && hostSteps().every((step) => !step.isDone);
}

/** The tags on the table that no unit has yet. */
export function newTags() {
  const loose = isPlayer() ? store.table.tags.filter((tag) => tag.loose) : [];
  const buttons = loose.map(({ id }) => {
    const onclick = () => setMode({ is: "enrolling", tag: id });
    return h("button", { class: "warn", key: id, "aria-label": `New tag ${id}`, onclick }, id);
  });
  return (
    loose.length > 0 &&
    h(
      "div",
      { class: "field" },
      "New tags. Tap one, here or on the map, to give it a unit.",
      h("div", { class: "row slides new-tags" }, buttons),
    )
  );
}

/** @returns {Step[]} */
function hostSteps() {
  const { name, rules, units } = game();
  const hasTable = Boolean(store.table.extent_mm);
  return [
    {
      label: "Set up the table",
      note: hasTable ? "The anchors are set." : "A camera or photos, and four printed anchors.",
      isDone: hasTable,
      go: "/setup",
    },
    {
      label: "Choose a game",
      note: `Now: ${name || rules.title}.`,
      isDone: units.length > 0 || game().sides.length > 0 || store.hasSwitchedGame,
      go: openGames,
    },
  ];
}

/** @returns {Step} */
function forcesStep() {
  const own = game().sides.filter((side) => side.mine);
  const unarmed = own.filter(({ name }) => !game().units.some((unit) => unit.side === name));
  const isDone = own.length > 0 && !unarmed.length;
  const unplaced = game().units.filter((unit) => unit.mine && unit.on_map && !unit.at).length;
  const note = !isDone
    ? "Build or load units, and print their tags."
    : unplaced
      ? `${unplaced} to place, by a tag or by a tap on its name.`
      : "All are placed.";
  return { label: "Forces", note, isDone, go: openForces };
}

/**
 * @param {Step} step
 * @param {boolean} isNext
 */
function stepRow({ label, note, isDone, go }, isNext) {
  const look = isNext ? "button primary" : "button";
  const face = [isDone && h("span", { class: "good" }, icon("yes")), label];
  return h(
    "li",
    { class: "row", key: label },
    typeof go === "string"
      ? h("a", { class: look, href: go }, face)
      : h("button", { class: look, onclick: go }, face),
    h("small", { class: "grow" }, note),
  );
}
