// Step 3: laying the anchors, saying how far apart they are, and proving the fit.

import { h, svg } from "../lib/dom.js";
import { post } from "../lib/http.js";
import {
  card,
  choice,
  formCard,
  nextButton,
  outcome,
  remark,
  selectField,
  textField,
  title,
  unitField,
} from "./controls.js";
import { joinCode } from "./join.js";
import { attempt, change, goTo, saved, store } from "./store.js";

/** @type {Record<string, {label: string, hint: string, pairs: string[]}>} */
const METHODS = {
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
  picture: {
    label: "No tape",
    hint: "The scale comes from the anchors' own size, so the error is larger. All four must be in view.",
    pairs: [],
  },
};
const CORNERS = [
  [40, 140],
  [280, 140],
  [280, 30],
  [40, 30],
];

const layout = structuredClone(store.settings.layout);
let tape = "";

export function anchorsStep() {
  const hasCamera = store.settings.simulated || !!store.settings.source;
  return [
    title("Lay the four anchors", "Tape one flat near each corner, in this order."),
    !hasCamera && photoCard(),
    layoutCard(),
    !!store.live.picture?.grid && tapeCard(store.live.picture.grid.step),
    store.settings.table
      ? nextButton("join", "invite the players")
      : h("button", { onclick: () => goTo("join") }, "Skip, and play on the map alone"),
  ];
}

function photoCard() {
  /** @param {{target: HTMLInputElement}} event */
  const onchange = ({ target }) => {
    const photo = target.files?.[0];
    target.value = "";
    if (!photo) return;
    const send = async () => {
      const { message } = await post("/ui/photo", photo);
      return /** @type {const} */ ({ level: "good", text: store.settings.table ? message : "Got it." });
    };
    attempt("photo", send, "Measuring the photo…");
  };
  return card(
    "A photo of the whole table",
    h(
      "div",
      { class: "row beside-code" },
      h(
        "div",
        { class: "stack grow" },
        h("p", { class: "muted" }, "Scan this with a phone and choose Take a photo."),
        h(
          "label",
          { class: "button" },
          "Pick a file",
          h("input", { type: "file", accept: "image/*,.heic", class: "unseen", onchange }),
        ),
      ),
      joinCode(),
    ),
    outcome("photo"),
  );
}

function layoutCard() {
  const { hint, pairs } = METHODS[layout.method];
  const methods = Object.entries(METHODS).map(
    ([name, { label }]) => /** @type {[string, string]} */ ([name, label]),
  );
  if (store.settings.simulated) return card("Anchors", diagram([]), remark("good", store.settings.table));
  return formCard(
    "How far apart are they?",
    () => attempt("anchors", () => change("anchors", layout), "Measuring…"),
    diagram(pairs),
    choice("How to measure", layout.method, methods, (method) => {
      layout.method = method;
      store.redraw();
    }),
    h("p", { class: "muted" }, hint),
    pairs.length > 0 && h("div", { class: "fields" }, pairs.map(distanceField), unitField()),
    h("button", { class: store.settings.table ? "" : "primary" }, "Set the anchors"),
    outcome("anchors"),
    !store.outcomes.anchors && store.settings.table && fitRemark(store.settings.table),
  );
}

/** @param {string} span */
function fitRemark(span) {
  const { picture, warnings } = store.live;
  if (!warnings.length) return remark("good", span);
  return picture?.grid
    ? remark("poor", span, " The camera check has a warning.")
    : remark("bad", warnings[0]);
}

/** @param {string} pair */
function distanceField(pair) {
  const isOptional = pair === "1-3";
  return textField(
    `Anchor ${pair.replace("-", " to ")}`,
    layout.distances[pair] ?? "",
    (text) => (layout.distances[pair] = text),
    { required: !isOptional, placeholder: isOptional ? "optional" : store.preferences.unit },
  );
}

/**
 * The table from above, with each anchor lit while it is seen.
 * @param {string[]} pairs
 */
function diagram(pairs) {
  const { picture } = store.live;
  const ids = picture?.anchor_ids ?? [0, 1, 2, 3];
  const seen = ids.filter((id) => picture?.marks.some((mark) => mark.id === id));
  const lines = pairs.map((pair) => {
    const [[x1, y1], [x2, y2]] = pair.split("-").map((end) => CORNERS[Number(end)]);
    return svg("line", { x1, y1, x2, y2, class: pair === "1-3" ? "optional" : "" });
  });
  const anchors = CORNERS.map(([x, y], id) =>
    svg(
      "g",
      { class: seen.includes(id) ? "anchor seen" : "anchor", transform: `translate(${x} ${y})` },
      svg("rect", { x: -22, y: -16, width: 44, height: 32, rx: 5 }),
      svg("text", {}, id, seen.includes(id) && " ✓"),
    ),
  );
  const description = "Anchor 0 is near left, 1 near right, 2 far right and 3 far left.";
  return h(
    "figure",
    { class: "diagram" },
    svg(
      "svg",
      { viewBox: "0 0 320 188", role: "img", "aria-label": description },
      svg("rect", { class: "table", x: 8, y: 4, width: 304, height: 162, rx: 8 }),
      svg("g", {}, lines),
      anchors,
      svg("text", { class: "you", x: 160, y: 179 }, "you stand here"),
    ),
    h(
      "figcaption",
      { role: "status" },
      picture ? `${seen.length} of ${ids.length} anchors seen` : "No picture yet",
    ),
  );
}

/** @param {string} gridStep */
function tapeCard(gridStep) {
  const ids = new Set([...store.tapeBetween, ...(store.live.picture?.marks.map((mark) => mark.id) ?? [])]);
  const anchorIds = store.live.picture?.anchor_ids ?? [];
  /** @type {[number, string][]} */
  const options = [...ids]
    .sort((a, b) => a - b)
    .map((id) => [id, `${anchorIds.includes(id) ? "Anchor" : "Tag"} ${id}`]);
  const end = (/** @type {string} */ label, /** @type {0 | 1} */ index) =>
    selectField(label, store.tapeBetween[index], options, (id) => {
      store.tapeBetween[index] = id;
      store.outcomes.tape = undefined;
      store.redraw();
    });
  const compare = () =>
    attempt("tape", async () => {
      await saved();
      const { agrees, text } = await post("/ui/setup/tape", { between: store.tapeBetween, length: tape });
      return { level: agrees ? "good" : "bad", text };
    });
  return formCard(
    "Check against your tape",
    compare,
    h(
      "p",
      { class: "muted" },
      `The grid on the picture has ${gridStep} squares, and should lie flat on the table. `,
      "Now measure something new, centre to centre: a diagonal, or two tags laid flat and far apart.",
    ),
    h("div", { class: "fields" }, end("From", 0), end("To", 1)),
    h(
      "div",
      { class: "row ends" },
      textField("Your tape says", tape, (text) => (tape = text), {
        required: true,
        placeholder: store.preferences.unit,
      }),
      h("button", {}, "Compare"),
    ),
    outcome("tape"),
  );
}
