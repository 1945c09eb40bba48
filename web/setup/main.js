// The set-up page: four steps beside the camera's picture and its check.

import { byId, h, render } from "../lib/dom.js";
import { get, messageOf } from "../lib/http.js";
import { anchorsStep } from "./anchors.js";
import { cameraStep, findWebcams } from "./camera.js";
import { cameraCheck } from "./check.js";
import { remark } from "./controls.js";
import { isOverdue, joinStep } from "./join.js";
import { lensStep, lookForBoard } from "./lens.js";
import { printStep } from "./print.js";
import { goTo, loadReach, store } from "./store.js";
import { viewfinder } from "./viewfinder.js";

/** @import { Step } from "./types.js" */

const POLL_INTERVAL_MS = 600;

/** @type {Record<Step, {name: string, draw: () => import("../lib/dom.js").Children, isDone: () => unknown}>} */
const STEPS = {
  camera: {
    name: "Camera",
    draw: cameraStep,
    isDone: () => store.settings.source === "" || (store.live.picture && !store.live.status),
  },
  print: {
    name: "Print",
    draw: printStep,
    isDone: () => store.settings.table || store.live.picture?.marks.length,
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
  document.body.dataset.step = store.sitting ? "lens" : step;
  render(byId("steps"), buttons);
  render(byId("step"), store.sitting ? lensStep(store.sitting) : STEPS[step].draw());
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
  const { picture, camera, status, warnings } = store.live;
  const seen = picture?.marks.map((mark) => mark.id).sort();
  return JSON.stringify([
    seen,
    picture?.grid?.step,
    camera,
    status,
    warnings,
    store.joining,
    store.sitting,
    store.reach,
    isOverdue(),
  ]);
}

async function poll() {
  const earlierSize = `${store.live.picture?.size}`;
  try {
    if (!store.joining || store.preferences.step === "join") store.joining = await get("/ui/setup/joining");
    await lookForBoard();
    store.live = await get("/ui/setup/live");
    if (`${store.live.picture?.size}` !== earlierSize) await loadReach();
    store.offline = "";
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
