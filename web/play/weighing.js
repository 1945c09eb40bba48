// Telling the table's screens what this player is looking at. The server works out what they then show.

import { post } from "../lib/http.js";
import { newestOnly } from "./questions.js";
import { chosenShot, game, isPlayer, proposal, store } from "./store.js";

/** A drag would otherwise use up the server's limit. */
const LEAST_INTERVAL_MS = 150;
const NOTHING = "{}";

const send = newestOnly();
let lastTold = NOTHING;

export function tellScreens() {
  if (!store.room?.screens || !isPlayer() || store.offline) {
    lastTold = NOTHING;
    return;
  }
  const weighing = store.preferences.showsOnScreens && currentWeighing();
  // The turn may have come round since the server last heard, and ignored, the same.
  const told = weighing ? JSON.stringify([weighing, game().id, game().revision]) : NOTHING;
  if (told === lastTold) return;
  lastTold = told;
  send(async () => {
    // A screen that is a step behind is not worth an interruption.
    await post("/ui/screen/weighing", weighing || {}).catch(() => {});
    await new Promise((resume) => setTimeout(resume, LEAST_INTERVAL_MS));
  });
}

function currentWeighing() {
  const { mode, isResultOpen } = store;
  if (mode.is === "planning") return { unit: mode.unit, move: mode.pose };
  if (mode.is === "asking" && !isResultOpen) {
    return { unit: mode.unit, target: mode.target, spot: mode.spot, shot: chosenShot()?.label };
  }
  const moved = proposal();
  return moved && { unit: moved.unit.id };
}
