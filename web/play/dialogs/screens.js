// How to put the game on a TV.

import { h } from "../../lib/dom.js";
import { get } from "../../lib/http.js";
import { openDialog } from "../dialog.js";
import { checkbox } from "../forms.js";
import { isPlayer, prefer, store } from "../store.js";

/** @import { ScreenAddresses } from "../types" */

export function openScreens() {
  /** @type {ScreenAddresses} */
  let addresses;
  openDialog({
    title: "TV and projector",
    async load() {
      addresses = await get("/ui/screen/addresses");
    },
    body: () => [
      h(
        "figure",
        { class: "join stack" },
        h("img", {
          class: "code",
          loading: "lazy",
          src: `/ui/screen/code.svg?version=${store.room?.join_version}`,
          alt: "QR code for the table screen",
          width: 160,
          height: 160,
        }),
        h(
          "figcaption",
          {},
          h("small", {}, "Scan it, or type this in the TV's browser"),
          typed(addresses.screen),
        ),
        h("a", { class: "button", href: "/screen", target: "_blank" }, "Open the table screen here"),
      ),
      isPlayer() &&
        checkbox("On my turn, show what I am weighing", store.preferences.showsOnScreens, (showsOnScreens) =>
          prefer({ showsOnScreens }),
        ),
    ],
  });
}

/**
 * An address, with no more to type than a browser needs.
 * @param {string} url
 */
function typed(url) {
  return h("b", { class: "address" }, url.replace("http://", ""));
}
