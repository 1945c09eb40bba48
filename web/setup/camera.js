// Step 1: which camera, and where to put it.

import { h } from "../lib/dom.js";
import { get } from "../lib/http.js";
import { card, form, nextButton, outcome, textField, title } from "./controls.js";
import { reachCard } from "./reach.js";
import { attempt, change, store } from "./store.js";

/** @type {{number: number, name: string}[] | null} */
let webcams = null;
let searches = 0;
let address = store.settings.source?.includes("/") ? store.settings.source : "";
const startsWithAddress = address !== "";

export function findWebcams() {
  return attempt("cameras", async () => {
    webcams = await get("/ui/setup/cameras");
    searches += 1;
  });
}

/** @param {string} source */
export function useSource(source) {
  return attempt("source", () => change("source", { source }));
}

export function cameraStep() {
  return [
    title("Pick a camera", "It must see the whole table, best from overhead."),
    !store.settings.simulated && sourceCard(),
    reachCard(),
    nextButton("print", "print"),
  ];
}

function sourceCard() {
  const usesPhotos = store.settings.source === "";
  return card(
    "Cameras",
    webcams?.length === 0 && h("p", { class: "muted" }, "No webcam was found. Plug one in and look again."),
    !!webcams?.length && h("div", { class: "webcams" }, webcams.map(webcamButton)),
    outcome("cameras"),
    h(
      "div",
      { class: "choice" },
      h("button", { onclick: findWebcams }, "Look again"),
      h("button", { "aria-pressed": usesPhotos, onclick: () => useSource("") }, "Use photos"),
    ),
    usesPhotos && h("p", {}, "Any player can photograph the table from their phone to update the map."),
    h(
      "details",
      { open: startsWithAddress },
      h("summary", {}, "Phone, stream or video"),
      form(
        () => useSource(address),
        h(
          "div",
          { class: "row ends" },
          textField("Stream address or file", address, (text) => (address = text), {
            placeholder: "http://192.168.1.20:8080/video",
            maxlength: 1000,
            required: true,
          }),
          h("button", {}, "Connect"),
        ),
      ),
    ),
    outcome("source"),
  );
}

/** @param {{number: number, name: string}} webcam */
function webcamButton({ number, name }) {
  const isChosen = store.settings.source === name || store.live.camera === name;
  return h(
    "button",
    { key: name, "aria-pressed": isChosen, onclick: () => useSource(name) },
    h("img", { src: `/ui/setup/cameras/${number}.jpg?search=${searches}`, alt: "" }),
    h("span", {}, isChosen && "✓ ", name),
  );
}
