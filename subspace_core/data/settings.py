"""The settings of a run, when they come from outside."""

from collections.abc import Mapping
from typing import Any

from subspace_core.catalog import find_method
from subspace_core.data.preparation import parse
from subspace_core.errors import InputError
from subspace_core.parameters import resolve


def checked_recipe(recipe: Mapping[str, Any], kind: str, yields: str | None = None) -> dict[str, Any]:
    """A recipe from a file or an address, with a checked value for every parameter."""
    method, prepare = find_method(recipe["method"]), str(recipe.get("prepare", "auto"))
    if yields and yields not in method.yields:
        raise InputError(f"{method.id} gives no {yields}; choose another method.")
    parse(prepare)
    given = {name: value for name, value in recipe.items() if name not in ("method", "prepare")}
    return {"method": method.id, "prepare": prepare} | resolve(method.id, method.parameters, given, kind)
