// Lists that tick themselves off.

import { h } from "../../lib/dom.js";
import { icon } from "../icons.js";
import { counted, named } from "../parts.js";

/** @import { Children } from "../../lib/dom.js" */
/** @import { Unit } from "../types" */
/** @typedef {{unit: Unit, way: string}} Errand Its `way` is "" once the model has arrived. */

/** @param {{key: string, label: Children, note: string, isDone: boolean}[]} rows */
export function checklist(rows) {
  return h(
    "ul",
    { class: "plain errands" },
    rows.map(({ key, label, note, isDone }) =>
      h(
        "li",
        { class: isDone && "done", key },
        icon(isDone ? "yes" : "Empty"),
        h("span", {}, h("b", {}, label), " ", h("small", {}, note)),
      ),
    ),
  );
}

/** @param {Errand[]} errands */
export function errandList(errands) {
  return checklist(
    errands.map(({ unit, way }) => ({
      key: unit.id,
      label: named(unit.name, unit.side),
      note: way || "is in its place",
      isDone: !way,
    })),
  );
}

/** @param {Errand[]} errands "" if all have arrived. */
export function carryingTitle(errands) {
  const toGo = errands.filter(({ way }) => way).length;
  return toGo ? `Carry ${counted(toGo, "model")} along the ${toGo > 1 ? "arrows" : "arrow"}` : "";
}
