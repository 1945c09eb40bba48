// The sheet after dice are rolled: what changed first, then the dice, and the whole story a tap away.

import { h } from "../../lib/dom.js";
import { entryText, rollList } from "../entries.js";
import { leadingEntry, markRead } from "../news.js";
import { healthBar, lineList, named } from "../parts.js";
import { backToWatching, setMode, store, unitById } from "../store.js";
import { outcomeLine } from "./layout.js";

/** @import { Content } from "./layout.js" */

const MOST_ROLLS_SHOWN = 3;
const MOST_OTHER_OUTCOMES = 3;

/** @returns {Content} */
export function resultSheet() {
  const lead = leadingEntry();
  const { outcome, rolls } = lead;
  const victim = unitById(outcome.unit);
  const others = store.unread.filter((entry) => entry !== lead && entry.outcome.weight > 0);
  const story = store.unread.map((entry) =>
    h("div", { class: "entry", key: entry.revision }, entryText(entry)),
  );
  const leave = () => {
    markRead();
    backToWatching();
  };
  return {
    title: ["Result ", h("small", {}, "· ", named(lead.author))],
    leave,
    body: [
      outcomeLine({ sentence: outcome.text, note: outcome.cause, tone: `result ${outcome.tone}` }),
      victim && victim.health !== null && !victim.is_out && healthBar(victim.health),
      lineList(
        others.slice(-MOST_OTHER_OUTCOMES).map((entry) => entry.outcome.text),
        "reminders",
      ),
      !others.length && rollList(outcome.rolls.slice(0, MOST_ROLLS_SHOWN).map((index) => rolls[index])),
    ],
    main: { label: "Continue", run: carryOn },
    why: story,
    whyLabel: "Details",
  };
}

/** Back to the unit that acted, if it has more to do. */
function carryOn() {
  const { mode } = store;
  markRead();
  if (mode.is !== "asking") return;
  if (unitById(mode.unit)?.to_do) setMode({ is: "asking", unit: mode.unit });
  else backToWatching();
}
