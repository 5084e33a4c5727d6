"""Files as datasets."""

import io
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

from subspace_core import limits
from subspace_core.data.dataset import Dataset
from subspace_core.data.options import File, Options
from subspace_core.data.readers import archives, collections, formats, hdf5, matlab, npz, video, workspace
from subspace_core.data.readers.delimited import read_cells
from subspace_core.data.readers.plain import read_plain
from subspace_core.data.readers.refine import with_gaps_treated, with_kind_guessed
from subspace_core.data.readers.table import table_dataset
from subspace_core.errors import InputError
from subspace_core.wording import listed, quoted


def _read_delimited(content: bytes, options: Options) -> Dataset:
    return read_plain(content, options) or table_dataset(read_cells(content, options.encoding), options)


_READERS: dict[str, Callable[[bytes, Options], Dataset]] = {
    **dict.fromkeys((".csv", ".tsv", ".txt", ".data", ".tab", ".dat"), _read_delimited),
    **dict.fromkeys(formats.WORKBOOKS, formats.read_workbook),
    ".parquet": formats.read_parquet,
    ".arff": formats.read_arff,
    ".npz": npz.read_npz,
    ".npy": npz.read_npy,
    ".mat": matlab.read_matlab,
    workspace.SUFFIX: lambda content, _: workspace.read_workspace(content).data,
    ".h5ad": hdf5.read_anndata,
    **dict.fromkeys((".mp4", ".mov", ".avi", ".mkv", ".webm"), video.read_video),
}
SUFFIXES = (*_READERS, ".gz", ".zip")
KINDS_OF_FILE = "CSV, Excel, Parquet, ARFF, NumPy, MATLAB, AnnData, video, or several images or texts"


def parts_of(name: str, file: Path | bytes) -> list[str]:
    """The datasets or sheets in a file that holds several; otherwise none."""
    suffix, stream = PurePath(name).suffix.lower(), io.BytesIO(file) if isinstance(file, bytes) else file
    if not file or suffix not in (".npz", *formats.WORKBOOKS):
        return []
    return npz.parts(stream) if suffix == ".npz" else formats.sheets(stream)


def _read_one(name: str, fetch: Callable[[], bytes], options: Options) -> Dataset:
    path, content = PurePath(name), fetch()
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{quoted(name)} is not a kind of file that can be read; give {KINDS_OF_FILE}.")
    if not content or content.isspace():
        raise InputError(f"{quoted(name)} is empty; choose a file with one row for each point.")
    if path.suffix.lower() not in _READERS:
        files = [archives.unpack_gzip(name, content)] if path.suffix.lower() == ".gz" else archives.unpack_zip(content)
        if any(PurePath(inner).suffix.lower() in (".gz", ".zip") for inner, _ in files):
            raise InputError(f"{quoted(name)} holds another archive; unpack it first.")
        return _read_several(files, options)
    return _READERS[path.suffix.lower()](content, options)


def _read_several(files: Sequence[File], options: Options) -> Dataset:
    """Images or texts are a point each. Vectors may come with their metadata."""
    images, texts, tables = (
        [file for file in files if PurePath(file[0]).suffix.lower() in kinds]
        for kinds in (collections.IMAGES, collections.TEXTS, set(SUFFIXES) - set(collections.TEXTS))
    )
    # A few notes or plots beside a table are not the data.
    if len(images) > max(1, 5 * len(tables)):
        return collections.images_dataset(images, len(files) - len(images))
    if len(texts) > max(2, 5 * len(tables)):
        return collections.texts_dataset(texts, len(files) - len(texts))
    tables = tables or [file for file in texts if file[0].lower().endswith(".txt")] or list(files)
    tables = sorted(tables, key=lambda file: collections.is_metadata(file[0]))
    if len(tables) == 2 and collections.is_metadata(tables[1][0]):
        vectors = _read_one(*tables[0], replace(options, label=""))
        return collections.with_metadata(vectors, tables[1][1](), options.label)
    if len(tables) != 1:
        found = listed(quoted(name) for name, _ in tables) or "no file"
        raise InputError(f"Found {found}; give one data file, vectors with their metadata, or several images or texts.")
    return _read_one(*tables[0], options)


def read_files(name: str, files: Sequence[File], kind: str | None = None, **given: Any) -> Dataset:
    """Read files that belong together, as the dataset `name`. The options are those of `load`."""
    options = Options(**given)
    data = _read_several(files, options)
    data = with_gaps_treated(data.replace(kind=kind) if kind else with_kind_guessed(name, data), options.missing)
    origin = {
        "file": name,
        "options": {key: value for key, value in (given | {"kind": kind}).items() if value is not None},
    }
    return data.replace(name=f"{name}: {options.part}" if options.part else name, origin=origin)


def read(name: str, content: bytes, **options: Any) -> Dataset:
    return read_files(name, [(name, lambda: content)], **options)


def _on_disk(path: Path, name: str) -> File:
    def content() -> bytes:
        try:
            if path.stat().st_size > limits.FILE_BYTES:
                raise InputError(
                    f"{quoted(path.name)} is over the limit of {limits.FILE_BYTES:,} bytes; keep fewer rows."
                )
            return path.read_bytes()
        except OSError as error:
            raise InputError(f"Cannot read {path} ({error.strerror}); give the path of a data file.") from None

    return name, content


def files_of(path: Path) -> list[Path]:
    """What `load` reads for `path`: a folder's files, or a file, with its metadata if it holds vectors. No link out."""
    if path.is_dir():
        found = archives.at_most_the_limit(file for file in path.rglob("*") if file.is_file())
        inside = (file for file in found if file.resolve().is_relative_to(path.resolve()))
        return [file for file in inside if not archives.is_hidden(file.relative_to(path).as_posix())]
    if re.fullmatch(r"(tensors?|vectors?|vecs)\.tsv", path.name, re.IGNORECASE):
        beside = (file for file in sorted(path.parent.glob("*.tsv")) if not file.is_symlink())
        return [path, *[file for file in beside if collections.is_metadata(file.name)][:1]]
    return [path]


def load(
    path: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
    **options: Any,
) -> Dataset:
    """Read a file, a folder or a list of files. `data.notes` says what was decided on the way.

    label: the column or array that holds the true labels, in place of the guess; "" for none.
    kind: the kind of data, in place of the guess.
    part: which sheet to take from a workbook, or which dataset from an NPZ file that holds several as "name/X".
    points: "rows" or "columns", in place of the guess.
    header: the number of the header's line, or 0 for none. encoding: that of a text file.
    roles: a role for some columns, by name: "feature", "label", "name", "text" or "ignored".
    missing: "mean" leaves gaps to the preparation; "median" and "zero" fill them; "drop" leaves their rows out.
    categories: "indicators" makes a 0/1 feature of each category; by default they stay "aside".
    """
    if isinstance(path, str | os.PathLike):
        root = Path(path).expanduser()
        name, paths = root.resolve().name if root.is_dir() else root.name, files_of(root)
        root = root if root.is_dir() else root.parent
    else:
        if not (paths := [Path(each).expanduser().absolute() for each in path]):
            raise InputError("The list of files is empty; give at least one.")
        name, root = paths[0].name, Path(os.path.commonpath([file.parent for file in paths]))
    files = [_on_disk(file, file.relative_to(root).as_posix()) for file in paths]
    return read_files(name, files, **options)
