// Words that the manual explains are underlined, and a tap on one opens its explanation.

import { h } from "../../lib/dom.js";
import { get } from "../../lib/http.js";
import { game, store, update } from "../store.js";
import { openTerm } from "./reading.js";

/** @import { Children } from "../../lib/dom.js" */
/** @import { Guide } from "../types" */

const DICE_CODE = String.raw`\d+D\d*(?:[+−-]\d+)?`;
/** The term of docs/playing.md that explains every dice code. */
const DICE_CODES = "dice codes";

let askedFor = "";
let explainedNames = new Set([""]);
/** @type {RegExp | null} */
let jargon = null;

/** Fetch the guide to each new game. If that fails, the page works without it until it reconnects. */
export async function followGuide() {
  if (store.offline) askedFor = "";
  if (store.offline || askedFor === game().id) return;
  askedFor = game().id;
  const id = askedFor;
  /** @type {Guide | null} */
  const guide = await get("/ui/help/guide").catch(() => null);
  if (id !== askedFor) return;
  explainedNames = new Set(guide?.terms);
  jargon = guide && patternOf(guide.jargon);
  update({ guide: guide && { ...guide, gameId: id } });
}

/**
 * A label or a rule's name.
 * @param {string} name
 * @returns {Children}
 */
export function term(name) {
  return name && explainedNames.has(name.toLowerCase()) ? termLink(name, name) : explained(name);
}

/**
 * A sentence, with the first use of each word of the game's jargon picked out.
 * @param {string} text
 * @returns {Children}
 */
export function explained(text) {
  if (!jargon) return text;
  const used = new Set();
  // Splitting on two groups gives, over and over: plain text, a word or nothing, a dice code or nothing.
  return text.split(jargon).map((piece, index) => {
    if (index % 3 === 0 || !piece) return piece;
    const name = index % 3 === 1 ? piece.toLowerCase() : DICE_CODES;
    if (used.has(name)) return piece;
    used.add(name);
    return termLink(piece, name);
  });
}

/** @param {string} rule */
export function ruleNote(rule) {
  return Boolean(rule) && h("small", {}, " Rule: ", term(rule));
}

/**
 * @param {string} words
 * @param {string} name
 */
function termLink(words, name) {
  /** @param {Event} event */
  const onclick = (event) => {
    event.preventDefault();
    openTerm(name);
  };
  return h("a", { class: "term", href: "#", "aria-haspopup": "dialog", onclick }, h("span", {}, words));
}

/** @param {string[]} words */
function patternOf(words) {
  const longestFirst = [...words].sort((first, second) => second.length - first.length);
  const escaped = longestFirst.map((word) => word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));
  return new RegExp(String.raw`\b(?:(${escaped.join("|")})|(${DICE_CODE}))\b`, "i");
}
