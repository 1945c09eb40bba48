// What has happened and has not been read yet. A result with dice or harm takes the sheet; the rest wait in a strip.

import { byId, h, render } from "../lib/dom.js";
import { get, withQuery } from "../lib/http.js";
import { dialogCount } from "./dialog.js";
import { icon } from "./icons.js";
import { game, proposal, store, update } from "./store.js";
import { toast } from "./toast.js";

/** @import { Entry } from "./types" */

/** About one side's turn. The log has the rest. */
const MOST_UNREAD = 16;

/**
 * Take in the entries after `knownRevision`. The stream only carries the last, so any others are fetched.
 * @param {number} knownRevision
 */
export async function followLog(knownRevision) {
  const { id, last } = game();
  if (!last || last.revision <= knownRevision) return;
  announce([last]);
  if (dialogCount() && !last.outcome.weight && store.isActing) toast(last.outcome.text);
  if (last.revision === knownRevision + 1) return;
  /** @type {Entry[]} */
  const older = await get(withQuery("/ui/log", { up_to: last.revision - 1 })).catch(() => []);
  const isStillUnread = game().id === id && store.unread.includes(last);
  if (isStillUnread) announce(older.filter(({ revision }) => revision > knownRevision));
}

/** @param {Entry[]} entries */
function announce(entries) {
  const told = entries.filter(({ text }) => text);
  // What came before an undo may no longer be so.
  const earlier =
    told.some(({ type }) => type === "undo") && told.includes(/** @type {Entry} */ (game().last))
      ? []
      : store.unread;
  const unread = [...earlier, ...told]
    .sort((first, second) => first.revision - second.revision)
    .slice(-MOST_UNREAD);
  const isIdle = store.mode.is === "watching" && !proposal();
  const isWeighty = told.some(({ outcome }) => outcome.weight > 0);
  const opens = isWeighty && (isIdle || (store.isActing && store.mode.is !== "measuring"));
  const staysOpen = store.isResultOpen && earlier.length > 0;
  update({ unread, isResultOpen: (opens || staysOpen) && !isEnding(unread) });
}

/** @param {Entry[]} entries */
function isEnding(entries) {
  return entries[entries.length - 1]?.events.some(({ type }) => type === "end");
}

/** The weightiest unread entry, and of equals the latest. */
export function leadingEntry() {
  return [...store.unread].reverse().sort((first, second) => second.outcome.weight - first.outcome.weight)[0];
}

export function markRead() {
  update({ unread: [], isResultOpen: false, fold: "" });
}

/** @param {boolean} hasRoom False while something else needs the bottom of the map. */
export function drawNews(hasRoom) {
  const lead = leadingEntry();
  const others = store.unread.length - 1;
  const strip =
    lead &&
    hasRoom &&
    !store.isResultOpen &&
    h(
      "button",
      { class: "strip", key: lead.revision, onclick: () => update({ isResultOpen: true, fold: "" }) },
      h("span", { class: `grow ${lead.outcome.tone}` }, lead.outcome.text),
      others > 0 && h("small", {}, `+${others}`),
      icon("Up"),
    );
  // Screen readers hear each entry whole, as it comes.
  render(byId("news"), strip, h("p", { class: "unseen", role: "status" }, store.unread[others]?.text));
}
