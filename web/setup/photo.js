// A photo from a phone: the table's only picture, or the second view that measures every tag's height.

import { h } from "../lib/dom.js";
import { get, post } from "../lib/http.js";
import { card, outcome, remark } from "./controls.js";
import { standingDiagram } from "./diagram.js";
import { joinCode } from "./join.js";
import { attempt, store } from "./store.js";

export function photoCard() {
  const { heights } = store.live;
  const isFirstPicture = !store.settings.table;
  const isDone = !!heights?.measured.length && !heights.lacking.length;
  return card(
    isFirstPicture ? "A photo of the whole table" : "One photo measures the models",
    !isFirstPicture &&
      !isDone &&
      h("p", { class: "muted" }, "Put them on the table. A view from another side gives each tag's height."),
    heights?.stand_at && standingDiagram(heights.stand_at),
    h(
      "div",
      { role: "status", class: "outcome" },
      heights?.advice && remark(isDone ? "good" : "unknown", heights.advice),
    ),
    h(
      "div",
      { class: "row beside-code" },
      h(
        "div",
        { class: "stack grow" },
        h(
          "p",
          { class: "muted" },
          "Scan this with a phone, pick a side, and choose Take a photo. Players can also do it later.",
        ),
        h(
          "label",
          { class: "button" },
          "Pick a file",
          h("input", { type: "file", accept: "image/*,.heic", class: "unseen", onchange: send }),
        ),
      ),
      joinCode(),
    ),
    outcome("photo"),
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
