"""auto-cluster's errors and times, with one set of defaults: python -m benchmarks.auto_cluster FOLDER"""

import sys
import time
from pathlib import Path

import numpy as np

import subspace_core as sc
from benchmarks.timing import table_head, table_row
from subspace_core.data.samples import SAMPLES
from subspace_core.stages import CACHE
from subspace_core.studies.sources import hopkins_tracks, yale_faces


def row(title, sets):
    outcomes, choices = [], set()
    for data in sets:
        CACHE.clear()
        start = time.perf_counter()
        result = sc.run(data, "auto-cluster", n_clusters=len(data.classes[1]))
        outcomes.append((100 * result.measures["clustering_error"], time.perf_counter() - start))
        choices.add(f"`{result.used['method']}` on `{result.used['prepare']}`")
    table_row(
        title, f"{np.mean(outcomes, axis=0)[0]:.2f}", f"{np.mean(outcomes, axis=0)[1]:.1f}", "; ".join(sorted(choices))
    )


def unions(count, seed):
    rng = np.random.default_rng(seed)
    for _ in range(count):
        k, ambient = int(rng.integers(2, 11)), int(rng.choice([10, 20, 30, 50, 100]))
        dims = rng.integers(1, min(ambient // 3, 9) + 1, k if rng.random() < 0.5 else 1).tolist()
        shape = {"n_points": rng.integers(40, 200, k).tolist(), "noise": rng.choice([0, 0.01, 0.05, 0.1, 0.2])}
        yield sc.generate(
            "subspaces", n_subspaces=k, ambient_dim=ambient, dims=dims, random_state=rng.integers(2**31), **shape
        )


def main(folder):
    sc.run(sc.generate("subspaces", noise=0.5, n_points=300, random_state=9), "auto-cluster")
    faces, seeds = yale_faces(folder), range(100, 105)
    table_head("data", "error, %", "seconds", "chosen")
    row("Yale B, 38 people", [faces])
    row("Yale B, three groups of ten", [faces.subset(faces.classes[0] // 10 == group) for group in range(3)])
    row("Hopkins 155", hopkins_tracks(folder))
    for name in ("coil20", "orl", "mnist10k", "text_classic3", "genes_khan"):
        row(name, [sc.load(folder / f"{name}.npz")])
    for name in ("rings", "moons", "blobs", "trefoils"):
        row(name, [sc.generate(name, random_state=seed) for seed in seeds])
    for title, shape in {
        "2 planes in 3D, noise 0.005": {"n_subspaces": 2, "dims": 2, "ambient_dim": 3, "noise": 0.005, "angle": None},
        "5 x 6D in 9D, noise 0.01": {"dims": 6, "ambient_dim": 9, "noise": 0.01, "n_points": 200},
        "2,000 x 100, noise 0.5": {"n_subspaces": 10, "n_points": 200, "ambient_dim": 100, "dims": 10, "noise": 0.5},
    }.items():
        row(title, [sc.generate("subspaces", random_state=seed, **shape) for seed in seeds])
    for sample in SAMPLES.values():
        row(sample.title, [sample.load()])
    right = [sc.run(data, "auto-cluster").measures["n_clusters"] == len(data.classes[1]) for data in unions(100, 77)]
    print(f"\nThe number of subspaces was found in {sum(right)} of {len(right)} unions.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
