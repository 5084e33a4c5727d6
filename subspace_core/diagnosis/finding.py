"""What a rule of the diagnosis returns."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Finding:
    """A trouble in plain words. `run(data, **recipe)` applies the remedy, which `remedy` names; some have none."""

    rule: str
    text: str
    remedy: str = ""
    recipe: dict[str, Any] = field(default_factory=dict)
