// The set-up page: four steps beside the camera's picture and its check.

import { byId, h, render } from "../lib/dom.js";
import { get, messageOf, withQuery } from "../lib/http.js";
import { anchorsStep, measureWhenSteady } from "./anchors.js";
import { cameraStep, findWebcams, watchForWebcams } from "./camera.js";
import { cameraCheck } from "./check.js";
import { remark } from "./controls.js";
import { isOverdue, joinStep } from "./join.js";
import { lensStep, lookForBoard } from "./lens.js";
import { printStep } from "./print.js";
import {
  followingStep,
  holdShownStep,
  isDone,
  moveOnWhenDone,
  noteShownStep,
  STEP_ORDER,
} from "./progress.js";
import { goTo, isErrand, loadReach, seenIds, store } from "./store.js";
import { viewfinder } from "./viewfinder.js";

/** @import { Step } from "./types.js" */

const POLL_INTERVAL_MS = 600;

/** @type {Record<Step, {name: string, task: string, draw: () => import("../lib/dom.js").Children}>} */
const STEPS = {
  camera: { name: "Camera", task: "pick a camera", draw: cameraStep },
  print: { name: "Print", task: "print", draw: printStep },
  anchors: { name: "Anchors", task: "lay the anchors", draw: anchorsStep },
  join: { name: "Players", task: "invite the players", draw: joinStep },
};

let drawnGist = "";

function drawSteps() {
  drawnGist = gist();
  noteShownStep();
  const { step } = store.preferences;
  document.body.dataset.step = store.calibration ? "lens" : step;
  render(byId("steps"), STEP_ORDER.map(stepTab));
  render(byId("step"), store.calibration ? lensStep(store.calibration) : [STEPS[step].draw(), wayOn()]);
}

/**
 * @param {Step} step
 * @param {number} index
 */
function stepTab(step, index) {
  const done = isDone(step);
  return h(
    "button",
    { "aria-current": step === store.preferences.step ? "step" : null, onclick: () => goTo(step) },
    h("span", { class: done ? "sign good" : "sign", "aria-hidden": true }, done ? "✓" : index + 1),
    STEPS[step].name,
    done && h("span", { class: "unseen" }, ", done"),
  );
}

function wayOn() {
  const next = followingStep();
  const isSkipping = store.preferences.step === "anchors" && !store.settings.table;
  const label = isSkipping ? "Skip, and play on the map alone" : next && `Next: ${STEPS[next].task}`;
  const look = isSkipping ? "button" : "button primary next";
  return next
    ? h("button", { class: look, onclick: () => goTo(next) }, label)
    : h("a", { class: look, href: "/" }, label || "Start playing");
}

function drawTheRest() {
  const { problems, simulated } = store.settings;
  const troubles = [store.offline, store.outcomes.saving?.text, store.outcomes.pdf?.text, ...problems];
  render(
    byId("notices"),
    troubles.map((text) => text && remark("bad", text)),
    simulated &&
      remark("unknown", "This is the demo, so the camera and the anchors are simulated and fixed."),
  );
  render(byId("viewfinder"), viewfinder());
  render(byId("check"), cameraCheck());
}

/** All that the steps take from polling. Redrawing them for less would disturb an open list. */
function gist() {
  const { cameras, warnings, heights } = store.live;
  return JSON.stringify([
    seenIds(),
    cameras.map(({ name, device, status, picture }) => [
      name,
      device,
      status,
      !!picture,
      picture?.grid?.step,
    ]),
    store.settings,
    heights,
    warnings,
    store.joining,
    store.calibration,
    store.reach,
    isOverdue(),
  ]);
}

async function poll() {
  const firstSize = () => `${store.live.cameras.at(0)?.picture?.size}`;
  const earlierSize = firstSize();
  try {
    if (!store.joining || store.preferences.step === "join") store.joining = await get("/ui/setup/joining");
    await lookForBoard();
    // A player's photo can change the anchors and the lenses, and a new network the cameras' codes.
    const [settingsBefore, settings] = [store.settings, await get("/ui/setup")];
    if (store.settings === settingsBefore) store.settings = settings;
    store.live = await get(withQuery("/ui/setup/live", { camera: store.shown }));
    if (firstSize() !== earlierSize) await loadReach();
    store.offline = "";
    if (!store.settings.simulated) measureWhenSteady();
    watchForWebcams();
    moveOnWhenDone();
  } catch (error) {
    store.offline = messageOf(error);
  }
  if (gist() !== drawnGist) drawSteps();
  drawTheRest();
}

function keepPolling() {
  setTimeout(async () => {
    if (!document.hidden) await poll();
    keepPolling();
  }, POLL_INTERVAL_MS);
}

store.redraw = () => {
  drawSteps();
  drawTheRest();
};
byId("step").addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement && target.type === "file")) holdShownStep();
});
// Whoever was sent here by a quick battle has chosen one already.
if (isErrand) byId("quick-battle").remove();
await loadReach();
if (!store.settings.simulated) findWebcams();
store.redraw();
await poll();
document.getElementById(location.hash.slice(1))?.scrollIntoView();
keepPolling();
