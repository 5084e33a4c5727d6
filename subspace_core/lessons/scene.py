"""What a lesson's figure is made of."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from subspace_core.figures.style import Figure
from subspace_core.parameters import Parameter


@dataclass(frozen=True)
class Panel:
    caption: str
    figure: Figure
    width: float = 1.0  # against the other panels
    click: Callable[[int, int], dict[str, Any]] | None = None  # from a cell's column and row to the controls' values


@dataclass(frozen=True)
class Drawing:
    panels: list[Panel]
    numbers: dict[str, float] = field(default_factory=dict)  # for the lesson's sentences


@dataclass(frozen=True)
class Scene:
    draw: Callable[..., Drawing]  # takes the result, and the scene's own parameters
    parameters: tuple[Parameter, ...] = ()
    generators: tuple[str, ...] = ()  # those that it can draw; all if none is named
    methods: tuple[str, ...] = ()
