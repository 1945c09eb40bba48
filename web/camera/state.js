// What the camera's page shows: the tags that it has, and anything that needs a hand.

import { h, svg } from "../lib/dom.js";

/** @import { Device } from "./device.js" */

/**
 * @typedef {object} Feedback The server's answer to a frame.
 * @property {string} name
 * @property {[number, number] | null} size
 * @property {number[]} anchor_ids
 * @property {{id: number, corners: [number, number][]}[]} outlines
 * @property {boolean} is_placed
 * @property {string} problem
 */
/** @typedef {{level: number, charging: boolean}} Battery */
/**
 * @typedef {object} State
 * @property {Feedback | null} feedback
 * @property {Battery | null} battery
 * @property {string} trouble
 * @property {boolean} hasStopped
 * @property {boolean} isResting
 */

const LOW_BATTERY = 0.3;

/** @param {Feedback | null} feedback */
export function outlines(feedback) {
  if (!feedback?.size) return null;
  const polygons = feedback.outlines.map(({ id, corners }) =>
    svg("polygon", { class: feedback.anchor_ids.includes(id) ? "anchor" : "", points: corners.join(" ") }),
  );
  return svg("svg", { viewBox: `0 0 ${feedback.size.join(" ")}`, "aria-hidden": true }, polygons);
}

/**
 * @param {State} state
 * @param {Device} device
 */
export function stateCard(state, device) {
  const { feedback, hasStopped } = state;
  const [level, title, advice] = headline(state);
  return [
    h("div", { role: "status" }, h("h1", { class: level }, title), h("p", {}, advice)),
    hasStopped && h("button", { class: "primary", onclick: () => location.reload() }, "Start this camera"),
    !hasStopped && feedback && [anchors(feedback), facts(state, feedback, device)],
    device.canLockFocus &&
      h(
        "button",
        { "aria-pressed": device.isFocusLocked, onclick: () => device.toggleFocusLock() },
        "Lock the focus",
      ),
  ];
}

/** @param {State} state */
function headline({ feedback, trouble, hasStopped }) {
  if (trouble) return ["bad", hasStopped ? "Stopped" : "Trying again…", trouble];
  if (!feedback) return ["", "Starting the camera…", "Choose Allow if the browser asks."];
  if (feedback.is_placed)
    return ["good", "Watching the table", "Leave the phone just so, with this page open."];
  const aim = "Prop the phone up, as high as you can, so that it sees the anchors.";
  return ["warn", "Aim at the table", feedback.problem || aim];
}

/** @param {Feedback} feedback */
function anchors({ anchor_ids, outlines }) {
  const seen = anchor_ids.filter((id) => outlines.some((outline) => outline.id === id));
  const chips = anchor_ids.map((id) =>
    h("span", { class: seen.includes(id) ? "chip seen" : "chip", "aria-hidden": true }, id),
  );
  return h("p", { class: "row wrap" }, chips, `${seen.length} of ${anchor_ids.length} anchors`);
}

/**
 * @param {State} state
 * @param {Feedback} feedback
 * @param {Device} device
 */
function facts({ battery, isResting }, { name, size, outlines, anchor_ids }, device) {
  const stands = outlines.filter(({ id }) => !anchor_ids.includes(id)).length;
  const isLow = !!battery && !battery.charging && battery.level < LOW_BATTERY;
  const charge = battery && `${Math.round(100 * battery.level)}%${battery.charging ? ", charging" : ""}`;
  /** @type {(label: string, value: string, isAmiss?: boolean) => Element[]} */
  const fact = (label, value, isAmiss) => [
    h("dt", {}, label),
    h("dd", { class: isAmiss ? "warn" : "" }, value),
  ];
  return h(
    "dl",
    {},
    fact(name, `${size?.join(" × ") ?? "starting"}, ${isResting ? "resting" : "following"}`),
    fact("Stands", `${stands} in view`),
    fact("Battery", isLow ? `${charge}: plug it in` : (charge ?? "best plugged in"), isLow),
    fact("Screen", device.keepsAwake ? "stays on" : "turn auto-lock off in Settings", !device.keepsAwake),
  );
}
