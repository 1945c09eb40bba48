"""Every rule that a game cites is explained, and a game with no words of its own is still taught."""

import ast
import inspect
import pkgutil
from dataclasses import is_dataclass
from enum import Enum
from importlib import import_module

import pytest

from tablecam.games import package_of, rules_for, rules_ids
from tablecam.manual.guide import guide_to
from tablecam.manual.markdown import Markup
from tablecam.manual.pages import manual_files, manual_page
from tablecam.play.gamefile import ready_game
from tablecam.rules.protocol import Rules

# What fits in three lines of the coach's card on a small phone.
MOST_LESSON_LETTERS = {"goal": 62, "move": 105, "attack": 105, "end": 105}
PAGES = [file for file in manual_files() if file.endswith(".md")]


def demo_guide(rules):
    return guide_to(rules, ready_game(rules, "scenarios", "demo"))


def modules_of(rules):
    """The game's own modules, and the engine's optional parts that they import."""
    packages = {package_of(rules.id), type(rules).__module__.rpartition(".")[0]} - {"tablecam.games"}
    names = [
        found.name
        for package in packages
        for found in pkgutil.walk_packages(import_module(package).__path__, f"{package}.")
    ]
    own = [import_module(name) for name in (*packages, *names)]
    used = {inspect.getmodule(value) for module in own for value in vars(module).values()} - {None}
    return {*own, *(module for module in used if module.__name__.startswith("tablecam.rules."))}


def value_of(node, module):
    """A literal, or a name or attribute that the module can resolve. Otherwise None."""
    if isinstance(node, ast.Constant):
        return node.value
    if isinstance(node, ast.Name):
        return vars(module).get(node.id)
    return getattr(value_of(node.value, module), node.attr, None) if isinstance(node, ast.Attribute) else None


def rule_arguments(call, module):
    yield from (keyword.value for keyword in call.keywords if keyword.arg == "rule")
    callee = value_of(call.func, module)
    if inspect.isfunction(callee) or inspect.ismethod(callee) or is_dataclass(callee):
        by_name = dict(zip(inspect.signature(callee).parameters, call.args, strict=False))
        yield from [by_name["rule"]] if "rule" in by_name else []


def rules_cited_in(module):
    """Whatever is passed as a `rule`, assigned to one, or listed in an enum called `Rule`."""
    for node in ast.walk(ast.parse(inspect.getsource(module))):
        cited = list(rule_arguments(node, module)) if isinstance(node, ast.Call) else []
        if isinstance(node, ast.Assign):
            target, value = node.targets[0], node.value
            pairs = zip(getattr(target, "elts", [target]), getattr(value, "elts", [value]), strict=False)
            cited = [value for name, value in pairs if getattr(name, "id", "").strip("_").lower() == "rule"]
        for argument in cited:
            branches = [argument.body, argument.orelse] if isinstance(argument, ast.IfExp) else [argument]
            yield from (name for branch in branches if isinstance(name := value_of(branch, module), str))
    if isinstance(listed := vars(module).get("Rule"), type(Enum)):
        yield from listed


@pytest.mark.parametrize("rules_id", rules_ids())
def test_every_rule_that_a_game_cites_is_explained_by_a_paragraph(rules_id):
    rules = rules_for(rules_id)
    cited = {str(name) for module in modules_of(rules) for name in rules_cited_in(module) if name}
    if rules.turns:
        cited |= {rules.turns.rule} - {""}
    explanations = {name: demo_guide(rules).explain(name) for name in cited}
    assert cited
    assert [name for name, found in explanations.items() if not found or found.blocks[0].tag != "p"] == []


@pytest.mark.parametrize("rules_id", rules_ids())
def test_each_lesson_fits_the_coachs_card(rules_id):
    lessons = demo_guide(rules_for(rules_id)).view().lessons
    assert lessons.keys() == MOST_LESSON_LETTERS.keys()
    assert [words for topic, words in lessons.items() if len(words) > MOST_LESSON_LETTERS[topic]] == []


class Wordless(Rules):
    id, title, credit = "wordless", "Wordless", "By nobody."


def test_a_game_with_no_words_has_the_general_lessons_and_terms():
    guide = guide_to(Wordless(), None)
    view = guide.view()
    assert view.lessons.keys() == MOST_LESSON_LETTERS.keys()
    assert "six-sided" in guide.explain("Dice codes").blocks[0].words
    assert guide.page(view.rules[0].file).blocks[0].words == "By nobody."


def test_a_games_own_words_win_and_stay_text():
    class Worded(Wordless):
        def manual(self, state):
            return (
                "## Your first turn\r\n- **Goal.** Hold the hill.\r\n"
                "## Terms\r\n| a | b |\r\n|-|-|\r\n| **Grit**, Range | <b>Nerve</b> |\r\n"
                "## Morale\r\n[Run](https://example.org) ![away](x.png) or [stay](#terms).\r\n\r\nMore.\r\n"
            )

    guide = guide_to(Worded(), None)
    assert guide.view().lessons["goal"] == "Hold the hill."
    assert "Grit" in guide.view().jargon
    assert guide.explain("range").blocks == (Markup("p", (Markup("", text="<b>Nerve</b>"),)),)
    (morale,) = guide.explain("MORALE").blocks
    assert morale.words == "Run away or stay."
    assert [(child.tag, child.anchor) for child in morale.children if child.tag] == [("a", "terms")]


@pytest.mark.parametrize("file", PAGES)
def test_every_link_in_the_manual_opens_at_its_heading(file):
    for link in Markup("", manual_page(file).blocks).all("a"):
        if link.anchor:
            assert link.anchor in {heading.anchor for heading, _ in manual_page(link.file).sections()}
