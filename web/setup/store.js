// What the set-up page knows, and the ways in which it changes.

import { get, messageOf, post, Refusal } from "../lib/http.js";

/** @import { Joining, Live, Outcome, Preferences, Settings, Calibration, Step, TagMap } from "./types.js" */

/** Measuring from pictures, or fitting a lens, can take a slow laptop many seconds. */
const MEASURING_PATIENCE_MS = 120000;

/** @type {Record<string, string>} */
export const UNIT_NAMES = { cm: "centimetres", in: "inches", mm: "millimetres", studs: "studs" };

/** A game has sent the host here for a camera and anchors alone, and wants them back once those are done. */
export const isErrand = location.hash === "#then-play";

/** @type {Settings} */
const settings = await get("/ui/setup");

/** @returns {Step} */
function firstStep() {
  if (isErrand) return settings.uses_photos ? "anchors" : "camera";
  return location.hash === "#join" ? "join" : settings.step;
}

export const store = {
  settings,
  /** The page's own copy, so that a slow answer never undoes what has been typed since. */
  preferences: { step: firstStep(), unit: settings.unit, plan: settings.plan, sheets: settings.sheets },
  /** @type {Live} */
  live: { cameras: [], warnings: [], anchor_ids: [0, 1, 2, 3], coverage: null, heights: null },
  /** The name of the camera whose picture is on show. */
  shown: "",
  /** @type {{map?: TagMap, problem?: string}} */
  reach: {},
  /** @type {Joining | null} */
  joining: null,
  /** @type {Calibration | null} While the lens is being calibrated. */
  calibration: null,
  /** @type {[number, number]} */
  tapeBetween: [0, 2],
  /** @type {Record<string, Outcome | undefined>} By the name of the form that caused each. */
  outcomes: {},
  offline: "",
  redraw: () => {},
};

/**
 * Do something for the form called `name`, and show how it went beside that form.
 * @param {string} name
 * @param {() => Promise<Outcome | void>} task
 * @param {string} [meanwhile]
 */
export async function attempt(name, task, meanwhile) {
  store.outcomes[name] = meanwhile ? { level: "unknown", text: meanwhile } : undefined;
  store.redraw();
  try {
    store.outcomes[name] = (await task()) ?? undefined;
  } catch (error) {
    store.outcomes[name] = { level: "bad", text: messageOf(error) };
    if (error instanceof Refusal && error.kind === "unit") {
      const inThatUnit = () => {
        prefer({ unit: error.details.unit });
        attempt(name, task, meanwhile);
      };
      store.outcomes[name].cure = { label: `Use ${UNIT_NAMES[error.details.unit]}`, act: inThatUnit };
    }
  }
  store.redraw();
}

/**
 * @param {string} path
 * @param {object} [body]
 */
export async function change(path, body) {
  store.settings = await ask(path, body);
}

/**
 * It waits until the server knows the unit in which bare numbers are typed.
 * @param {string} path
 * @param {object} [body]
 */
export async function ask(path, body) {
  await saving;
  return post(`/ui/setup/${path}`, body, MEASURING_PATIENCE_MS);
}

export function shownCamera() {
  const { cameras } = store.live;
  return cameras.find(({ name }) => name === store.shown) ?? cameras.at(0);
}

/** Of the tags that any camera sees, in order. */
export function seenIds() {
  const outlines = store.live.cameras.flatMap(({ picture, status }) =>
    status ? [] : (picture?.outlines ?? []),
  );
  return [...new Set(outlines.map(({ id }) => id))].sort((a, b) => a - b);
}

let saving = Promise.resolve();

/**
 * Take effect at once, and be saved in order.
 * @param {Partial<Preferences>} changes
 */
export function prefer(changes) {
  Object.assign(store.preferences, changes);
  store.redraw();
  saving = saving.then(() =>
    attempt("saving", async () => {
      store.settings = await post("/ui/setup/preferences", store.preferences);
      if (changes.plan || changes.unit) await loadReach();
    }),
  );
}

export async function loadReach() {
  store.reach = await get("/ui/setup/tag-map");
}

/** @param {Step} step */
export function goTo(step) {
  store.calibration = null;
  prefer({ step });
  if (!isErrand) history.replaceState(null, "", location.pathname);
  scrollTo(0, 0);
  document.getElementById("step-title")?.focus({ preventScroll: true });
}
