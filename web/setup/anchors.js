// Step 3: laying the anchors. The pictures give their places, unless the host prefers to type distances.

import { h } from "../lib/dom.js";
import { card, choice, form, outcome, remark, textField, title, unitField } from "./controls.js";
import { anchorDiagram } from "./diagram.js";
import { firstPhotoCard } from "./photo.js";
import { sparesRow } from "./print.js";
import { isMisfit } from "./progress.js";
import { attempt, change, goTo, seenIds, store } from "./store.js";
import { tapeCard } from "./tape.js";
import { centre } from "./viewfinder.js";

/** @import { Layout } from "./types.js" */

/** @type {Record<string, {label: string, hint: string, pairs: string[]}>} */
const TYPED_METHODS = {
  sides: {
    label: "Rectangle",
    hint: "Measure two sides, from the centre of one anchor to the centre of the next.",
    pairs: ["0-1", "0-3"],
  },
  distances: {
    label: "Any shape",
    hint: "Measure the four sides and a diagonal, centre to centre. The other diagonal catches a slip.",
    pairs: ["0-1", "1-2", "2-3", "0-3", "0-2", "1-3"],
  },
};
const CORNER_IDS = [0, 1, 2, 3];
const STEADY_FOR_MS = 1200;
const STEADY_WITHIN_PX = 4;

const typed = structuredClone(store.settings.layout);
let isTyping = typed.method !== "picture" && Object.keys(typed.distances).length > 0;
if (typed.method === "picture") typed.method = "sides";

/** Where the anchors have been in the pictures, and since when. */
let steady = { pixels: /** @type {number[]} */ ([]), sinceMs: 0, isMeasured: false };
/** How many pictures the anchors were measured from on this visit; none if they were not. */
let picturesUsed = 0;

export function anchorsStep() {
  const { simulated, table, cameras } = store.settings;
  const hasCamera = simulated || cameras.length > 0;
  const grid = store.live.cameras.find((camera) => camera.picture?.grid)?.picture?.grid;
  return [
    title("Lay the four anchors", "Tape one flat near each corner, in this order. No distances are needed."),
    !hasCamera && firstPhotoCard(),
    simulated ? card("Anchors", anchorDiagram([]), remark("good", table)) : layoutCard(),
    grid && tapeCard(grid.step),
  ];
}

/**
 * Measure a new table with no tap, once its anchors lie still. It is measured again if they are then shifted,
 * or a camera joins. One from an earlier visit is left alone, as a game may be under way on it.
 */
export function measureWhenSteady() {
  const pixels = store.live.cameras.flatMap(({ picture, status }) =>
    (status ? [] : (picture?.outlines ?? []))
      .filter(({ id }) => CORNER_IDS.includes(id))
      .sort((one, other) => one.id - other.id)
      .flatMap(({ corners }) => centre(corners)),
  );
  const hasMoved = pixels.some(
    (pixel, index) => !(Math.abs(pixel - steady.pixels[index]) < STEADY_WITHIN_PX),
  );
  if (hasMoved) steady = { pixels, sinceMs: performance.now(), isMeasured: false };
  const { table, cameras } = store.settings;
  const hasNews = store.live.warnings.length > 0 || countPictures() > picturesUsed;
  const isOutdated = picturesUsed > 0 && cameras.length > 0 && hasNews;
  const mayBePlaying = store.preferences.step === "join" && (!table || !!store.joining?.players.length);
  const isBusy = isTyping || store.outcomes.anchors?.level === "unknown";
  const isWanted = (!table || isOutdated) && !isBusy && !steady.isMeasured && !mayBePlaying;
  const isReady = seesAllCorners() && performance.now() - steady.sinceMs > STEADY_FOR_MS;
  if (isWanted && isReady) measureFromPictures();
}

function countPictures() {
  return store.live.cameras.filter(({ picture, status }) => picture && !status).length;
}

function seesAllCorners() {
  return CORNER_IDS.every((id) => seenIds().includes(id));
}

function measureFromPictures() {
  steady.isMeasured = true;
  return lay({ ...typed, method: "picture" });
}

/** @param {Layout} layout */
function lay(layout) {
  store.outcomes.tape = undefined;
  const send = async () => {
    const pictures = countPictures();
    await change("anchors", layout);
    picturesUsed = layout.method === "picture" ? pictures : 0;
  };
  return attempt("anchors", send, "Measuring…");
}

function layoutCard() {
  const { table } = store.settings;
  const hasPicture = store.live.cameras.some((camera) => camera.picture);
  const wasTried = !!table || store.outcomes.anchors?.level === "bad";
  const ontoggle = (/** @type {{target: HTMLDetailsElement}} */ event) => {
    isTyping = event.target.open;
    store.redraw();
  };
  return card(
    "Anchors",
    anchorDiagram(isTyping ? TYPED_METHODS[typed.method].pairs : []),
    outcome("anchors"),
    !store.outcomes.anchors &&
      (table ? fitRemark(table) : remark("unknown", "They are measured as soon as all four are in view.")),
    hasPicture &&
      wasTried &&
      h(
        "button",
        { class: table && isMisfit() ? "primary" : "", onclick: measureFromPictures },
        "Measure again",
      ),
    store.settings.cameras.length > 0 && hasPicture && !seesAllCorners() && outOfViewHint(),
    store.settings.cameras.length > 1 && sparesRow(),
    h("details", { open: isTyping, ontoggle }, h("summary", {}, "Type their distances instead"), typedForm()),
  );
}

function outOfViewHint() {
  return h(
    "div",
    { class: "row" },
    h(
      "small",
      { class: "grow" },
      "Is a corner out of the picture? Raise the camera, or share the table between two.",
    ),
    h("button", { onclick: () => goTo("camera") }, "Add a camera"),
  );
}

function typedForm() {
  const { hint, pairs } = TYPED_METHODS[typed.method];
  const methods = Object.entries(TYPED_METHODS).map(
    ([name, { label }]) => /** @type {[string, string]} */ ([name, label]),
  );
  return form(
    () => lay(typed),
    choice("How to measure", typed.method, methods, (method) => {
      typed.method = method;
      store.redraw();
    }),
    h("p", { class: "muted" }, hint),
    h("div", { class: "fields" }, pairs.map(distanceField), unitField()),
    h("button", {}, "Set the anchors"),
  );
}

/** @param {string} span */
function fitRemark(span) {
  const { cameras, warnings } = store.live;
  if (!warnings.length) return remark("good", span);
  return cameras.some((camera) => camera.picture?.grid)
    ? remark("poor", span, " The camera check has a warning.")
    : remark("bad", warnings[0]);
}

/** @param {string} pair */
function distanceField(pair) {
  const isOptional = pair === "1-3";
  return textField(
    `Anchor ${pair.replace("-", " to ")}`,
    typed.distances[pair] ?? "",
    (text) => (typed.distances[pair] = text),
    { required: !isOptional, placeholder: isOptional ? "optional" : store.preferences.unit },
  );
}
