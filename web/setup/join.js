// Step 4: the QR code, and what to try when no phone arrives.

import { h } from "../lib/dom.js";
import { post } from "../lib/http.js";
import { card, form, joinCode, outcome, remark, selectField, textField, title } from "./controls.js";
import { photoCard } from "./photo.js";
import { isMisfit } from "./progress.js";
import { attempt, goTo, store } from "./store.js";

/** @import { Children } from "../lib/dom.js" */
/** @import { Joining } from "./types.js" */

const PATIENCE_MS = 45000;

const wifi = { name: "", password: "" };
let wifiCodeUrl = "";
let waitingSince = 0;
let overdue = location.hash === "#join";

/** Whether the cures should unfold by themselves. Once they have, they stay. */
export function isOverdue() {
  const isWaiting = store.preferences.step === "join" && !store.joining?.phone_arrived;
  waitingSince = isWaiting ? waitingSince || Date.now() : 0;
  overdue ||= isWaiting && Date.now() - waitingSince > PATIENCE_MS;
  return overdue;
}

export function joinStep() {
  const { joining } = store;
  const { table, simulated } = store.settings;
  return [
    title("Invite the players", "Each scans the code, types a name, and picks a side or watches."),
    joining && codeCard(joining),
    !!table && !simulated && [photoCard(), tableCard(table)],
    joining && gameCard(joining),
    joining && cures(joining),
    h("a", { class: "button", href: "/#screens" }, "Add a TV or a projector"),
  ];
}

/** @param {string} span */
function tableCard(span) {
  return h(
    "div",
    { class: "card row" },
    h("div", { class: "grow" }, remark(isMisfit() ? "bad" : "good", span)),
    h("button", { onclick: () => goTo("anchors") }, isMisfit() ? "Measure again" : "Tape check"),
  );
}

/** @param {Joining} joining */
function gameCard({ game }) {
  return h(
    "div",
    { class: "card row" },
    h(
      "p",
      { class: "field grow" },
      h("b", {}, game),
      h("small", {}, "Choose the game first: sides belong to it."),
    ),
    h("a", { class: "button", href: "/#games" }, "Change game"),
  );
}

/** @param {Joining} joining */
function codeCard({ url, address, players, phone_arrived }) {
  const names = players.map(({ name, sides }) => `${name} (${sides.join(", ") || "watching"})`);
  const arrived = names.length ? `Joined: ${names.join(", ")}.` : "A phone has arrived.";
  return card(
    "Scan to join",
    joinCode(),
    h("p", { class: "url" }, url),
    address.startsWith("127.") &&
      remark("bad", "Phones cannot reach this address. Join a network, and start tablecam without --host."),
    h(
      "div",
      { role: "status" },
      phone_arrived || names.length
        ? remark("good", arrived)
        : remark("unknown", "Waiting for the first phone."),
    ),
  );
}

/** @param {Joining} joining */
function cures({ address, addresses, port }) {
  /** @param {string} ip */
  const choose = (ip) =>
    attempt("address", async () => {
      store.joining = await post("/ui/setup/address", { ip });
    });
  /** @type {[string, string][]} */
  const options = addresses.map(({ ip, adapter }) => [ip, `${ip} (${adapter})`]);
  return h(
    "details",
    { id: "join", class: "card", open: isOverdue() },
    h("summary", {}, "No phone arrives? Try these in turn"),
    h(
      "ol",
      { class: "cures" },
      cure("Use one Wi-Fi.", "The phone and this computer must be on the same network, with any VPN off."),
      cure(
        "Check the address.",
        "Choose the one that belongs to that Wi-Fi, and scan again.",
        selectField("Address in the code", address, options, choose),
        outcome("address"),
      ),
      cure(
        "Turn off mobile data.",
        "Android leaves a Wi-Fi that has no internet. If it asks, choose to stay connected.",
      ),
      cure(
        "Open the firewall.",
        `Allow Python to accept connections on TCP port ${port}. On Windows, also mark the network as Private.`,
      ),
      cure(
        "Use a hotspot.",
        "Many halls keep their guests' devices apart. Start a hotspot on a phone or on this computer, and put ",
        "everyone on it; it needs no internet. The code above follows by itself.",
        wifiForm(),
      ),
    ),
  );
}

/**
 * @param {string} heading
 * @param {Children[]} parts Text, then any controls.
 */
function cure(heading, ...parts) {
  const isText = (/** @type {Children} */ part) => typeof part === "string";
  const text = h("p", {}, h("strong", {}, heading), " ", parts.filter(isText));
  return h(
    "li",
    {},
    h(
      "div",
      { class: "stack" },
      text,
      parts.filter((part) => !isText(part)),
    ),
  );
}

function wifiForm() {
  const makeCode = () =>
    attempt("wifi", async () => {
      const { svg } = await post("/ui/setup/wifi", wifi);
      URL.revokeObjectURL(wifiCodeUrl);
      wifiCodeUrl = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
    });
  return form(
    makeCode,
    h(
      "div",
      { class: "fields" },
      textField("Wi-Fi name", wifi.name, (text) => (wifi.name = text), { required: true, maxlength: 32 }),
      textField("Password", wifi.password, (text) => (wifi.password = text), { maxlength: 64 }),
    ),
    h("button", {}, "Make a Wi-Fi code"),
    outcome("wifi"),
    wifiCodeUrl && h("img", { class: "code", src: wifiCodeUrl, alt: "The QR code to join the Wi-Fi" }),
    wifiCodeUrl && h("small", {}, "Players scan this one first, and then the code to join."),
  );
}
