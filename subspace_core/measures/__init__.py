"""How good a result is."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Measure:
    title: str
    format: str
    help: str


MEASURES = {
    "clustering_error": Measure(
        "Error", ".1%", "The share of labelled rows in the wrong cluster, after the best one-to-one matching."
    ),
    "ari": Measure("ARI", ".3f", "Adjusted Rand index against the labels: 1 is perfect, 0 is chance."),
    "nmi": Measure("NMI", ".3f", "Normalised mutual information with the labels: 1 is perfect."),
    "n_clusters": Measure("Clusters", ".0f", "How many clusters were made."),
    "inside_weight": Measure("Weight inside", ".1%", "The share of the graph's weight that stays inside clusters."),
    "eigengap": Measure("Eigengap", ".2g", "The jump in the Laplacian's spectrum after the last cluster's eigenvalue."),
    "explained_variance": Measure("Variance kept", ".1%", "The share of the total variance on these axes."),
}
