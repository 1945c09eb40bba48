// Taking a seat, and the host's list of who sits where.

import { h } from "../../lib/dom.js";
import { post } from "../../lib/http.js";
import { attempt, closeDialog, confirmDialog, isOpen, openDialog } from "../dialog.js";
import { checkbox, form } from "../forms.js";
import { sideMark } from "../parts.js";
import { game, prefer, store, update } from "../store.js";

/** @import { View } from "../dialog.js" */
/** @import { Input } from "../types" */

/** On offer until a game has two sides of its own. */
export const USUAL_SIDES = ["red", "blue"];

/** @type {Input} */
const NAME_INPUT = { name: "name", label: "Your name", widget: "text" };
/** @type {Input} */
const NEW_SIDE_INPUT = {
  name: "newSide",
  label: "Or start a new side",
  widget: "text",
  help: "A colour, such as green, also colours its units.",
};

/** @type {View | undefined} */
let seatView;

export function openSeat() {
  if (isOpen(seatView)) return;
  const choice = { name: store.room?.name ?? "", sides: store.room?.sides ?? [], newSide: "" };
  /** @param {object} changes */
  const onChange = (changes) => {
    Object.assign(choice, changes);
    update();
  };
  const chosen = () => [...choice.sides, choice.newSide.trim()].filter(Boolean);
  /** @param {string[]} sides */
  async function sit(sides) {
    if (await attempt(() => post("/ui/seat", { name: choice.name, sides }))) closeDialog(seatView);
  }
  seatView = openDialog({
    title: `Join ${game().name || game().rules.title}`,
    body: () => [
      form([NAME_INPUT], choice, onChange),
      sidePicker("Your side", choice.sides, (sides) => onChange({ sides }), true),
      form([NEW_SIDE_INPUT], choice, onChange),
    ],
    footer() {
      const disabled = !choice.name.trim();
      return h(
        "div",
        { class: "row" },
        h("button", { disabled, onclick: () => sit([]) }, "Watch"),
        h(
          "button",
          { class: "grow primary", disabled: disabled || !chosen().length, onclick: () => sit(chosen()) },
          "Play",
        ),
      );
    },
    onClose: () => prefer({ hasChosenSeatIn: game().id }),
  });
}

export function joinPicture() {
  const src = `/ui/join.svg?version=${store.room?.join_version}`;
  // Lazily, or each redraw's throwaway copy would fetch it again.
  return h("img", {
    class: "code",
    loading: "lazy",
    src,
    alt: "QR code for joining",
    width: 220,
    height: 220,
  });
}

function joinCode() {
  return h(
    "figure",
    { class: "join stack" },
    joinPicture(),
    h("figcaption", {}, h("b", {}, "Scan to join"), h("small", {}, store.room?.join_url)),
    h("a", { class: "button", href: "/setup#join" }, "A phone cannot connect?"),
  );
}

export function openPlayers() {
  async function newKey() {
    const warning = "Every phone is shut out until it scans the new code. They get their seats back.";
    if (await confirmDialog("Issue a new key?", warning, "New key")) await attempt(() => post("/ui/new-key"));
  }
  openDialog({
    title: "Players",
    body: () => [
      joinCode(),
      h(
        "div",
        { class: "stack" },
        store.room?.seats.map(({ id, name, sides }) =>
          sidePicker(
            name,
            sides,
            (chosen) => attempt(() => post(`/ui/seats/${id}`, { sides: chosen })),
            false,
          ),
        ),
      ),
      checkbox("Any player may act for any side", Boolean(store.room?.any_side), (any_side) =>
        attempt(() => post("/ui/seats", { any_side })),
      ),
      h("button", { onclick: newKey }, "Issue a new key"),
    ],
  });
}

/**
 * @param {string} legend
 * @param {string[]} chosen
 * @param {(sides: string[]) => void} set
 * @param {boolean} isOwnSeat
 */
function sidePicker(legend, chosen, set, isOwnSeat) {
  const sides = game().sides.map(({ name }) => name);
  const isShort = isOwnSeat && sides.length < USUAL_SIDES.length;
  const unused = USUAL_SIDES.filter((usual) => !sides.some((side) => side.toLowerCase() === usual));
  const rows = [...sides, ...(isShort ? unused : [])].map((name) => {
    const holders = store.room?.seats.filter((seat) => seat.sides.includes(name)).map((seat) => seat.name);
    return h(
      "div",
      { class: "row", key: name },
      checkbox(name, chosen.includes(name), (isOn) =>
        set(isOn ? [...chosen, name] : chosen.filter((side) => side !== name)),
      ),
      sideMark(name),
      isOwnSeat && h("small", {}, holders?.join(", ")),
    );
  });
  return h("fieldset", {}, h("legend", {}, legend), rows);
}
