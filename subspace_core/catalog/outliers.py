"""The outlier methods."""

from dataclasses import replace
from typing import Any

from subspace_core.catalog.method import Method
from subspace_core.parameters import ALPHA, N_CLUSTERS, N_COMPONENTS, RANDOM_STATE, SUBSPACE_DIM, Parameter

THRESHOLD = Parameter(
    "threshold",
    "Threshold",
    "Rows with a higher score are flagged. 1 is the cut-off that the data suggests. Moving it refits nothing.",
    1.0,
    "float",
    usual=(0.3, 3),
)
_CONTAMINATION = Parameter(
    "contamination",
    "Share to flag",
    "Flag this share of the rows, in place of the threshold.",
    None,
    "float",
    1e-6,
    0.5,
    (0.001, 0.5),
    "log",
    if_none="off",
    advanced=True,
)
_DIMENSION = replace(
    SUBSPACE_DIM, help="The dimension of the flat that ordinary rows lie near.", usual=(1, 40), advanced=False
)
_VIEWS = ("reason", "scores", "roc", "precision")


def _method(parameters: tuple[Parameter, ...], views: tuple[str, ...] = _VIEWS, **fields: Any) -> Method:
    every = (THRESHOLD, *parameters, _CONTAMINATION)
    return Method(yields=("outliers",), family="Outliers", views=views, parameters=every, in_front=True, **fields)


OUTLIERS = (
    _method(
        (
            Parameter(
                "rescale",
                "Rescale by the core",
                "Measure each column by its spread among the ordinary rows.",
                True,
                "bool",
                by_kind=dict.fromkeys(("images", "video", "tracks", "text", "distances"), False),
                advanced=True,
            ),
            RANDOM_STATE,
        ),
        id="auto-outliers",
        ignores_units=True,
        title="Automatic",
        idea="Find the ordinary rows, then measure how far each row is from their subspace and from the nearest ones.",
        use_when="You do not yet know what makes a row odd.",
        formula=r"z_\text{subspace}^2 + z_\text{neighbours}^2 + z_\text{direction}^2 + z_\text{density}^2",
        paper="Built on Hubert, Rousseeuw and Vanden Branden 2005, and Breunig and others 2000",
        seconds=lambda n, d: 0.1 + n * 4e-7 * (d + 50),
        module="outliers.auto",
        estimator="AutoOutliers",
        linear=True,
    ),
    _method(
        (_DIMENSION, RANDOM_STATE),
        id="pca-outliers",
        title="Robust subspace",
        idea="A point is odd if it lies far from the subspace of the others, or far out inside it.",
        use_when="Ordinary rows form one cloud, with correlated columns.",
        formula=r"\textstyle\sum_j t_j^2 / \lambda_j + \|e\|^2 / \sigma^2",
        paper="Hubert, Rousseeuw and Vanden Branden 2005; Tipping and Bishop 1999",
        seconds=lambda n, d: 2e-8 * n * d + 1e-9 * min(n, 20_000) * d * min(n, d),
        module="outliers.pca",
        estimator="PCAOutliers",
    ),
    _method(
        (
            replace(N_CLUSTERS, title="Subspaces", help="How many subspaces there are.", usual=(1, 30)),
            _DIMENSION,
            RANDOM_STATE,
        ),
        id="union-outliers",
        title="Union of subspaces",
        idea="Measure each point against the nearest of several subspaces.",
        use_when="Ordinary rows lie on several flats, and odd ones between them.",
        formula=r"\min_k \; d_k(x) / \text{cut-off}_k",
        paper="After Hubert, Rousseeuw and Vanden Branden 2005",
        seconds=lambda n, d: 0.5 + 2e-7 * n * d,
        module="outliers.union",
        estimator="UnionOutliers",
        linear=True,
    ),
    _method(
        (
            Parameter(
                "width",
                "Width",
                "The kernel's reach, in median distances. A narrower one follows tighter curves.",
                0.7,
                "float",
                0.01,
                100,
                (0.1, 10),
                "log",
            ),
            replace(
                N_COMPONENTS, help="How many axes describe the ordinary rows.", default=30, high=200, usual=(1, 100)
            ),
            RANDOM_STATE,
        ),
        id="kernel-pca-outliers",
        title="Kernel PCA",
        idea="Measure the distance from a subspace in a kernel's feature space, which is a curved surface in the data.",
        use_when="Ordinary rows lie on a curve or a curved sheet.",
        formula=r"\|\phi(x) - \bar\phi\|^2 - \|y(x)\|^2",
        paper="Hoffmann 2007",
        seconds=lambda n, d: 0.5 + n * 2e-7 * (d + 100),
        module="outliers.kernel_pca",
        estimator="KernelPCAOutliers",
    ),
    _method(
        (
            replace(ALPHA, default=5),
            Parameter("l1_ratio", "ℓ1 share", "Less gives a denser graph.", 0.95, "float", 0.05, 1, advanced=True),
            Parameter(
                "n_steps",
                "Steps",
                "A longer walk drains outliers more fully, but also inliers that are seldom cited.",
                1000,
                low=1,
                high=100_000,
                usual=(1, 1000),
                scale="log",
            ),
        ),
        id="r-graph",
        title="Random walk (R-graph)",
        idea="Walk from each point to those that rebuild it. Inliers cite only inliers, so outliers are left empty.",
        use_when="Ordinary rows lie on subspaces through the origin, such as one person's faces.",
        formula=r"\bar\pi = \tfrac1T \textstyle\sum_t \pi_0 P^t, \quad P_{ij} = |c_{ij}| / \|c_i\|_1",
        paper="You, Robinson and Vidal 2017",
        seconds=lambda n, d: n * (3e-4 + 3e-6 * d + n * 2e-10 * (d + 100)),
        module="outliers.r_graph",
        estimator="RGraphOutliers",
        linear=True,
    ),
    _method(
        (
            Parameter(
                "sparsity",
                "Sparsity",
                "A larger value calls fewer cells corrupt, and allows a higher rank.",
                1.0,
                "float",
                0.01,
                100,
                (0.2, 5),
                "log",
            ),
        ),
        views=("reason", "cells", *_VIEWS[1:]),
        id="robust-pca",
        title="Corrupt cells (robust PCA)",
        idea="Split the table into a low-rank part and a few wrong cells.",
        use_when="Single cells are wrong, rather than whole rows, and there are many columns.",
        formula=r"\min \|L\|_* + \lambda \|S\|_1 \text{ with } X = L + S",
        paper="Candès, Li, Ma and Wright 2011",
        seconds=lambda n, d: n * d * (1e-6 + 4e-9 * min(n, d)) + 6e-9 * min(n, d) ** 3,
        module="outliers.robust_pca",
        estimator="RobustPCA",
        linear=True,
    ),
)
