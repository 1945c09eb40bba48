// What surrounds the map: the header, the map's tools, and warnings.

import { byId, h, render } from "../lib/dom.js";
import { act, actionButton } from "./acting.js";
import { openDialog } from "./dialog.js";
import { openGames } from "./dialogs/games.js";
import { openMenu } from "./dialogs/menu.js";
import { icon } from "./icons.js";
import { showWholeTable } from "./map/viewport.js";
import { lineList, sideMark } from "./parts.js";
import { photoButton } from "./photo.js";
import { isFirstVisit } from "./sheet/start.js";
import { backToWatching, board, game, isPlayer, prefer, setMode, shownMap, store } from "./store.js";

export function drawFrame() {
  const { status, turn } = board();
  const { undo } = game();
  const undoProps = { class: "quiet", "aria-label": "Undo", title: undo, disabled: undo === null };
  document.body.classList.toggle("offline", store.offline !== "");
  render(
    byId("header"),
    h(
      "h1",
      { class: "grow" },
      sideMark(turn.side),
      isFirstVisit() ? "Welcome. First, set up the table" : status.headline,
    ),
    isPlayer() && actionButton(icon("Undo"), () => act({ type: "undo" }), undoProps),
    h("button", { class: "quiet", "aria-label": "Menu", onclick: openMenu }, icon("Menu")),
  );
  render(
    byId("overlay"),
    h("div", { class: "row" }, h("div", { class: "grow" }, cameraNote()), tools()),
    alarm(),
  );
}

/** For when the game cannot be shown at all. */
export function drawAlarmAlone() {
  render(byId("overlay"), alarm());
}

function tools() {
  const isMeasuring = store.mode.is === "measuring";
  const toggleRuler = () => (isMeasuring ? backToWatching() : setMode({ is: "measuring", points: [] }));
  const turnMap = () => prefer({ quarterTurns: (store.preferences.quarterTurns + 1) % 4 });
  return [
    isPlayer() && !store.table.live && !store.room?.is_demo && photoButton(icon("Photo")),
    h(
      "button",
      {
        "aria-label": "Ruler",
        title: "Ruler",
        "aria-pressed": isMeasuring,
        disabled: store.mode.is === "picking",
        onclick: toggleRuler,
      },
      icon("Ruler"),
    ),
    h("button", { "aria-label": "Turn the map", title: "Turn the map", onclick: turnMap }, icon("Left")),
    h("button", { "aria-label": "Whole table", title: "Whole table", onclick: showWholeTable }, icon("Fit")),
  ];
}

function problems() {
  const { status, warnings } = store.table;
  return [store.room?.notice ?? "", status, ...warnings].filter(Boolean);
}

function cameraNote() {
  const [first] = problems();
  if (isFirstVisit() && !store.room?.notice) return null;
  if (first) return h("button", { class: "note warn", onclick: openProblems }, h("span", {}, `⚠ ${first}`));
  const map = Object.keys(board().maps).length > 1 ? shownMap() : "";
  const source = store.room?.is_demo ? "Simulated camera" : store.table.live ? "Live" : "From photos";
  return h(
    "small",
    { class: "source" },
    map && `${map} · `,
    store.mode.is === "replaying" ? "Replay" : source,
  );
}

function openProblems() {
  openDialog({
    title: "What needs a look",
    body: () => [
      lineList(problems(), "stack") || h("p", {}, "All is well again."),
      store.room?.is_host && h("a", { class: "button primary", href: "/setup#check" }, "Camera check"),
    ],
  });
}

function alarm() {
  if (store.offline) return h("p", { class: "card bad", role: "alert" }, store.offline);
  if (!store.fault) return null;
  return h(
    "div",
    { class: "card stack", role: "alert" },
    h("p", { class: "bad" }, store.fault.fault),
    actionButton("Undo the last action", () => act({ type: "undo" })),
    store.room?.is_host && h("button", { onclick: openGames }, "Games"),
  );
}
