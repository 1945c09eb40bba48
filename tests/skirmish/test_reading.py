"""Rules files as people type and save them give the same game, or a message with the line and the cause."""

import json
import re
import tomllib

import pytest

from tablecam.errors import InputError
from tablecam.play.rules_files import load_rules
from tablecam.skirmish.examples import example_texts
from tablecam.skirmish.rulebook.lines import line_of
from tablecam.skirmish.rulebook.reading import RulesFileError, rulebook_of
from tests.skirmish.games import CORE, rules_text


def mistake_in(text):
    with pytest.raises(RulesFileError) as refusal:
        rulebook_of(text)
    return refusal.value.mistakes[0]


@pytest.mark.parametrize(
    "saved",
    [
        CORE.replace("\n", "\r\n").encode("utf-8-sig"),
        CORE.replace("\n", "\r\n").encode("utf-16"),
        f"# Zoë's rules\n{CORE}".encode("cp1252"),
        CORE.replace(" = ", "\N{NO-BREAK SPACE}= ").encode(),
        CORE.replace("at_least", '"At Least"').replace("target.armor", "Target.Armor").encode(),
        CORE.replace('["rifle"]', '"RIFLE"').replace("1D6+1", "d6 + 1").replace("inches", "in").encode(),
        CORE.replace("move = 5", 'move = "127 mm"').replace("shots = 2", 'shots = "2"').encode(),
        CORE.replace("save = 5", "save = 5.0").encode(),
        json.dumps(tomllib.loads(CORE)).encode(),
    ],
)
def test_however_it_is_saved_it_is_the_same_game(tmp_path, saved):
    (tmp_path / "rules.toml").write_bytes(saved)
    assert rulebook_of(load_rules(tmp_path / "rules.toml").rules_text) == rulebook_of(CORE)


@pytest.mark.parametrize(
    ("clean", "typed", "line", "words"),
    [
        ("wounds = 2", "wonds = 2", 6, "unknown key 'wonds'. Did you mean 'wounds'?"),
        ("wounds = 2", "wounds = 0", 6, "should be at least 1, not 0"),
        ('["rifle"]', '["rifel"]', 8, "no weapon called 'rifel'. Did you mean 'rifle'?"),
        ("target.armor", "target.armour", 15, "no stat called 'armour'. Did you mean 'armor'?"),
        ("target.armor", "armor", 15, "'armor' is not a number, dice or a stat"),
        ('"2D6"', '"2W6"', 15, "steps #2 > roll: '2W6' is not a number, dice or a stat"),
        ('"2D6"', "2D6", 15, "not valid TOML"),
        ('"1D3"', "1.5", 18, "should be a whole number, not 1.5"),
        ('"1D3"', "true", 18, "is not a number, dice or a stat"),
        ("at_least = 4", "at_least = 4, below = 6", 14, "exactly one of at_least"),
        ("{ up_to = 18 }", "{ upto = 18 }", 12, "Did you mean 'up_to'?"),
        ('"inches"', '"inchs"', 2, "Did you mean 'inches'?"),
        ("move = 5", 'base = "25 miles"', 5, "profiles > trooper > base: 'miles' is not a unit"),
        ("save = 5", 'save = "attacker.skill"', 7, "a stat is a number or dice"),
        ("save = 5", "save = 5, Save = 4", 7, "'Save' is given twice"),
        ("shots = 2", 'spends = "ammo"', 4, "no counter 'ammo', which its Rifle spends"),
        ('"1D3"', '"1D3"\n[profiles.dog]\nweapons = ["rifle"]', 19, "no 'skill', which its Rifle needs"),
        ('"1D3"', '"1D3"\n[modifiers.aim]\nadd = 1\nstep = "hot"', 21, "Did you mean 'hit'?"),
        ('"1D3"', '"1D3"\n[modifiers.aim]\nadd = 1\nwhen = "moved"', 21, "no condition called 'moved'"),
        ('"1D3"', '"1D3"\n[forces.a]\nunits = [\n"trooper",\n"troper"]', 22, "Did you mean 'trooper'?"),
        ('"1D3"', "\"__import__('os')\"", 18, "is not a number, dice or a stat"),
    ],
)
def test_a_mistake_is_named_by_line_and_cause(clean, typed, line, words):
    mistake = mistake_in(CORE.replace(clean, typed))
    assert words in mistake.cause
    assert mistake.line == line


@pytest.mark.parametrize("opening", ["```toml\n", "```\r\n", "\n  ```TOML \n"])
def test_rules_pasted_inside_a_markdown_fence_are_read_and_keep_their_lines(opening):
    text = example_texts()["squads"]
    assert rulebook_of(f"{opening}{text}```\n") == rulebook_of(text)
    with pytest.raises(RulesFileError) as refusal:
        rulebook_of(f"{opening}colour = 1\n{text}```\n")
    assert [mistake.line for mistake in refusal.value.mistakes] == [opening.count("\n") + 1]


def test_the_message_names_the_file(tmp_path):
    (tmp_path / "mine.toml").write_text(CORE.replace("shots", "shoots"))
    with pytest.raises(InputError, match=r"mine.toml, line 11: weapons > rifle: unknown key 'shoots'"):
        load_rules(tmp_path / "mine.toml")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (CORE + "#" * 64_000, "longer than 64,000 characters"),
        (rules_text(weapon={"shots": 501}), "between 1 and 500"),
        (rules_text(weapon={"shots": "1D100"}), "between 1 and 60"),
        (rules_text({"members": 50}, {"shots": 11}), "more than 500 shots"),
        (rules_text({"stats": {"rate": 900}}, {"shots": "attacker.rate"}), "between 1 and 500"),
        (rules_text(weapon={"damage": "101D2"}), "too much for one roll"),
        (rules_text({"stats": {"a": "6D100"}}, {"damage": "attacker.a + target.a"}), "too much for one roll"),
        (rules_text(weapon={"damage": "1" + "+1" * 6}), "at most 6 parts"),
        (rules_text(weapon={"steps": [{"roll": 1, "above": 0}] * 11}), "at most 10 items"),
        (rules_text({"members": 50, "wounds": 21}), "at most 1000 wounds"),
        ("profiles = " + "[" * 5000, "nested too deeply"),
        ('rules = "deep-space"', "not a rules file"),
        (" \n", "empty"),
    ],
)
def test_a_file_past_the_limits_is_refused(text, words):
    assert words in mistake_in(text).cause


def test_lines_are_found_in_every_way_of_writing_a_table():
    text = '''\
note = """a [b] # = {
c"""
a.'b c'.d = [ # [
  [1, 2.5],
  { e = "]" },
]
[[w.steps]]
x = 1
[[w.steps]]
x = 2
[w.steps.deep]
y = 3
'''
    places = {("a", "B-C", "d"): 3, ("a", "b c", "d", 1, "e"): 5, ("w", "steps", 1, "x"): 10}
    places |= {("w", "steps", 1, "deep", "y"): 12, ("w", "steps", 0, "absent"): 7, ("absent",): None}
    assert {path: line_of(text, path) for path in places} == places
    assert line_of('{\n"a": [\n1,\n{"b":\n2}]}', ("a", 1, "b")) == 4


def test_no_value_in_any_place_gets_past_as_a_crash():
    text, refused = example_texts()["squads"], 0
    values = list(re.finditer(r'(?<== )("[^"]*"|-?[\d.]+|true|false)', text))
    slips = ["[]", "{}", '""', "-1", "1e400", "nan", "1979-05-27", "[[1]]", '"x"', "true", "{ a = 1 }"]
    for number, value in enumerate(values):
        try:
            rulebook_of(text[: value.start()] + slips[number % len(slips)] + text[value.end() :])
        except RulesFileError as refusal:
            refused += all(mistake.line for mistake in refusal.mistakes)
    assert refused > 0.8 * len(values)
