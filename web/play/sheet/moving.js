// The sheets for a move: a stand that was put down, or a plan on the map.

import { h } from "../../lib/dom.js";
import { act, actionButton, offerButtons } from "../acting.js";
import { icon } from "../icons.js";
import { guidance } from "../lengths.js";
import { currentHandle, moveDemoStand } from "../map/touch.js";
import { chancesText, lineList, sideMark, TONE_OF_ANSWER, verdictLine } from "../parts.js";
import { leavingThisMode, setMode, store, strays } from "../store.js";
import { heading } from "./heading.js";

/** @import { MoveVerdict, Pose, Stand, Threat, Unit } from "../types" */

const MOVE_WORDS = { yes: "Legal.", close: "Too close to call.", no: "Illegal." };
const TURNS_DEG = [45, 15, -15, -45];

/**
 * @param {Unit} unit
 * @param {Stand} stand
 */
export function proposalSheet(unit, stand) {
  const { move } = stand;
  if (!move) return null;
  const knocked = () => act({ type: "stand-aside", unit: unit.id, stand: stand.stored });
  const isIllegal = move.verdict.answer === "no";
  const way = unit.at && isIllegal && guidance(stand, { at: unit.at, heading: unit.heading });
  return h(
    "article",
    { class: "stack move" },
    h(
      "h2",
      { class: "heading" },
      sideMark(unit.side),
      unit.name,
      " ",
      h("small", {}, !stand.resting ? "is on its way…" : unit.at ? "was moved" : "was put down"),
    ),
    verdictOn(move),
    unit.mine && stand.resting && confirmation(move, store.table.revision),
    evidenceFor(move),
    way && h("p", { class: "muted fine" }, `To its place on record: ${way}.`),
    turnButtons(),
    h(
      "div",
      { class: "row" },
      unit.mine &&
        stand.resting &&
        actionButton(unit.at ? "Just knocked" : "Not yet", knocked, { class: "grow" }),
      h("button", { class: "grow", onclick: () => setMode({ is: "asking", unit: unit.id }) }, "Its card"),
    ),
    queue(unit),
  );
}

/**
 * @param {Unit} unit
 * @param {Pose} pose
 */
export function planSheet(unit, pose) {
  const title = heading([sideMark(unit.side), unit.name, " ", h("small", {}, "drag the ghost, or tap")]);
  if (!store.planAnswer) return title;
  const { move, revision } = store.planAnswer;
  const stand = store.table.stands[unit.id];
  const goal = move.verdict.answer === "no" ? pose : { at: move.end[0], heading: move.end[1] };
  const way = stand && guidance(stand, goal);
  return [
    title,
    verdictOn(move),
    stand &&
      h("p", { class: way ? "info" : "good" }, way ? `Stand: ${way}.` : [icon("yes"), "The stand is there."]),
    confirmation(move, revision),
    turnButtons(),
    evidenceFor(move),
    way && demoHand(unit, goal),
  ];
}

/**
 * How to bring a stand to where its unit is on record.
 * @param {Unit} unit
 * @param {Stand} stand
 */
export function standGuide(unit, stand) {
  if (!unit.at) return null;
  const goal = { at: unit.at, heading: unit.heading };
  return h(
    "div",
    { class: "row card", key: unit.id },
    h(
      "p",
      { class: "grow fine" },
      h("b", {}, unit.name),
      ` stands aside. Its place: ${guidance(stand, goal)}.`,
    ),
    demoHand(unit, goal),
  );
}

/** Buttons that turn whatever the player is placing. */
export function turnButtons() {
  const handle = currentHandle();
  if (!handle) return null;
  const buttons = TURNS_DEG.map((turn) => {
    const onclick = () =>
      handle.moveTo({ at: handle.pose.at, heading: (handle.pose.heading + turn + 360) % 360 });
    const name = `Turn ${Math.abs(turn)}° ${turn > 0 ? "left" : "right"}`;
    return h(
      "button",
      { class: "grow tight", "aria-label": name, onclick },
      icon(turn > 0 ? "Left" : "Right"),
      `${Math.abs(turn)}°`,
    );
  });
  return h("div", { class: "row" }, buttons);
}

/**
 * @param {Unit} unit
 * @param {Pose} goal
 */
function demoHand(unit, goal) {
  return store.room?.is_demo && h("button", { onclick: () => moveDemoStand(unit, goal) }, "Carry it there");
}

/** @param {MoveVerdict} move */
function verdictOn(move) {
  return h(
    "div",
    { role: "status" },
    h("p", { class: "large" }, move.summary),
    verdictLine(move.verdict, MOVE_WORDS),
    lineList(move.warnings, "warn"),
  );
}

/**
 * @param {MoveVerdict} move
 * @param {number} revision
 */
function confirmation({ confirm, verdict, alternatives }, revision) {
  if (!confirm) return null;
  const isPrimary = verdict.answer !== "no";
  const label = isPrimary ? confirm.label : `${confirm.label} anyway`;
  const terms = { revision, onDone: leavingThisMode() };
  const asPlaced = offerButtons({ ...confirm, asks_first: false }, { ...terms, isPrimary, label });
  const others = alternatives.map((offer) => offerButtons(offer, terms));
  return isPrimary ? [asPlaced, others] : [others, asPlaced];
}

/** @param {MoveVerdict} move */
function evidenceFor(move) {
  const { best_shot, best_reply } = store.planAnswer ?? {};
  /** @type {(title: string, who: string, threat: Threat) => Element} */
  const threatBox = (title, who, { weapon, chances }) =>
    h(
      "div",
      { class: "grow card fine" },
      h("small", {}, title),
      h("p", {}, h("b", {}, chancesText(chances))),
      h("p", {}, `${weapon} ${who}`),
    );
  return [
    (best_shot || best_reply) &&
      h(
        "div",
        { class: "row threats" },
        best_shot && threatBox("Best shot from there", `at ${best_shot.target}`, best_shot),
        best_reply && threatBox("Enemy's best shot", `from ${best_reply.attacker}`, best_reply),
      ),
    lineList(move.details, "muted fine"),
  ];
}

/** @param {Unit} shown */
function queue(shown) {
  const waiting = strays("moved").filter(({ unit }) => unit.mine);
  if (waiting.length < 2) return null;
  const actions = waiting.flatMap(({ stand: { resting, move } }) =>
    resting && move?.confirm && move.verdict.answer === "yes" ? move.confirm.action : [],
  );
  const others = waiting.map(({ unit, stand: { move } }) =>
    h(
      "button",
      { "aria-pressed": unit === shown, onclick: () => setMode({ is: "watching", unit: unit.id }) },
      move && h("span", { class: TONE_OF_ANSWER[move.verdict.answer] }, icon(move.verdict.answer)),
      unit.name,
    ),
  );
  const confirmAll = () => act({ type: "batch", actions }, { revision: store.table.revision });
  return [
    h("div", { class: "row wrap" }, others),
    actions.length > 0 &&
      actionButton(`Confirm all legal (${actions.length})`, confirmAll, { class: "primary" }),
  ];
}
