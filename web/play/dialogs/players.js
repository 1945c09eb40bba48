// Taking a seat, and the host's list of who sits where.

import { h } from "../../lib/dom.js";
import { post } from "../../lib/http.js";
import { holdTaps } from "../acting.js";
import { attempt, closeAllDialogs, closeDialog, confirmDialog, isOpen, openDialog } from "../dialog.js";
import { checkbox, form } from "../forms.js";
import { sideMark } from "../parts.js";
import { game, isPlayer, prefer, store, update } from "../store.js";
import { followSeatRequests, questionCards } from "./seat-requests.js";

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

/** Another game has opened. Its dialogs close, but for a join form that still needs filling in. */
export function seatInNewGame() {
  const isSeated = isPlayer() || Boolean(store.room?.my_seat);
  closeAllDialogs(isSeated ? undefined : seatView);
  if (!isSeated && store.preferences.hasChosenSeatIn !== game().id) openSeat();
  followSeatRequests();
}

export function openSeat() {
  if (isOpen(seatView)) return;
  const choice = { name: store.room?.name ?? "", sides: store.room?.my_seat?.sides ?? [], newSide: "" };
  /** @param {object} changes */
  const onChange = (changes) => {
    Object.assign(choice, changes);
    update();
  };
  // The host may have opened another game, with other sides, since these were ticked.
  const picked = () => choice.sides.filter((side) => sidesOnOffer(true).includes(side));
  // A quick battle deals out its sides. The one on offer follows whatever others take meanwhile.
  let hasPicked = Boolean(store.room?.my_seat);
  const dealt = () =>
    game().is_laying_out && !hasPicked && !choice.newSide ? sidesToFill().slice(0, 1) : [];
  const ticked = () => [...picked(), ...dealt()];
  /** @param {string[]} sides */
  const pick = (sides) => {
    const kept = sides.filter((side) => !dealt().includes(side));
    hasPicked = true;
    onChange({ sides: kept });
  };
  const chosen = () => [...ticked(), choice.newSide.trim()].filter(Boolean);
  /** @param {string[]} sides */
  async function sit(sides) {
    const seat = { name: choice.name, sides, game: game().id };
    if (!(await attempt(() => post("/ui/seat", seat)))) return;
    // Until the stream brings the seat, the sheet under this button still offers to take one.
    holdTaps();
    closeDialog(seatView);
  }
  seatView = openDialog({
    get title() {
      return `Join ${game().name || game().rules.title}`;
    },
    body: () => [
      form([NAME_INPUT], choice, onChange),
      sidePicker("Your side", ticked(), pick, true),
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

/** The sides that neither a seat nor the computer plays. */
export function sidesToFill() {
  const held = store.room?.seats.flatMap(({ sides }) => sides) ?? [];
  return game()
    .sides.map(({ name }) => name)
    .filter((name) => !held.includes(name) && !game().computer?.[name]);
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
    h("figcaption", {}, h("b", {}, "Scan with the phone's Camera app"), h("small", {}, store.room?.join_url)),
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
      questionCards(),
      joinCode(),
      h(
        "div",
        { class: "stack" },
        store.room?.seats.map(({ id, name, sides }) =>
          sidePicker(
            sides.length ? name : `${name} (watching)`,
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
  const rows = sidesOnOffer(isOwnSeat).map((name) => {
    const holders = store.room?.seats.filter((seat) => seat.sides.includes(name)).map((seat) => seat.name);
    const isReserved = store.room?.reserved_sides.includes(name);
    return h(
      "div",
      { class: "row", key: name },
      checkbox(name, chosen.includes(name), (isOn) =>
        set(isOn ? [...chosen, name] : chosen.filter((side) => side !== name)),
      ),
      sideMark(name),
      isOwnSeat &&
        h(
          "small",
          {},
          holders?.join(", ") ||
            (game().computer?.[name] && "The computer") ||
            (isReserved && "The host hands it out"),
        ),
    );
  });
  return h("fieldset", {}, h("legend", {}, legend), rows);
}

/** @param {boolean} isOwnSeat */
function sidesOnOffer(isOwnSeat) {
  const sides = game().sides.map(({ name }) => name);
  if (!isOwnSeat || sides.length >= USUAL_SIDES.length) return sides;
  return [...sides, ...USUAL_SIDES.filter((usual) => !sides.some((side) => side.toLowerCase() === usual))];
}
