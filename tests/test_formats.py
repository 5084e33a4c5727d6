import gzip
import io
import zipfile

import h5py
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from scipy import sparse
from scipy.io import savemat

import subspace_core as sc
from subspace_core.data.readers import SUFFIXES, read
from tests.common import normal, seeds

# Rows, features, classes and missing cells, as the files' sources describe them.
WILD = {
    "Dry_Bean_Dataset.xlsx": (13611, 16, 7, 0),
    "ORL_32x32.mat": (400, 1024, 40, 0),
    "airquality.csv": (153, 6, 0, 44),
    "bikes.mp4": (250, 38 * 91, 0, 0),
    "cars1_truth.mat": (307, 40, 2, 0),
    "classic3.mat": (3891, 4303, 3, 0),
    "data_set_ALL_AML_train.txt": (38, 7129, 0, 0),
    "labor.arff": (57, 8, 2, 139),
    "tensor.tsv": (750, 100, 0, 0),
    "penguins.csv": (344, 5, 3, 8),
    "penguins_raw.csv": (344, 6, 3, 35),
    "processed.cleveland.data": (303, 13, 5, 6),
    "smtp.mat": (95156, 3, 2, 0),
    "winequality-red.csv": (1599, 11, 6, 0),
}


@pytest.mark.parametrize("name", WILD)
def test_files_from_the_wild_load_with_no_options(real_data, name):
    data = sc.load(real_data / "wild" / name)
    gaps = 0 if sparse.issparse(data.X) else np.isnan(data.X).sum()
    assert (*data.X.shape, len(data.classes[1]), gaps) == WILD[name]


def test_wild_files_keep_their_meaning(real_data):
    wild = real_data / "wild"
    np.testing.assert_array_equal(sc.load(wild / "ORL_32x32.mat").X, sc.load(real_data / "orl.npz").X)
    assert '"The' in sc.load([wild / "metadata.tsv", wild / "tensor.tsv"]).meta["name"].tolist()
    assert sc.load(wild / "data_set_ALL_AML_train.txt").meta["column"].tolist()[26:29] == ["27", "34", "35"]
    assert len(sc.load(wild / "data_set_ALL_AML_train.txt", points="rows")) == 7129
    cuts = np.flatnonzero(np.diff(sc.run(sc.load(wild / "bikes.mp4"), "auto-cluster").labels)) + 1
    assert cuts.tolist() == [30, 76, 137, 187, 242]


def table(seed):
    frame = pd.DataFrame(normal(12, 3, seed=seed).round(6) * [1, 1e-3, 1e4], columns=["a", "b", "c"])
    return frame.mask(frame > 1.5e4).assign(id=range(70, 82), species=list("xyz") * 4)


def workbook(frame):
    with pd.ExcelWriter(stream := io.BytesIO()) as book:
        pd.DataFrame([["About this study"]]).to_excel(book, sheet_name="Notes", header=False, index=False)
        frame.to_excel(book, sheet_name="Data", index=False, startrow=2, startcol=1)
    return stream.getvalue()


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def as_arff(frame):
    head = "".join(f"@attribute {name} {'{x,y,z}' if name == 'species' else 'numeric'}\n" for name in frame)
    return f"@relation r\n{head}@data\n{frame.to_csv(header=False, index=False, na_rep='?')}".encode()


def as_matlab(frame):
    savemat(stream := io.BytesIO(), {"X": frame[["a", "b", "c"]].to_numpy().T, "y": frame["species"].to_numpy(object)})
    return stream.getvalue()


def as_anndata(frame):
    with h5py.File(stream := io.BytesIO(), "w") as file:
        X = sparse.csr_array(frame[["a", "b", "c"]].to_numpy())
        file.create_group("X").attrs.update({"encoding-type": "csr_matrix", "shape": X.shape})
        file["X"].update(data=X.data, indices=X.indices, indptr=X.indptr)
        for name, index, columns in (("obs", list("abcdefghijkl"), ["species"]), ("var", list("abc"), [])):
            file.create_group(name).attrs.update({"_index": "_index", "column-order": columns})
            file[name]["_index"] = index
        file["obs"].create_group("species").update(codes=np.arange(12) % 3, categories=list("xyz"))
    return stream.getvalue()


WRITERS = {
    "a.xlsx": workbook,
    "a.parquet": lambda frame: frame.set_index("id").rename_axis("customer").to_parquet(),
    "a.csv.gz": lambda frame: gzip.compress(frame.to_csv(index=False).encode()),
    "a.zip": lambda frame: zipped(
        {
            "d/a.csv": frame.to_csv(index=False),
            "__MACOSX/._a.csv": "x",
            **dict.fromkeys(("README", "LICENSE", "notes.txt"), "x"),
        }
    ),
    "a.arff": as_arff,
    "a.mat": as_matlab,
    "a.h5ad": as_anndata,
}


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=5)
@given(seeds)
def test_every_format_gives_the_same_table(name, seed):
    data = read(name, WRITERS[name](frame := table(seed)))
    np.testing.assert_allclose(data.X.toarray() if sparse.issparse(data.X) else data.X, frame[["a", "b", "c"]], 1e-12)
    assert data.y.tolist() == frame["species"].tolist()


@pytest.mark.parametrize("name", [name for name in WRITERS if name != "a.arff"])
@settings(max_examples=10)
@given(st.floats(0.01, 0.9))
def test_a_file_that_is_cut_short_gets_a_sentence(name, share):
    content = WRITERS[name](table(0))
    try:
        data = read(name, content[: int(share * len(content)) + 1])
    except sc.InputError as error:
        assert ";" in str(error)
    else:  # a MATLAB file may end after any whole variable
        assert name == "a.mat" and data.y is None


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_mislabelled_file_gets_a_sentence(suffix):
    with pytest.raises(sc.InputError, match=";"):
        read(f"a{suffix}", picture(0))


def picture(level, size=(6, 4), mode="L"):
    Image.new("L", size, level).convert(mode).save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


def test_images_come_from_a_folder_a_list_or_a_zip_with_their_folders_as_labels(tmp_path):
    files = {
        "set/cats/2.png": picture(10),
        "set/cats/10.png": picture(20, mode="RGB"),
        "set/dogs/1.PNG": picture(30, (12, 8)),
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    for data in sc.load(tmp_path), sc.load([tmp_path / name for name in files]), read("a.zip", zipped(files)):
        assert data.image_shape == (4, 6) and data.y.tolist() == ["cats", "cats", "dogs"]
        np.testing.assert_allclose(data.X, np.repeat([[10], [20], [30]], 24, axis=1), atol=1e-3)


def test_texts_are_counted():
    data = read(
        "a.zip", zipped({"a/1.txt": "Café café tea", "a/2.txt": "café milk".encode("cp1252"), "b/3.txt": "tea"})
    )
    assert (
        data.kind == "text"
        and data.feature_names == ("café", "tea")
        and data.X.toarray().tolist() == [[2, 1], [1, 0], [0, 1]]
    )


def test_a_tall_table_with_named_rows_is_not_taken_for_genes():
    frame = pd.DataFrame(normal(1200, 6), columns=list("abcdef"))
    for heading, rows in (("customer", 1200), ("Gene symbol", 6)):
        assert len(read("a.csv", frame.rename(index="n{}".format).to_csv(index_label=heading).encode())) == rows


def test_bombs_and_links_are_refused(monkeypatch, tmp_path):
    with h5py.File(tmp_path / "secret.h5", "w") as file:
        file["X"] = normal(12, 3)
    with h5py.File(stream := io.BytesIO(as_anndata(table(0))), "a") as file:
        del file["X"]
        file["X"] = h5py.ExternalLink(tmp_path / "secret.h5", "X")
    with pytest.raises(sc.InputError):
        read("a.h5ad", stream.getvalue())
    monkeypatch.setattr("subspace_core.limits.UNPACKED_BYTES", 1000)
    for name, content in (("a.zip", zipped({"a.csv": "1" * 2000})), ("a.csv.gz", gzip.compress(b"1" * 2000))):
        with pytest.raises(sc.InputError, match="unpacks to over"):
            read(name, content)


def test_dates_as_serial_numbers_are_no_feature_but_wages_are():
    frame = pd.DataFrame(
        {"visited": range(45300, 45318, 3), "wage": [41000, 35000, 52000, 38000, 47000, 36000], "x": 0.5}
    )
    assert read("a.csv", frame.to_csv(index=False).encode()).feature_names == ("wage", "x")
