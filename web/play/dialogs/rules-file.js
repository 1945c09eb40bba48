// The host's own rules: pick an example or load a file, edit it with its mistakes in view, and play it.

import { h } from "../../lib/dom.js";
import { get, post, saveFile, withQuery } from "../../lib/http.js";
import { act } from "../acting.js";
import { attempt, closeAllDialogs, openDialog } from "../dialog.js";
import { fileButton } from "../forms.js";
import { openPage } from "../help/reading.js";
import { lineList } from "../parts.js";
import { newestOnly } from "../questions.js";
import { forgetSteps } from "../steps-taken.js";
import { prefer, store } from "../store.js";

/** @import { Mistake, RulesCheck, RulesFiles } from "../types" */
/** @typedef {(path: string, body: object) => unknown} SwitchGame */

const PAUSE_IN_TYPING_MS = 400;
const TEXT_ID = "rules-text";

/** @param {SwitchGame} switchGame */
export function openRulesFiles(switchGame) {
  /** @type {RulesFiles} */
  let texts;

  /** @type {(label: string, text: string, changesOpenGame?: boolean) => Element} */
  const opener = (label, text, changesOpenGame = false) =>
    h("button", { key: label, onclick: () => openEditor(text, switchGame, changesOpenGame) }, label);

  /** @param {File} file */
  async function load(file) {
    const { text } = await post(withQuery("/ui/rules/read", { name: file.name }), file);
    openEditor(text, switchGame, false);
  }

  openDialog({
    title: "Your own rules",
    async load() {
      texts = await get("/ui/rules");
    },
    body() {
      const { examples, of_the_open_game: inPlay } = texts;
      const draft = store.preferences.rulesDraft;
      return [
        h("p", { class: "muted" }, "A page of text gives any skirmish game its moves, odds and cards."),
        fileButton("Load a rules file", (file) => attempt(() => load(file))),
        inPlay && opener(`Edit this game's rules: ${inPlay.title}`, inPlay.text, true),
        !!draft && draft !== inPlay?.text && opener("Go on with your last edit", draft, !!inPlay),
        h(
          "fieldset",
          { class: "offers" },
          h("legend", {}, "Start from an example"),
          examples.map(({ title, text }) => opener(title, text)),
        ),
        guideButton(),
      ];
    },
  });
}

/**
 * @param {string} text
 * @param {SwitchGame} switchGame
 * @param {boolean} mayChangeOpenGame
 */
function openEditor(text, switchGame, mayChangeOpenGame) {
  const inTurn = newestOnly();
  /** @type {RulesCheck} */
  let found;
  let timer = 0;

  async function check() {
    found = await post("/ui/rules/check", { text });
  }

  /** @param {{target: HTMLTextAreaElement}} event */
  function oninput({ target }) {
    text = target.value;
    prefer({ rulesDraft: text });
    clearTimeout(timer);
    timer = setTimeout(() => inTurn(() => attempt(check)), PAUSE_IN_TYPING_MS);
  }

  /** @type {(label: string, start: string, look: string) => Element} */
  const starter = (label, start, look) => {
    const onclick = () => {
      forgetSteps();
      switchGame("/ui/rules/start", { text, start });
    };
    return h("button", { class: look, onclick }, label);
  };
  const useHere = () => act({ type: "change-rules", text }, { onDone: () => closeAllDialogs() });
  const save = () =>
    saveFile(new File([text], `${fileName(found.title)}.toml`, { type: "application/toml" }));

  openDialog({
    title: "Rules file",
    load: check,
    onClose: () => clearTimeout(timer),
    body: () => [
      h("textarea", {
        id: TEXT_ID,
        "aria-label": "The rules, as TOML",
        value: text,
        oninput,
        // A phone would otherwise mend the keys' spelling, and curl the quotes.
        spellcheck: "false",
        autocapitalize: "off",
        autocorrect: "off",
      }),
      h("div", { class: "offers" }, h("button", { onclick: save }, "Download"), guideButton()),
    ],
    footer: () => [
      h("div", { class: "stack tally", role: "status", tabindex: 0 }, findings(found)),
      found.mistakes.length === 0 && [
        mayChangeOpenGame && h("button", { class: "primary", onclick: useHere }, "Use them in this game"),
        h(
          "div",
          { class: "offers" },
          starter("Play with ready forces", "ready-forces", mayChangeOpenGame ? "" : "primary"),
          starter("Build our own forces", "empty-table", ""),
        ),
      ],
    ],
  });
}

function guideButton() {
  return h("button", { onclick: () => openPage({ file: "docs/rules-files.md" }) }, "How to write one");
}

/** @param {RulesCheck} found */
function findings({ mistakes, warnings, title, summary }) {
  if (mistakes.length) return mistakes.map(mistakeButton);
  return [h("p", { class: "good" }, `${title}: ${summary}. No mistakes.`), lineList(warnings, "warn")];
}

/** @param {Mistake} mistake */
function mistakeButton({ line, cause }) {
  if (!line) return h("p", { class: "bad" }, cause.charAt(0).toUpperCase() + cause.slice(1));
  return h(
    "button",
    { class: "mistake", onclick: () => showLine(line) },
    h("b", {}, `Line ${line}: `),
    cause,
  );
}

/** @param {number} line From 1. */
function showLine(line) {
  const area = document.getElementById(TEXT_ID);
  if (!(area instanceof HTMLTextAreaElement)) return;
  const [whole, lines] = [area.value, area.value.split("\n")];
  const upToIt = lines.slice(0, line).join("\n");
  // Lines wrap, so only the text up to this one can tell how far down it is.
  area.value = upToIt;
  const bottomPx = area.scrollHeight;
  area.value = whole;
  area.focus();
  area.setSelectionRange(upToIt.length - (lines[line - 1]?.length ?? 0), upToIt.length);
  area.scrollTop = bottomPx > area.clientHeight ? bottomPx - area.clientHeight / 2 : 0;
}

/** @param {string} title */
function fileName(title) {
  return (
    title
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-") ?? "rules"
  );
}
