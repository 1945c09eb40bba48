// All that the page knows, in one place. A change redraws once, on the next frame.

/** @import { Board, CoachProgress, Entry, Fault, Game, Guide, Mode, OwnAction, PlanAnswer, Room, Stand, Table, TapAnswer, Unit } from "./types" */

/** @type {Table} */
export const BARE_TABLE = {
  revision: 0,
  status: "",
  warnings: [],
  live: false,
  extent_mm: null,
  picture: null,
  stands: {},
  tags: [],
};

const PREFERENCES_KEY = "tablecam";
const USUAL_PREFERENCES = {
  quarterTurns: 0,
  showsPicture: true,
  showsOnScreens: true,
  rollsOwnDice: false,
  rulesDraft: "",
  tapeUnit: "",
  typedLengths: /** @type {string[]} */ ([]),
  hasChosenSeatIn: "",
  wantsCoach: true,
  coached: /** @type {Record<string, CoachProgress>} By the title of the rules. */ ({}),
};

const roomy = matchMedia("(min-width: 900px) and (min-height: 600px)");

export const store = {
  /** @type {Game | null} */
  game: null,
  table: BARE_TABLE,
  /** @type {Room | null} */
  room: null,
  /** @type {(Guide & {gameId: string}) | null} */
  guide: null,
  /** @type {Fault | null} */
  fault: null,
  /** Why the page is out of date, or "" while it is connected. */
  offline: "",
  /** @type {Mode} */
  mode: { is: "watching" },
  /** @type {TapAnswer | null} */
  tapAnswer: null,
  /** @type {(PlanAnswer & {about: Mode}) | null} With the mode in which it was asked for. */
  planAnswer: null,
  /** @type {Board | null} */
  pastBoard: null,
  /** @type {import("./types").PastPictures | null} Those of `pastBoard`'s moment. */
  pastPictures: null,
  /** @type {Room["showing"]} */
  showing: null,
  /** The map that the player chose to look at, or "" for the one on the table. */
  chosenMap: "",
  hasSwitchedGame: false,
  isActing: false,
  /** @type {OwnAction | null} The last one that was recorded from this device. */
  ownAction: null,
  holdsTaps: false,
  isDragging: false,
  /** @type {"" | "why" | "more"} The part of the sheet that is unfolded. */
  fold: "",
  /** @type {Entry[]} The oldest first. */
  unread: [],
  /** Whether the sheet shows the unread entries, in place of what the mode would show. */
  isResultOpen: false,
  lastLookedAt: { unit: "", revision: 0 },
  preferences: { ...USUAL_PREFERENCES, ...readPreferences() },
};

/** @type {(() => void)[]} */
const listeners = [];
let isRedrawDue = false;

/** @param {() => void} listener */
export function onChange(listener) {
  listeners.push(listener);
}

/** @param {Partial<typeof store>} [changes] */
export function update(changes = {}) {
  Object.assign(store, changes);
  if (isRedrawDue) return;
  isRedrawDue = true;
  requestAnimationFrame(() => {
    isRedrawDue = false;
    for (const listener of listeners) listener();
  });
}

/** @param {Mode} mode */
export function setMode(mode) {
  if (mode.is === "asking" && unitById(mode.unit)?.mine) {
    store.lastLookedAt = { unit: mode.unit, revision: game().revision };
    // Whoever turns to their next unit has seen the small news. Results stay.
    store.unread = store.unread.filter(({ outcome }) => outcome.weight > 0);
  }
  update({ mode, fold: "", isResultOpen: false });
}

/** For when a slow answer ends what the player is doing now, unless they have gone on to something else. */
export function leavingThisMode() {
  const { mode } = store;
  return () => store.mode === mode && update({ mode: { is: "watching" } });
}

export function backToWatching() {
  setMode({ is: "watching" });
}

/** @param {Partial<typeof USUAL_PREFERENCES>} changes */
export function prefer(changes) {
  update({ preferences: { ...store.preferences, ...changes } });
  try {
    localStorage.setItem(PREFERENCES_KEY, JSON.stringify(store.preferences));
  } catch {
    // Private browsing: the choice lasts until the page closes.
  }
}

/** The game, for code that only runs once it has arrived. */
export function game() {
  if (!store.game) throw new Error("The game has not arrived yet");
  return store.game;
}

/** What the map shows: the game now, or the moment being replayed. */
export function board() {
  return (store.mode.is === "replaying" && store.pastBoard) || game();
}

export function shownMap() {
  const selected = "unit" in store.mode && store.mode.is !== "watching" ? unitById(store.mode.unit) : null;
  if (selected?.on_map && selected.map in board().maps) return selected.map;
  return store.chosenMap in board().maps ? store.chosenMap : board().map_on_table;
}

/** Whether the map shows the real table as it is now, so that the camera's picture and stands belong on it. */
export function showsTable() {
  return store.mode.is !== "replaying" && shownMap() === board().map_on_table;
}

/** @param {string | undefined} id */
export function unitById(id) {
  return store.game?.units.find((unit) => unit.id === id);
}

/** The shot that the sheet is about: the one that the player picked, or else the best. */
export function chosenShot() {
  const { mode, tapAnswer } = store;
  const shots = tapAnswer?.shots ?? [];
  const picked = shots.find(({ label }) => mode.is === "asking" && label === mode.shot);
  return picked ?? shots.find(({ is_minor, verdict }) => !is_minor && verdict.answer !== "no") ?? shots[0];
}

/** Whether this screen is large enough to be read by the whole table. */
export function isRoomy() {
  return roomy.matches;
}

export function isPlayer() {
  return Boolean(store.room?.is_host || store.room?.sides.length);
}

/**
 * Whether this seat looks after a unit's model. The computer has no hands, so every player helps with its own.
 * @param {Unit} unit
 */
export function isInMyCare({ mine, side }) {
  return mine || (isPlayer() && Boolean(game().computer?.[side]));
}

/**
 * The units whose stands are away from their places on record, this seat's own first.
 * @param {Stand["standing"]} standing
 * @returns {{unit: Unit, stand: Stand}[]}
 */
export function strays(standing) {
  return game()
    .units.map((unit) => ({ unit, stand: store.table.stands[unit.id] }))
    .filter(({ stand }) => stand?.standing === standing)
    .sort((first, second) => Number(second.unit.mine) - Number(first.unit.mine));
}

/** The moved stand that the sheet is about, if the player is doing nothing else. */
export function proposal() {
  const { mode } = store;
  if (mode.is !== "watching") return undefined;
  const moved = strays("moved");
  return (
    moved.find(({ unit }) => unit.id === mode.unit) ?? moved.find(({ unit }) => unit.mine || !isPlayer())
  );
}

/** @returns {Partial<typeof USUAL_PREFERENCES>} */
function readPreferences() {
  try {
    return JSON.parse(localStorage.getItem(PREFERENCES_KEY) ?? "{}");
  } catch {
    return {};
  }
}
