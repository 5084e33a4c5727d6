"""The outlier methods' accuracy and speed beside their peers: python -m benchmarks.outliers FOLDER

FOLDER holds labelled tables as NPZ files. robpy pins an older scikit-learn, so install it with `--no-deps`.
"""

import sys
import warnings
from pathlib import Path

import numpy as np
from pyod.models.ecod import ECOD
from pyod.models.knn import KNN
from pyod.models.lof import LOF
from pyod.models.pca import PCA
from robpy.covariance.base import RobustCovariance
from robpy.pca import ROBPCA
from sklearn.covariance import MinCovDet
from sklearn.ensemble import IsolationForest
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import scale
from sklearn.utils.validation import validate_data

import subspace_core as sc
from benchmarks.timing import fastest, peak_megabytes, table_head, table_row

PEERS = {
    "isolation forest": lambda X: -IsolationForest(random_state=0).fit(X).score_samples(X),
    "20th neighbour": lambda X: KNN(n_neighbors=20).fit(X).decision_scores_,
    "LOF": lambda X: LOF().fit(X).decision_scores_,
    "ECOD": lambda X: ECOD().fit(X).decision_scores_,
    "PyOD PCA": lambda X: np.nan_to_num(PCA().fit(X).decision_scores_),
}


def planted(rows):
    """Five factors in 50 columns, with 5% of the rows pushed off them."""
    rng = np.random.default_rng(11)
    X, odd = (
        rng.normal(size=(rows, 5)) @ rng.normal(size=(5, 50)) + 0.3 * rng.normal(size=(rows, 50)),
        rng.random(rows) < 0.05,
    )
    X[odd] += 0.4 * rng.normal(size=(odd.sum(), 50))
    return X, odd


def largest_run():
    sc.run(planted(100_000)[0], "auto-outliers")


def robpca(X):
    RobustCovariance._validate_data = validate_data  # robpy still calls the method that this function replaced
    model = ROBPCA(n_components=5, random_seed=0).fit(X)
    return np.linalg.norm((X - model.location_) @ (np.eye(50) - model.components_ @ model.components_.T), axis=1)


def accuracy(folder):
    table_head("table", "auto-outliers", "pca-outliers", *PEERS)
    areas = []
    for file in sorted(folder.glob("*.npz")):
        data = sc.load(file)
        X = scale(data.X[:, np.ptp(data.X, axis=0) > 0])
        ours = [sc.run(data, method).measures["roc_auc"] for method in ("auto-outliers", "pca-outliers")]
        areas.append(ours + [roc_auc_score(data.y, peer(X)) for peer in PEERS.values()])
        table_row(file.stem, *(f"{area:.2f}" for area in areas[-1]))
    table_row("**mean**", *(f"**{area:.3f}**" for area in np.mean(areas, axis=0)))


def speed():
    table_head("method", "rows", "ours, s", "peer", "peer, s", "ratio", "ROC AUC, ours and theirs")
    for estimator, rows, name, peer in (
        (sc.PCAOutliers, 10_000, "MinCovDet", lambda X: MinCovDet(random_state=0).fit(X).dist_),
        (sc.PCAOutliers, 10_000, "robpy's ROBPCA", robpca),
        (sc.AutoOutliers, 2000, "PyOD's KNN", lambda X: KNN(n_jobs=-1).fit(X).decision_scores_),
        (sc.AutoOutliers, 100_000, "PyOD's KNN", lambda X: KNN(n_jobs=-1).fit(X).decision_scores_),
    ):
        X, odd = planted(rows)
        (ours, model), (theirs, scores) = fastest(lambda: estimator().fit(X)), fastest(lambda: peer(X))  # noqa: B023
        areas = ", ".join(f"{roc_auc_score(odd, each):.3f}" for each in (model.scores_, scores))
        table_row(f"`{model.method}`", f"{rows:,}", ours, name, theirs, f"{theirs / ours:.1f}x", areas)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print(f"Peak memory of auto-outliers on 100,000 x 50: {peak_megabytes(largest_run):.0f} MB\n")
    accuracy(Path(sys.argv[1]))
    print()
    speed()
