// What a screen knows. A change redraws once, on the next frame.

import { listen } from "../lib/stream.js";

/** @import { Fault, Game, Highlights, Table } from "../play/types" */

export const feed = {
  /** @type {Game | null} */
  game: null,
  /** @type {Table | null} */
  table: null,
  /** @type {Highlights | null} */
  highlights: null,
  /** Why the screen is out of date, or "" while it is connected. */
  offline: "",
  /** Why the game cannot be shown. */
  fault: "",
};

let draw = () => {};
let isRedrawDue = false;

/** @param {Partial<typeof feed>} [changes] */
export function update(changes = {}) {
  Object.assign(feed, changes);
  if (isRedrawDue) return;
  isRedrawDue = true;
  requestAnimationFrame(() => {
    isRedrawDue = false;
    draw();
  });
}

/**
 * @param {() => string} url
 * @param {() => void} redraw
 * @param {Record<string, (data: any) => void>} [ownEvents] Those that only this page's stream has.
 * @returns {() => void} Connects afresh.
 */
export function follow(url, redraw, ownEvents = {}) {
  draw = redraw;
  // A key must not stand in the address bar of a screen that everyone can see. A cookie now holds its place.
  history.replaceState(null, "", location.pathname);
  addEventListener("resize", () => update());
  addEventListener("click", () => document.documentElement.requestFullscreen?.().catch(() => {}));
  stayAwake();
  const events = {
    game: (/** @type {Game | Fault} */ game) =>
      update("fault" in game ? { fault: game.fault } : { game, fault: "" }),
    table: (/** @type {Table | Fault} */ table) => update({ table: "fault" in table ? null : table }),
    highlights: (/** @type {Highlights | Fault} */ sent) =>
      update({ highlights: "fault" in sent ? null : sent }),
  };
  return listen(url, { ...events, ...ownEvents }, (offline) => update({ offline }));
}

/** Browsers allow this only on the host's own computer, and let go of it whenever the page is hidden. */
function stayAwake() {
  const ask = () => navigator.wakeLock?.request("screen").catch(() => {});
  document.addEventListener("visibilitychange", ask);
  ask();
}
