"""The games. Each subfolder that exports `RULES` is one, and its name, with hyphens, is its id.

So is each example rules file of `tablecam.skirmish`.
"""

import pkgutil
from importlib import import_module
from typing import TYPE_CHECKING

import tablecam.rules
from tablecam.errors import InputError, suggestion
from tablecam.model import normalise_key
from tablecam.skirmish.examples import OWN_RULES_ID, example_texts

if TYPE_CHECKING:
    from tablecam.rules.protocol import AnyRules

DEFAULT_RULES_ID = "deep-space"

_RULES_FILES = "tablecam.skirmish"
_EXTENDED_BY = {f"{__name__}.deep_space": f"{__name__}.deep_space_campaign"}
"""A game whose `RULES` come from a package that builds on it, so that it need not import that package."""


def rules_ids() -> list[str]:
    """The id of every game: the default first, and the example rules files last."""
    in_code = sorted(_packages(), key=lambda rules_id: (rules_id != DEFAULT_RULES_ID, rules_id))
    return list(dict.fromkeys([*in_code, *example_texts()]))


def is_rules_id(word: str) -> bool:
    return normalise_key(word) in map(normalise_key, (*rules_ids(), OWN_RULES_ID))


def rules_for(rules_id: str) -> "AnyRules":
    package = package_of(rules_id)
    if package == _RULES_FILES:
        rules: AnyRules = import_module(f"{package}.rules").registered_rules(
            normalise_key(rules_id).replace("_", "-")
        )
    else:
        rules = import_module(_EXTENDED_BY.get(package, package)).RULES
    return rules


def package_of(rules_id: str) -> str:
    """The package that holds a game's code, scenarios and fleets."""
    from_files = dict.fromkeys([*example_texts(), OWN_RULES_ID], _RULES_FILES)
    for known_id, package in (from_files | _packages()).items():
        if normalise_key(known_id) == normalise_key(rules_id):
            return package
    raise InputError(f"There are no rules called {rules_id!r:.60}. {suggestion(rules_id, rules_ids())}")


def _packages() -> dict[str, str]:
    shipped = [name for name in _subpackages(__name__) if name not in _EXTENDED_BY.values()]
    # The first release had users put their games in `tablecam/rules/`, beside the engine's own folders.
    added = [name for name in _subpackages(tablecam.rules.__name__) if hasattr(import_module(name), "RULES")]
    return {name.rpartition(".")[2].replace("_", "-"): name for name in (*added, *shipped)}


def _subpackages(package: str) -> list[str]:
    modules = pkgutil.iter_modules(import_module(package).__path__, f"{package}.")
    return [module.name for module in modules if module.ispkg]
