// Updating positions from a player's photo. On plain HTTP a file input is the only way to the camera.

import { h } from "../lib/dom.js";
import { get, messageOf, post } from "../lib/http.js";
import { closeAllDialogs } from "./dialog.js";
import { fileButton } from "./forms.js";
import { game, store, update } from "./store.js";
import { toast } from "./toast.js";

let photosSent = 0;
/** The server's last advice, and what was on the table when it was asked for. */
const advice = { asOf: "", text: "" };

/** Which tags still lack a second view, and where to stand for it. Nothing if none does. */
export function photoAdvice() {
  const asOf = JSON.stringify([photosSent, game().revision, store.table.tags.map(({ id }) => id)]);
  if (asOf !== advice.asOf) askForAdvice(asOf);
  return advice.text && h("p", { class: "hint" }, advice.text);
}

/** @param {string} asOf */
async function askForAdvice(asOf) {
  advice.asOf = asOf;
  // The page says elsewhere when the server cannot be reached.
  const answer = await get("/ui/photo/advice").catch(() => null);
  if (advice.asOf !== asOf) return;
  advice.text = answer?.lacking.length ? answer.text : "";
  update();
}

/**
 * @param {import("../lib/dom.js").Children} label
 * @param {() => Promise<void>} [onMeasured]
 */
export function photoButton(label, onMeasured) {
  return fileButton(label, (photo) => send(photo, onMeasured), {
    accept: "image/*",
    capture: "environment",
    "aria-label": typeof label === "string" ? label : "Take a photo",
  });
}

/**
 * @param {File} photo
 * @param {() => Promise<void>} [onMeasured]
 */
async function send(photo, onMeasured) {
  closeAllDialogs();
  toast("Measuring the photo…");
  try {
    const { message } = await post("/ui/photo", photo);
    photosSent += 1;
    update();
    await onMeasured?.();
    toast(message);
  } catch (error) {
    toast(messageOf(error), "bad");
  }
}
