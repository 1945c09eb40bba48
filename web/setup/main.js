// The set-up page: four steps beside the camera's picture and its check.

import { byId, h, render } from "../lib/dom.js";
import { get, messageOf, withQuery } from "../lib/http.js";
import { anchorsStep, measureWhenSteady } from "./anchors.js";
import { cameraStep, findWebcams } from "./camera.js";
import { cameraCheck } from "./check.js";
import { remark } from "./controls.js";
import { isOverdue, joinStep } from "./join.js";
import { lensStep, lookForBoard } from "./lens.js";
import { printStep } from "./print.js";
import { goTo, loadReach, seenIds, store } from "./store.js";
import { viewfinder } from "./viewfinder.js";

/** @import { Step } from "./types.js" */

const POLL_INTERVAL_MS = 600;

/** @type {Record<Step, {name: string, draw: () => import("../lib/dom.js").Children, isDone: () => unknown}>} */
const STEPS = {
  camera: {
    name: "Camera",
    draw: cameraStep,
    isDone: () =>
      store.settings.uses_photos || store.live.cameras.some(({ picture, status }) => picture && !status),
  },
  print: {
    name: "Print",
    draw: printStep,
    isDone: () => store.settings.table || seenIds().length,
  },
  anchors: { name: "Anchors", draw: anchorsStep, isDone: () => store.settings.table },
  join: { name: "Players", draw: joinStep, isDone: () => store.joining?.phone_arrived },
};

let drawnGist = "";

function drawSteps() {
  drawnGist = gist();
  const { step } = store.preferences;
  const buttons = Object.entries(STEPS).map(([key, { name, isDone }], index) =>
    h(
      "button",
      { "aria-current": key === step ? "step" : null, onclick: () => goTo(/** @type {Step} */ (key)) },
      h("span", { class: isDone() ? "sign good" : "sign", "aria-hidden": true }, isDone() ? "✓" : index + 1),
      name,
      !!isDone() && h("span", { class: "unseen" }, ", done"),
    ),
  );
  document.body.dataset.step = store.calibration ? "lens" : step;
  render(byId("steps"), buttons);
  render(byId("step"), store.calibration ? lensStep(store.calibration) : STEPS[step].draw());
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
    if (!store.settings.simulated) await measureWhenSteady();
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
if (location.hash === "#join") store.preferences.step = "join";
await loadReach();
if (!store.settings.simulated) findWebcams();
store.redraw();
await poll();
document.getElementById(location.hash.slice(1))?.scrollIntoView();
keepPolling();
