"""A lesson's live sentences: numbers in braces, and the conditions that choose a verdict."""

import operator
import re
from collections.abc import Mapping
from typing import Any

from subspace_core.errors import InputError
from subspace_core.wording import listed, quoted

# Not `str.format`, whose fields can reach into objects.
_FIELD = re.compile(r"\{(\w+)(?::([^{}]*))?\}")
_FORM = re.compile(r",?((\.\d)?[%efg])?")
_CONDITION = re.compile(r"\s*([-\w.]+)\s*(<=|>=|<|>|=)\s*([-\w.]+)\s*")
_TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}


def _named(name: str, numbers: Mapping[str, Any]) -> Any:
    if name not in numbers:
        raise InputError(f"The lesson has no number {quoted(name)}; choose from {listed(numbers, most=40)}.")
    return numbers[name]


def filled(template: str, numbers: Mapping[str, Any]) -> str:
    def fill(field: re.Match[str]) -> str:
        value, form = _named(field[1], numbers), field[2] or ""
        if not _FORM.fullmatch(form):
            raise InputError(f"{quoted(field[0])} has an unknown format; write one such as :.2f or :.0%.")
        if value is None or isinstance(value, str | tuple):
            return "automatic" if value is None else str(value)
        return format(value, form or ("g" if value == round(value, 3) else ".3g")).replace("-", "−")

    return _FIELD.sub(fill, template)


def holds(condition: str, numbers: Mapping[str, Any]) -> bool:
    if condition == "otherwise":
        return True
    if not (match := _CONDITION.fullmatch(condition)):
        raise InputError(f'The verdict {quoted(condition)} is no comparison; write one such as "noise > 0.1".')
    sides = [float(side) if re.fullmatch(r"-?\d*\.?\d+", side) else _named(side, numbers) for side in match.group(1, 3)]
    return all(isinstance(side, int | float) for side in sides) and bool(_TESTS[match[2]](*sides))
