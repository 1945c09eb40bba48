// The next good thing to do, which is what the main button does when a sheet has nothing of its own.

import { choiceOf, choicesOf } from "../choices.js";
import { game, leavingThisMode, setMode, store } from "../store.js";

/** @import { Choice } from "../choices.js" */
/** @import { Unit } from "../types" */

export function unitsYetToAct() {
  return game().units.filter((unit) => unit.mine && unit.to_do);
}

/**
 * Never the end of a turn while a unit has yet to act.
 * @param {Unit} [besides] The unit that the player is looking at already.
 * @returns {Choice | null}
 */
export function nextStep(besides) {
  const { offers, revision } = game();
  if (offers.some(({ rank }) => rank === "urgent")) return null;
  const unit = nextUnit(besides);
  if (unit) return { label: `Next: ${unit.name}`, run: () => setMode({ is: "asking", unit: unit.id }) };
  const offer = offers.find(({ rank, verdict }) => rank === "main" && verdict?.answer !== "no");
  return offer ? choiceOf(offer, { revision, onDone: leavingThisMode() }) : null;
}

/**
 * The offers for the whole side, with the end of the turn first.
 * @param {Choice | null} main It is left out.
 */
export function sideChoices(main) {
  const { offers, revision } = game();
  const rest = offers.filter(({ rank, label }) => rank !== "urgent" && label !== main?.label);
  const [endings, others] = [
    rest.filter((offer) => offer.ends_turn),
    rest.filter((offer) => !offer.ends_turn),
  ];
  return [...choicesOf(endings, { revision }), ...choicesOf(others, { revision })];
}

/**
 * Units take their turns in order. One that was looked at and left alone goes to the back.
 * @param {Unit} [besides]
 */
function nextUnit(besides) {
  const { units, revision } = game();
  const waiting = unitsYetToAct().filter((unit) => unit !== besides);
  const lastIndex = units.findIndex(({ id }) => id === store.lastLookedAt.unit);
  const wasPassedOver = store.lastLookedAt.revision === revision;
  return waiting.find((unit) => units.indexOf(unit) >= lastIndex + Number(wasPassedOver)) ?? waiting[0];
}
