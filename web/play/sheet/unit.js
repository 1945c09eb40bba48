// The sheet for one tapped unit: how it fares, and what it can do.

import { h } from "../../lib/dom.js";
import { act } from "../acting.js";
import { choicesOf } from "../choices.js";
import { openDesigner } from "../dialogs/designer.js";
import { openTags } from "../dialogs/tags.js";
import { pickPoints } from "../forms.js";
import { guidance } from "../lengths.js";
import { chooseUnit, moveDemoStand, placedUnits } from "../map/touch.js";
import { fitOutlines } from "../mounts.js";
import { diagram, lineList, named, percent, statList, textTable, trackList } from "../parts.js";
import { hasYetToMove } from "../staying.js";
import { backToWatching, isInMyCare, isRoomy, setMode, store } from "../store.js";
import { unitChips, whereabouts } from "./chips.js";
import { suggestionChoice } from "./computer.js";
import { nextStep } from "./next.js";

/** @import { Choice } from "../choices.js" */
/** @import { Content } from "./layout.js" */
/** @import { Card, Input, Threat, Unit } from "../types" */

const MOST_TRACKS_AT_A_GLANCE = 3;

/**
 * @param {Unit} unit
 * @returns {Content}
 */
export function unitSheet(unit) {
  const { card, offers = [], revision, best_shot } = store.tapAnswer ?? {};
  const title = [named(unit.name, unit.side), " ", h("small", {}, card?.subtitle)];
  if (!card) return { title, leave: backToWatching };
  const choices = choicesOf(offers, { revision });
  // A step that has to ask "are you sure?", such as drifting off the table, is not the next good thing.
  const leads = offers.some(
    ({ rank, verdict, question }) => rank === "main" && verdict?.answer !== "no" && !question,
  );
  const offered = leads ? choices.find(({ isRare }) => !isRare) : undefined;
  const [verdict, aim, plan, next] = [
    verdictChoice(unit),
    aimChoice(unit, best_shot),
    planChoice(unit),
    nextStep(unit),
  ];
  const main = verdict ?? offered ?? aim ?? (unit.to_do ? plan : null) ?? next ?? plan;
  const targets = unit.at && unit.on_map ? placedUnits().filter((other) => other.at && other !== unit) : [];
  const briefStats = store.fold !== "why" && statList(card.stats, "first-row"); // The open card has them all.
  return {
    title,
    leave: backToWatching,
    body: [
      trackList(card.tracks.slice(0, isRoomy() ? undefined : MOST_TRACKS_AT_A_GLANCE)),
      h("p", { class: "hint" }, hint(unit)),
      isRoomy() ? cardDetails({ ...card, tracks: [] }) : briefStats,
    ],
    main,
    others: [
      plan,
      suggestionChoice(unit),
      aim,
      ...choices,
      unit.to_do ? next : null,
      ...corrections(unit),
    ].filter((choice) => choice !== main),
    why: !isRoomy() && cardDetails({ ...card, tracks: card.tracks.slice(MOST_TRACKS_AT_A_GLANCE) }),
    whyLabel: "Card",
    more:
      targets.length > 0 &&
      h("details", {}, h("summary", {}, "Range and odds to…"), unitChips(targets, chooseUnit)),
  };
}

/** @param {Card} card */
function cardDetails({ tracks, stats, diagram: cells, notes, sheets }) {
  return [
    trackList(tracks),
    statList(stats),
    diagram(cells),
    lineList(notes, "muted"),
    sheets.map(textTable),
  ];
}

function howToMove() {
  return store.table.live && !store.room?.is_demo ? "Move its model" : "Drag it to move";
}

/** @param {Unit} unit */
function hint(unit) {
  const stand = store.table.stands[unit.id];
  const way =
    unit.at &&
    stand?.standing === "aside" &&
    stand.seen &&
    !store.room?.is_demo &&
    guidance(stand, { at: unit.at, heading: unit.heading });
  const absence = whereabouts(unit);
  if (unit.mine && unit.on_map && !unit.at) return "Put its stand on the table, or tap the map to place it.";
  if (absence) return `${absence[0].toUpperCase()}${absence.slice(1)}.`;
  if (unit.mine && way) return `Its model stands aside. Its place: ${way}.`;
  const how = hasYetToMove(unit) ? `${howToMove()}, or tap` : "Tap";
  if (unit.mine && unit.to_do) return [h("b", {}, `To do: ${unit.to_do}.`), ` ${how} an enemy for the odds.`];
  return "Tap another unit for range and odds, or any spot for the range.";
}

/**
 * @param {Unit} unit
 * @returns {Choice | null}
 */
function verdictChoice({ id }) {
  if (store.table.stands[id]?.standing !== "moved") return null;
  return {
    label: "See its move",
    detail: "Its stand was moved",
    run: () => setMode({ is: "watching", unit: id }),
  };
}

/**
 * @param {Unit} unit
 * @param {Threat | null | undefined} shot
 * @returns {Choice | null}
 */
function aimChoice(unit, shot) {
  if (!shot) return null;
  return {
    label: `Aim at ${shot.target}`,
    detail: shot.chance === null ? "" : `Best shot, ${percent(shot.chance)}`,
    run: () => setMode({ is: "asking", unit: unit.id, target: shot.target_id }),
  };
}

/**
 * @param {Unit} unit
 * @returns {Choice | null}
 */
function planChoice({ id, mine, at, heading, on_map, is_out }) {
  if (!mine || !at || !on_map) return null;
  return {
    label: "Plan a move",
    isRare: is_out,
    run: () => setMode({ is: "planning", unit: id, pose: { at, heading } }),
  };
}

/**
 * @param {Unit} unit
 * @returns {Choice[]}
 */
function corrections(unit) {
  if (!isInMyCare(unit)) return [];
  const { id, at, heading } = unit;
  /** @type {Input} */
  const input = { name: "at", label: `Where ${unit.name} really is`, widget: "point" };
  const place = () => pickPoints(input, ([spot]) => act({ type: "place", unit: id, at: spot, heading }));
  const stand = store.table.stands[id];
  const isDemoAside = store.room?.is_demo && stand?.standing === "aside" && stand.seen;
  const choices = [
    (unit.mine || store.room?.is_host) && {
      label: "Edit any stat",
      run: () => openDesigner({ unit, everyStat: true }),
    },
    { label: "Tags", run: () => openTags(id) },
    stand && { label: "Fit its outline", run: () => fitOutlines([id]) },
    { label: "Correct its place", run: place },
    stand && {
      label: "Record it at its stand",
      run: () => act({ type: "place", unit: id, at: stand.at, heading: stand.heading }),
    },
    isDemoAside && at && { label: "Carry it to its place", run: () => moveDemoStand(unit, { at, heading }) },
  ];
  return choices.flatMap((choice) => (choice ? { ...choice, isRare: true } : []));
}
