"""An edit in the words of the form that made it, for the log."""

from collections.abc import Iterable, Iterator

from tablecam.model import Model
from tablecam.rules.dice import Dice
from tablecam.rules.forms import Input, inputs_for
from tablecam.rules.state import LengthUnit

_LONGEST_VALUE_QUOTED = 24


def edited_labels(edited: Model, names: Iterable[str]) -> str:
    """`speed, model's length`"""
    return ", ".join(_in_a_sentence(field.label) for field in _inputs(edited, names))


def describe_edit(before: Model, after: Model, names: Iterable[str], unit: LengthUnit) -> str:
    """Each value that changed: `Speed: from 3 to 5. Altitude: on.`"""
    return " ".join(_sentences(before, after, _inputs(after, names), unit))


def _inputs(model: Model, names: Iterable[str]) -> tuple[Input, ...]:
    # A shorthand key, such as `hex`, is no field of its own.
    return inputs_for(type(model), [name for name in names if name in type(model).model_fields])


def _sentences(before: Model, after: Model, fields: Iterable[Input], unit: LengthUnit) -> Iterator[str]:
    for field in fields:
        old, new = getattr(before, field.name), getattr(after, field.name)
        if old == new:
            continue
        if field.widget == "group" and old is not None and new is not None:
            yield from _sentences(old, new, field.parts, unit)
        elif field.widget == "toggle":
            yield f"{field.label}: {'on' if new else 'off'}."
        elif (old_words := _in_words(field, old, unit)) and (new_words := _in_words(field, new, unit)):
            yield f"{field.label}: from {old_words} to {new_words}."
        else:
            yield f"{field.label}: changed."


def _in_words(field: Input, value: object, unit: LengthUnit) -> str:
    """Empty for a value that is too long or too involved to quote."""
    if value is None or value == "":
        return "none"
    if label := next((option.label for option in field.options if option.value == value), ""):
        return _in_a_sentence(label)
    if isinstance(value, int | float):
        return f"{round(value, 2):g} {unit.symbol}" if field.is_length else f"{round(value, 2):g}"
    is_short_text = isinstance(value, str | Dice) and len(str(value)) <= _LONGEST_VALUE_QUOTED
    return str(value) if is_short_text else ""


def _in_a_sentence(label: str) -> str:
    is_initials = label[:2].isupper()
    return label if is_initials else label[:1].lower() + label[1:]
