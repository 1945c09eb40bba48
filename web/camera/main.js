// A phone as a camera: it sends frames for as long as this page is in front, and says how that is going.

import { byId, render } from "../lib/dom.js";
import { messageOf, post, Refusal, withQuery } from "../lib/http.js";
import { Device } from "./device.js";
import { Frames } from "./frames.js";
import { outlines, stateCard } from "./state.js";

/** @import { Battery, State } from "./state.js" */

const GLANCE_INTERVAL_MS = 150;
const RESTING_INTERVAL_MS = 2000;
/** Frames keep coming this long after the last change, so that the tracker sees a stand come to rest. */
const SETTLING_MS = 2500;
const RETRY_MS = 1000;
const FRAME_PATIENCE_MS = 6000;

const video = /** @type {HTMLVideoElement} */ (byId("video"));
const device = new Device(video);
const frames = new Frames(video);
const key = new URLSearchParams(location.search).get("camera") ?? "";
/** Tells this page from another that has the same code. */
const sender = Math.random().toString(36).slice(2);

/** @type {State} */
const state = { feedback: null, battery: null, trouble: "", hasStopped: false, isResting: false };
let changedMs = 0;
let sentMs = Number.NEGATIVE_INFINITY;

async function sendIfDue() {
  if (frames.hasChanged()) changedMs = performance.now();
  state.isResting = performance.now() - changedMs > SETTLING_MS;
  if (state.isResting && performance.now() - sentMs < RESTING_INTERVAL_MS) return;
  sentMs = performance.now();
  const jpeg = await frames.jpeg();
  if (!jpeg) return;
  const { battery } = state;
  const power = battery && {
    battery: Math.round(100 * battery.level),
    ...(battery.charging && { charging: 1 }),
  };
  state.feedback = await post(
    withQuery("/frame", { camera: key, sender, ...power }),
    jpeg,
    FRAME_PATIENCE_MS,
  );
  state.trouble = "";
}

/** Gives the time to wait before the next step. */
async function step() {
  if (document.hidden) return RETRY_MS;
  try {
    const wasLive = device.isLive;
    if (!wasLive) await device.open();
    await device.keepGoing();
    // A camera that has just opened may stay muted for a moment.
    if (!wasLive) return RETRY_MS;
    if (device.hasPicture) await sendIfDue();
    return GLANCE_INTERVAL_MS;
  } catch (error) {
    const kind = error instanceof Refusal ? error.kind : "camera";
    if (kind !== "too-often") state.trouble = messageOf(error);
    // Asking for the camera again unbidden would bring its prompt back for ever.
    state.hasStopped = ["revoked", "replaced"].includes(kind) || (kind === "camera" && !state.feedback);
    changedMs = performance.now();
    return RETRY_MS;
  }
}

function draw() {
  render(byId("outlines"), !state.trouble && outlines(state.feedback));
  render(byId("state"), stateCard(state, device));
}

async function run() {
  while (!state.hasStopped) {
    draw();
    const waitMs = await step();
    if (state.hasStopped) device.close();
    draw();
    await new Promise((wake) => setTimeout(wake, waitMs));
  }
}

/** @type {Promise<Battery> | undefined} Safari and Firefox do not tell. */
const battery = Reflect.get(navigator, "getBattery")?.call(navigator);
battery?.then((found) => {
  state.battery = found;
});
run();
