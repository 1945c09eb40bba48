"""mypy cannot see that a function in `page/` stands in for a method, so this compares their types."""

from inspect import getmembers, isfunction, signature
from typing import get_args, get_origin

import pytest

from tablecam.games import rules_for, rules_ids
from tablecam.games.deep_space.rules import DeepSpaceRules
from tablecam.rules.protocol import Rules
from tablecam.rules.state import S, U

EVERY_RULES = [DeepSpaceRules(), *map(rules_for, rules_ids())]


def fits(given, wanted, type_by_variable):
    """Whether one annotation may stand where the other is asked for."""
    if wanted in type_by_variable:
        return given == type_by_variable[wanted]
    if not (get_origin(given) and get_origin(wanted)):
        return given == wanted
    parts = zip((part for part in get_args(given) if part is not ...), get_args(wanted), strict=True)
    is_that_kind = get_origin(given) is get_origin(wanted) or issubclass(
        get_origin(given), get_origin(wanted)
    )
    return is_that_kind and all(fits(*pair, type_by_variable) for pair in parts)


@pytest.mark.parametrize("rules", EVERY_RULES, ids=lambda rules: rules.id)
def test_page_functions_have_the_types_of_the_methods_that_they_stand_in_for(rules):
    type_by_variable = dict(zip((S, U), get_args(rules.__orig_bases__[0]), strict=True))
    stand_ins = {name: function for name, function in getmembers(rules, isfunction) if name in vars(Rules)}
    assert "unit_offers" in stand_ins
    for name, function in stand_ins.items():
        if not function.__module__.startswith("tablecam.rules"):
            given, wanted = signature(function), signature(getattr(Rules(), name))
            required = [each for each in given.parameters.values() if each.default is each.empty]
            assert [each.name for each in required] == list(wanted.parameters), name
            for each in required:
                assert fits(each.annotation, wanted.parameters[each.name].annotation, type_by_variable), name
            assert fits(given.return_annotation, wanted.return_annotation, type_by_variable), name
