"""Rules files and games for tests."""

import re
from pathlib import Path

import tomlkit

from tests.rules.playing import game

CORE = """\
title = "Skirmish"
measure_in = "inches"

[profiles.trooper]
move = 5
wounds = 2
stats = { skill = "1D6+1", armor = "1D10", save = 5 }
weapons = ["rifle"]

[weapons.rifle]
shots = 2
bands = [{ up_to = 6, modifier = 1 }, { up_to = 18 }]
steps = [
  { name = "Hit", roll = "attacker.skill", at_least = 4 },
  { name = "Wound", roll = "2D6", above = "target.armor" },
  { name = "Save", roll = "1D6", below = "target.save" },
]
damage = "1D3"
"""
RED_TO_PLAY = {"round": 1, "phase": "battle", "side": "red", "order": ["red", "blue"]}


def rules_text(profile=(), weapon=(), **tables):
    """A `trooper` whose `gun` hits on 4+ within 12 inches, with some keys changed or added."""
    hit = {"name": "Hit", "roll": "1D6", "at_least": 4}
    trooper = {"move": 5, "weapons": ["gun"], **dict(profile)}
    gun = {"bands": [{"up_to": 12}], "steps": [hit], **dict(weapon)}
    return tomlkit.dumps({"profiles": {"trooper": trooper}, "weapons": {"gun": gun}, **tables})


def trooper(name, side, at, **fields):
    return {"name": name, "side": side, "at": at, "profile": "trooper", **fields}


def skirmish(text, *units, red=(), blue=(), **fields):
    """On red's turn. By default, Ann faces Bo across 10 inches."""
    pair = trooper("Ann", "red", [20, 20]) | dict(red), trooper("Bo", "blue", [30, 20]) | dict(blue)
    return game("rules-file", *pair, *units, rules_text=text, **{"turn": RED_TO_PLAY, **fields})


def tutorial():
    """The manual's rules file, and its game file."""
    page = (Path(__file__).parents[2] / "docs" / "rules-files.md").read_text(encoding="utf-8")
    *rules, scenario = re.findall(r"```toml\n(.*?)```", page, re.DOTALL)
    return "\n".join(rules), scenario
