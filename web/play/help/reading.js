// Reading the manual: a term's short explanation, and whole pages.

import { h } from "../../lib/dom.js";
import { get, withQuery } from "../../lib/http.js";
import { openDialog } from "../dialog.js";

/** @import { Children } from "../../lib/dom.js" */
/** @import { Explanation, ManualPage, Markup, PageLink } from "../types" */

/** With fewer headings, a page needs no list of contents. */
const FEWEST_IN_CONTENTS = 4;

/** @param {string} name */
export function openTerm(name) {
  /** @type {Explanation | undefined} */
  let explanation;
  const view = openDialog({
    title: "",
    async load() {
      explanation ??= await get(withQuery("/ui/help/term", { name }));
      view.title = explanation?.title ?? name;
    },
    body() {
      if (!explanation) return null;
      const { blocks, more } = explanation;
      return [
        h("div", { class: "manual" }, blocks.map(drawn)),
        h("button", { onclick: () => openPage(more) }, "Read on in the rules"),
      ];
    },
  });
}

/** @param {Pick<PageLink, "file"> & Partial<PageLink>} link */
export function openPage({ file, anchor = "", title = "" }) {
  /** @type {ManualPage | undefined} */
  let page;
  const view = openDialog({
    title,
    anchor: anchor && headingId(anchor),
    async load() {
      page ??= await get(withQuery("/ui/help/page", { file }));
      view.title = page?.title ?? title;
    },
    body: () => page && h("div", { class: "manual" }, contents(page), page.blocks.map(drawn)),
  });
}

/** @param {ManualPage} page */
function contents({ file, blocks }) {
  const headings = blocks.filter(({ tag }) => tag === "h2");
  const links = headings.map((heading) =>
    h(
      "button",
      { class: "chip", onclick: () => openPage({ file, anchor: heading.anchor }) },
      wordsOf(heading),
    ),
  );
  return (
    links.length >= FEWEST_IN_CONTENTS &&
    h("details", {}, h("summary", {}, "Contents"), h("div", { class: "chips" }, links))
  );
}

/**
 * @param {Markup} markup
 * @returns {Children}
 */
function drawn(markup) {
  const { tag, text, file, anchor } = markup;
  const children = [text, markup.children.map(drawn)];
  if (!tag) return children;
  if (tag === "img") return h("img", { src: withQuery("/ui/help/picture", { file }), alt: wordsOf(markup) });
  if (tag === "a") return link(markup, children);
  if (tag === "table" || tag === "pre")
    return h("div", { class: "slides", tabindex: 0 }, h(tag, {}, children));
  // The dialog's own title is an h2.
  if (/^h\d$/.test(tag)) return h(tag > "h2" ? "h4" : "h3", { id: headingId(anchor) }, children);
  return h(tag, {}, children);
}

/**
 * @param {Markup} markup
 * @param {Children} words
 */
function link({ file, anchor }, words) {
  if (!file.endsWith(".md") && !anchor)
    return h("a", { href: withQuery("/ui/help/picture", { file }), target: "_blank" }, words);
  /** @param {Event} event */
  const onclick = (event) => {
    event.preventDefault();
    openPage({ file, anchor });
  };
  return h("a", { href: "#", onclick }, words);
}

/**
 * @param {Markup} markup
 * @returns {string}
 */
function wordsOf({ text, children }) {
  return text + children.map(wordsOf).join("");
}

/**
 * The prefix keeps a heading such as "News" from taking the id of a part of the page.
 * @param {string} anchor
 */
function headingId(anchor) {
  return `manual-${anchor}`;
}
