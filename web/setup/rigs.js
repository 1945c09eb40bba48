// The manual's drawings of how to hold a camera up.

import { h } from "../lib/dom.js";
import { withQuery } from "../lib/http.js";
import { foldedCard } from "./controls.js";

const RIGS = {
  "lamp-arm": "A webcam on a lamp arm, for a small table",
  broom: "A webcam under a broom, across two chairs or stands",
  "two-phones": "Two phones on boxes, one at each long side",
};

export function rigsCard() {
  const figures = Object.entries(RIGS).map(([name, caption]) => {
    const src = withQuery("/ui/help/picture", { file: `docs/rigs/${name}.svg` });
    return h(
      "figure",
      { class: "rig" },
      h("img", { src, alt: "", loading: "lazy" }),
      h("figcaption", {}, caption),
    );
  });
  return foldedCard("Three cheap ways to hold it up", figures);
}
