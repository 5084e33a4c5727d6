"""The order in which `auto-cluster` works through its portfolio, and when it stops."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from subspace_core.cluster.auto import portfolio, trials
from subspace_core.cluster.auto.portfolio import Family
from subspace_core.data import preparation
from subspace_core.data.dataset import Dataset
from subspace_core.errors import InputError
from subspace_core.progress import within
from subspace_core.result import Trial

_COUNTS_TRIED = 3
_BEYOND_DOUBT = 50  # a clarity that ends the search
_CONVINCING = 3.5  # the clarity at which a number of clusters of images needs no second opinion
_HOPELESS = 1.7  # times the best preparation's leak, on the first graph
_SCOUTED_CLUSTERS = 20


@dataclass
class Search:
    data: Dataset
    prepare: str
    n_clusters: int | None
    seed: int
    failures: list[InputError] = field(default_factory=list)

    @contextmanager
    def _trying(self, stage: str, done: float) -> Iterator[None]:
        """One candidate may refuse data that others take."""
        try:
            with within(stage, done):
                yield
        except InputError as error:
            self.failures.append(error)

    def _graphs(self, family: Family, done: float, most: int | None = None) -> list[trials.Built]:
        graphs: list[trials.Built] = []
        for setting in family.settings[:most]:
            if not (graphs and graphs[-1].fits_noise):
                with self._trying(f"Linking the points, with {preparation.describe(family.prepare)}", done):
                    graphs.append(trials.build(self.data, family.prepare, setting, self.n_clusters))
        return graphs

    def _promising(self, families: list[Family]) -> list[Family]:
        """The preparations of images that are worth a full trial, the best first."""
        count, leaks = self.n_clusters or min(_SCOUTED_CLUSTERS, len(self.data) // 10 + 2), {}
        for place, family in enumerate(families):
            for built in self._graphs(family, 0.15 * place, 1):
                with self._trying("Comparing preparations", 0.15 * place + 0.1):
                    leaks[place] = trials.first_impression(built, count, self.seed)
        order = sorted(leaks, key=leaks.__getitem__)
        return [families[place] for place in order if leaks[place] <= _HOPELESS * leaks[order[0]]]

    def _count_in_images(self, family: Family) -> int:
        """Many classes seldom leave an eigengap, so unless the gap is convincing the modularity decides."""
        graphs = self._graphs(family, 0.45)
        clarity, count = max(
            (min(trials.graph_trials(family, graphs, count, self.seed), key=trials.cost).clarity, count)
            for count in trials.likely_counts(graphs, 2)
        )
        return count if clarity > _CONVINCING else trials.community_count(graphs[0], self.seed)

    def _counts(self, families: list[Family]) -> list[int]:
        with self._trying("Finding the number of clusters", 0.45 * bool(self.data.image_shape)):
            if self.data.image_shape:
                return [self._count_in_images(family) for family in families[:1]]
            if count := trials.subspace_count(self.data, self.prepare):
                return [count]
        return trials.likely_counts([built for each in families for built in self._graphs(each, 0.1)], _COUNTS_TRIED)

    def run(self) -> Iterator[tuple[float, Hashable, list[Trial]]]:
        """Yield the share of the work done, a contest, and more trials for it."""
        families, start = portfolio.families(self.data, self.prepare), 0.5 if self.data.image_shape else 0.1
        families = self._promising(families) if self.data.image_shape else families
        counts = [self.n_clusters] if self.n_clusters else self._counts(families)
        clearest, likeliest, step = 0.0, 0, (0.9 - start) / max(len(families), 1)
        for place, family in enumerate(families):
            graphs = self._graphs(family, start + step * place)
            for count in counts if graphs else ():
                found = []
                with self._trying("Cutting the graphs", start + step * (place + 0.5)):
                    found = trials.graph_trials(family, graphs, count, self.seed)
                if found:
                    clearest, likeliest = max((clearest, likeliest), (min(found, key=trials.cost).clarity, count))
                    yield start + step * (place + 1), (repr(family.settings), count), found
            if clearest > _BEYOND_DOUBT:
                return
        if not clearest:
            raise self.failures[0]
        for first in portfolio.flat_starts(self.data, clearest):
            found = []
            with self._trying("Fitting flats", 0.9):
                found = [trials.flat_trial(self.data, self.prepare, first, likeliest, self.seed)]
            if found:
                yield 1.0, first, found
