import io
import json
import runpy
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import sparse

import subspace_core as sc
from subspace_app.command import main
from subspace_core.data.readers import plain, read
from subspace_core.data.readers.workspace import Workspace, read_workspace, workspace_bytes
from subspace_core.export.formats import content_of
from subspace_core.export.table import result_table
from tests.common import normal

STORED = Path(__file__).parent / "stored"
NASTY = ["=1+1", "<img src=x>", "**x**", "'); import os", "{=2}", "</script>", "http://a.b", "007"]


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = pd.DataFrame(normal(16, 3), columns=NASTY[:3]).assign(id=range(5, 21), **{NASTY[3]: NASTY * 2})
    frame.to_csv(path := tmp_path / "it's.csv", index=False)
    return path


@pytest.fixture
def result(file):
    data = sc.load(file, label=NASTY[3], roles={"**x**": "ignored"})
    return sc.run(data.subset(np.arange(16) != 3), "spectral", n_clusters=2, n_neighbors=3)


def test_text_stays_text_and_numbers_stay_numbers(result):
    sheet = openpyxl.load_workbook(io.BytesIO(content_of(result, ".xlsx"))).active
    columns = {cells[0].value: cells[1:] for cells in sheet.columns}
    assert [cell.value for cell in columns[NASTY[3]]][-8:] == NASTY
    assert {cell.data_type for cell in columns[NASTY[3]]} == {"s"} and columns["id"][0].value == 5
    table = pd.read_parquet(io.BytesIO(content_of(result, ".parquet", np.array([0, 6]))))
    assert table[NASTY[3]].tolist() == ["=1+1", "007"] and table["id"].tolist() == [5, 12]
    report = content_of(result, ".html").decode()
    assert "<img src=x>" not in report and "Ng, Jordan" in report and "<script src" not in report
    assert (sparse.load_npz(io.BytesIO(content_of(result, ".npz"))) != result.affinity).nnz == 0


def test_the_script_and_the_recipe_repeat_the_result(result, file):
    for name in ("again.py", "recipe.json"):
        sc.save(result, name)
    runpy.run_path("again.py")
    assert main(["run", str(file), "--recipe", "recipe.json", "--out", "second.csv"]) == 0
    assert Path("result.csv").read_bytes() == Path("second.csv").read_bytes() == content_of(result, ".csv")


@pytest.mark.parametrize("name", ["shaded-shapes", "subspaces", "text"])
def test_a_workspace_reopens_whole(name):
    text = sc.Dataset(sparse.eye_array(4), ["a", None, "b", "b"], "text")
    data = (text if name == "text" else sc.generate(name)).subset(slice(1, None))
    saved = Workspace(data, {"clusters": {"method": "ssc", "alpha": 7}}, np.array([0, 2]), np.arange(len(data)) == 1)
    opened = read_workspace(workspace_bytes(saved))
    assert (opened.data.X != data.X).sum() == 0 and opened.data.image_shape == data.image_shape
    assert opened.data.classes[1] == data.classes[1] and (opened.data.classes[0] == data.classes[0]).all()
    assert (opened.data.row_numbers == data.row_numbers).all() and list(opened.data.meta) == list(data.meta)
    assert opened.recipes["clusters"]["alpha"] == 7 and opened.selection.tolist() == [0, 2] and opened.left_out[1]


def test_what_version_1_stored_still_opens(capsys):
    opened = read_workspace((STORED / "version-1.subspace").read_bytes())
    assert opened.data.X.shape == (30, 2) and opened.selection.tolist() == [1, 4]
    result = sc.run(opened.data, **opened.recipes["clusters"])
    assert main(["run", str(STORED / "version-1.subspace"), "--recipe", str(STORED / "version-1.json")]) == 0
    assert (
        pd.read_csv(io.StringIO(capsys.readouterr().out))["cluster"].tolist()
        == result_table(result)["cluster"].tolist()
    )
    assert result.measures["clustering_error"] == 0


@pytest.mark.parametrize("content", ["[]", "{", json.dumps({"version": 2, "run": {}}), '{"method": "ssc", "data": 1}'])
def test_a_bad_recipe_gets_a_sentence(file, capsys, content):
    Path("r.json").write_text(content)
    assert main(["run", str(file), "--recipe", "r.json"]) == 2 and ";" in capsys.readouterr().err


SMALL = b"title\na,b,code,kind\n1.5,,10,x\n2.5,4.5,20,y\n9.5,6.5,30,x\n3.5,9.5,50,y\n"


def test_each_decision_can_be_changed():
    assert read("a.csv", SMALL, missing="median").X[0, 1] == 6.5 and read("a.csv", SMALL, missing="zero").X[0, 1] == 0
    assert read("a.csv", SMALL, missing="drop").row_numbers.tolist() == [2, 3, 4]
    assert read("a.csv", SMALL, label="", categories="indicators").feature_names[-2:] == ("kind = x", "kind = y")
    assert read("a.csv", SMALL, roles={"code": "feature", "a": "ignored"}).feature_names == ("b", "code")
    assert read("a.csv", SMALL, header=3).feature_names[0] == "1.5" and len(read("a.csv", SMALL, points="columns")) == 2
    assert read("a.csv", "čas,ř\n1,2.5\n4,3.5".encode("cp1250"), encoding="cp1250").feature_names == ("čas", "ř")


def test_texts_distances_and_affinities_are_recognised():
    reviews = "".join(
        f"{row},the film was a {word} thing number {'x' * row}\n" for row, word in enumerate(["good", "bad"] * 3, 1)
    )
    assert "good" in read("a.csv", f"id,review\n{reviews}".encode()).feature_names
    blobs = sc.generate("blobs", n_points=40)
    distances = np.linalg.norm(blobs.X[:, None] - blobs.X, axis=2)
    for matrix, kind in ((distances, "distances"), (np.exp(-9 * distances**2), "affinities")):
        data = read("a.csv", pd.DataFrame(matrix).to_csv(index=False, header=False).encode())
        assert data.kind == kind and sc.run(data.replace(y=blobs.y), "auto-cluster", n_clusters=4).measures["ari"] == 1


@pytest.mark.parametrize("tail", ["", "\n", "Total,1,2,3,\n", ",,,,\n9,1,1,1,a\n", "9,1 200.5,1,1,a\n", "9,NA,?,1,b\n"])
def test_the_quick_reader_of_large_files_agrees_with_the_careful_one(monkeypatch, tail):
    frame = pd.DataFrame(normal(300, 3), columns=list("uvw")).assign(group=list("ab") * 150)
    content = ("A title\n" + frame.rename(index="{:04}".format).to_csv(index_label="id") + tail).encode()
    careful = read("a.csv", content)
    monkeypatch.setattr(plain, "_LARGE", 0)
    assert tail or plain.read_plain(content, plain.Options())
    quick = read("a.csv", content)
    assert (quick.digest, quick.notes) == (careful.digest, careful.notes)


def test_a_large_file_with_decimal_commas_keeps_its_thousands(monkeypatch):
    monkeypatch.setattr(plain, "_LARGE", 0)
    content = "price\tstock\n" + "".join(f"{row},5\t1.{100 + row}\n" for row in range(300))
    assert read("a.tsv", content.encode()).X[0].tolist() == [0.5, 1100]
