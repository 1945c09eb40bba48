// Printing a side's cards and tags, with numbers from that player's own block.

import { h } from "../../lib/dom.js";
import { download, get, withQuery } from "../../lib/http.js";
import { attempt, openDialog } from "../dialog.js";
import { form } from "../forms.js";
import { game } from "../store.js";

/** @import { Input, Values } from "../types" */
/** @typedef {{sheets: Values, blocks: Record<string, number[][]>}} Printing Blocks by the number of players. */

const PAPERS = [
  { value: "a4", label: "A4" },
  { value: "letter", label: "US Letter" },
];
const STUDS = [3, 4, 5, 6, 8, 10, 12, 16];

/** @param {string} side */
export function openPrint(side) {
  /** @type {Printing} */
  let printing;
  /** @type {Values} */
  const changes = {};
  const chosen = () => {
    const { sheets, blocks } = printing;
    const sides = game().sides.map(({ name }) => name);
    const usualPlayers = Math.min(Math.max(sheets.players, sides.length), Object.keys(blocks).length);
    const players = changes.players ?? usualPlayers;
    const player = Math.min(changes.player ?? Math.max(sides.indexOf(side), 0), players - 1);
    return /** @type {Values} */ ({ ...sheets, ...changes, players, player });
  };
  openDialog({
    title: side ? `Print for ${side}` : "Print",
    async load() {
      printing = await get("/ui/print");
    },
    body: () => [
      form(inputs(printing.blocks, chosen().players), chosen(), (more) => Object.assign(changes, more)),
      h("small", {}, "Printing at home? Agree who is which player, and your tags will not clash."),
      h("small", {}, "Print at 100% size, on matte paper."),
    ],
    footer() {
      const { players, player } = chosen();
      return printButtons(side, printing.blocks[players][player], chosen());
    },
  });
}

/**
 * @param {Printing["blocks"]} blocks
 * @param {number} players
 * @returns {Input[]}
 */
function inputs(blocks, players) {
  const counts = Object.keys(blocks).map((count) => ({ value: Number(count), label: count }));
  const shares = blocks[players].map((ids, value) => ({
    value,
    label: `Player ${value + 1}: ${ids[0]} to ${ids.at(-1)}`,
  }));
  const sizes = STUDS.map((value) => ({ value, label: `${value} studs` }));
  return [
    { name: "paper", label: "Paper", widget: "choice", options: PAPERS },
    { name: "studs", label: "Size of new tags", widget: "choice", options: sizes },
    { name: "players", label: "Players", widget: "choice", options: counts },
    { name: "player", label: "My tag numbers", widget: "choice", options: shares },
  ];
}

/**
 * @param {string} side
 * @param {number[]} block
 * @param {Values} sheets
 */
function printButtons(side, block, { paper, studs, tags_each }) {
  const units = game().units.filter((unit) => unit.side === side);
  const used = game().units.flatMap((unit) => unit.tags.map(({ id }) => id));
  // The cards take the first free numbers, for the units that have no tag yet.
  const onCards = units.filter((unit) => !unit.tags.length).length;
  const spare = block.filter((id) => !used.includes(id)).slice(onCards, onCards + tags_each);
  /** @type {(sheet: string, ids: number[]) => () => unknown} */
  const print = (sheet, ids) => () =>
    attempt(() => download(withQuery(`/ui/print/${sheet}.pdf`, { side, paper, studs, ids: ids.join() })));
  return h(
    "div",
    { class: "offers" },
    units.length > 0 && h("button", { class: "primary", onclick: print("fleet", block) }, "Cards with tags"),
    spare.length > 0 && h("button", { onclick: print("tags", spare) }, `${spare.length} spare tags`),
  );
}
