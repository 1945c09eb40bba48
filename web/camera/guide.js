// Where a camera's QR code leads: it shows the browser's warning, and the way past it, before it comes.

import { byId, h, render, svg } from "../lib/dom.js";

/** @typedef {{heading: string[], tap: string, isWarning: boolean}} Screen */

const [port, key] = location.hash.slice(1).split("/");

/** @type {Record<string, Screen[]>} */
const BROWSERS = {
  Android: [
    { heading: ["Your connection", "is not private"], tap: "Advanced", isWarning: true },
    { heading: ["Your connection", "is not private"], tap: "Proceed to…", isWarning: true },
    { heading: ["…wants to use", "your camera"], tap: "Allow", isWarning: false },
  ],
  iPhone: [
    { heading: ["This Connection", "Is Not Private"], tap: "Show Details", isWarning: true },
    { heading: ["This Connection", "Is Not Private"], tap: "visit this website", isWarning: true },
    { heading: ["…would like to", "use the camera"], tap: "Allow", isWarning: false },
  ],
};
let browser = /iPhone|iPad|Macintosh/.test(navigator.userAgent) ? "iPhone" : "Android";

/**
 * @param {Screen} screen
 * @param {number} index
 */
function drawScreen({ heading, tap, isWarning }, index) {
  return h(
    "li",
    {},
    svg(
      "svg",
      { viewBox: "0 0 120 190", "aria-hidden": true },
      svg("rect", { class: "screen", x: 2, y: 2, width: 116, height: 186, rx: 14 }),
      svg(
        "path",
        isWarning ? { class: "alarm", d: "M60 20l16 28H44z" } : { d: "M42 26h26v7l10-6v20l-10-6v7H42z" },
      ),
      heading.map((line, row) => svg("text", { x: 60, y: 68 + 14 * row }, line)),
      svg("path", { class: "small-print", d: "M18 100h84M18 110h84M18 120h50" }),
      svg("rect", { class: "tap", x: 8, y: 142, width: 104, height: 26, rx: 13 }),
      svg("text", { x: 60, y: 159 }, tap),
    ),
    `${index + 1}. Tap `,
    h("b", {}, tap),
  );
}

/** @param {string} name */
function browserButton(name) {
  const onclick = () => {
    browser = name;
    draw();
  };
  return h("button", { class: "grow", "aria-pressed": name === browser, onclick }, name);
}

function draw() {
  const isWhole = /^\d+$/.test(port) && !!key;
  const href = `https://${location.hostname}:${port}/?camera=${encodeURIComponent(key)}`;
  render(
    byId("guide"),
    h("h1", {}, "Use this phone as a camera"),
    h(
      "p",
      {},
      "Your browser is about to warn you, because the host's computer vouches for itself. That is ",
      "expected here. The pictures go only to that computer.",
    ),
    h(
      "div",
      { class: "row", role: "group", "aria-label": "Phone" },
      Object.keys(BROWSERS).map(browserButton),
    ),
    h("ol", {}, BROWSERS[browser].map(drawScreen)),
    isWhole
      ? h("a", { class: "button primary", href }, "Open the camera")
      : h("p", { class: "bad" }, "This address is cut short. Scan the camera's code again."),
    h("p", { class: "muted" }, "Then prop the phone up where it sees the table, and plug it in."),
  );
}

draw();
