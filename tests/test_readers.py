import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import subspace_core as sc
from subspace_core.data.readers import read
from tests.common import normal, seeds

CLEAN = (
    "id,name,length,mass,species\n7,Zoë,1.5,1200.25,a\n8,Bo,-2.25,980.5,b\n9,Cy,,3100,a\n12,Di,4,45.5,b\n13,Ed,5,7,b\n"
)
EXPECTED = [[1.5, 1200.25], [-2.25, 980.5], [np.nan, 3100], [4, 45.5], [5, 7]]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
SAVED = {
    "clean": CLEAN.encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "UTF-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "old Mac": CLEAN.replace("\n", "\r").encode(),
    "decimal commas": EUROPEAN.encode(),
    "thousands": EUROPEAN.replace("1200", "1.200").replace("3100", "3.100").encode(),
    "sep line": f"sep=;\n{EUROPEAN}".encode(),
    "titles": f"Survey, 2024\nMeasured by us\n\n{CLEAN}".encode(),
    "padded title": f"Survey,,,,\n,,,,\n{CLEAN}".encode(),
    "units": CLEAN.replace("species\n", "species\n,,mm,g,\n").encode(),
    "empty rows": CLEAN.replace("\n", "\n\n,,,,\n").encode(),
    "totals and notes": f"{CLEAN}Total,,8.25,5333.25,\nSource: our own\n".encode(),
    "spaces": CLEAN.replace(",", ", ").encode(),
    "trailing separator": CLEAN.replace("\n", ",\n").encode(),
    "missing spelled out": CLEAN.replace(",,", ",N/A,").encode(),
    "capitals": CLEAN.replace("id,", "ID,").replace("species", "SPECIES").encode(),
    "accounting": CLEAN.replace("-2.25", "(2.25)").replace("1200.25", '"$1,200.25"').encode(),
}


def csv(text, **options):
    return read("a.csv", text.encode(), **options)


def npz(**arrays):
    stream = io.BytesIO()
    np.savez(stream, **arrays)
    return stream.getvalue()


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_alike_however_it_was_saved(way):
    data = read("a.CSV", SAVED[way])
    np.testing.assert_array_equal(data.X, EXPECTED)
    assert data.y.tolist() == list("ababb") and data.feature_names == ("length", "mass")
    assert data.meta["name"].tolist() == ["Zoë", "Bo", "Cy", "Di", "Ed"]


@given(seeds, st.integers(2, 30), st.integers(1, 6), st.sampled_from(",;\t| "), st.booleans(), st.booleans())
def test_any_matrix_comes_back_exactly(seed, rows, columns, separator, headed, commas):
    X = normal(rows, columns, seed=seed) * 10.0 ** (seed % 13 - 6)
    lines = [[f"c{j}" for j in range(columns)]] * headed + [list(map(repr, row)) for row in X.tolist()]
    text = "\n".join(map(separator.join, lines))
    commas = commas and separator != "," and (headed or columns > 1)
    np.testing.assert_array_equal(csv(text.replace(".", ",") if commas else text).X, X)


@pytest.mark.parametrize(
    ("text", "features", "label"),
    [
        ("x,y\n1,0\n2,1\n4,0\n3,1\n", ("x", "y"), None),
        ("x1,x2,y\n1,5,0\n2,3,1\n4,4,0\n3,9,1\n", ("x1", "x2"), "y"),
        (",0,1,2\n0,.5,.1,.2\n1,.7,.3,.1\n", ("0", "1", "2"), None),
        ("a,b\nr1,.5,.1\nr2,.7,.3\n", ("a", "b"), None),
        ("country,2019,2020,2021\nA,.5,.1,3\nB,.7,.3,4\n", ("2019", "2020", "2021"), None),
        ("PatientID,zip,a,b\n71,02134,1,2\n35,10001,3,1\n", ("a", "b"), None),
        ("".join(f"{i / 7},{i % 5 / 3},{i % 2}\n" for i in range(9)), ("column 1", "column 2"), "column 3"),
    ],
)
def test_identifiers_and_labels_stay_out_of_the_features(text, features, label):
    data = csv(text)
    assert data.feature_names == features and (data.label_name if data.y is not None else None) == label


def test_the_label_can_be_chosen_or_switched_off():
    assert csv(CLEAN, label="Mass").feature_names == ("length",) and csv(CLEAN, label="").y is None


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", b",,\n,,\n", "is empty"),
        ("a.csv", b"a,b\nx,y\nz,w\n", "no numeric column"),
        ("a.csv", b"a,b\n1,2\n", "only one row"),
        ("a.csv", b"a,b\n1,2\n3,-inf\n", "line 3, column “b”, is infinite"),
        ("a.csv", b"a,b\n1,2\n3,<0.1\n4,5\n", "line 3, column “b”, is not a number"),
        ("a.csv", b"about 1.5,2.5,3.5\n1.1,2,3\n4,5.1,6\n7,8,9.1\n", "line 1, column “column 1”, is not a number"),
        ("a.csv", b"a;b\n1.234;2\n5.678;3\n", "decimal mark or a thousands"),
        ("a.csv", b'a,b\n1,2\n3,"4\n', "never closed"),
        ("a.csv", b"a,b\n" + b"1,2\n" * 9 + b"1,2,3\n", "Line 11 has more cells"),
        ("a.csv", npz(X=np.eye(2)), "not text"),
        ("a.pdf", b"x", "not a kind of file"),
        ("a.npz", npz(X=np.eye(9))[:200], "cut short"),
        ("a.npz", npz(X=np.array([{}, {}])), "unsafe"),
        ("a.npz", npz(A=np.eye(2), B=np.eye(2)), "several tables"),
        ("a.npz", npz(X=np.eye(2), y=[1, 2, 3]), "one for each row"),
        ("a.npz", npz(X=np.eye(2), image_shape=[3, 3]), "image shape"),
        ("a.npz", npz(X=[[1, np.inf], [1, 2]]), "infinite"),
        ("a.npz", npz(data=[1], indices=[9], indptr=[0, 1, 1], shape=[2, 2]), "do not fit together"),
        ("a.npz", npz(**{"p/X": np.eye(2), "q/X": np.eye(2)}), "choose the part: p and q"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_its_cause(name, content, cause):
    with pytest.raises(sc.InputError, match=cause):
        read(name, content)


@given(st.text('1.,;-e"a \n\t', max_size=40))
def test_no_text_crashes_the_reader(text):
    try:
        assert len(csv(text)) >= 2
    except sc.InputError as error:
        assert "\n" not in str(error)


def test_npz_brings_images_labels_and_other_columns():
    for content in (
        npz(X=np.ones((4, 6)), image_shape=(2, 3), y=list("abab"), age=range(4)),
        npz(images=np.ones((4, 2, 3)), Labels=list("abab"), age=range(4)),
    ):
        data = read("a.npz", content)
        assert (data.kind, data.image_shape, data.y.tolist()) == ("images", (2, 3), list("abab")) and "age" in data.meta


@pytest.mark.parametrize("layout", ["csr", "csc"])
def test_npz_keeps_sparse_data_sparse(tmp_path, layout):
    X = sparse.random_array((6, 6), density=0.4, rng=0, format=layout)
    sparse.save_npz(tmp_path / "a.npz", X)
    np.testing.assert_array_equal(sc.load(tmp_path / "a.npz").X.toarray(), X.toarray())


def test_input_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("subspace_core.limits.CELLS", 10)
    for name, content in (("a.npz", npz(X=np.eye(4))), ("a.csv", CLEAN.encode())):
        with pytest.raises(sc.InputError, match="limit of 10 cells"):
            read(name, content)


@pytest.mark.parametrize(
    ("name", "shape", "classes", "gaps"),
    [
        ("airquality.csv", (153, 6), 0, 44),
        ("penguins.csv", (344, 5), 3, 8),
        ("penguins_raw.csv", (344, 6), 3, 35),
        ("processed.cleveland.data", (303, 13), 5, 6),
        ("winequality-red.csv", (1599, 11), 6, 0),
        ("tensor.tsv", (750, 100), 0, 0),
    ],
)
def test_real_tables(real_data, name, shape, classes, gaps):
    data = sc.load(real_data / "wild" / name)
    assert (data.X.shape, len(data.classes[1]), np.isnan(data.X).sum()) == (shape, classes, gaps)


def test_tracks_are_told_from_tables(real_data):
    assert sc.load(real_data / "hopkins155.npz", part="cars1").kind == "tracks"
    assert {sc.load(path).kind for path in (real_data / "outliers").glob("*.npz")} == {"table"}
