"""Finding a game's parts in its folder, so that no list of them has to be kept."""

import re
from collections.abc import Callable, Iterator
from importlib import import_module
from inspect import getmembers, getmodule, isclass, isfunction
from pkgutil import walk_packages
from typing import Any

from tablecam.rules.action import Action, AnyAction
from tablecam.rules.tactics import Tactics


def actions_in(package: str) -> list[type[AnyAction]]:
    """All but the mere bases, which are private or are named `...Action`."""
    classes = _defined_in(package, isclass)
    # Pydantic also lists a class such as `Action[Battle]` in the module that first wrote it.
    named = (kind for name, kind in classes if re.fullmatch(r"[A-Z]\w*(?<!Action)", name))
    return [kind for kind in named if issubclass(kind, Action)]


def tactics_in(package: str) -> type[Tactics[Any, Any]] | None:
    return next((kind for _, kind in _defined_in(package, isclass) if issubclass(kind, Tactics)), None)


def functions_in(package: str) -> Iterator[tuple[str, Callable[..., object]]]:
    return _defined_in(package, isfunction)


def _defined_in(package: str, is_wanted: Callable[[object], bool]) -> Iterator[tuple[str, Any]]:
    for found in walk_packages(import_module(package).__path__, f"{package}."):
        module = import_module(found.name)
        yield from ((name, part) for name, part in getmembers(module, is_wanted) if getmodule(part) is module)
