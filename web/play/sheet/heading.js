import { h } from "../../lib/dom.js";
import { icon } from "../icons.js";
import { backToWatching } from "../store.js";

/** @import { Children } from "../../lib/dom.js" */

/**
 * The top line of a sheet, with the way out of it.
 * @param {Children} title
 * @param {() => void} [leave]
 */
export function heading(title, leave = backToWatching) {
  return h(
    "div",
    { class: "row heading" },
    h("h2", { class: "grow" }, title),
    h("button", { class: "quiet", "aria-label": "Done", onclick: () => leave() }, icon("Close")),
  );
}
