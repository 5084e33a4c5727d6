"""The embedding methods."""

from subspace_core.catalog.method import Method
from subspace_core.parameters import N_COMPONENTS

EMBEDDING = (
    Method(
        id="pca",
        title="PCA",
        idea="Project onto the directions in which the data varies most.",
        use_when="Always first: it is quick, and distances on its axes are real.",
        formula=r"\max_{V^\top V = I} \operatorname{tr}(V^\top S V)",
        paper="Pearson 1901; Hotelling 1933",
        family="Linear",
        yields=("embedding",),
        views=("scree", "loadings"),
        parameters=(N_COMPONENTS,),
        seconds=lambda n, d: n * d * (1e-8 + 2e-11 * min(n, d)),
        module="embed.pca",
        estimator="PCA",
    ),
)
