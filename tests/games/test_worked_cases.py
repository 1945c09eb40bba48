import json
from pathlib import Path

import pytest

from tests.rules.playing import ask


def expected_part(answer, expected):
    """The part of an answer that a case names, with numbers that agree within 1e-6 made equal."""
    if isinstance(expected, dict) and isinstance(answer, dict):
        return {key: expected_part(answer.get(key), value) for key, value in expected.items()}
    numbers = type(answer) in (int, float) and type(expected) in (int, float)
    return expected if numbers and abs(answer - expected) <= 1e-6 else answer


@pytest.mark.parametrize(
    "rules_id", ["deep-space", "starship-combat", "hex-fleets", "territory", "missile-bay"]
)
def test_every_worked_case(tmp_path, rules_id):
    cases = json.loads((Path(__file__).parent / "cases" / f"{rules_id}.json").read_text(encoding="utf-8"))
    assert cases
    for number, case in enumerate(cases):
        answer = ask(tmp_path, case["game"], *case["args"])
        assert expected_part(answer, case["expect"]) == case["expect"], f"case {number}"
