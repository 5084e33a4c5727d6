"""The list of methods. Controls, the command's help and the reference table all come from it."""

from collections.abc import Mapping
from typing import Any

from subspace_core.catalog.clustering import CLUSTERING
from subspace_core.catalog.embedding import EMBEDDING
from subspace_core.catalog.method import Method
from subspace_core.catalog.outliers import OUTLIERS
from subspace_core.catalog.rivals import RIVALS
from subspace_core.errors import InputError
from subspace_core.wording import listed

METHODS: dict[str, Method] = {method.id: method for method in (*EMBEDDING, *CLUSTERING, *RIVALS, *OUTLIERS)}


def find_method(name: str) -> Method:
    if str(name).lower() not in METHODS:
        raise InputError(f"There is no method {name!r}; choose from {listed(METHODS, most=100)}.")
    return METHODS[name.lower()]


def describe_recipe(recipe: Mapping[str, Any], kind: str) -> str:
    """The method's title, with the settings that differ from its defaults."""
    method = METHODS[recipe["method"]]
    changed = [
        f"{p.title.lower()} {p.label(value)}"
        for p in method.parameters
        if (value := recipe.get(p.name, p.default_for(kind))) != p.default_for(kind)
    ]
    return ", ".join([method.title, *changed, *[recipe["prepare"]] * (recipe["prepare"] != "auto")])
