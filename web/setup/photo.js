// A photo from a phone: the table's only picture, or the second view that measures every tag's height.

import { h } from "../lib/dom.js";
import { get, post } from "../lib/http.js";
import { card, joinCode, outcome, remark } from "./controls.js";
import { standingDiagram } from "./diagram.js";
import { attempt, store } from "./store.js";

/** With no camera, this is where the anchors' picture comes from. */
export function firstPhotoCard() {
  const how = "Scan this with a phone, pick a side, and choose Take a photo.";
  return card(
    "A photo of the whole table",
    h(
      "div",
      { class: "row beside-code" },
      h("div", { class: "stack grow" }, h("p", { class: "muted" }, how), fileButton()),
      joinCode(),
    ),
    outcome("photo"),
  );
}

export function photoCard() {
  const { heights } = store.live;
  const isDone = !!heights?.measured.length && !heights.lacking.length;
  const how = "Put them on the table. Any player then chooses Take a photo, which gives each tag's height.";
  return card(
    "One photo measures the models",
    !isDone && h("p", { class: "muted" }, how),
    h(
      "div",
      { role: "status", class: "outcome" },
      heights?.advice && remark(isDone ? "good" : "unknown", heights.advice),
    ),
    heights?.stand_at && standingDiagram(heights.stand_at),
    fileButton(),
    outcome("photo"),
  );
}

function fileButton() {
  return h(
    "label",
    { class: "button" },
    "Use a photo from this device",
    h("input", { type: "file", accept: "image/*,.heic", class: "unseen", onchange: send }),
  );
}

/** @param {{target: HTMLInputElement}} event */
function send({ target }) {
  const photo = target.files?.[0];
  target.value = "";
  if (!photo) return;
  const measure = async () => {
    const { done } = await post("/ui/photo", photo);
    store.settings = await get("/ui/setup");
    return /** @type {const} */ ({ level: "good", text: store.settings.table ? done : "Got it." });
  };
  attempt("photo", measure, "Measuring the photo…");
}
