// Help: the game's rules, the manual, the coach and the key to the map.

import { h } from "../../lib/dom.js";
import { closeAllDialogs, openDialog } from "../dialog.js";
import { form } from "../forms.js";
import { mapKey } from "../map/key.js";
import { game, isPlayer, prefer, store } from "../store.js";
import { restartCoach } from "./coach.js";
import { openPage } from "./reading.js";

/** @import { Input, PageLink } from "../types" */

/** @type {Input} */
const COACH_TOGGLE = { name: "wantsCoach", label: "Coach my first turn of each game", widget: "toggle" };

export function openHelp() {
  openDialog({ title: "Help", body });
}

function body() {
  const { rules = [], general = [], other_games = [] } = store.guide ?? {};
  const [main, ...companions] = rules;
  const coach = () => {
    restartCoach();
    closeAllDialogs();
  };
  return [
    main && h("button", { class: "primary", onclick: () => openPage(main) }, `Rules of ${main.title}`),
    h(
      "div",
      { class: "offers" },
      isPlayer() && !game().result && h("button", { onclick: coach }, "Coach me through a turn"),
      [...general, ...companions].map(pageButton),
    ),
    h("p", { class: "hint" }, "Tap any word with a dotted line under it to have it explained."),
    h("h3", {}, "Key to the map"),
    mapKey(),
    h(
      "details",
      {},
      h("summary", {}, "Rules of the other games"),
      h("div", { class: "offers" }, other_games.map(pageButton)),
    ),
    form([COACH_TOGGLE], store.preferences, prefer),
  ];
}

/** @param {PageLink} link */
function pageButton(link) {
  return h("button", { key: link.file, onclick: () => openPage(link) }, link.title);
}
