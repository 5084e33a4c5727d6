"""The other ways to cluster subspaces."""

from dataclasses import replace
from typing import Any

from subspace_core.catalog.method import Method
from subspace_core.limits import PAIRWISE_POINTS
from subspace_core.parameters import (
    AFFINE,
    ALPHA,
    CUT,
    N_ANCHORS,
    N_CLUSTERS,
    N_NEIGHBORS,
    RANDOM_STATE,
    SUBSPACE_DIM,
    Parameter,
)

_SHAPE = (N_CLUSTERS, replace(SUBSPACE_DIM, by_kind={"tracks": 3}, advanced=False), AFFINE)
_CUTTING = (N_CLUSTERS, AFFINE, SUBSPACE_DIM, CUT, N_ANCHORS, RANDOM_STATE)
_STARTS = Parameter(
    "n_starts", "Starts", "More starts escape more poor optima.", 20, low=1, high=1000, usual=(1, 100), advanced=True
)
_FLAT_VIEWS = ("dimensions", "bases")
_GRAPH_VIEWS = ("affinity", "spectrum", *_FLAT_VIEWS)


def _rival(id: str, views: tuple[str, ...], **fields: Any) -> Method:
    module = f"cluster.{id.replace('-', '_')}"
    return Method(id=id, yields=("clusters",), views=views, module=module, linear=True, **fields)


def _positive(
    name: str, title: str, help: str, default: float | None, usual: tuple[float, float], **more: Any
) -> Parameter:
    return Parameter(name, title, help, default, "float", 1e-6, 1e6, usual, "log", **more)


def _pairs(rows: int) -> int:
    """More points than this are refused at once."""
    return min(rows, PAIRWISE_POINTS) ** 2


RIVALS = (
    _rival(
        "lsr",
        _GRAPH_VIEWS,
        title="Least squares (LSR)",
        idea="Rebuild each point from all the others by ridge regression.",
        use_when="Subspaces are nearly independent and noisy, and SSC's graph is too sparse.",
        formula=r"\min_{c_i = 0} \|x_i - \textstyle\sum_j c_j x_j\|^2 + \lambda \|c\|^2",
        paper="Lu and others 2012",
        family="Self-expression",
        parameters=(
            _positive(
                "ridge",
                "Ridge",
                "Relative to the points' mean squared length. Raise it for noisy data.",
                0.3,
                (1e-5, 100),
                by_kind={"tracks": 0.0005},
            ),
            replace(
                N_NEIGHBORS,
                help=f"How many of its largest weights a point keeps. All means 50 above {PAIRWISE_POINTS:,} points.",
                default=None,
                if_none="all",
            ),
            *_CUTTING,
        ),
        seconds=lambda n, d: 2e-7 * _pairs(n) + 2e-11 * n * n * (d + 100),
        estimator="LeastSquaresSubspaceClustering",
    ),
    _rival(
        "ensc",
        _GRAPH_VIEWS,
        title="Elastic net (EnSC)",
        idea="SSC with a little ridge, which links each point to more of its own subspace.",
        use_when="SSC splits a subspace into pieces.",
        formula=r"\min \tfrac12 \|x_i - cX\|^2 + \lambda_i (\|c\|_1 + \tfrac{1 - \tau}{2 \tau} \|c\|^2)",
        paper="You, Li, Robinson and Vidal 2016",
        family="Self-expression",
        parameters=(
            replace(ALPHA, by_kind={"tracks": 10_000, "text": 5}),
            Parameter("l1_ratio", "ℓ1 share", "τ: 1 is SSC; less gives a denser graph.", 0.9, "float", 0.05, 1),
            *_CUTTING,
        ),
        seconds=lambda n, d: n * (3e-4 + 3e-6 * d + n * 2e-10 * (d + 100)),
        estimator="ElasticNetSubspaceClustering",
    ),
    _rival(
        "ssc-omp",
        _GRAPH_VIEWS,
        title="Matching pursuit (SSC-OMP)",
        idea="Rebuild each point greedily, adding the point that best fits what is left.",
        use_when="The subspaces' dimension is known, and there is little noise.",
        formula=r"\min \|x_i - cX\|^2 \text{ with } \|c\|_0 \le s",
        paper="You, Robinson and Vidal 2016",
        family="Self-expression",
        parameters=(
            replace(
                N_NEIGHBORS,
                help="How many points rebuild each; about the subspaces' dimension is best.",
                high=100,
                by_kind={"tracks": 4},
            ),
            *_CUTTING,
        ),
        seconds=lambda n, d: n * (5e-5 + n * 2e-10 * (d + 50)),
        estimator="MatchingPursuitSubspaceClustering",
    ),
    _rival(
        "lrr",
        (*_GRAPH_VIEWS, "cleaned"),
        title="Low rank (LRR)",
        idea="Rebuild all points at once, with the weight matrix of least nuclear norm.",
        use_when="Subspaces are independent, and some whole rows are spoilt.",
        formula=r"\min \|C\|_* + \lambda \textstyle\sum_i \|x_i - c_i X\|",
        paper="Liu and others 2013; Favaro, Vidal and Ravichandran 2011",
        family="Self-expression",
        parameters=(
            _positive("fidelity", "Fidelity", "λ: lower it for noisy data.", 1.0, (0.01, 100), by_kind={"tracks": 15}),
            Parameter(
                "error",
                "Errors",
                "rows: some points are spoilt (LRR). noise: all are a little off (LRSC).",
                "rows",
                "choice",
                choices=("rows", "noise"),
                advanced=True,
            ),
            *_CUTTING,
        ),
        most_rows=PAIRWISE_POINTS,
        seconds=lambda n, d: 3e-7 * _pairs(n) + 1e-5 * min(n, PAIRWISE_POINTS) * min(d, 400),
        estimator="LowRankRepresentation",
    ),
    _rival(
        "k-subspaces",
        _FLAT_VIEWS,
        title="K-subspaces",
        idea="Give each point to the nearest of k flats, and refit each flat to its points.",
        use_when="A few flats of known dimension cross each other, even in few dimensions.",
        formula=r"\min \textstyle\sum_i \min_k \operatorname{dist}(x_i, F_k)^2",
        paper="Bradley and Mangasarian 2000; Tseng 2000",
        family="Fitted flats",
        parameters=(*_SHAPE, _STARTS, RANDOM_STATE),
        seconds=lambda n, d: 0.5 + 5e-7 * n * (d + 50),
        estimator="KSubspaces",
    ),
    _rival(
        "median-k-flats",
        _FLAT_VIEWS,
        title="Median K-flats",
        idea="K-subspaces with unsquared distances, fitted one point at a time.",
        use_when="K-subspaces would do, but for many outliers.",
        formula=r"\min \textstyle\sum_i \min_k \operatorname{dist}(x_i / \|x_i\|, F_k)",
        paper="Zhang, Szlam and Lerman 2009",
        family="Fitted flats",
        parameters=(*_SHAPE, _STARTS, RANDOM_STATE),
        seconds=lambda n, d: 0.5 + 1e-6 * n * (d + 50),
        estimator="MedianKFlats",
    ),
    _rival(
        "mppca",
        _FLAT_VIEWS,
        title="Mixture of PPCA",
        idea="Fit Gaussians that are wide along a flat and thin across it.",
        use_when="Flats cross, and differ in dimension or in noise.",
        formula=r"\max \textstyle\sum_i \ln \sum_k \pi_k N(x_i; \mu_k, L_k L_k^\top + \sigma_k^2 I)",
        paper="Tipping and Bishop 1999",
        family="Fitted flats",
        parameters=(
            *_SHAPE[:2],
            replace(AFFINE, default=True),
            Parameter(
                "start",
                "Start from",
                "The clusters that the first step is fitted to.",
                "k-subspaces",
                "choice",
                choices=("k-subspaces", "ssc"),
                advanced=True,
            ),
            _STARTS,
            RANDOM_STATE,
        ),
        seconds=lambda n, d: 0.5 + 2e-6 * n * (min(d, 200) + 50),
        estimator="MixtureOfPPCA",
    ),
    _rival(
        "ransac",
        _FLAT_VIEWS,
        title="RANSAC",
        idea="Draw flats through random points, take out the one with most points near it, and repeat.",
        use_when="There are few flats, of low dimension, among outliers.",
        formula=r"\max_F \#\{i : \operatorname{dist}(x_i, F) < \tau\}",
        paper="Fischler and Bolles 1981",
        family="Fitted flats",
        parameters=(
            *_SHAPE,
            _positive(
                "threshold",
                "Threshold",
                "τ, as a share of the points' typical length: about three times the noise.",
                None,
                (1e-4, 1),
                if_none="estimated",
            ),
            RANDOM_STATE,
        ),
        seconds=lambda n, d: 0.5 + 1e-7 * n * (d + 50),
        estimator="RansacFlats",
    ),
    _rival(
        "gpca",
        _FLAT_VIEWS,
        title="Generalised PCA",
        idea="Fit polynomials that vanish on the data; their gradients are normal to the subspaces.",
        use_when="There are two or three subspaces of low dimension, and almost no noise.",
        formula=r"p(x) = \textstyle\prod_k b_k^\top x = 0",
        paper="Vidal, Ma and Sastry 2005",
        family="Fitted flats",
        parameters=_SHAPE,
        seconds=lambda n, d: 0.2 + 1e-7 * _pairs(n) + 1e-5 * n,
        estimator="GeneralizedPCA",
    ),
    _rival(
        "alc",
        _FLAT_VIEWS,
        title="Lossy compression (ALC)",
        idea="Start from single points, and keep merging the two groups that are cheapest to describe together.",
        use_when="Flats differ in dimension, and there are a few hundred points.",
        formula=r"\tfrac{m + D}{2} \log_2 \det(I + \tfrac{D}{m \varepsilon^2} Z^\top Z) - m \log_2 \tfrac{m}{n}",
        paper="Ma, Derksen, Hong and Wright 2007",
        family="Fitted flats",
        parameters=(
            *_SHAPE,
            _positive(
                "distortion",
                "Distortion",
                "ε, as a share of the points' typical length: about the noise.",
                None,
                (1e-4, 1),
                if_none="voted",
            ),
            RANDOM_STATE,
        ),
        seconds=lambda n, d: 2e-8 * (min(n, 600) * min(d, 30)) ** 2 + 1e-5 * n,
        estimator="LossyCompressionClustering",
    ),
    _rival(
        "lsa",
        _GRAPH_VIEWS,
        title="Local subspaces (LSA)",
        idea="Fit a subspace to each point's neighbours, and link points whose fits are parallel.",
        use_when="Subspaces are densely sampled and meet only at the origin.",
        formula=r"W_{ij} = \exp(-\textstyle\sum_m \sin^2 \theta_m)",
        paper="Yan and Pollefeys 2006",
        family="Subspace affinity",
        parameters=(
            *_SHAPE,
            replace(N_NEIGHBORS, help="How many each fit takes.", default=None, high=100, if_none="dimension + 2"),
        ),
        most_rows=PAIRWISE_POINTS,
        seconds=lambda n, d: 3e-7 * _pairs(n),
        estimator="LocalSubspaceAffinity",
    ),
    _rival(
        "scc",
        _GRAPH_VIEWS,
        title="Spectral curvature (SCC)",
        idea="Link two points if they lie flat with the same random tuples of other points.",
        use_when="A few flats of one low dimension cross each other.",
        formula=r"W = A A^\top, \quad A_{it} = e^{-\kappa(x_i, t) / 2s}",
        paper="Chen and Lerman 2009",
        family="Subspace affinity",
        parameters=(*_SHAPE, RANDOM_STATE),
        most_rows=PAIRWISE_POINTS,
        seconds=lambda n, d: 1.5e-6 * _pairs(n),
        estimator="SpectralCurvatureClustering",
    ),
    _rival(
        "slbf",
        _GRAPH_VIEWS,
        title="Local best-fit flats (SLBF)",
        idea="Fit a flat to each point's best-sized neighbourhood, and link points that lie near each other's.",
        use_when="Flats are affine and densely sampled.",
        formula=r"W_{ij} \sim \exp(-\operatorname{dist}(x_i, F_j) \operatorname{dist}(x_j, F_i) / 2 \sigma_i^2)",
        paper="Zhang, Szlam, Wang and Lerman 2012",
        family="Subspace affinity",
        parameters=_SHAPE,
        most_rows=PAIRWISE_POINTS,
        seconds=lambda n, d: 8e-7 * _pairs(n),
        estimator="SpectralLocalBestFitFlats",
    ),
    _rival(
        "rsim",
        _GRAPH_VIEWS,
        title="Shape interaction (RSIM)",
        idea="Link points whose rows in the data's SVD point the same way, at the rank that cuts most clearly.",
        use_when="Subspaces are independent, as rigid motions nearly are.",
        formula=r"W_{ij} = \cos(u_i, u_j)^\gamma",
        paper="Ji, Salzmann and Li 2015",
        family="Subspace affinity",
        parameters=(*_SHAPE, Parameter("power", "Power", "γ: more quietens weak links.", 3.8, "float", 3.5, 4.5)),
        most_rows=PAIRWISE_POINTS,
        seconds=lambda n, d: 2e-6 * _pairs(n),
        estimator="RobustShapeInteraction",
    ),
)
