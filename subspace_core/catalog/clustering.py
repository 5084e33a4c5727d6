"""The clustering methods."""

from dataclasses import replace

from subspace_core.catalog.method import Method
from subspace_core.parameters import ALPHA, N_CLUSTERS, N_NEIGHBORS, RANDOM_STATE, SUBSPACE_DIM

CLUSTERING = (
    Method(
        id="ssc",
        title="Sparse subspace clustering",
        idea="Rebuild each point from as few others as possible; those tend to lie in its own subspace.",
        use_when="Groups lie on flats through the origin, which may cross: faces, motion, spectra.",
        formula=r"\min_{c_i = 0} \tfrac12 \|x_i - \textstyle\sum_j c_j x_j\|^2 + \lambda_i \|c\|_1",
        paper="Elhamifar and Vidal 2013",
        family="Self-expression",
        yields=("clusters",),
        views=("affinity", "spectrum", "dimensions"),
        parameters=(replace(ALPHA, by_kind={"tracks": 100_000, "text": 5}), N_CLUSTERS, SUBSPACE_DIM, RANDOM_STATE),
        seconds=lambda n, d: n * (1e-4 + 1e-6 * d + n * 6e-11 * (d + 30)),
        module="cluster.ssc",
        estimator="SparseSubspaceClustering",
        linear=True,
    ),
    Method(
        id="spectral",
        title="Spectral clustering",
        idea="Link each point to its nearest neighbours, and cut the graph where it is thinnest.",
        use_when="Groups have any shape but do not touch.",
        formula=r"W_{ij} = e^{-\|x_i - x_j\|^2 / \sigma_i \sigma_j}",
        paper="Ng, Jordan and Weiss 2002; Zelnik-Manor and Perona 2004",
        family="Neighbour graph",
        yields=("clusters",),
        views=("affinity", "spectrum", "dimensions"),
        parameters=(N_NEIGHBORS, N_CLUSTERS, RANDOM_STATE),
        seconds=lambda n, d: n * (6e-5 + (d > 7) * n * 1.2e-11 * (d + 30)),
        module="cluster.spectral",
        estimator="SpectralClustering",
    ),
    Method(
        id="kmeans",
        title="k-means",
        idea="Give each point to the nearest of k centres, and move each centre to its points' mean.",
        use_when="Groups are round clumps of similar size.",
        formula=r"\min \textstyle\sum_i \|x_i - \mu_{k(i)}\|^2",
        paper="Lloyd 1982",
        family="Centres",
        yields=("clusters",),
        views=("dimensions",),
        parameters=(N_CLUSTERS, RANDOM_STATE),
        seconds=lambda n, d: n * 4e-7 * (d + 20),
        module="cluster.kmeans",
    ),
)
