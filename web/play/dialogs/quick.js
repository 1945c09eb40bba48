// Picking a quick battle: a game and an opponent. The server chooses the rest.

import { h } from "../../lib/dom.js";
import { get } from "../../lib/http.js";
import { choiceList } from "../choices.js";
import { openDialog } from "../dialog.js";
import { counted } from "../parts.js";
import { forgetSteps } from "../steps-taken.js";
import { update } from "../store.js";
import { switchGame } from "./games.js";
import { openRulesFiles } from "./rules-file.js";

/** @import { QuickGame } from "../types" */

export function openQuickBattle() {
  /** @type {QuickGame[]} */
  let games = [];
  let isAgainstComputer = false;

  /** @type {(label: string, value: boolean) => Element} */
  const opponent = (label, value) => {
    const onclick = () => {
      isAgainstComputer = value;
      update();
    };
    return h("button", { class: "grow", "aria-pressed": isAgainstComputer === value, onclick }, label);
  };

  /** @param {QuickGame} quickGame */
  const gameChoice = ({ id, title, models, has_computer }) => ({
    label: title,
    detail: modelsNeeded(models),
    objection: isAgainstComputer && !has_computer ? "The computer cannot play this one" : "",
    isImpossible: isAgainstComputer && !has_computer,
    run() {
      forgetSteps();
      switchGame("/ui/quick", { rules: id, against_computer: isAgainstComputer });
    },
  });

  openDialog({
    title: "Quick battle",
    async load() {
      ({ games } = await get("/ui/quick"));
    },
    body: () => [
      h("p", { class: "muted" }, "The forces, the scale and the deployment are chosen for you."),
      h(
        "fieldset",
        {},
        h("legend", {}, "Against"),
        h("div", { class: "row" }, opponent("People", false), opponent("The computer", true)),
      ),
      h("fieldset", {}, h("legend", {}, "Tap a game"), choiceList(games.map(gameChoice))),
      h("button", { onclick: () => openRulesFiles(switchGame) }, "Your own rules"),
    ],
  });
}

/** @param {number[]} bySide */
function modelsNeeded(bySide) {
  const [fewest, most] = [Math.min(...bySide), Math.max(...bySide)];
  return `${fewest < most ? `${fewest} to ` : ""}${counted(most, "model")} a side`;
}
