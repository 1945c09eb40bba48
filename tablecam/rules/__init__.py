"""Game systems, as pure functions of plain data. Each subfolder is one game and exports `RULES`."""

import pkgutil
from importlib import import_module
from typing import TYPE_CHECKING

from tablecam.errors import InputError, suggestion
from tablecam.model import fold

if TYPE_CHECKING:
    from tablecam.rules.protocol import AnyRules

DEFAULT_RULES_ID = "deep-space"


def rules_ids() -> list[str]:
    """The id of every game, the default first."""
    ids = [module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__) if module.ispkg]
    return sorted(ids, key=lambda rules_id: (rules_id != DEFAULT_RULES_ID, rules_id))


def rules_for(rules_id: str) -> "AnyRules":
    if fold(rules_id) not in map(fold, rules_ids()):
        raise InputError(f"There are no rules called {rules_id!r:.60}. {suggestion(rules_id, rules_ids())}")
    rules: AnyRules = import_module(f"{__name__}.{fold(rules_id)}").RULES
    return rules
