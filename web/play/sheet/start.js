// Before a game begins: the steps to its first turn, of which the next one is the main button.

import { h } from "../../lib/dom.js";
import { carryingTask } from "../carrying.js";
import { openForces } from "../dialogs/forces.js";
import { openGames } from "../dialogs/games.js";
import { openSeat } from "../dialogs/players.js";
import { openQuickBattle } from "../dialogs/quick.js";
import { counted, lineList, statList } from "../parts.js";
import { game, isPlayer, setMode, store } from "../store.js";
import { roster } from "./chips.js";
import { carryingTitle, checklist, errandList } from "./errands.js";
import { nextStep, sideChoices } from "./next.js";
import { layingOutSheet } from "./quick.js";

/** @import { Choice } from "../choices.js" */
/** @import { Content } from "./layout.js" */
/** @typedef {Choice & {isDone: boolean, note: string}} Step */

const QUICK_BATTLE = { label: "Quick battle", run: openQuickBattle };

/** @returns {Content} */
export function setUpSheet() {
  const { status, units, offers } = game();
  if (!isPlayer())
    return { title: "The game is being set up", main: { label: "Take a side", run: openSeat } };
  if (game().is_laying_out) return layingOutSheet();
  if (isFirstVisit()) return welcomeSheet();
  const steps = [...(store.room?.is_host && !store.room.is_demo ? hostSteps() : []), forcesStep()];
  // A step that was skipped, as the table is for a game on the map alone, is not urged again.
  const step = steps[steps.map(({ isDone }) => isDone).lastIndexOf(true) + 1];
  const main = step ?? placingStep() ?? nextStep();
  const obstacle = offers.find(({ rank, verdict }) => rank === "main" && verdict?.answer === "no")?.verdict
    ?.reason;
  const laterSteps = steps
    .filter((other) => other !== step)
    .map((other) => ({ ...other, isRare: other.isDone && other.label !== "Forces" }));
  // After a rematch, the models are where the last battle left them.
  const task = carryingTask();
  return {
    title: carryingTitle(task) || (units.length ? "Before the battle" : "Getting ready"),
    body: [
      !units.length && checklist(steps.map((step) => ({ ...step, key: step.label }))),
      task.length > 0 && errandList(task),
      newTags(),
      roster(),
      lineList(status.reminders, "reminders"),
      !step && obstacle && h("p", { class: "hint" }, obstacle),
      statList(status.stats),
    ],
    main,
    others: [...laterSteps, store.room?.is_host && !units.length && QUICK_BATTLE, ...sideChoices(main)],
  };
}

/** @returns {Content} */
function welcomeSheet() {
  return {
    title: "Play a battle",
    body: [
      h("p", {}, "Pick a game, print one PDF, and put your models down. The camera does the measuring."),
      h("p", { class: "hint" }, "Or set the table up step by step, and bring forces of your own."),
    ],
    main: QUICK_BATTLE,
    others: [
      ...hostSteps(),
      forcesStep(),
      ...sideChoices(null).map((choice) => ({ ...choice, isRare: true })),
    ],
  };
}

/** Whether the host has yet to choose a game: the default one's headline would be a step ahead of them. */
export function isFirstVisit() {
  return Boolean(store.room?.is_host) && !hasChosenAGame();
}

function hasChosenAGame() {
  return game().units.length > 0 || game().sides.length > 0 || store.hasSwitchedGame;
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
  const { name, rules } = game();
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
      isDone: hasChosenAGame(),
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
