// What the set-up page knows, and the ways in which it changes.

import { get, messageOf, post } from "../lib/http.js";

/** @import { Joining, Live, Outcome, Preferences, Settings, Sitting, Step, TagMap } from "./types.js" */

/** @type {Settings} */
const settings = await get("/ui/setup");

export const store = {
  settings,
  /** The page's own copy, so that a slow answer never undoes what has been typed since. */
  preferences: { step: settings.step, unit: settings.unit, plan: settings.plan, sheets: settings.sheets },
  /** @type {Live} */
  live: { camera: "", status: "", warnings: [], picture: null, check: [] },
  /** @type {{map?: TagMap, problem?: string}} */
  reach: {},
  /** @type {Joining | null} */
  joining: null,
  /** @type {Sitting | null} While the lens is being calibrated. */
  sitting: null,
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
  }
  store.redraw();
}

/**
 * @param {string} path
 * @param {object} [body]
 */
export async function change(path, body) {
  await saving;
  store.settings = await post(`/ui/setup/${path}`, body);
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

/** Waits until the server knows the unit in which bare numbers are typed. */
export function saved() {
  return saving;
}

/** @param {Step} step */
export function goTo(step) {
  store.sitting = null;
  prefer({ step });
  history.replaceState(null, "", location.pathname);
  scrollTo(0, 0);
  document.getElementById("step-title")?.focus({ preventScroll: true });
}
