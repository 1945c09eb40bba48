// What surrounds the map: the header, the map's tools, and warnings.

import { byId, h, render } from "../lib/dom.js";
import { act, actionButton } from "./acting.js";
import { openDialog } from "./dialog.js";
import { openGames } from "./dialogs/games.js";
import { openMenu } from "./dialogs/menu.js";
import { coachCard } from "./help/coach.js";
import { openHelp } from "./help/help.js";
import { icon, logo } from "./icons.js";
import { showWholeTable } from "./map/framing.js";
import { currentHandle } from "./map/touch.js";
import { drawNews, leadingEntry } from "./news.js";
import { lineList, sideColour } from "./parts.js";
import { photoButton } from "./photo.js";
import { expectsNoCamera } from "./sheet/quick.js";
import { isFirstVisit } from "./sheet/start.js";
import { backToWatching, board, game, isPlayer, isRoomy, prefer, setMode, shownMap, store } from "./store.js";

const TURNS_DEG = [45, 15, -15, -45];

export function drawFrame() {
  const { turn, winners } = board();
  document.body.classList.toggle("offline", store.offline !== "");
  document.body.style.setProperty("--side", sideColour(winners[0] ?? turn.side) ?? "");
  render(byId("header"), header());
  render(
    byId("overlay"),
    h("div", { class: "row" }, h("div", { class: "grow" }, cameraNote()), tools()),
    alarm(),
  );
  // Beside a large map, the sheet has room for the coach.
  const coach = !isRoomy() && coachCard();
  render(byId("coach"), coach);
  document.body.classList.toggle("coached", Boolean(coach));
  const turning = turnButtons();
  render(byId("turning"), turning);
  // A phone's map has no room for small news with the coach on it, or while it shows where models go.
  const isCrowdedOut = (coach || board().is_laying_out) && !leadingEntry()?.outcome.weight;
  drawNews(!turning && !isCrowdedOut && !board().result);
}

/** For when the game cannot be shown at all. */
export function drawAlarmAlone() {
  render(byId("overlay"), alarm());
}

function header() {
  const { status, rules, result, turn, is_laying_out } = board();
  const { undo } = game();
  const undoProps = { class: "quiet", "aria-label": "Undo", title: undo, disabled: undo === null };
  const headline = result ? `Ended in round ${turn.round}` : is_laying_out ? "Quick battle" : status.headline;
  return [
    logo(),
    h(
      "div",
      { class: "grow" },
      h("p", { class: "game-title" }, isFirstVisit() ? "tablecam" : rules.title),
      h("h1", {}, isFirstVisit() ? "Welcome" : headline),
    ),
    isPlayer() && actionButton(icon("Undo"), () => act({ type: "undo" }), undoProps),
    h("button", { class: "quiet", "aria-label": "Menu", onclick: openMenu }, icon("Menu")),
  ];
}

function tools() {
  const isMeasuring = store.mode.is === "measuring";
  const toggleRuler = () => (isMeasuring ? backToWatching() : setMode({ is: "measuring", points: [] }));
  const turnMap = () => prefer({ quarterTurns: (store.preferences.quarterTurns + 1) % 4 });
  /** @type {(name: string, picture: string, onclick: () => void, props?: object) => Element} */
  const tool = (name, picture, onclick, props) =>
    h("button", { ...props, "aria-label": name, title: name, onclick }, icon(picture));
  return [
    isPlayer() && !store.table.live && !store.room?.is_demo && photoButton(icon("Photo")),
    tool("Ruler", "Ruler", toggleRuler, {
      "aria-pressed": isMeasuring,
      disabled: store.mode.is === "picking",
    }),
    tool("Turn the map", "Left", turnMap),
    tool("Whole table", "Fit", showWholeTable),
    tool("Help", "Help", openHelp),
  ];
}

/** Buttons that turn whatever the player is placing. */
function turnButtons() {
  const handle = !store.isResultOpen && currentHandle();
  if (!handle) return null;
  return TURNS_DEG.map((turn) => {
    const onclick = () =>
      handle.moveTo({ at: handle.pose.at, heading: (handle.pose.heading + turn + 360) % 360 });
    const name = `Turn ${Math.abs(turn)}° ${turn > 0 ? "left" : "right"}`;
    return h(
      "button",
      { "aria-label": name, onclick },
      icon(turn > 0 ? "Left" : "Right"),
      `${Math.abs(turn)}°`,
    );
  });
}

function problems() {
  const { status, warnings } = store.table;
  return [store.room?.notice ?? "", status, ...warnings].filter(Boolean);
}

function cameraNote() {
  const [first] = problems();
  const isBeforeTheCamera = (isFirstVisit() && !store.table.extent_mm) || expectsNoCamera();
  if (isBeforeTheCamera && !store.room?.notice) return null;
  if (first)
    return h("button", { class: "camera-note warn", onclick: openProblems }, h("span", {}, `⚠ ${first}`));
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
