// Small pieces of display, used on the sheet and in dialogs.

import { h, svg } from "../lib/dom.js";
import { icon } from "./icons.js";
import { board } from "./store.js";

/** @import { Children } from "../lib/dom.js" */
/** @import { Chance, Entry, Histogram, Inspection, Sheet, Stat, Track, Verdict } from "./types" */

export const TONE_OF_ANSWER = /** @type {const} */ ({ yes: "good", close: "warn", no: "bad" });

const SIDE_GLYPHS = "●▲■◆★▼✚✖○△□◇";
const MOST_PIPS = 12;

/**
 * Each side has a shape as well as a colour.
 * @param {string} side
 */
export function sideGlyph(side) {
  return SIDE_GLYPHS[board().sides.findIndex(({ name }) => name === side)] ?? "";
}

/** @param {string} side */
export function sideColour(side) {
  return board().sides.find(({ name }) => name === side)?.colour;
}

/** @param {string} side */
export function sideMark(side) {
  const glyph = svg(
    "text",
    { x: 8, y: 13, "text-anchor": "middle", fill: sideColour(side) },
    sideGlyph(side),
  );
  return Boolean(side) && svg("svg", { class: "mark", viewBox: "0 0 16 16", "aria-hidden": true }, glyph);
}

/**
 * A chance is never rounded to a certainty that it is not.
 * @param {number} chance
 */
export function percent(chance) {
  const shown = chance * 100;
  if (shown > 1e-9 && shown < 0.05) return "<0.1%";
  if (shown > 99.95 && shown < 100 - 1e-9) return ">99.9%";
  return `${Number(shown.toFixed(1))}%`;
}

/** @param {Chance[]} chances */
export function chancesText(chances) {
  return chances.map(({ label, value }) => `${label} ${percent(value)}`).join(" · ");
}

/**
 * @param {Verdict} verdict
 * @param {Record<Verdict["answer"], string>} words
 */
export function verdictLine(verdict, words) {
  return h(
    "p",
    { class: "verdict" },
    words[verdict.answer] &&
      h("b", { class: TONE_OF_ANSWER[verdict.answer] }, icon(verdict.answer), words[verdict.answer]),
    verdict.reason && ` ${verdict.reason}`,
    verdict.rule && h("small", {}, ` Rule: ${verdict.rule}`),
  );
}

/** @param {Stat[]} stats */
export function statList(stats) {
  const items = stats.map(({ label, value, tone }) =>
    h("div", {}, h("dt", {}, label), h("dd", { class: tone }, value)),
  );
  return items.length > 0 && h("dl", { class: "stats" }, items);
}

/** @param {Track[]} tracks */
export function trackList(tracks) {
  const items = tracks.map(({ label, left, full }) => {
    const filled = Math.min(Math.max(left, 0), full);
    const pips = h(
      "span",
      { class: "pips", "aria-hidden": true },
      "■".repeat(filled) + "□".repeat(full - filled),
    );
    const bar = h("progress", { max: full, value: filled, "aria-label": label });
    return h("div", {}, h("dt", {}, label), h("dd", {}, `${left}/${full} `, full <= MOST_PIPS ? pips : bar));
  });
  return items.length > 0 && h("dl", { class: "stats" }, items);
}

/**
 * @param {string[]} lines
 * @param {string} [tone]
 */
export function lineList(lines, tone = "") {
  return (
    lines.length > 0 &&
    h(
      "ul",
      { class: `plain ${tone}` },
      lines.map((line) => h("li", {}, line)),
    )
  );
}

/** @param {Sheet} sheet */
export function textTable({ title, columns, rows }) {
  return h(
    "div",
    { class: "slides", tabindex: 0, role: "group", "aria-label": title },
    h(
      "table",
      {},
      h("caption", {}, title),
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          columns.map((column) => h(column ? "th" : "td", {}, column)),
        ),
      ),
      h(
        "tbody",
        {},
        rows.map((row) =>
          h(
            "tr",
            {},
            row.map((cell) => h("td", {}, cell)),
          ),
        ),
      ),
    ),
  );
}

/** @param {Inspection} inspection */
export function findings({ stats, problems, notes }) {
  return [
    statList(stats),
    lineList(
      problems.map((problem) => `✕ ${problem}`),
      "bad",
    ),
    lineList(notes, "muted"),
  ];
}

/**
 * Grids name their cells as spreadsheets do: B3.
 * @param {number} index
 */
export function columnName(index) {
  return String.fromCharCode("A".charCodeAt(0) + index);
}

/** @param {string[]} rows */
export function diagram(rows) {
  const cells = rows.flatMap((row, y) =>
    [...row].map((cell, x) => [
      cell !== "." &&
        svg("rect", { x: x + 0.05, y: y + 0.05, width: 0.9, height: 0.9, class: cell === "x" && "broken" }),
      !".#".includes(cell) && svg("text", { x: x + 0.5, y: y + 0.75 }, cell === "x" ? "✕" : cell),
    ]),
  );
  const width = Math.max(...rows.map((row) => row.length));
  const axes = [
    Array.from({ length: width }, (_, x) =>
      svg("text", { class: "axis", x: x + 0.5, y: -0.25 }, columnName(x)),
    ),
    rows.map((_, y) => svg("text", { class: "axis", x: -0.5, y: y + 0.75 }, y + 1)),
  ];
  const box = {
    viewBox: `-1 -1 ${width + 1} ${rows.length + 1}`,
    width: 22 * (width + 1),
    height: 22 * (rows.length + 1),
  };
  return (
    rows.length > 0 &&
    svg("svg", { ...box, class: "diagram", role: "img", "aria-label": rows.join(" / ") }, axes, cells)
  );
}

/** @param {Histogram} histogram */
export function histogramFigure({ label, lowest, step, bars, mark }) {
  // The chance of no effect often dwarfs the rest, so one outsized bar is cut off at the top.
  const [tallest, second = tallest] = [...bars].sort((a, b) => b - a);
  const top = Math.min(tallest, 2.5 * second) || tallest;
  const drawn = bars.map((chance, index) => {
    const height = Math.min(1, chance / top);
    return svg("rect", { x: index + 0.08, y: 1 - height, width: 0.84, height });
  });
  const markX = mark === null ? -1 : (mark - lowest + 0.5) / step;
  const isMarked = markX >= 0 && markX <= bars.length;
  const box = { viewBox: `0 0 ${bars.length} 1`, preserveAspectRatio: "none", "aria-hidden": true };
  return h(
    "figure",
    { class: "histogram" },
    svg("svg", box, drawn, isMarked && svg("path", { d: `M${markX} 0v1` })),
    h(
      "figcaption",
      {},
      h("small", {}, lowest),
      h("small", {}, label),
      h("small", {}, lowest + step * bars.length - 1),
    ),
  );
}

/**
 * @param {Entry} entry
 * @returns {Children}
 */
export function entryText({ text, rolls, overruled }) {
  const dice = rolls.map(({ label, instruction, result, shown }) => {
    return `${label} (${instruction}): ${result} ${shown.length ? `[${shown.join(" ")}]` : "(typed)"}`;
  });
  return [
    h("p", { class: "lines" }, text),
    lineList(dice, "muted fine"),
    lineList(
      overruled.map((reason) => `Overruled: ${reason}`),
      "warn fine",
    ),
  ];
}
