"""SSC's other forms against the textbook ADMM, and two rivals against scikit-learn.

python -m benchmarks.ssc_forms FOLDER   (the folder with yaleb.npz and hopkins155.npz)
"""

import sys
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import ElasticNet, orthogonal_mp

import subspace_core as sc
from benchmarks.timing import fastest, table_head, table_row
from subspace_core.arrays import unit_rows
from subspace_core.cluster import ensc, ssc_omp
from subspace_core.cluster.assemble import subspace_labels
from subspace_core.cluster.flats import subspace_gaps
from subspace_core.cluster.spectral_cut import Graph
from subspace_core.measures.agreement import wrong_rows
from subspace_core.solvers.graphs import representation_affinity
from subspace_core.stages import Stage
from subspace_core.studies.sources import hopkins_tracks, yale_faces
from tests.references import ssc_admm


def textbook(data, alpha, error, affine):
    affinity = representation_affinity(sparse.csr_array(ssc_admm(data.X, alpha, error, affine)), 0.7 if affine else 1)
    graph = Graph(Stage(data.X), Stage(affinity), subspace_gaps)
    return subspace_labels(graph, len(data.classes[1]), "direct", 0)[0].value


def compare(title, sets, *form):
    def error(found):
        return 100 * float(
            np.mean([wrong_rows(data.classes[0], each).mean() for data, each in zip(sets, found, strict=True)])
        )

    theirs, found = fastest(lambda: [textbook(data, *form) for data in sets])
    for solver in ("exact", "published"):
        models = [sc.SparseSubspaceClustering(len(data.classes[1]), *form, solver) for data in sets]
        models[0].fit(sets[0].X)
        ours, labels = fastest(
            lambda models=models: [m.fit_predict(data.X) for m, data in zip(models, sets, strict=True)]
        )
        table_row(f"{title}, {solver}", ours, theirs, theirs / ours, error(labels), error(found))


def one_by_one(X, solve):
    return [solve(np.delete(X, row, axis=0).T, X[row]) for row in range(len(X))]


def elastic_net(atoms, point):
    penalty = np.abs(point @ atoms).max() / 50 / 0.9 / len(point)
    return ElasticNet(penalty, l1_ratio=0.9, fit_intercept=False, max_iter=10_000).fit(atoms, point).coef_


def main(folder):
    faces = yale_faces(folder)
    table_head("case", "ours, s", "peer, s", "ratio", "our error, %", "peer's error, %")
    compare("sparse errors, 640 x 2,016", [faces.subset(faces.classes[0] < 10)], 20, "sparse", False)
    compare("affine, Hopkins 155", hopkins_tracks(folder), 800, "noise", True)
    X = unit_rows(sc.generate("subspaces", n_subspaces=10, n_points=100, ambient_dim=50, dims=6, random_state=3).X)
    for title, ours, theirs in (
        ("EnSC", lambda: ensc.represent(X, 50, 0.9), elastic_net),
        (
            "SSC-OMP",
            lambda: ssc_omp.represent(X, 10),
            lambda atoms, point: orthogonal_mp(atoms, point, n_nonzero_coefs=10),
        ),
    ):
        ours()
        times = fastest(ours)[0], fastest(lambda theirs=theirs: one_by_one(X, theirs))[0]
        table_row(f"{title}, 1,000 x 50", *times, times[1] / times[0], "", "")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
