"""What the manual says about one game, by the conventions of "Teaching a game" in docs/architecture.md."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from tablecam.manual.markdown import Markup
from tablecam.manual.pages import ManualPage, manual_files, manual_page
from tablecam.rules.protocol import AnyRules
from tablecam.rules.state import AnyState

_GAMES_FOLDER = "docs/games/"
_FOR_EVERY_GAME = "docs/playing.md"
_TROUBLESHOOTING = "docs/troubleshooting.md"
_GAMES_KEPT = 16


@dataclass(frozen=True)
class PageLink:
    title: str
    file: str
    anchor: str = ""


@dataclass(frozen=True)
class Explanation:
    title: str
    blocks: tuple[Markup, ...]
    more: PageLink
    """Where the manual goes on."""


@dataclass(frozen=True)
class GuideView:
    """What the page needs before anyone asks for help. The explanations and pages follow on demand."""

    terms: tuple[str, ...]
    """In lower case, every label and rule name that has an explanation."""
    jargon: tuple[str, ...]
    """The terms that are also picked out in sentences."""
    lessons: Mapping[str, str]
    """The coach's words, by `goal`, `move`, `attack` and `end`."""
    rules: tuple[PageLink, ...]
    general: tuple[PageLink, ...]
    other_games: tuple[PageLink, ...]


class Guide:
    def __init__(self, own_page: ManualPage) -> None:
        self._own_page = own_page
        linked = dict.fromkeys(link.file for link in Markup("", own_page.blocks).all("a"))
        companions = [file for file in linked if _is_about_a_game(file) and file != own_page.file]
        self._rules_pages = [own_page, *map(manual_page, companions)]
        # Later entries win: a game's words over the general ones, and its main page over its companions.
        self._explanations = dict(_terms(manual_page(_FOR_EVERY_GAME)))
        for page in reversed(self._rules_pages):
            self._explanations |= dict(_headings(page)) | dict(_terms(page))

    def explain(self, term: str) -> Explanation | None:
        return self._explanations.get(term.lower())

    def page(self, file: str) -> ManualPage:
        return self._own_page if file == self._own_page.file else manual_page(file)

    def view(self) -> GuideView:
        teaching = [manual_page(_FOR_EVERY_GAME), *reversed(self._rules_pages)]
        names = (name for page in teaching for name, _ in _term_rows(page))
        own_files = {page.file for page in self._rules_pages}
        other_games = [file for file in manual_files() if _is_about_a_game(file) and file not in own_files]
        return GuideView(
            terms=tuple(self._explanations),
            jargon=tuple(bold.words for name in names for bold in name.all("strong")),
            lessons={topic: words for page in teaching for topic, words in _lessons(page)},
            rules=tuple(PageLink(page.title, page.file) for page in self._rules_pages),
            general=tuple(map(_link_to, (_FOR_EVERY_GAME, _TROUBLESHOOTING))),
            other_games=tuple(map(_link_to, other_games)),
        )


def guide_to(rules: AnyRules, state: AnyState) -> Guide:
    return _guide(rules.id, rules.title, rules.credit, rules.manual(state))


@lru_cache(_GAMES_KEPT)
def _guide(rules_id: str, title: str, credit: str, own_words: str) -> Guide:
    file = f"{_GAMES_FOLDER}{rules_id}.md"
    if not own_words and file in manual_files():
        return Guide(manual_page(file))
    # Under another name, so that it can link to the manual's page on the same game.
    return Guide(ManualPage.of(own_words or credit, f"{_GAMES_FOLDER}this-game", title))


def _is_about_a_game(file: str) -> bool:
    return file.startswith(_GAMES_FOLDER) and file.endswith(".md")


def _link_to(file: str) -> PageLink:
    return PageLink(manual_page(file).title, file)


def _headings(page: ManualPage) -> Iterator[tuple[str, Explanation]]:
    for heading, body in page.sections():
        if body:
            more = PageLink(page.title, page.file, heading.anchor)
            yield heading.words.lower(), Explanation(heading.words, body[:1], more)


def _term_rows(page: ManualPage) -> Iterator[tuple[Markup, Markup]]:
    for row in page.section("terms").all("tr"):
        if len(cells := list(row.all("td"))) > 1:
            yield cells[0], cells[1]


def _terms(page: ManualPage) -> Iterator[tuple[str, Explanation]]:
    for name_cell, meaning in _term_rows(page):
        names = [name.strip() for name in name_cell.words.split(",")]
        more = PageLink(page.title, page.file, "terms")
        for name in names:
            yield name.lower(), Explanation(names[0], (Markup("p", meaning.children),), more)


def _lessons(page: ManualPage) -> Iterator[tuple[str, str]]:
    for item in page.section("your-first-turn").all("li"):
        topic, _, words = item.words.partition(". ")
        yield topic.lower(), words
