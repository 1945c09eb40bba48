// Step 1: which cameras, and where to put them.

import { h } from "../lib/dom.js";
import { get, withQuery } from "../lib/http.js";
import { card, form, outcome, remark, sign, textField, title } from "./controls.js";
import { reachCard } from "./reach.js";
import { rigsCard } from "./rigs.js";
import { attempt, change, store } from "./store.js";

/** @import { CameraSettings } from "./types.js" */

const SEARCH_INTERVAL_MS = 2000;

/** @type {{number: number, name: string}[] | null} */
let webcams = null;
let searches = 0;
/** Infinite while a search is under way. */
let nextSearchMs = 0;
let address = "";

/** List the webcams, and have the server pick among them if the host has not. */
export function findWebcams() {
  nextSearchMs = Number.POSITIVE_INFINITY;
  return attempt("webcams", async () => {
    try {
      // Picking comes first, as a thumbnail would hold the webcam that is being looked through.
      if (store.settings.is_undecided) await change("cameras/find");
      webcams = await get("/ui/setup/webcams");
      searches += 1;
    } finally {
      nextSearchMs = performance.now() + SEARCH_INTERVAL_MS;
    }
  });
}

/** Notice a webcam that is plugged in while there is no camera yet. */
export async function watchForWebcams() {
  if (!store.settings.is_undecided || performance.now() < nextSearchMs) return;
  nextSearchMs = performance.now() + SEARCH_INTERVAL_MS;
  const listed = await get("/ui/setup/webcams").catch(() => webcams);
  if (JSON.stringify(listed) !== JSON.stringify(webcams)) await findWebcams();
}

/**
 * @param {"none" | "remove" | "reopen" | "revoke"} what
 * @param {string} [camera]
 */
export function changeCamera(what, camera) {
  return attempt("source", () => change(`cameras/${what}`, { camera }));
}

/** @param {string} source */
function addCamera(source) {
  return attempt("source", async () => {
    await change("cameras/add", { source });
    store.shown = store.settings.cameras.at(-1)?.name ?? "";
    if (source === address) address = "";
    if (source === "phone") scrollTo(0, 0);
  });
}

export function cameraStep() {
  const { simulated, cameras } = store.settings;
  const waiting = cameras.filter(({ name, links }) => links && !isSending(name));
  const others = cameras.filter((camera) => !waiting.includes(camera));
  return [
    title("Pick a camera", "A webcam or a spare phone, as high as it will go. Add more for a large table."),
    // A code that waits to be scanned comes first, where it needs no scrolling.
    !simulated && [waiting.map(cameraInUse), sourceCard(), others.map(cameraInUse)],
    rigsCard(),
    reachCard(),
  ];
}

/** @param {string} name */
function isSending(name) {
  return store.live.cameras.some((camera) => camera.name === name && camera.picture && !camera.status);
}

function sourceCard() {
  const { uses_photos, cameras } = store.settings;
  const hasPhone = cameras.some((camera) => camera.links);
  return card(
    "Cameras",
    !webcams && remark("unknown", "Looking for a webcam…"),
    webcams?.length === 0 && !cameras.length && remark("unknown", "Plug in a webcam, or use a spare phone."),
    !!webcams?.length && h("div", { class: "webcams" }, webcams.map(webcamButton)),
    outcome("webcams"),
    h(
      "div",
      { class: "choice" },
      h("button", { onclick: () => addCamera("phone") }, hasPhone ? "Another phone" : "Use a phone"),
      h("button", { "aria-pressed": uses_photos, onclick: () => changeCamera("none") }, "Only photos"),
      h("button", { onclick: findWebcams }, "Look again"),
    ),
    uses_photos && h("p", {}, "Any player can photograph the table from their phone to update the map."),
    h(
      "details",
      {},
      h("summary", {}, "A stream or a video"),
      form(
        () => addCamera(address),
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
  const inUse =
    store.settings.cameras.find((camera) => camera.name === name) ??
    store.live.cameras.find((camera) => camera.device === name);
  const onclick = () => (inUse ? changeCamera("remove", inUse.name) : addCamera(name));
  const hasPicture = !!inUse && isSending(inUse.name);
  return h(
    "button",
    { key: name, "aria-pressed": !!inUse, onclick },
    h("img", { src: `/ui/setup/webcams/${number}.jpg?v=${searches}-${hasPicture}`, alt: "" }),
    h("span", {}, !!inUse && "✓ ", name),
  );
}

/** @param {CameraSettings} camera */
function cameraInUse({ name, links }) {
  return h(
    "div",
    { class: "card stack", key: name },
    h(
      "div",
      { class: "row" },
      sign(isSending(name) ? "good" : "unknown"),
      h("h3", { class: "grow" }, name),
      h("button", { "aria-label": `Remove ${name}`, onclick: () => changeCamera("remove", name) }, "Remove"),
    ),
    links &&
      h(
        "details",
        { open: !isSending(name) },
        h("summary", {}, "Its code"),
        phoneCode(name, links.guide_url),
      ),
  );
}

/**
 * @param {string} name
 * @param {string} url
 */
function phoneCode(name, url) {
  return h(
    "div",
    { class: "stack" },
    h("p", {}, "Scan this with the phone that will be the camera, on the same Wi-Fi. It is not for players."),
    h("img", {
      key: url,
      class: "code",
      src: withQuery("/ui/setup/phone.svg", { camera: name, v: url.slice(-4) }),
      alt: `The QR code for ${name}`,
    }),
    h("p", { class: "url" }, url),
    url.includes("//127.") &&
      remark("bad", "Phones cannot reach this address. Join a network, and start tablecam without --host."),
    h("button", { onclick: () => changeCamera("revoke", name) }, "Revoke, and make a new code"),
  );
}
