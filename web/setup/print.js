// Step 2: the anchors, each player's tags, and the printer's true scale.

import { h } from "../lib/dom.js";
import { download, withQuery } from "../lib/http.js";
import {
  card,
  choice,
  foldedCard,
  form,
  outcome,
  remark,
  selectField,
  textField,
  title,
} from "./controls.js";
import { attempt, change, prefer, store } from "./store.js";

/** @import { Preferences } from "./types.js" */

let ruler = `${store.settings.ruler_mm}`;

/** @param {Partial<Preferences["sheets"]>} changes */
function choose(changes) {
  prefer({ sheets: { ...store.preferences.sheets, ...changes } });
}

/**
 * @param {string} sheet
 * @param {string} label
 * @param {Record<string, string | number>} [query]
 */
export function pdfButton(sheet, label, query = {}) {
  const path = withQuery(`/ui/print/${sheet}.pdf`, { paper: store.preferences.sheets.paper, ...query });
  const onclick = () => attempt("pdf", () => download(path));
  return h("button", { onclick, "aria-label": `Get PDF: ${label}` }, "Get PDF");
}

export function printStep() {
  /** @type {[string, string][]} */
  const papers = [
    ["a4", "A4"],
    ["letter", "US Letter"],
  ];
  return [
    title("Print anchors and tags", "Use 100% size and matte paper. No camera needed."),
    choice("Paper", store.preferences.sheets.paper, papers, (paper) => choose({ paper })),
    card(
      "Anchors",
      sheetRow("Anchors 0 to 3", "One for each corner", pdfButton("anchors", "anchors")),
      sparesRow(),
    ),
    tagsCard(),
    !store.settings.simulated && rulerCard(),
  ];
}

export function sparesRow() {
  const button = pdfButton("anchors", "spare anchors", { ids: "4-9" });
  return sheetRow("Spares 4 to 9", "For several cameras: lay two where their pictures overlap", button);
}

function tagsCard() {
  const { studs, players, tags_each } = store.preferences.sheets;
  const { coverage } = store.live;
  const { length, width, height } = store.preferences.plan;
  const needed = (coverage ?? store.reach.map)?.needed_studs;
  const table = coverage ? "Part of your table" : `From ${height} up, a table of ${length} × ${width}`;
  const sizes = numbers([3, 4, 5, 6, 8, 10, 12, 16], (size) => `${size} studs`);
  return card(
    "Tags",
    h(
      "div",
      { class: "fields" },
      selectField("Players", players, numbers([1, 2, 3, 4, 5, 6, 7, 8]), (n) => choose({ players: n })),
      selectField("Tags each", tags_each, numbers([4, 8, 12, 20, 30, 44]), (n) => choose({ tags_each: n })),
      selectField("Size", studs, sizes, (size) => choose({ studs: size })),
    ),
    !!needed && needed > studs && remark("poor", `${table} needs ${needed} studs.`),
    store.settings.id_blocks.map((ids, index) => {
      const name = `Player ${index + 1}`;
      const button = pdfButton("tags", `tags for ${name}`, { ids: ids.join(","), studs });
      return sheetRow(name, `${ids.length} tags, ids ${ids[0]} to ${ids.at(-1)}`, button);
    }),
  );
}

function rulerCard() {
  const save = () =>
    attempt("ruler", async () => {
      await change("ruler", { length: ruler });
      return { level: "good", text: `Anchors and tags count as ${store.settings.ruler_mm}% of their size.` };
    });
  const fields = form(
    save,
    h("p", { class: "muted" }, "Each sheet has a 100 mm check ruler. If yours differs, type its length."),
    h(
      "div",
      { class: "row ends" },
      textField("Check ruler, in mm", ruler, (text) => (ruler = text)),
      h("button", {}, "Save"),
    ),
    outcome("ruler"),
  );
  return foldedCard("Did the printer shrink it?", fields);
}

/**
 * @param {string} name
 * @param {string} detail
 * @param {Element} button
 */
export function sheetRow(name, detail, button) {
  return h("div", { class: "row" }, h("div", { class: "field grow" }, name, h("small", {}, detail)), button);
}

/**
 * @param {number[]} values
 * @param {(value: number) => string} [name]
 * @returns {[number, string][]}
 */
function numbers(values, name = String) {
  return values.map((value) => [value, name(value)]);
}
