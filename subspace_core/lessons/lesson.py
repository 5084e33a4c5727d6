"""A lesson, and its answer to a setting of its controls."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

from subspace_core.data.generators import generate
from subspace_core.errors import InputError
from subspace_core.lessons import sentences
from subspace_core.lessons.scene import Panel, Scene
from subspace_core.parameters import Parameter, resolve
from subspace_core.result import Result
from subspace_core.runner import run


@dataclass(frozen=True)
class Answer:
    result: Result
    panels: list[Panel]
    numbers: dict[str, Any]
    sentence: str
    verdict: str


@dataclass(frozen=True)
class Case:
    """One state of a lesson. A control's name says what it sets: `data.noise`, `run.alpha` or `figure.turn`."""

    title: str
    formula: str
    idea: str
    task: str
    says: str
    verdicts: Mapping[str, str]
    scene: Scene
    settings: Mapping[str, Mapping[str, Any]]  # under "data", "run" and "figure"
    controls: tuple[Parameter, ...]

    def extremes(self) -> list[dict[str, Any]]:
        """Every combination of the controls' ends and choices."""
        ends = [c.choices or ((False, True) if c.type == "bool" else c.usual or (c.low, c.high)) for c in self.controls]
        return [{c.name: end for c, end in zip(self.controls, each, strict=True)} for each in product(*ends)]

    def answer(self, values: Mapping[str, Any] | None = None) -> Answer:
        """Controls that are not in `values` stay as the lesson opens."""
        parts = {part: dict(given) for part, given in self.settings.items()}
        shown = {}
        for control, value in resolve(self.title, self.controls, values or {}).items():
            part, name = control.split(".")
            parts[part][name] = shown[name] = value
        data = generate(parts["data"].pop("generator"), **parts["data"])
        result = run(data, **parts["run"])
        parts["figure"].pop("scene")
        own = resolve("The scene", self.scene.parameters, parts["figure"])
        try:
            drawing = self.scene.draw(result, **own)
        except InputError:
            raise
        except (ArithmeticError, LookupError, RuntimeError, TypeError, ValueError) as error:
            # A teacher's file can pair a scene with settings that it was never made for.
            raise InputError("The scene cannot draw these settings; change them, or name no scene.") from error
        numbers = shown | result.measures | drawing.numbers
        verdict = next((text for when, text in self.verdicts.items() if sentences.holds(when, numbers)), "")
        return Answer(result, drawing.panels, numbers, *(sentences.filled(t, numbers) for t in (self.says, verdict)))


@dataclass(frozen=True)
class Lesson:
    title: str
    question: str
    cases: tuple[Case, ...]  # with more than one, the reader chooses
