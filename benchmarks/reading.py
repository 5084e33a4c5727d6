"""Loading a 100,000 x 100 CSV, beside pandas with its defaults: python -m benchmarks.reading"""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import subspace_core as sc
from benchmarks.timing import fastest, table_head, table_row

if __name__ == "__main__":
    X = np.random.default_rng(0).normal(size=(100_000, 100))
    frames = {
        "17 digits": pd.DataFrame(X),
        "4 decimals, with names and labels": pd.DataFrame(X.round(4)).assign(
            id=range(10**5), group=["a", "b"] * 50_000
        ),
        "whole numbers": pd.DataFrame((X * 50).astype(int)),
    }
    table_head("cells", "ours, s", "pandas, s", "ratio")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "table.csv"
        for title, frame in frames.items():
            frame.rename(columns=lambda name: f"v{name}" if isinstance(name, int) else name).to_csv(file, index=False)
            ours, theirs = fastest(lambda: sc.load(file))[0], fastest(lambda: pd.read_csv(file))[0]
            table_row(title, ours, theirs, f"{theirs / ours:.1f}x")
