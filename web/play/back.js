// Escape, and a phone's back gesture: each closes one thing, and only the last leaves the page.

import { closeDialog, dialogCount } from "./dialog.js";
import { backToWatching, store, update } from "./store.js";

let reached = historyDepth();

export function watchForBack() {
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !document.querySelector("dialog[open]")) backOut();
  });
  addEventListener("popstate", () => {
    const wentBack = historyDepth() < reached;
    reached = historyDepth();
    if (!wentBack) return;
    // Whatever was closed by its own button has left a spare entry, which is skipped.
    if (reached < openCount()) backOut();
    else history.back();
  });
}

/** Give the browser's history an entry for each thing that is open. */
export function keepHistory() {
  while (reached < openCount()) history.pushState({ depth: ++reached }, "");
}

function backOut() {
  if (store.mode.is === "picking") store.mode.finish(null);
  else if (dialogCount()) closeDialog();
  else if (store.fold) update({ fold: "" });
  else backToWatching();
}

function openCount() {
  return (
    dialogCount() + Number(store.fold !== "") + Number(store.mode.is !== "watching" || store.isResultOpen)
  );
}

/** @returns {number} */
function historyDepth() {
  return history.state?.depth ?? 0;
}
