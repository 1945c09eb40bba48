// The sheets for a move: a stand that was put down, or a plan on the map.

import { h } from "../../lib/dom.js";
import { distance } from "../../map/geometry.js";
import { TONE_OF_ANSWER } from "../../map/map-view.js";
import { act } from "../acting.js";
import { choiceOf } from "../choices.js";
import { explained } from "../help/terms.js";
import { icon } from "../icons.js";
import { guidance } from "../lengths.js";
import { moveDemoStand } from "../map/touch.js";
import { lineList, named, percent, verdictLine } from "../parts.js";
import { letStay } from "../staying.js";
import { backToWatching, game, leavingThisMode, setMode, store, strays } from "../store.js";
import { adviceLine, suggestionChoice } from "./computer.js";
import { outcomeLine } from "./layout.js";
import { sideChoices } from "./next.js";

/** @import { Choice } from "../choices.js" */
/** @import { Content } from "./layout.js" */
/** @import { MoveVerdict, Pose, Stand, Threat, Unit } from "../types" */

const MOVE_WORDS = { yes: "Legal.", close: "Too close to call.", no: "Not allowed." };

/**
 * @param {Unit} unit
 * @param {Stand} stand
 * @param {MoveVerdict} move
 * @returns {Content}
 */
export function proposalSheet(unit, stand, move) {
  const isLost = !stand.resting && !stand.seen;
  const news = isLost
    ? "is out of sight"
    : !stand.resting
      ? "is on its way…"
      : unit.at
        ? "was moved"
        : "was put down";
  const title = [named(unit.name, unit.side), " ", h("small", {}, news)];
  const home = unit.at && { at: unit.at, heading: unit.heading };
  const way = home && move.verdict.answer === "no" && !move.alternatives.length && guidance(stand, home);
  const said = {
    title,
    body: [outcomeOf(move), way && h("p", { class: "hint" }, `To put it back: ${way}.`)],
    why: working(move),
  };
  const card = { label: "Its card", isRare: true, run: () => setMode({ is: "asking", unit: unit.id }) };
  if (!unit.mine || !(stand.resting || isLost)) return { ...said, others: [card] };

  const { at, heading } = stand;
  const { main, others } = confirmation(move, store.table.revision);
  const knocked = {
    label: unit.at ? "Just knocked" : "Not yet",
    run: () => act({ type: "stand-aside", unit: unit.id, stand: stand.stored }),
  };
  const putBack =
    home && store.room?.is_demo ? { label: "Put it back", run: () => moveDemoStand(unit, home) } : null;
  const sayWhere = {
    label: "Say where it went",
    run: () => setMode({ is: "planning", unit: unit.id, pose: { at, heading } }),
  };
  const correction = home && {
    label: "Record it here",
    detail: "As a correction, not a move",
    isRare: true,
    run: () => act({ type: "place", unit: unit.id, at, heading }),
  };
  const first = isLost ? sayWhere : (main ?? putBack ?? knocked);
  const rest = [
    main,
    confirmAll(),
    ...others,
    knocked,
    putBack && { ...putBack, isRare: true },
    correction,
    card,
  ];
  return {
    ...said,
    main: first,
    others: [
      ...rest.filter((choice) => choice?.label !== first.label),
      ...sideChoices(null).map((choice) => ({ ...choice, isRare: true })),
    ],
    more: queue(unit),
  };
}

/**
 * @param {Unit} unit
 * @param {Pose} pose
 * @returns {Content}
 */
export function planSheet(unit, pose) {
  const title = [named(unit.name, unit.side), " ", h("small", {}, "plans a move")];
  if (!store.planAnswer) return { title, leave: backToWatching };
  const { move, revision } = store.planAnswer;
  const isOnTheSpot = unit.at && distance(unit.at, pose.at) === 0;
  const isUntouched = isOnTheSpot && unit.heading === pose.heading;
  // In some games a turn on the spot leaves the move unspent, and the unit would be urged to move again.
  const { main, others } = confirmation(move, revision, isOnTheSpot ? () => letStay(unit) : undefined);
  const isAdvisedToStay = store.mode.is === "planning" && store.mode.advice?.stays && adviceLine();
  if (isAdvisedToStay) {
    const body = [outcomeLine({ sentence: [named(unit.name), " is best left as it is"] }), adviceLine()];
    return { title, leave: backToWatching, body, main: stayChoice(unit) };
  }
  if (isUntouched && !adviceLine()) {
    const body = outcomeLine({
      sentence: ["Tap where ", named(unit.name), " should go"],
      note: "Or drag its outline. The knob turns it.",
    });
    const stay = main && { ...main, detail: move.headline || move.summary, isRare: true };
    return {
      title,
      leave: backToWatching,
      body,
      main: suggestionChoice(unit),
      others: [unit.to_do ? stayChoice(unit) : null, stay],
    };
  }
  const stand = store.room?.is_demo ? undefined : store.table.stands[unit.id];
  const goal = move.verdict.answer === "no" ? pose : { at: move.end[0], heading: move.end[1] };
  const way = stand && guidance(stand, goal);
  return {
    title,
    leave: backToWatching,
    body: [
      outcomeOf(move),
      adviceLine(),
      stand &&
        h(
          "p",
          { class: way ? "info fine" : "good fine" },
          way ? `Its model: ${way}.` : "Its model is there.",
        ),
    ],
    main: main ?? { label: "Cancel", run: backToWatching },
    others,
    why: working(move),
  };
}

/**
 * @param {Unit} unit
 * @returns {Choice}
 */
function stayChoice(unit) {
  const run = () => {
    letStay(unit);
    backToWatching();
  };
  return { label: unit.speed > 0 ? "Leave it to drift" : "Stay here", run };
}

/** @param {MoveVerdict} move */
function outcomeOf({ verdict, headline, summary, figure, warnings }) {
  const isAllowed = verdict.answer !== "no";
  const mark = h(
    "b",
    { class: TONE_OF_ANSWER[verdict.answer] },
    icon(verdict.answer),
    MOVE_WORDS[verdict.answer],
  );
  const shot = isAllowed && !warnings.length && !adviceLine() && store.planAnswer?.best_shot;
  const outlook = shot &&
    shot.chance !== null && [` From there, ${percent(shot.chance)} against `, named(shot.target), "."];
  const sentence = headline || (isAllowed ? summary : verdict.reason);
  return [
    outcomeLine({
      figure: figure?.value,
      unit: figure?.label,
      sentence,
      note: [mark, verdict.answer === "close" && !headline ? ` ${verdict.reason}` : outlook],
      tone: headline || isAllowed ? "" : "long",
    }),
    lineList(warnings, "warnings"),
  ];
}

/**
 * The legal way on is the main one: the move itself, or else its nearest legal neighbour.
 * @param {MoveVerdict} move
 * @param {number} revision
 * @param {() => void} [onMoved]
 * @returns {{main: Choice | undefined, others: Choice[]}}
 */
function confirmation({ confirm, verdict, alternatives }, revision, onMoved) {
  const leave = leavingThisMode();
  const onDone = () => {
    onMoved?.();
    leave();
  };
  const terms = { revision, onDone };
  const instead = alternatives.map((offer) => choiceOf(offer, terms));
  if (!confirm) return { main: instead[0], others: instead.slice(1) };
  const asPlaced = { ...choiceOf({ ...confirm, asks_first: false }, terms), objection: "", isRare: false };
  if (verdict.answer !== "no") return { main: asPlaced, others: instead };
  const anyway = { ...asPlaced, label: `${confirm.label} anyway` };
  return { main: instead[0], others: [...instead.slice(1), ...(confirm.is_impossible ? [] : [anyway])] };
}

/** @param {MoveVerdict} move */
function working({ verdict, summary, details }) {
  const { best_shot, best_reply } = store.planAnswer ?? {};
  /** @type {(title: string, threat: Threat, who: string) => Element} */
  const threatBox = (title, { weapon, chance }, who) =>
    h(
      "div",
      { class: "grow card fine" },
      h("small", {}, title),
      h("p", {}, chance !== null && h("b", {}, `${percent(chance)} `), `${weapon} ${who}`),
    );
  return [
    h("p", {}, h("b", {}, explained(summary))),
    verdictLine(verdict, MOVE_WORDS),
    lineList(details, "muted fine"),
    (best_shot || best_reply) &&
      h(
        "div",
        { class: "row threats" },
        best_shot && threatBox("Best shot from there", best_shot, `at ${best_shot.target}`),
        best_reply && threatBox("Enemy's best shot", best_reply, `from ${best_reply.attacker}`),
      ),
  ];
}

function ownMovedStands() {
  return strays("moved").filter(({ unit }) => unit.mine);
}

/** @returns {Choice | null} */
function confirmAll() {
  const actions = ownMovedStands().flatMap(({ stand: { resting, move } }) =>
    resting && move?.confirm && move.verdict.answer === "yes" ? move.confirm.action : [],
  );
  if (ownMovedStands().length < 2 || !actions.length || game().result) return null;
  const run = () => act({ type: "batch", actions }, { revision: store.table.revision });
  return { label: `Confirm all legal (${actions.length})`, run };
}

/** @param {Unit} shown */
function queue(shown) {
  const buttons = ownMovedStands().map(({ unit, stand: { move } }) =>
    h(
      "button",
      {
        key: unit.id,
        "aria-pressed": unit === shown,
        onclick: () => setMode({ is: "watching", unit: unit.id }),
      },
      move && h("span", { class: TONE_OF_ANSWER[move.verdict.answer] }, icon(move.verdict.answer)),
      named(unit.name),
    ),
  );
  return buttons.length > 1 && h("div", { class: "row wrap" }, buttons);
}
