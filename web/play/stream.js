// The live connection. It reconnects by itself, since phones drop streams without a word when they lock.

import { get, Refusal } from "../lib/http.js";
import { store, update } from "./store.js";

const SILENCE_MS = 5000;
const CHECK_INTERVAL_MS = 1000;
const OUT_OF_DATE = "No connection, so this is out of date. Trying again…";

/** @param {Record<string, (data: any) => void>} handlers For each event, by name. */
export function listen(handlers) {
  /** @type {EventSource | null} */
  let source = null;
  let lastHeardMs = 0;

  function connect() {
    source?.close();
    lastHeardMs = Date.now();
    const opened = new EventSource("/ui/events");
    for (const name of ["ping", ...Object.keys(handlers)]) {
      opened.addEventListener(name, (event) => {
        lastHeardMs = Date.now();
        if (store.offline) update({ offline: "" });
        handlers[name]?.(JSON.parse(event.data));
      });
    }
    opened.onerror = () => opened.readyState === EventSource.CLOSED && explainRefusal();
    source = opened;
  }

  function reconnectStale() {
    update({ offline: store.offline || OUT_OF_DATE });
    connect();
  }

  setInterval(
    () => !document.hidden && Date.now() - lastHeardMs > SILENCE_MS && reconnectStale(),
    CHECK_INTERVAL_MS,
  );
  addEventListener("online", connect);
  addEventListener("offline", () => update({ offline: OUT_OF_DATE }));
  document.addEventListener("visibilitychange", () => {
    // A browser allows six connections to a host, so a tab in the background gives its own up.
    if (document.hidden) source?.close();
    else if (Date.now() - lastHeardMs > SILENCE_MS) reconnectStale();
    else connect();
  });
  connect();
}

/** An `EventSource` hides why it was refused, so ask again in a way that does not. */
async function explainRefusal() {
  try {
    await get("/ui/events/admission");
  } catch (error) {
    update({ offline: error instanceof Refusal && error.kind !== "offline" ? error.message : OUT_OF_DATE });
  }
}
