"""Lesson files, in TOML. `docs/learn.md` describes them."""

import math
import re
import tomllib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from subspace_core.catalog import METHODS
from subspace_core.data.generators import GENERATORS
from subspace_core.errors import InputError
from subspace_core.lessons.lesson import Case, Lesson
from subspace_core.lessons.scenes import SCENES
from subspace_core.parameters import Parameter
from subspace_core.wording import listed, natural_key, quoted

_TEXTS = ("title", "question", "formula", "idea", "try", "says")
_TABLES = ("data", "run", "figure", "controls", "verdicts")
_MOST_CONTROLS = 3


def lesson_files(folder: Path) -> dict[str, Path]:
    """The files in order, each under its name without the leading number, which is its address."""
    files: dict[str, Path] = {}
    for path in sorted(folder.glob("[!.]*.toml"), key=lambda path: natural_key(path.name)):
        name = re.sub(r"^\d+-(?=.)", "", path.stem)
        files[path.stem if name in files else name] = path
    return files


def read_lesson(path: Path) -> Lesson:
    try:
        content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, UnicodeError) as error:
        raise InputError(f"{path.name} cannot be read; save it as UTF-8 text.") from error
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path.name} is not valid TOML: {error}; mend that line.") from error
    try:
        return _lesson(content)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error


def _lesson(content: dict[str, Any]) -> Lesson:
    changes = content.pop("cases", [{}])
    if not isinstance(changes, list) or not changes or not all(isinstance(each, dict) for each in changes):
        raise InputError("The cases are not a list of tables; head each with [[cases]].")
    for table in (content, *changes):
        _check_keys(table)
    cases = tuple(_case(_changed(content, change), _MOST_CONTROLS - (len(changes) > 1)) for change in changes)
    return Lesson(_text(content, "title"), _text(content, "question"), cases)


def _check_keys(table: dict[str, Any]) -> None:
    for key, value in table.items():
        if key not in _TEXTS + _TABLES:
            raise InputError(f"There is no key {quoted(key)}; use {listed((*_TEXTS, *_TABLES, 'cases'), most=20)}.")
        if not isinstance(value, str if key in _TEXTS else dict):
            raise InputError(f"{key} has the wrong type; give {'text in quotes' if key in _TEXTS else 'a table'}.")


def _changed(content: dict[str, Any], change: dict[str, Any]) -> dict[str, Any]:
    """A case adds to the lesson's settings, and replaces anything else."""
    return content | change | {p: content.get(p, {}) | change.get(p, {}) for p in ("data", "run", "figure")}


def _text(content: dict[str, Any], key: str) -> str:
    if not content.get(key, "").strip():
        raise InputError(f'The {key} text is missing; add {key} = "…" above the first table.')
    return " ".join(content[key].split())


def _chosen(table: dict[str, Any], key: str, offered: Mapping[str, Any], allowed: tuple[str, ...] = ()) -> Any:
    names = allowed or tuple(offered)
    if table.get(key) not in names:
        given = f"cannot be {quoted(table[key])} here" if key in table else "is missing"
        raise InputError(f"The {key} {given}; choose from {listed(names, most=100)}.")
    return offered[table[key]]


def _case(content: dict[str, Any], most_controls: int) -> Case:
    settings = {"data": content["data"], "run": content["run"], "figure": {"scene": "result"} | content["figure"]}
    scene = _chosen(settings["figure"], "scene", SCENES)
    owners = {
        "data": _chosen(settings["data"], "generator", GENERATORS, scene.generators),
        "run": _chosen(settings["run"], "method", METHODS, scene.methods),
        "figure": scene,
    }
    known = {f"{part}.{p.name}": p for part, owner in owners.items() for p in owner.parameters}
    given = {f"{part}.{name}": value for part, table in settings.items() for name, value in table.items()}
    controls = _flattened(content.get("controls", {}))
    for name in (given.keys() - {"data.generator", "run.method", "run.prepare", "figure.scene"}) | controls.keys():
        if name not in known:
            raise InputError(f"There is no setting {quoted(name)}; choose from {listed(known, most=40)}.")
        if name in given:
            known[name] = replace(known[name], default=known[name].check(given[name]), by_kind={})
    if not 1 <= len(controls) <= most_controls:
        raise InputError(f"There are {len(controls)} controls; list 1 to {most_controls} under [controls].")
    verdicts = content.get("verdicts", {})
    if not all(isinstance(text, str) for text in verdicts.values()):
        raise InputError('A verdict is not text; write each as "noise > 0.1" = "…".')
    title, formula, idea, task = (_text(content, key) for key in ("title", "formula", "idea", "try"))
    return Case(
        title,
        formula,
        idea,
        task,
        " ".join(content.get("says", "").split()),
        verdicts,
        scene,
        settings,
        tuple(_control(replace(known[name], name=name), look) for name, look in controls.items()),
    )


def _flattened(controls: dict[str, Any]) -> dict[str, Any]:
    """TOML reads the key data.noise as one table inside another."""
    if not all(isinstance(table, dict) for table in controls.values()):
        raise InputError("A control is not a table; write each as run.alpha = {}.")
    return {f"{part}.{name}": look for part, table in controls.items() for name, look in table.items()}


def _control(parameter: Parameter, look: Any) -> Parameter:
    if not isinstance(look, dict) or look.keys() - {"title", "range"}:
        raise InputError(f'The control {parameter.name} is unclear; write {{ title = "…", range = [1, 9] }} or {{}}.')
    parameter = replace(parameter, title=str(look.get("title", parameter.title)))
    if "range" not in look:
        return parameter
    ends = look["range"]
    if parameter.type not in ("int", "float") or not isinstance(ends, list) or len(ends) != 2:
        raise InputError(f"The range of {parameter.name} is unclear; give two numbers, and only to a slider.")
    low, high = map(replace(parameter, if_none=None).check, ends)
    if not low < high < math.inf or not (parameter.default is None or low <= parameter.default <= high):
        raise InputError(f"The range of {parameter.name} must rise and hold its value, {parameter.default}; widen it.")
    return replace(parameter, usual=(low, high), if_none=parameter.if_none if parameter.default is None else None)
