// Line icons on a 24 by 24 grid. Each button also has a name, so these are hidden from screen readers.

import { h, svg } from "../lib/dom.js";

/** @type {Record<string, string>} */
const PATHS = {
  Back: "M15 5l-7 7 7 7",
  Forward: "M9 5l7 7-7 7",
  Close: "M6 6l12 12M18 6L6 18",
  Menu: "M4 7h16M4 12h16M4 17h16",
  Undo: "M8 5L4 9l4 4M4 9h10a5 5 0 0 1 0 10h-3",
  Redo: "M16 5l4 4-4 4M20 9H10a5 5 0 0 0 0 10h3",
  Ruler: "M3 16L16 3l5 5L8 21zM8 11l2 2M11 8l2 2M14 5l2 2",
  Fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  Left: "M4 4v5h5M4.5 9A8 8 0 1 1 4 14",
  Right: "M20 4v5h-5M19.5 9A8 8 0 1 0 20 14",
  Up: "M5 15l7-7 7 7",
  Down: "M5 9l7 7 7-7",
  Photo: "M3 7h4l2-2h6l2 2h4v12H3zM12 9.5a3.2 3.2 0 1 0 .01 0",
  Help: "M8.5 8.5a3.6 3.6 0 1 1 5.3 3.2c-1.2.7-1.8 1.4-1.8 2.8M12 18.5h.01",
  More: "M5 11.2a.8.8 0 1 0 .01 0M12 11.2a.8.8 0 1 0 .01 0M19 11.2a.8.8 0 1 0 .01 0",
  Dice: "M7 4h10a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3M8.5 8.5h.01M12 12h.01M15.5 15.5h.01",
  Trophy: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H4v1a4 4 0 0 0 3 4M17 6h3v1a4 4 0 0 1-3 4M12 15v5M8 20h8",
  Empty: "M12 5a7 7 0 1 0 .01 0",
  yes: "M5 13l4 4L19 7",
  no: "M6 6l12 12M18 6L6 18",
  close: "M5 10c4-5 10 4 14-1M5 16c4-5 10 4 14-1",
};

/** @param {string} name */
export function icon(name) {
  return svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true },
    svg("path", { d: PATHS[name] }),
  );
}

/** The product's mark: a brick in a viewfinder. */
export function logo() {
  return h("img", {
    class: "logo",
    key: "logo",
    src: "/web/icon.svg",
    loading: "lazy",
    alt: "tablecam",
    width: 32,
    height: 32,
  });
}
