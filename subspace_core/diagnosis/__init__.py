"""What is wrong with a result, and what to try next. No rule reads the labels."""

from collections.abc import Callable, Iterable, Iterator

from subspace_core.diagnosis import cuts, graphs, structure
from subspace_core.diagnosis.finding import Finding
from subspace_core.progress import Listener, listening, report
from subspace_core.result import Result

_CAUSES = structure.dominant_column, structure.no_structure, graphs.small_alpha, graphs.many_pieces, graphs.short_cuts
_SYMPTOMS = cuts.unclear_gap, cuts.unsteady_clusters


def diagnose(result: Result, progress: Listener | None = None) -> list[Finding]:
    """Return the troubles that `result` shows, the likeliest first. Symptoms are left out if a cause is found."""

    def found_by(rules: Iterable[Callable[[Result], Finding | None]]) -> Iterator[Finding]:
        for rule in rules:
            report("Checking the result")
            if finding := rule(result):
                yield finding

    with listening(progress):
        return [*found_by(_CAUSES)] or [*found_by(_SYMPTOMS)]
