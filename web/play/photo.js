// Updating positions from a player's photo. On plain HTTP a file input is the only way to the camera.

import { messageOf, post } from "../lib/http.js";
import { closeAllDialogs } from "./dialog.js";
import { fileButton } from "./forms.js";
import { toast } from "./toast.js";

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
    await onMeasured?.();
    toast(message);
  } catch (error) {
    toast(messageOf(error), "bad");
  }
}
