import numpy as np
import pytest
from hypothesis import given
from scipy.stats import spearmanr
from sklearn.metrics import jaccard_score, pair_confusion_matrix

from subspace_core.tuning import consensus
from subspace_core.tuning.consensus import Consensus
from tests.common import seeds


@given(seeds)
def test_labels_agree_by_their_shared_pairs_in_any_order_of_arrival(seed):
    rng, found = np.random.default_rng(seed), Consensus(6)
    labels, asked = rng.integers(3, size=(5, 30)), [3, 3, 3, None, 4]
    for place in rng.permutation(5):
        found.add_labels(place, labels[place], asked[place])

    def shared(a, b):
        table = pair_confusion_matrix(labels[a], labels[b])
        return table[1, 1] / (table.sum() - table[0, 0])

    assert found.means() == pytest.approx({a: np.mean([shared(a, b) for b in range(3) if b != a]) for a in range(3)})


@given(seeds)
def test_scores_agree_by_their_ranks_and_flags(seed):
    scores, found = np.random.default_rng(seed).normal(size=(2, 30)).round(1), Consensus(2)
    flags = scores > 1 + seed % 3
    for place in range(2):
        found.add_scores(place, scores[place], flags[place])
    expected = (spearmanr(*scores).statistic + jaccard_score(*flags, zero_division=1)) / 2
    assert found.means() == pytest.approx({0: expected, 1: expected})


def test_each_two_runs_are_compared_once_however_often_the_means_are_read(monkeypatch):
    compared, found = [], Consensus(10)
    monkeypatch.setattr(consensus, "_alike_labels", lambda *runs: compared.append(runs) or 1.0)
    for place in range(10):
        found.add_labels(place, np.arange(4), None)
        found.means()
    assert len(compared) == 45
