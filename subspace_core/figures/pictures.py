"""Small PNG pictures: a dataset's thumbnail, and all its images on one sheet."""

import io
import math

import numpy as np
from PIL import Image, ImageDraw

from subspace_core.arrays import Array
from subspace_core.data import preparation
from subspace_core.data.dataset import Dataset
from subspace_core.figures import style
from subspace_core.figures.charts import montage
from subspace_core.figures.placements import flattened
from subspace_core.solvers.principal import leading_scores

_WIDTH, _HEIGHT = 320, 180
_SHEET_PIXELS = 12_000_000


def _png(image: Image.Image) -> bytes:
    stream = io.BytesIO()
    image.save(stream, "PNG", compress_level=1)
    return stream.getvalue()


def _grey_sheet(data: Dataset, rows: Array, across: int, step: int = 1) -> Image.Image:
    """`step` x `step` pixels are averaged into one."""
    assert data.image_shape
    pixels = data.X[rows] if isinstance(data.X, np.ndarray) else data.X[rows].toarray()
    darkest, lightest = np.fmin.reduce(pixels, axis=None), np.fmax.reduce(pixels, axis=None)
    height, width = (side // step for side in data.image_shape)
    pixels = pixels.reshape(-1, *data.image_shape)[:, : height * step, : width * step]
    if step > 1:
        pixels = pixels.reshape(-1, height, step, width, step).mean(axis=(2, 4))
    sheet = montage((pixels - darkest) * (255 / (lightest - darkest or 1.0)), (height, width), across)
    return Image.fromarray(np.nan_to_num(sheet).astype(np.uint8))


def image_sheet(data: Dataset) -> tuple[bytes, dict[str, int]]:
    """Return a PNG of every image, one pixel apart, with each one's `width` and `height` and how many go `across`."""
    assert data.image_shape
    step = max(math.ceil(max(data.image_shape) / 96), math.ceil(math.sqrt(math.prod(data.X.shape) / _SHEET_PIXELS)))
    step = min(step, *data.image_shape)
    across = math.ceil(math.sqrt(len(data)))
    tile = {"across": across, "height": data.image_shape[0] // step, "width": data.image_shape[1] // step}
    return _png(_grey_sheet(data, np.arange(len(data)), across, step)), tile


def thumbnail(data: Dataset) -> bytes:
    """A few of the images, the tracks, or the points from a slant."""
    rows = np.random.default_rng(0).permutation(len(data))
    if data.image_shape:
        across = max(1, round(3 * _WIDTH / _HEIGHT * data.image_shape[0] / data.image_shape[1]))
        sheet = _grey_sheet(data, np.resize(rows, 3 * min(across, 20)), min(across, 20))
        return _png(sheet.resize((_WIDTH, _HEIGHT), Image.Resampling.BICUBIC))
    sample = data.subset(rows[: 100 if data.kind == "tracks" else 700])
    steps = "tfidf+pca:3" if data.kind == "text" else preparation.automatic(sample, linear=False)
    points = preparation.prepare(sample, steps, linear=False).points
    if data.kind == "tracks":
        paths = points.reshape(len(points), -1, 2)
    else:
        points = leading_scores(points, 3, centred=True) if points.shape[1] > 3 else points
        paths = flattened(points, data.X.shape[1])[:, None] * (1, -1)
    low, high = np.quantile(paths, (0.002, 0.998), axis=(0, 1))
    size = np.array([_WIDTH, _HEIGHT])
    paths = np.clip((paths - (low + high) / 2) / (((high - low) / size).max() or 1.0) * 0.88 + size / 2, -9, 999)
    image = Image.new("RGBA", (_WIDTH, _HEIGHT))
    pen = ImageDraw.Draw(image)
    for path, code in zip(paths, sample.classes[0], strict=True):
        shade = style.color(max(code, 0))
        pen.line(path.ravel().tolist(), shade)
        pen.circle(tuple(path[-1]), 2.4, shade)
    return _png(image)
