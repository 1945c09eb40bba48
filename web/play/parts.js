// Small pieces of display, used on the sheet and in dialogs.

import { percent } from "../lib/dice.js";
import { h, svg } from "../lib/dom.js";
import { TONE_OF_ANSWER } from "../map/map-view.js";
import { colourOf, glyphOf, healthTone } from "../map/sides.js";
import { explained, ruleNote, term } from "./help/terms.js";
import { icon } from "./icons.js";
import { board } from "./store.js";

/** @import { Histogram, Inspection, Sheet, Stat, Track, Verdict } from "./types" */

const MOST_PIPS = 12;
/** A table's cell of no more than this is a figure, which must not wrap. */
const SHORT_CELL_LETTERS = 8;

export { percent };

/** @param {string | undefined} side */
export function sideColour(side) {
  return colourOf(board(), side);
}

/**
 * A name that a player typed. It is isolated, so that right-to-left names cannot reorder what is around them.
 * @param {string} name
 * @param {string} [side] Adds that side's mark.
 */
export function named(name, side = "") {
  return h("span", { class: "name" }, sideMark(side), h("bdi", {}, name));
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} health From 0 to 1. */
export function healthBar(health) {
  const style = `--share: ${health}`;
  return h("span", { class: `bar ${healthTone(health)}`, style, "aria-hidden": true });
}

/** @param {string} side */
export function sideMark(side) {
  const glyph = svg(
    "text",
    { x: 8, y: 13, "text-anchor": "middle", fill: sideColour(side) },
    glyphOf(board(), side),
  );
  return Boolean(side) && svg("svg", { class: "mark", viewBox: "0 0 16 16", "aria-hidden": true }, glyph);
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
    verdict.reason && [" ", explained(verdict.reason)],
    ruleNote(verdict.rule),
  );
}

/**
 * @param {Stat[]} stats
 * @param {string} [look]
 */
export function statList(stats, look = "") {
  const items = stats.map(({ label, value, tone }) =>
    h("div", {}, h("dt", {}, term(label)), h("dd", { class: tone }, value)),
  );
  return items.length > 0 && h("dl", { class: `stats ${look}` }, items);
}

/** @param {Track[]} tracks */
export function trackList(tracks) {
  const items = tracks.map(({ label, left, full }) => {
    const share = full ? Math.min(Math.max(left, 0), full) / full : 0;
    const style = `--share: ${share}; --pips: ${full <= MOST_PIPS ? Math.max(full, 1) : 1}`;
    const bar = h("span", { class: `bar ${healthTone(share)}`, style, "aria-hidden": true });
    return h("div", {}, h("dt", {}, term(label)), h("dd", {}, `${left}/${full}`, bar));
  });
  return items.length > 0 && h("dl", { class: "tracks" }, items);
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
      lines.map((line) => h("li", {}, explained(line))),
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
          columns.map((column) => h(column ? "th" : "td", {}, term(column))),
        ),
      ),
      h(
        "tbody",
        {},
        rows.map((row) =>
          h(
            "tr",
            {},
            row.map((cell) => h("td", { class: cell.length <= SHORT_CELL_LETTERS && "unbroken" }, cell)),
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
