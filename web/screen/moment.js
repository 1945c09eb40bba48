// The table screen's words: whose turn it is, what is being weighed, how it came out, and who won.

import { percent, rollRows } from "../lib/dice.js";
import { h } from "../lib/dom.js";
import { colourOf, glyphOf } from "../map/sides.js";
import { feed, update } from "./feed.js";
import { unitOf } from "./scene.js";

/** @import { Entry, Game, Preview } from "../play/types" */

/** A result holds the screen for the first, however quickly play goes on, and else until the second. */
const RESULT_MS = { least: 4000, most: 12000 };
const MOST_ROLLS_SHOWN = 3;
const MOST_DICE_SHOWN = 4;
/** A longer sentence is set smaller. */
const LONG_SENTENCE = 34;

/** @type {Entry | null} The result that holds the screen. */
let result = null;
let resultSinceMs = 0;
let seen = { id: "", revision: 0 };

/** @param {Game} game */
export function turn(game) {
  const { side, round, phase } = game.turn;
  const hasTurn = side && !game.result && !game.in_set_up;
  // A game whose rounds have one phase leaves it out of its headline.
  const when = [`Round ${round}`, game.status.headline.includes(phase) && phase];
  const headline = game.result ? "The battle is over" : game.status.headline;
  return h(
    "header",
    { class: hasTurn ? "turn" : "turn of-all", style: hasTurn && `--side: ${colourOf(game, side)}` },
    h("h1", {}, hasTurn ? [`${glyphOf(game, side)} `, h("bdi", {}, side), "’s turn"] : headline),
    h("p", {}, (hasTurn && when.filter(Boolean).join(" · ")) || game.name || game.rules.title),
  );
}

/** @param {Game} game */
export function moment(game) {
  noteResult(game);
  const { preview, errands = [] } = feed.highlights ?? {};
  const heldMs = preview || errands.length ? RESULT_MS.least : RESULT_MS.most;
  if (performance.now() - resultSinceMs >= heldMs) result = null;
  const shown = result ? resultOf(result) : preview ? previewOf(game, preview) : idle(game);
  return h("section", { id: "moment", "aria-live": "polite" }, shown);
}

/** @param {Game} game */
export function ending(game) {
  const { winners } = game;
  const title = `${winners.join(" and ")} ${winners.length > 1 ? "win" : "wins"}`;
  // A result reads "red wins: the last side fighting.", and the title says the first half.
  const how = (winners.length && / wins?: (.+)/s.exec(game.result)?.[1]) || game.result;
  return h(
    "div",
    { class: "ending", key: "ending", style: `--side: ${colourOf(game, winners[0]) ?? "var(--muted)"}` },
    h("h2", {}, winners.length ? title : "No one wins"),
    h("p", {}, how),
  );
}

/** @param {Game} game */
function noteResult({ id, revision, last }) {
  const earlier = seen;
  seen = { id, revision };
  if (id !== earlier.id || last?.type === "undo") result = null;
  if (id !== earlier.id || revision === earlier.revision || !last?.outcome.weight) return;
  result = last;
  resultSinceMs = performance.now();
  for (const afterMs of Object.values(RESULT_MS)) setTimeout(() => update(), afterMs);
}

/** @param {Entry} entry */
function resultOf({ revision, events, rolls, outcome }) {
  const attack = events.find((event) => event.type === "attack");
  return h(
    "div",
    { class: "result", key: revision },
    attack && h("h2", {}, h("bdi", {}, attack.unit.name), " → ", h("bdi", {}, attack.target.name)),
    rollRows(rolls.slice(0, MOST_ROLLS_SHOWN), undefined, MOST_DICE_SHOWN),
    sentence(outcome.text, `outcome ${outcome.tone}`),
  );
}

/**
 * @param {Game} game
 * @param {Preview} preview
 */
function previewOf(game, { unit, target, chance, figure, sentence: words, note, tone }) {
  const names = [unit, target].flatMap((id) => unitOf(game, id) ?? []);
  const large = chance === null ? figure : percent(chance);
  return h(
    "div",
    { class: "preview", key: "preview" },
    h(
      "h2",
      { class: !large && "alone" },
      names.map(({ name, colour }, index) => [
        index > 0 && " → ",
        h("bdi", { style: `color: ${colour}` }, name),
      ]),
    ),
    large && h("p", { class: chance === null ? `figure ${tone}` : "figure chance" }, large),
    words && sentence(words),
    note && h("p", { class: "note" }, note),
  );
}

/** @param {Game} game */
function idle(game) {
  const toCarry = (feed.highlights?.errands ?? []).flatMap(({ unit }) => unitOf(game, unit)?.name ?? []);
  if (toCarry.length && !game.result) {
    const what = toCarry.length === 1 ? toCarry[0] : `${toCarry.length} models`;
    return h(
      "div",
      { key: "carry" },
      sentence(`Carry ${what} along the yellow arrow${toCarry.length > 1 ? "s" : ""}.`, "carry"),
    );
  }
  const words = game.units.length ? game.last?.outcome.text : "No forces yet. Add them from a phone.";
  return words && h("div", { key: "idle" }, sentence(words, "muted"));
}

/**
 * @param {string} words
 * @param {string} [look]
 */
function sentence(words, look = "") {
  return h("p", { class: `sentence ${look} ${words.length > LONG_SENTENCE ? "long" : ""}` }, words);
}
