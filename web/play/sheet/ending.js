// The sheet once a game is over: who won and how, and what each side lost.

import { h } from "../../lib/dom.js";
import { post } from "../../lib/http.js";
import { attempt } from "../dialog.js";
import { openLog } from "../dialogs/log.js";
import { reportChoices } from "../dialogs/pictures.js";
import { entryText } from "../entries.js";
import { icon } from "../icons.js";
import { named, sideColour, statList } from "../parts.js";
import { game, isPlayer } from "../store.js";
import { roster } from "./chips.js";
import { outcomeLine } from "./layout.js";
import { nextStep, sideChoices } from "./next.js";

/** @import { Choice } from "../choices.js" */
/** @import { Content } from "./layout.js" */

/** @returns {Content} */
export function endingSheet() {
  const { id, result, winners, sides, status, last } = game();
  // Some games go on after a battle, with repairs or the next one.
  const sequel = nextStep();
  const rematch = { label: "Rematch", run: () => attempt(() => post("/ui/rematch", { game: id })) };
  const main = sequel ?? (isPlayer() ? rematch : null);
  const trophy = h(
    "span",
    { class: "trophy", style: `color: ${sideColour(winners[0]) ?? "inherit"}` },
    icon("Trophy"),
  );
  return {
    title: [winners.length > 0 && trophy, verdict(winners)],
    body: [
      outcomeLine({ sentence: how(result), tone: "ending" }),
      h(
        "ul",
        { class: "plain losses" },
        sides.map(({ name }) => lossesOf(name)),
      ),
      statList(status.stats, "inline"),
    ],
    main,
    others: [sequel && rematch, ...lookingBack(), ...sideChoices(main)],
    why: last && entryText(last),
    whyLabel: "Details",
    more: roster(),
  };
}

/** @returns {Choice[]} */
function lookingBack() {
  return [...reportChoices(), { label: "Read the log", run: openLog }];
}

/** @param {string[]} winners */
function verdict(winners) {
  if (!winners.length) return "The battle is over";
  return [
    winners.map((side, index) => [index > 0 && " and ", named(side)]),
    winners.length > 1 ? " win" : " wins",
  ];
}

/**
 * A result reads "red wins: the last side fighting.", and the title has said the first half.
 * @param {string} result
 */
function how(result) {
  const [, rest] = game().winners.length ? (/ wins?: (.+)/s.exec(result) ?? []) : [];
  return rest ? rest[0].toUpperCase() + rest.slice(1) : result;
}

/** @param {string} side */
function lossesOf(side) {
  const force = game().units.filter((unit) => unit.side === side && !unit.is_ordnance);
  const lost = force.filter((unit) => unit.is_out);
  const names = lost.map(({ name }, index) => [index > 0 && ", ", named(name)]);
  return h(
    "li",
    { key: side },
    h("b", {}, named(side, side)),
    lost.length ? [` lost ${lost.length} of ${force.length} `, h("small", {}, names)] : " lost nothing",
  );
}
