// Asking for a side that is someone else's: the wait on one phone, and the question on the others.

import { h } from "../../lib/dom.js";
import { post } from "../../lib/http.js";
import { attempt, closeDialog, isOpen, openDialog } from "../dialog.js";
import { store, update } from "../store.js";
import { toast } from "../toast.js";

/** @import { View } from "../dialog.js" */
/** @import { SeatQuestion } from "../types" */

/** @type {View} */
const QUESTIONS = { title: "Someone asks for a side", body: questionCards };
/** @type {View} */
const WAITING = { title: "Waiting for an answer", body: waitingNote };

// The question can appear under a thumb that was about to press something else.
const ANSWER_DELAY_MS = 700;

let takesAnswers = true;
/** @type {string[]} A question opens its dialog once, so that a player can put it off. */
let seatsAskedAbout = [];
/** @type {string[]} */
let awaitedSides = [];

/** Open and close the two dialogs as requests come and go. */
export function followSeatRequests() {
  if (!store.room || !store.game) return;
  const { questions, waiting_for, sides } = store.room;

  const hasNewQuestion = questions.some(({ seat }) => !seatsAskedAbout.includes(seat));
  if (hasNewQuestion) askQuestions();
  if (!questions.length) closeDialog(QUESTIONS);
  seatsAskedAbout = questions.map(({ seat }) => seat);

  if (waiting_for.length && !awaitedSides.length) openDialog(WAITING);
  if (!waiting_for.length && awaitedSides.length) {
    closeDialog(WAITING);
    const refused = awaitedSides.filter((side) => !sides.includes(side));
    if (refused.length) toast(`You were not given ${refused.join(" and ")}. Choose again under My seat.`);
  }
  awaitedSides = waiting_for;
}

function askQuestions() {
  takesAnswers = false;
  setTimeout(() => {
    takesAnswers = true;
    update();
  }, ANSWER_DELAY_MS);
  if (!isOpen(QUESTIONS)) openDialog(QUESTIONS);
}

export function questionCards() {
  return store.room?.questions.map(questionCard);
}

/** @param {SeatQuestion} question */
function questionCard({ seat, name, sides, is_returning }) {
  /** @param {boolean} agrees */
  const answer = (agrees) => attempt(() => post(`/ui/seat/answers/${seat}`, { agrees }));
  const wish = is_returning ? " asks from another browser to go on playing " : " asks to play ";
  const signsOutOldDevice = is_returning && store.room?.is_host;
  return h(
    "section",
    { class: "card stack", key: seat },
    h("p", {}, h("b", {}, h("bdi", {}, name)), wish, h("b", {}, h("bdi", {}, sides.join(" and "))), "."),
    h(
      "small",
      {},
      "They will act for that side, and see its secrets.",
      signsOutOldDevice && " The old browser loses its seat.",
    ),
    h(
      "div",
      { class: "row" },
      h("button", { class: "grow", disabled: !takesAnswers, onclick: () => answer(false) }, "Refuse"),
      h("button", { class: "grow primary", disabled: !takesAnswers, onclick: () => answer(true) }, "Agree"),
    ),
  );
}

function waitingNote() {
  const seats = store.room?.seats ?? [];
  const holders = seats.filter(({ sides }) => sides.some((side) => awaitedSides.includes(side)));
  const deciders = ["The host", ...holders.map(({ name }) => name)].join(" or ");
  return [
    h("p", {}, `${deciders} has to agree before you play ${awaitedSides.join(" and ")}.`),
    h("small", {}, "The question is on their game page now. You can close this and watch meanwhile."),
    h("button", { onclick: withdraw }, "Take it back"),
  ];
}

async function withdraw() {
  const { name, sides } = store.room?.my_seat ?? {};
  awaitedSides = [];
  if (await attempt(() => post("/ui/seat", { name, sides }))) closeDialog(WAITING);
}
