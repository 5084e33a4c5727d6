import io

import numpy as np
import pandas as pd
import pytest

import subspace_core as sc
from subspace_app.command import main


@pytest.fixture
def table(tmp_path):
    data = sc.generate("three-subspaces")
    frame = pd.DataFrame(data.X, columns=list("uvw"))
    frame.insert(0, "id", [f"{row:04}" for row in range(len(data))])
    frame["=note"] = ["=1+1", "<img src=x>", "-5", 'a "b",\nc'] + [f"row {row}" for row in range(4, len(data))]
    frame["cluster"] = data.y
    frame.to_csv(tmp_path / "in.csv", index=False)
    return tmp_path / "in.csv"


def test_case_20_every_row_comes_back_with_its_other_columns(table, capsys):
    assert main(["run", str(table), "--method", "ssc", "--set", "n_clusters=3", "--set", "alpha=20"]) == 0
    out = pd.read_csv(io.StringIO(capsys.readouterr().out), dtype={"id": str})
    result = sc.run(sc.load(table), "ssc", n_clusters=3, alpha=20)
    assert list(out) == ["id", "'=note", "cluster (2)", "cluster", "dim1", "dim2", "dim3"]
    assert out["id"].tolist() == [f"{row:04}" for row in range(320)]
    assert out["'=note"][:4].tolist() == ["'=1+1", "<img src=x>", "-5", 'a "b",\nc']
    np.testing.assert_array_equal(out["cluster"], result.labels)
    np.testing.assert_allclose(out[["dim1", "dim2", "dim3"]], result.embedding)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("a,b\nx,y\nz,w\n", "no numeric column"),
        ("a,b\n1,inf\n2,3\n", "infinite"),
        ("a,b\n1,2\n", "one row"),
        ("a,b\n1,2\n3,5\n", "3 clusters cannot be made from 2 points"),
    ],
)
def test_bad_input_gets_one_sentence_and_loses_nothing(tmp_path, capsys, text, cause):
    (tmp_path / "in.csv").write_text(text)
    (tmp_path / "out.csv").write_text("earlier")
    words = [
        "run",
        str(tmp_path / "in.csv"),
        "--method",
        "ssc",
        "--set",
        "n_clusters=3",
        "--out",
        str(tmp_path / "out.csv"),
    ]
    assert main(words) == 2
    message = capsys.readouterr().err
    assert cause in message and ";" in message and message.count("\n") == 1
    assert (tmp_path / "out.csv").read_text() == "earlier"


def test_the_input_is_never_overwritten(table):
    before = table.read_bytes()
    assert main(["run", str(table), "--method", "pca", "--out", str(table)]) == 2 and table.read_bytes() == before


def test_missing_places_are_named(table, capsys):
    assert main([str(table.parent / "absent")]) == 2
    assert main(["run", str(table), "--method", "pca", "--out", str(table.parent / "absent" / "out.csv")]) == 2
    assert capsys.readouterr().err.count("absent") == 2
