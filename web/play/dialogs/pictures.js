// The way to the battle report, and the pictures that go into it: players' close-ups, and the host's switch.

import { h } from "../../lib/dom.js";
import { get, post, withQuery } from "../../lib/http.js";
import { attempt, closeDialog, confirmDialog, openDialog } from "../dialog.js";
import { fileButton, form } from "../forms.js";
import { board, game, isPlayer, store, update } from "../store.js";

/** @import { Album, CloseUp } from "../types" */

export function reportChoices() {
  return [
    { label: "Battle report", run: openReport },
    { label: "Pictures", run: openPictures },
  ];
}

/** In a tab of its own, so that the game's page stays connected. */
function openReport() {
  open("/report", "_blank");
}

export function openPictures() {
  /** @type {Album} */
  let album;
  let isSending = false;
  const load = async () => {
    album = await get(albumPath());
  };
  /** @param {File} photo */
  const send = async (photo) => {
    isSending = true;
    update();
    await attempt(async () => {
      // While stepping back, it belongs to the moment that is shown.
      const added = await post(withQuery(albumPath("/close-ups"), { revision: board().revision }), photo);
      await load();
      openCloseUp(added, album, load);
    });
    isSending = false;
    update();
  };
  const addButton = () =>
    isSending
      ? h("button", { disabled: true }, "Sending…")
      : fileButton("Add a close-up", send, { accept: "image/*", "aria-label": "Add a close-up" });
  openDialog({
    title: "Pictures",
    load,
    body: () => [
      h("p", {}, explanation(album)),
      album.close_ups.length > 0 &&
        h(
          "div",
          { class: "close-ups" },
          album.close_ups.map((closeUp) => closeUpFigure(closeUp, () => openCloseUp(closeUp, album, load))),
        ),
      store.room?.is_host && hostControls(album, load),
    ],
    footer: () =>
      h(
        "div",
        { class: "row even" },
        isPlayer() && album.is_on && addButton(),
        h("button", { onclick: openReport }, "Battle report"),
      ),
  });
}

/**
 * @param {CloseUp} closeUp
 * @param {() => void} [edit]
 */
export function closeUpFigure({ id, url, caption, author, may_change }, edit) {
  return h(
    "figure",
    { key: id },
    h("img", { src: url, alt: caption || `A close-up by ${author}` }),
    h("figcaption", {}, caption, " ", h("small", {}, author)),
    edit && may_change && h("button", { onclick: edit }, "Edit"),
  );
}

/** @param {string} [rest] */
export function albumPath(rest = "") {
  return `/ui/pictures/${encodeURIComponent(game().id)}${rest}`;
}

/** @param {Album} album */
function explanation({ is_on, table_pictures, close_ups, most_close_ups }) {
  if (!is_on) return "Pictures are turned off in this game. The report draws maps instead.";
  const ofTheTable = table_pictures
    ? `The camera has kept ${table_pictures} of the table.`
    : "With a camera, the table's picture is kept at each turn's end and each loss.";
  const ofTheModels = close_ups.length
    ? `Players have added ${close_ups.length} of at most ${most_close_ups} close-ups.`
    : "Get down low and add a close-up of the action: it goes into the battle report.";
  return `${ofTheTable} ${ofTheModels}`;
}

/**
 * @param {CloseUp} closeUp
 * @param {Album} album
 * @param {() => Promise<void>} reload
 */
function openCloseUp({ id, url, caption }, { most_caption_characters }, reload) {
  const typed = { caption };
  /**
   * @param {string} step
   * @param {object} [body]
   */
  const finish = (step, body) =>
    attempt(async () => {
      await post(albumPath(`/${id}/${step}`), body);
      await reload();
      closeDialog(view);
    });
  const remove = async () => {
    if (await confirmDialog("Remove this close-up?", "It cannot be brought back.", "Remove"))
      finish("remove");
  };
  const help = `Optional. Up to ${most_caption_characters} characters.`;
  const view = openDialog({
    title: "Close-up",
    body: () => [
      h("img", { class: "close-up", src: url, alt: "Your close-up" }),
      form([{ name: "caption", label: "Caption", widget: "text", help }], typed, (changes) =>
        Object.assign(typed, changes),
      ),
    ],
    footer: () =>
      h(
        "div",
        { class: "row even" },
        h("button", { onclick: remove }, "Remove"),
        h("button", { class: "primary", onclick: () => finish("caption", typed) }, "Save"),
      ),
  });
}

/**
 * @param {Album} album
 * @param {() => Promise<void>} reload
 */
function hostControls(album, reload) {
  const count = album.table_pictures + album.close_ups.length;
  const offerToDelete = async () => {
    const warning = `This game holds ${count}, close-ups included. They cannot be brought back.`;
    if (await confirmDialog("Delete the pictures?", warning, "Delete them"))
      await attempt(() => post(albumPath("/remove-all")).then(reload));
  };
  /** @param {{is_on?: boolean}} changes */
  const flip = async (changes) => {
    Object.assign(album, changes);
    const hasFlipped = await attempt(() => post(albumPath("/switch"), changes).finally(reload));
    if (hasFlipped && !changes.is_on && count) await offerToDelete();
  };
  const help = `They take ${album.used_mb} of at most ${album.budget_mb} MB.`;
  return h(
    "fieldset",
    { class: "stack" },
    h("legend", {}, "Host"),
    form([{ name: "is_on", label: "Keep pictures", widget: "toggle", help }], album, flip),
    count > 0 && h("button", { onclick: offerToDelete }, "Delete all pictures"),
  );
}
