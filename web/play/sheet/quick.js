// A quick battle before its start: print, camera, players, models. The sheet shows one step, and each
// ends by itself once it is done.

import { h } from "../../lib/dom.js";
import { download, get, post, withQuery } from "../../lib/http.js";
import { distance } from "../../map/geometry.js";
import { choiceOf } from "../choices.js";
import { attempt, confirmDialog } from "../dialog.js";
import { openForces } from "../dialogs/forces.js";
import { joinPicture, openPlayers, sidesToFill } from "../dialogs/players.js";
import { openQuickBattle } from "../dialogs/quick.js";
import { guidance } from "../lengths.js";
import { fitOutlines } from "../mounts.js";
import { counted, named } from "../parts.js";
import { photoAdvice, photoButton } from "../photo.js";
import { markTaken, wasTaken } from "../steps-taken.js";
import { game, isInMyCare, store } from "../store.js";
import { roster } from "./chips.js";
import { checklist, errandList } from "./errands.js";
import { nextStep, sideChoices } from "./next.js";

/** @import { Choice } from "../choices.js" */
/** @import { Errand } from "./errands.js" */
/** @import { Content } from "./layout.js" */

/** Where printers hold US Letter. */
const LETTER_REGIONS = /-(US|CA|MX|PH|CL|CO|VE)\b/;
/** Until a model is this near its place, the arrow guides the hand better than figures would. */
const ROUGHLY_THERE_MM = 100;
const PAPER_NAMES = { a4: "A4", letter: "US Letter" };

const CAMERA_CHOICE = {
  label: "Set up the camera",
  run() {
    markTaken("tried the camera");
    location.assign("/setup#then-play");
  },
};
const NO_CAMERA_CHOICE = { label: "Play with no camera", run: () => markTaken("print", "camera") };

const HOST_STEPS = [
  { isDone: () => wasTaken("print") || hasSeenAModel(), sheet: printSheet },
  { isDone: () => wasTaken("camera") || seesTheTable(), sheet: cameraSheet },
  { isDone: () => wasTaken("players") || !sidesToFill().length, sheet: playersSheet },
];

/** @returns {Content} */
export function layingOutSheet() {
  const { sheet } = currentHostStep() ?? { sheet: seesTheTable() ? modelsSheet : mapAloneSheet };
  const content = sheet();
  const shown = [content.main, ...(content.others ?? [])].flatMap((choice) => (choice ? choice.label : []));
  const rare = [...hostChoices(), { label: "Forces", run: openForces }, ...sideChoices(startChoice())]
    .filter(({ label }) => !shown.includes(label))
    .map((choice) => ({ ...choice, isRare: true }));
  return { ...content, others: [...(content.others ?? []), ...rare], more: roster() };
}

/** Whether the host has yet to reach the camera, or plays without one: its absence is then no fault. */
export function expectsNoCamera() {
  return (game().is_laying_out || wasTaken("camera")) && !store.table.extent_mm;
}

/** Whether the sheet itself shows the QR code. */
export function isInviting() {
  return game().is_laying_out && currentHostStep()?.sheet === playersSheet;
}

function currentHostStep() {
  return store.room?.is_host ? HOST_STEPS.find(({ isDone }) => !isDone()) : undefined;
}

/** @param {() => Content} sheet */
function stepNumber(sheet) {
  const index = HOST_STEPS.findIndex((step) => step.sheet === sheet);
  const number = index < 0 ? HOST_STEPS.length + 1 : index + 1;
  return store.room?.is_host && h("small", {}, ` step ${number} of ${HOST_STEPS.length + 1}`);
}

function seesTheTable() {
  const { extent_mm, live, picture } = store.table;
  return Boolean(extent_mm && (live || picture));
}

function hasSeenAModel() {
  return Object.keys(store.table.stands).length > 0;
}

/** @returns {Content} */
function printSheet() {
  const tags = counted(game().units.filter((unit) => unit.tags.length).length, "named tag");
  return {
    title: ["Print the tags", stepNumber(printSheet)],
    body: [
      h("p", {}, `One PDF holds ${tags}, a card for each unit, and four anchors for the table's corners.`),
      h(
        "p",
        { class: "hint" },
        "Print at actual size. Fix each tag flat on top of a model, in its middle, with the arrow to the " +
          "front. Any model will do.",
      ),
    ],
    main: { label: "Get the PDF", run: () => print() },
    others: [{ label: "I have them", run: () => markTaken("print") }, NO_CAMERA_CHOICE],
  };
}

/** @param {string} [paper] By default the set-up's, unless that is A4 in a country that has none. */
function print(paper) {
  return attempt(async () => {
    const { sheets } = await get("/ui/print");
    const usual = LETTER_REGIONS.test(navigator.language) ? "letter" : sheets.paper;
    await download(withQuery("/ui/print/battle.pdf", { paper: paper ?? usual }));
    markTaken("print");
  });
}

/** @returns {Content} */
function cameraSheet() {
  // Whoever comes back from the set-up with no table is not sent round again.
  const [main, other] =
    wasTaken("tried the camera") && !store.table.extent_mm
      ? [NO_CAMERA_CHOICE, CAMERA_CHOICE]
      : [CAMERA_CHOICE, NO_CAMERA_CHOICE];
  return {
    title: ["Put up a camera", stepNumber(cameraSheet)],
    body: [
      h("p", {}, "Lay an anchor flat near each corner, and put a webcam or a spare phone high above."),
      h(
        "p",
        { class: "hint" },
        "The table is measured from the picture, and the battle is scaled to fit it.",
      ),
    ],
    main,
    others: [other],
  };
}

/** @returns {Content} */
function playersSheet() {
  const rows = game().sides.map(({ name }) => {
    const holders = store.room?.seats.filter(({ sides }) => sides.includes(name)).map((seat) => seat.name);
    const note = game().computer?.[name] ? "the computer" : holders?.join(", ");
    return { key: name, label: named(name, name), note: note || "is free", isDone: Boolean(note) };
  });
  return {
    title: ["Scan to join", stepNumber(playersSheet)],
    body: [
      h("figure", { class: "join stack" }, joinPicture()),
      checklist(rows),
      h("p", { class: "hint" }, "Scan with the phone's Camera app, on this computer's Wi-Fi."),
    ],
    main: {
      label: "Play on this screen",
      detail: "Phones can join at any time",
      run: () => markTaken("players"),
    },
    others: [{ label: "No phone arrives?", href: "/setup#join" }],
  };
}

/** @returns {Content} */
function modelsSheet() {
  const errands = modelErrands();
  const own = errands.filter(({ unit }) => isInMyCare(unit));
  const missing = errands.filter(({ way }) => way);
  const ownMissing = missing.filter(({ unit }) => isInMyCare(unit));
  const arrived = own.map(({ unit }) => unit).filter(({ id }) => store.table.stands[id]);
  const isAnyAstray = own.some(({ unit, way }) => way && store.table.stands[unit.id]);
  const title = ownMissing.length
    ? `Put down ${counted(ownMissing.length, "model")}`
    : missing.length
      ? ["Waiting for ", named(missing[0].unit.side), "'s models"]
      : "Every model is in place";
  // One camera guesses each tag's height, and a photo from the side makes it exact.
  const advice = !missing.length && photoAdvice();
  const hint = store.table.live
    ? "Each goes roughly where the map shows it, facing the same way."
    : "Put each roughly where the map shows it, then take a photo.";
  return {
    title: [title, stepNumber(modelsSheet)],
    body: [
      ownMissing.length > 0 && h("p", { class: "hint" }, hint),
      errandList(own),
      advice && [advice, photoButton("Measure by photo")],
      game().terrain.length > 0 && h("p", { class: "hint" }, "Build or mark the terrain that the map shows."),
    ],
    main: missing.length ? startingWithout(missing) : startChoice(),
    others: [
      isAnyAstray && {
        label: "Start them where they are",
        run: () => attempt(() => post("/ui/quick/as-they-stand")),
      },
      arrived.length > 0 && {
        label: "Fit the outlines",
        run: () => fitOutlines(arrived.map(({ id }) => id)),
      },
    ],
  };
}

/** @returns {Errand[]} */
function modelErrands() {
  return game().units.flatMap((unit) => {
    if (!unit.tags.length || !unit.on_map || !unit.at) return [];
    const stand = store.table.stands[unit.id];
    // A rock or a planet needs no model.
    if (!stand) return unit.side ? { unit, way: `has tag ${unit.tags[0].id}` } : [];
    const isFar = distance(stand.at, unit.at) * game().mm_per_unit > ROUGHLY_THERE_MM;
    const way = isFar ? "goes along its arrow" : guidance(stand, { at: unit.at, heading: unit.heading });
    return { unit, way: stand.standing === "in-place" ? "" : way };
  });
}

/** @returns {Content} */
function mapAloneSheet() {
  return {
    title: "Ready for battle",
    body: [
      h("p", {}, "Both forces are deployed on the map. Tap a unit to see its card, or drag it elsewhere."),
      !store.room?.is_host && h("p", { class: "hint" }, "If the host is putting up a camera, wait for that."),
    ],
    main: startChoice(),
  };
}

/** A game's own main button might deploy the forces all over again. */
function startChoice() {
  const { offers, revision } = game();
  const start = offers.find(({ action }) => action.type === "start-battle");
  return start ? choiceOf(start, { revision }) : nextStep();
}

/**
 * @param {Errand[]} missing
 * @returns {Choice | null}
 */
function startingWithout(missing) {
  const start = startChoice();
  if (!start) return null;
  const names = missing.map(({ unit }) => unit.name).join(", ");
  const warning = `Not in place: ${names}. Each starts where the map shows it, and can be put there later.`;
  return {
    ...start,
    detail: `${counted(missing.length, "model")} to go`,
    withOwnDice: undefined,
    async run() {
      if (await confirmDialog("Start without them?", warning, "Start anyway")) startChoice()?.run?.();
    },
  };
}

/** @returns {Choice[]} */
function hostChoices() {
  if (!store.room?.is_host) return [];
  return [
    ...Object.entries(PAPER_NAMES).map(([paper, name]) => ({
      label: `Print on ${name}`,
      run: () => print(paper),
    })),
    CAMERA_CHOICE,
    { label: "Players and QR code", run: openPlayers },
    { label: "Another quick battle", run: openQuickBattle },
  ];
}
