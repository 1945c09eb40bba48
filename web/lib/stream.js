// The live connection. It reconnects by itself, since phones drop streams without a word when they lock.

import { get, Refusal } from "./http.js";

const SILENCE_MS = 5000;
const CHECK_INTERVAL_MS = 1000;
const OUT_OF_DATE = "No connection, so this is out of date. Trying again…";

/**
 * @param {() => string} url Asked for at each connection.
 * @param {Record<string, (data: any) => void>} handlers For each event, by name.
 * @param {(why: string) => void} onOffline Told why the page is out of date, and "" once it no longer is.
 * @returns {() => void} Connects afresh.
 */
export function listen(url, handlers, onOffline) {
  /** @type {EventSource | null} */
  let source = null;
  let lastHeardMs = 0;
  let offline = "";

  /** @param {string} why */
  function setOffline(why) {
    if (why !== offline) onOffline(why);
    offline = why;
  }

  function connect() {
    source?.close();
    lastHeardMs = Date.now();
    const opened = new EventSource(url());
    for (const name of ["ping", ...Object.keys(handlers)]) {
      opened.addEventListener(name, (event) => {
        lastHeardMs = Date.now();
        setOffline("");
        handlers[name]?.(JSON.parse(event.data));
      });
    }
    opened.onerror = () => opened.readyState === EventSource.CLOSED && whyRefused(url()).then(setOffline);
    source = opened;
  }

  function reconnectStale() {
    setOffline(offline || OUT_OF_DATE);
    connect();
  }

  setInterval(
    () => !document.hidden && Date.now() - lastHeardMs > SILENCE_MS && reconnectStale(),
    CHECK_INTERVAL_MS,
  );
  addEventListener("online", connect);
  addEventListener("offline", () => setOffline(OUT_OF_DATE));
  document.addEventListener("visibilitychange", () => {
    // A browser allows six connections to a host, so a tab in the background gives its own up.
    if (document.hidden) source?.close();
    else if (Date.now() - lastHeardMs > SILENCE_MS) reconnectStale();
    else connect();
  });
  connect();
  return connect;
}

/**
 * An `EventSource` hides why it was refused, so ask again in a way that does not.
 * @param {string} url
 */
async function whyRefused(url) {
  const { pathname, search } = new URL(url, location.href);
  try {
    await get(`${pathname}/admission${search}`);
  } catch (error) {
    if (error instanceof Refusal && error.kind !== "offline") return error.message;
  }
  return OUT_OF_DATE;
}
