"""How good a result is."""

from collections.abc import Container
from dataclasses import dataclass


@dataclass(frozen=True)
class Measure:
    title: str
    format: str
    help: str
    better: int = 0  # 1 if more is better, −1 if less


MEASURES = {
    "clustering_error": Measure(
        "Error", ".1%", "The share of labelled rows in the wrong cluster, after the best one-to-one matching.", -1
    ),
    "ari": Measure("ARI", ".3f", "Adjusted Rand index against the labels: 1 is perfect, 0 is chance.", 1),
    "nmi": Measure("NMI", ".3f", "Normalised mutual information with the labels: 1 is perfect.", 1),
    "roc_auc": Measure(
        "ROC AUC", ".3f", "The chance that a known outlier outscores an ordinary row; 0.5 is chance.", 1
    ),
    "average_precision": Measure("Precision", ".3f", "Average precision on the known outliers: 1 is perfect.", 1),
    "flagged": Measure("Flagged", ",.0f", "How many rows score above the threshold."),
    "threshold": Measure("Threshold", ".2f", "The score above which a row is flagged."),
    "subspace_dim": Measure("Dimension", ".0f", "The dimension of the fitted subspace."),
    "n_clusters": Measure("Clusters", ".0f", "How many clusters were made."),
    "inside_weight": Measure("Weight inside", ".1%", "The share of the graph's weight that stays inside clusters."),
    "eigengap": Measure("Eigengap", ".2g", "The jump in the Laplacian's spectrum after the last cluster's eigenvalue."),
    "explained_variance": Measure("Variance kept", ".1%", "The share of the total variance on these axes."),
    "trustworthiness": Measure(
        "Trust", ".3f", "Trustworthiness: 1 if points that look close are close in the data; 0.5 is chance.", 1
    ),
    "continuity": Measure("Continuity", ".3f", "1 if points that are close in the data stay close; 0.5 is chance.", 1),
    "intrinsic_dimension": Measure(
        "Dimension", ".1f", "The data's intrinsic dimension, from distances between neighbours. Noise raises it."
    ),
    "held_out_accuracy": Measure(
        "Held out", ".1%", "The accuracy on rows that were left out of the fit, in five folds."
    ),
    "residual_variance": Measure("Residual", ".2g", "1 − r² between distances along the graph and in the embedding."),
    "violation": Measure("Violation", ".2%", "The rms error of the links' lengths under the learned kernel."),
    "wrong_links": Measure(
        "Wrong links", ".1%", "The share of a point's nearest points here that are not its neighbours in the graph."
    ),
    "gamma": Measure("gamma", ".2g", "The kernel's coefficient."),
}
_EMBEDDING_ONLY = ("trustworthiness", "continuity", "intrinsic_dimension")
_CLUSTERS_ONLY = ("clustering_error", "ari", "nmi", "inside_weight", "eigengap")


def shown_for(names: Container[str], yields: str) -> list[str]:
    """A method that both clusters and embeds has on each page the measures of that page."""
    hidden = _EMBEDDING_ONLY if yields == "clusters" else _CLUSTERS_ONLY
    return [name for name in MEASURES if name in names and name not in hidden]
