// Updating positions from a player's photo. On plain HTTP a file input is the only way to the camera.

import { messageOf, post } from "../lib/http.js";
import { closeAllDialogs } from "./dialog.js";
import { fileButton } from "./forms.js";
import { toast } from "./toast.js";

/** @param {import("../lib/dom.js").Children} label */
export function photoButton(label) {
  return fileButton(label, send, {
    accept: "image/*",
    capture: "environment",
    "aria-label": typeof label === "string" ? label : "Take a photo",
  });
}

/** @param {File} photo */
async function send(photo) {
  closeAllDialogs();
  toast("Measuring the photo…");
  try {
    toast((await post("/ui/photo", photo)).message);
  } catch (error) {
    toast(messageOf(error), "bad");
  }
}
