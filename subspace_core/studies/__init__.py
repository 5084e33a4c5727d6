"""The published experiments. Each module has `study(path, trials) -> list[Table]`."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

STUDIES = {
    "yaleb": "SSC on the Extended Yale B faces",
    "hopkins": "SSC and its rivals on the Hopkins 155 motions",
    "synthetic": "where exact SSC succeeds, by the subspaces' angle and the number of points",
    "smce": "SMCE on two trefoils, and why no number of neighbours suits two faces",
}


@dataclass(frozen=True)
class Table:
    title: str
    columns: tuple[str, ...]
    rows: list[tuple[str | float | None, ...]]  # None where nothing is published
    note: str = ""
    figure: dict[str, Any] | None = None  # the same numbers, plotted

    def cells(self) -> list[list[str]]:
        return [
            ["–" if c is None else f"{c:.2f}" if isinstance(c, float) else str(c) for c in row] for row in self.rows
        ]

    def markdown(self) -> str:
        shown = self.cells()
        widths = [max(map(len, column)) for column in zip(self.columns, *shown, strict=True)]
        lines = [
            "| " + " | ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) + " |"
            for row in (self.columns, ["-" * width for width in widths], *shown)
        ]
        return "\n".join([self.title, "", *lines, *["", self.note] * bool(self.note)])


def reproduce(name: str, path: Path | None, trials: int | None) -> list[Table]:
    return import_module(f"{__name__}.{name}").study(path, trials)
