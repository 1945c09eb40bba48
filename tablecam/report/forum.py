"""A report for a forum: a zip of its pictures, with its words as BBCode and as Markdown."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from tablecam.report.contents import Contents, Figure
from tablecam.report.story import Highlight
from tablecam.report.words import one_line, side_name

_HOW_TO_POST = """\
1. Upload the pictures to your forum, or to a picture host. They are numbered in order.
2. Paste the text of bbcode.txt into your post, or that of report.md where Markdown is spoken.
3. Replace each picture's file name with the address that its upload was given.
"""
# Forums share no way to escape a bracket, so it becomes the full-width one, which no parser takes for a tag.
_BBCODE_LOOKALIKES = str.maketrans("[]", "［］")
_MARKDOWN_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_MARKDOWN_MARKS = re.compile(r"[\\`*_{}\[\]#|~^$!@]|:(?=\S)|(?<=www)\.|^[-+=]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")


def bbcode_text(text: str) -> str:
    return one_line(text).translate(_BBCODE_LOOKALIKES)


def markdown_text(text: str) -> str:
    marked = _MARKDOWN_MARKS.sub(r"\\\g<0>", one_line(text))
    return _LIST_NUMBER.sub(r"\1\\\2", marked).translate(_MARKDOWN_ENTITIES)


@dataclass(frozen=True)
class _Markup:
    """Each pattern takes text that has been through `escape`."""

    escape: Callable[[str], str]
    title: str
    heading: str
    strong: str
    aside: str
    picture: str
    list_item: str
    whole_list: str

    def bold(self, text: str) -> str:
        return self.strong.format(self.escape(text)) if one_line(text) else ""

    def italic(self, text: str) -> str:
        return self.aside.format(self.escape(text)) if one_line(text) else ""

    def section(self, text: str) -> str:
        return self.heading.format(self.escape(text))

    def bullets(self, items: Sequence[str]) -> str:
        return self.whole_list.format("\n".join(map(self.list_item.format, items))) if items else ""

    def figures(self, *figures: Figure | None) -> Iterator[str]:
        for figure in filter(None, figures):
            yield self.picture.format(file=f"{figure.name}.jpg", description=self.escape(figure.description))
            yield self.italic(
                f"{figure.caption} (Photo: {figure.author})" if figure.author else figure.caption
            )

    def highlight(self, each: Highlight) -> str:
        text = self.bold(each.text) if each.kind == "loss" else self.escape(each.text)
        return f"{text} ({self.escape(each.aside)})" if each.aside else text


# BBCode's sizes and tables differ from forum to forum, so only the tags that all of them know are used.
_BBCODE = _Markup(
    escape=bbcode_text,
    title="[b][u]{}[/u][/b]",
    heading="[b][u]{}[/u][/b]",
    strong="[b]{}[/b]",
    aside="[i]{}[/i]",
    picture="[img]{file}[/img]",
    list_item="[*]{}",
    whole_list="[list]\n{}\n[/list]",
)
_MARKDOWN = _Markup(
    escape=markdown_text,
    title="# {}",
    heading="## {}",
    strong="**{}**",
    aside="*{}*",
    picture="![{description}]({file})",
    list_item="- {}",
    whole_list="{}",
)


def as_forum_zip(contents: Contents) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("how-to-post.txt", _HOW_TO_POST)
        for name, markup in (("bbcode.txt", _BBCODE), ("report.md", _MARKDOWN)):
            archive.writestr(name, "\n\n".join(filter(None, _paragraphs(contents, markup))) + "\n")
        for figure in contents.figures:
            archive.writestr(f"{figure.name}.jpg", figure.jpeg)
    return file.getvalue()


def _paragraphs(report: Contents, markup: _Markup) -> Iterator[str]:
    yield markup.title.format(markup.escape(report.title))
    yield markup.italic(" · ".join(report.facts))
    yield f"{markup.bold(report.verdict + '.')} {markup.escape(report.how)}"
    yield from markup.figures(report.cover)
    yield from map(markup.escape, report.story)
    yield markup.section("The forces")
    for force in report.forces:
        yield markup.bold(side_name(force.side))
        yield markup.bullets([markup.escape(": ".join(filter(None, (u.name, u.kind)))) for u in force.units])
    yield from markup.figures(report.opening, *report.opening_close_ups)
    for chapter in report.chapters:
        yield markup.section(f"{chapter.label}: {chapter.headline}")
        yield from markup.figures(*chapter.maps)
        yield markup.bullets([markup.highlight(each) for each in chapter.highlights])
        yield markup.escape(chapter.tally)
        yield from markup.figures(*chapter.close_ups)
    if report.turning:
        yield markup.section(f"The turning point: round {report.turning.step.round}")
        yield f"{markup.bold(report.turning.what)} {markup.escape(report.turning.why)}"
    yield from markup.figures(report.turning_figure, report.chart)
    yield from _records(report, markup) if report.chapters else ()
    yield from _dice(report, markup) if report.luck else ()
    yield markup.italic(f"{report.credit} Refereed and reported by tablecam.")


def _records(report: Contents, markup: _Markup) -> Iterator[str]:
    yield markup.section("Each unit's record")
    for force in report.forces:
        yield markup.bold(f"{side_name(force.side)}: {force.standing}. {force.score}")
        rows = []
        for unit in force.units:
            hits = f" Did harm: {unit.hits}." if unit.hits else ""
            victims = f" Took out {unit.victims}." if unit.victims else ""
            rows.append(markup.escape(f"{unit.name}. {unit.fate}. Moved {unit.travelled}.{hits}{victims}"))
        yield markup.bullets(rows)


def _dice(report: Contents, markup: _Markup) -> Iterator[str]:
    yield markup.section("The dice")
    rows = [
        markup.escape(
            f"{side_name(luck.side)}: {luck.did_harm} of {luck.attacks} did harm, "
            f"with {luck.expected:.1f} expected. {luck.explanation}"
        )
        for luck in report.luck
    ]
    yield markup.bullets(rows + [f"{title}: {markup.highlight(each)}" for title, each in report.upsets])
