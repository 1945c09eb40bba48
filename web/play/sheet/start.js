// Before a game begins: the steps to its first turn, of which the next one is the main button.

import { h } from "../../lib/dom.js";
import { openForces } from "../dialogs/forces.js";
import { openGames } from "../dialogs/games.js";
import { openSeat } from "../dialogs/players.js";
import { icon } from "../icons.js";
import { counted, lineList, statList } from "../parts.js";
import { game, isPlayer, setMode, store } from "../store.js";
import { roster } from "./chips.js";
import { nextStep, sideChoices } from "./next.js";

/** @import { Choice } from "../choices.js" */
/** @import { Content } from "./layout.js" */
/** @typedef {Choice & {isDone: boolean, note: string}} Step */

/** @returns {Content} */
export function setUpSheet() {
  const { status, units, offers } = game();
  if (!isPlayer())
    return { title: "The game is being set up", main: { label: "Take a side", run: openSeat } };
  const steps = [...(store.room?.is_host && !store.room.is_demo ? hostSteps() : []), forcesStep()];
  // A step that was skipped, as the table is for a game on the map alone, is not urged again.
  const step = steps[steps.map(({ isDone }) => isDone).lastIndexOf(true) + 1];
  const main = step ?? placingStep() ?? nextStep();
  const obstacle = offers.find(({ rank, verdict }) => rank === "main" && verdict?.answer === "no")?.verdict
    ?.reason;
  const laterSteps = steps
    .filter((other) => other !== step)
    .map((other) => ({ ...other, isRare: other.isDone && other.label !== "Forces" }));
  return {
    title: units.length ? "Before the battle" : "Getting ready",
    body: [
      !units.length && h("ol", { class: "plain errands" }, steps.map(stepRow)),
      newTags(),
      roster(),
      lineList(status.reminders, "reminders"),
      !step && obstacle && h("p", { class: "hint" }, obstacle),
      statList(status.stats),
    ],
    main,
    others: [...laterSteps, ...sideChoices(main)],
  };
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
      href: "/setup",
    },
    {
      label: "Choose a game",
      note: `Now: ${name || rules.title}.`,
      isDone: units.length > 0 || game().sides.length > 0 || store.hasSwitchedGame,
      run: openGames,
    },
  ];
}

/** @returns {Step} */
function forcesStep() {
  const own = game().sides.filter((side) => side.mine);
  const unarmed = own.filter(({ name }) => !game().units.some((unit) => unit.side === name));
  const isDone = own.length > 0 && !unarmed.length;
  return { label: "Forces", note: "Build or load units, and print their tags.", isDone, run: openForces };
}

/** @returns {Choice | null} */
function placingStep() {
  const unplaced = game().units.filter((unit) => unit.mine && unit.on_map && !unit.at);
  if (!unplaced.length) return null;
  const [{ id, name }] = unplaced;
  const detail = `${counted(unplaced.length, "unit")} to place`;
  return { label: `Place ${name}`, detail, run: () => setMode({ is: "asking", unit: id }) };
}

/** @param {Step} step */
function stepRow({ label, note, isDone }) {
  return h(
    "li",
    { class: isDone && "done", key: label },
    icon(isDone ? "yes" : "Empty"),
    h("span", {}, h("b", {}, label), " ", h("small", {}, note)),
  );
}
