// The play page: news from the server goes into the store, and every change redraws from it.

import { byId } from "../lib/dom.js";
import { listen } from "../lib/stream.js";
import { keepHistory, watchForBack } from "./back.js";
import { drawDialog } from "./dialog.js";
import { openGames } from "./dialogs/games.js";
import { seatInNewGame } from "./dialogs/players.js";
import { openQuickBattle } from "./dialogs/quick.js";
import { openScreens } from "./dialogs/screens.js";
import { followSeatRequests } from "./dialogs/seat-requests.js";
import { drawAlarmAlone, drawFrame } from "./frame.js";
import { followPlayer } from "./help/coach.js";
import { followGuide } from "./help/terms.js";
import { showWholeTable } from "./map/framing.js";
import { watchGestures } from "./map/gestures.js";
import { drawMap } from "./map/map.js";
import { grab, tap } from "./map/touch.js";
import { followLog } from "./news.js";
import { refreshAnswers } from "./questions.js";
import { drawSheet } from "./sheet/sheet.js";
import { withoutExcusedTasks } from "./staying.js";
import { backToWatching, onChange, setMode, store, unitById, update } from "./store.js";
import { toast } from "./toast.js";
import { tellScreens } from "./weighing.js";

/** @import { Fault, Game, Room, Table } from "./types" */

const SHOWING_MS = 12000;

/** @type {Record<string, (() => void) | undefined>} */
const DIALOGS_BY_LINK = { "#games": openGames, "#screens": openScreens, "#quick": openQuickBattle };

let showingTimer = 0;

/** @param {Game | Fault} game */
function onGame(game) {
  if ("fault" in game) return update({ fault: game });
  const earlier = store.game;
  update({ game: withoutExcusedTasks(game), fault: null });
  if (earlier?.id !== game.id) return beginGame();
  const { mode } = store;
  if (mode.is === "asking" && mode.target && !unitById(mode.target)?.on_map)
    setMode({ is: "asking", unit: mode.unit });
  if ("unit" in mode && mode.unit && !unitById(mode.unit)) backToWatching();
  if (game.result && !earlier.result) backToWatching();
  followLog(earlier.revision);
}

function beginGame() {
  seatInNewGame();
  update({ unread: [] });
  backToWatching();
  showWholeTable();
  const wanted = store.room?.offers_a_copy ? openGames : DIALOGS_BY_LINK[location.hash];
  if (store.room?.is_host && wanted) {
    history.replaceState(null, "", "/");
    wanted();
  }
}

/** @param {Table | Fault} table */
function onTable(table) {
  if ("fault" in table) return update({ table: { ...store.table, stands: {}, status: table.fault } });
  const earlier = store.table;
  update({ table });
  // Picking up one of your own stands needs no tap: it takes the sheet from whatever you were looking at.
  const lifted = store.game?.units.find(
    ({ id, mine }) =>
      mine && table.stands[id]?.standing === "moved" && earlier.stands[id]?.standing !== "moved",
  );
  const isFree = ["watching", "asking"].includes(store.mode.is) && !store.game?.result;
  if (lifted && isFree) setMode({ is: "watching", unit: lifted.id });
}

/** @param {Room} room */
function onRoom(room) {
  if (store.room && room.showing && room.showing.number !== store.room.showing?.number) {
    update({ showing: room.showing });
    toast(`${room.showing.by} shows ${room.showing.text}.`);
    clearTimeout(showingTimer);
    showingTimer = setTimeout(() => update({ showing: null }), SHOWING_MS);
  }
  update({ room });
  followSeatRequests();
}

function redraw() {
  if (store.game) {
    refreshAnswers();
    followGuide();
    followPlayer();
    tellScreens();
    drawFrame();
    drawSheet();
    drawMap();
  } else {
    drawAlarmAlone();
  }
  drawDialog();
  keepHistory();
}

// The host's key must not stand in the address bar of a screen that everyone can see.
if (new URLSearchParams(location.search).has("host")) history.replaceState(null, "", "/");

// Without these the page cannot work, and its note about old browsers stays.
if ("showModal" in byId("dialog") && "at" in Array.prototype) byId("too-old").remove();

onChange(redraw);
addEventListener("resize", () => update());
watchForBack();
watchGestures(
  byId("map"),
  (pixel) => store.game && tap(pixel),
  (pixel) => store.game && grab(pixel),
);
listen(
  () => "/ui/events",
  { room: onRoom, game: onGame, table: onTable },
  (offline) => update({ offline }),
);
