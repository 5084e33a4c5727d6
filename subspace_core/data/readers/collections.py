"""Datasets made of several files: images, texts, and vectors with their metadata."""

import io
import math
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image, ImageOps

from subspace_core import limits
from subspace_core.arrays import Array
from subspace_core.data.dataset import Dataset
from subspace_core.data.options import File
from subspace_core.data.readers.delimited import decode
from subspace_core.data.readers.failures import parsing
from subspace_core.data.readers.roles import find_column, guess_label
from subspace_core.errors import InputError
from subspace_core.progress import report
from subspace_core.wording import counted, natural_key, quoted, unique_names

IMAGES = (".png", ".jpg", ".jpeg", ".pgm", ".ppm", ".bmp", ".gif", ".tif", ".tiff", ".webp")
TEXTS = (".txt", ".md", "")
_FORMATS = ("PNG", "JPEG", "PPM", "BMP", "GIF", "TIFF", "WEBP")  # others could start outside programs
_KEPT_PIXELS = 4096


def reduced_shape(height: int, width: int) -> tuple[int, int]:
    """More pixels than these add time, but little structure."""
    step = math.ceil(math.sqrt(height * width / _KEPT_PIXELS))
    return max(height // step, 1), max(width // step, 1)


def _opened(name: str, content: bytes) -> Image.Image:
    with parsing(f"an image of at most {limits.PIXELS:,} pixels", quoted(name)):
        image = Image.open(io.BytesIO(content), formats=_FORMATS)
    if image.width * image.height > limits.PIXELS:
        raise InputError(f"{quoted(name)} has more than {limits.PIXELS:,} pixels; save it smaller.")
    return image


def _upright_shape(name: str, content: bytes) -> tuple[int, int]:
    with parsing("an image", quoted(name)), _opened(name, content) as image:
        return image.size if image.getexif().get(274, 1) > 4 else image.size[::-1]


def grey_pixels(name: str, content: bytes, shape: tuple[int, int]) -> Array:
    with parsing("an image", quoted(name)), _opened(name, content) as opened:
        opened.draft(None, (2 * max(shape),) * 2)
        image = ImageOps.exif_transpose(opened)
        if image.has_transparency_data and not image.mode.startswith("I"):  # a drawing may be all in its alpha
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
        return np.asarray(image.convert("F").resize(shape[::-1], Image.Resampling.BOX)).ravel()


def _described(files: Sequence[File], left_out: int) -> dict[str, Any]:
    """The files' names, and their folders as labels if there are several."""
    paths = [PurePosixPath(name) for name, _ in files]
    depth = next(
        (d for d in range(len(paths[0].parts)) if len({path.parent.parts[: d + 1] for path in paths}) > 1), None
    )
    y = None if depth is None else ["/".join(path.parent.parts[depth:]) or None for path in paths]
    notes = ["The folders' names are the labels."] * bool(y) + [f"Left out {counted(left_out, 'other file')}."] * bool(
        left_out
    )
    return {"y": y, "label_name": "folder", "meta": pd.DataFrame({"file": list(map(str, paths))}), "notes": notes}


def images_dataset(files: Sequence[File], left_out: int) -> Dataset:
    files = sorted(files, key=lambda file: natural_key(file[0]))
    shapes = Counter(_upright_shape(name, fetch()) for name, fetch in files[:: len(files) // 50 + 1])
    shape = reduced_shape(*shapes.most_common(1)[0][0])
    limits.check_cells(len(files), math.prod(shape), "keep fewer images")
    X = np.empty((len(files), math.prod(shape)))
    for row, (name, fetch) in enumerate(files):
        report("Reading images", row / len(files))
        X[row] = grey_pixels(name, fetch(), shape)
    about = _described(files, left_out)
    about["notes"].insert(0, f"Read {counted(len(files), 'image')}, in grey, at {shape[0]} × {shape[1]} pixels.")
    return Dataset(X, kind="images", image_shape=shape, **about)


def words_dataset(texts: Sequence[str], notes: list[str], **about: Any) -> Dataset:
    from sklearn.feature_extraction.text import CountVectorizer  # slow to import

    counter = CountVectorizer(min_df=2, token_pattern=r"[^\W\d_]{2,}")
    try:
        counts = counter.fit_transform(texts)
    except ValueError:
        raise InputError("No word stands in two of the texts; give texts that have some in common.") from None
    notes = [f"Counted the words that stand in at least two of the {len(texts):,} texts.", *notes]
    return Dataset(counts, kind="text", feature_names=counter.get_feature_names_out(), notes=notes, **about)


def texts_dataset(files: Sequence[File], left_out: int) -> Dataset:
    files, texts, size = sorted(files, key=lambda file: natural_key(file[0])), [], 0
    for name, fetch in files:
        limits.check_unpacked(size := size + len(content := fetch()))
        try:
            texts.append(decode(content))
        except InputError:
            raise InputError(f"{quoted(name)} is not text; remove it, or save it in UTF-8.") from None
    return words_dataset(texts, **_described(files, left_out))


def is_metadata(name: str) -> bool:
    return bool(re.search(r"(^|[/_.-])meta(data)?[^/]*\.tsv$", name, re.IGNORECASE))


def with_metadata(vectors: Dataset, content: bytes, label: str | None) -> Dataset:
    """As for the Embedding Projector: tabs, no quoting, and a header only if there are several columns."""
    lines = [line.rstrip("\n").split("\t") for line in io.StringIO(decode(content), newline=None)]
    while len(lines) > len(vectors) and lines[-1] == [""]:
        lines.pop()
    headed = len(lines) == len(vectors) + 1
    meta = pd.DataFrame(lines[headed:], dtype=str).fillna("")
    if len(meta) != len(vectors):
        raise InputError(f"The metadata has {len(lines):,} lines for {len(vectors):,} vectors; give one for each.")
    headings = lines[0] if headed else ["name"]
    meta.columns = unique_names([*headings, *["column"] * meta.shape[1]][: meta.shape[1]])
    label = (
        guess_label(dict(meta.items()), {}, list(meta), True)
        if label is None
        else label and find_column(list(meta), label)
    )
    notes = [*vectors.notes, "The metadata file names the rows.", *[f"{quoted(label)} holds the labels."] * bool(label)]
    y = meta[label].to_numpy() if label else None
    return vectors.replace(y=y, meta=meta, label_name=label or "label", notes=notes, same_units=True)
