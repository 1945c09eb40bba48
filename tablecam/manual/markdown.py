"""Markdown as a tree of plain data. The page builds elements from it, so no text can become markup."""

import posixpath
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")


@dataclass(frozen=True)
class Markup:
    tag: str
    """An HTML element's name, or empty for plain `text`."""
    children: tuple["Markup", ...] = ()
    text: str = ""
    file: str = ""
    """The page that a link leads to, or the file of a picture."""
    anchor: str = ""
    """A heading's own, or the one that a link leads to."""

    @property
    def words(self) -> str:
        return self.text + "".join(child.words for child in self.children)

    @property
    def heading_level(self) -> int | None:
        return int(self.tag[1]) if re.fullmatch(r"h\d", self.tag) else None

    def all(self, tag: str) -> Iterator["Markup"]:
        if self.tag == tag:
            yield self
        for child in self.children:
            yield from child.all(tag)


def parse(source: str, file: str, known_files: Collection[str]) -> tuple[Markup, ...]:
    """The blocks of the page `file`. A link to anything but `known_files` is left as its words."""

    def inside(node: SyntaxTreeNode) -> tuple[Markup, ...]:
        return tuple(markup for child in node.children for markup in converted(child))

    def converted(node: SyntaxTreeNode) -> tuple[Markup, ...]:
        match node.type:
            case "inline":
                return inside(node)
            case "text" | "softbreak":
                return (Markup("", text=node.content or " " * (node.type == "softbreak")),)
            case "code_inline":
                return (Markup("code", text=node.content),)
            case "fence" | "code_block":
                return (Markup("pre", text=node.content),)
            case "heading":
                return (Markup(node.tag, inside(node), anchor=_anchor_of(Markup("", inside(node)).words)),)
            case "link" | "image":
                path, _, anchor = str(node.attrs["href" if node.type == "link" else "src"]).partition("#")
                target = posixpath.normpath(posixpath.join(posixpath.dirname(file), path)) if path else file
                if target != file and target not in known_files:
                    return inside(node)
                return (Markup(node.tag, inside(node), file=target, anchor=anchor),)
        return (Markup(node.tag, inside(node)),)

    return inside(SyntaxTreeNode(_PARSER.parse(source)))


def _anchor_of(heading: str) -> str:
    """As GitHub makes it, so that one link serves both there and here."""
    return re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
