"""Extended Yale B and Hopkins 155, from an NPZ file or from the folders that their owners distribute."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from subspace_core.data.dataset import Dataset
from subspace_core.data.readers import load, parts_of, read
from subspace_core.data.readers.collections import grey_pixels
from subspace_core.errors import InputError


@dataclass(frozen=True)
class PublishedSet:
    title: str
    archive: str
    pattern: str  # of the owners' files

    def files_in(self, path: Path | None) -> list[Path]:
        """The archive itself, or else the owners' files up to two folders down."""
        if path is None:
            return []
        if path.is_file() or (path / self.archive).is_file():
            return [path if path.is_file() else path / self.archive]
        return next(filter(None, (sorted(path.glob("*/" * depth + self.pattern)) for depth in range(3))), [])

    def find(self, path: Path | None) -> list[Path]:
        if files := self.files_in(path):
            return files
        place = f"There is no {self.title} in {path}" if path else f"This study needs {self.title}"
        raise InputError(f"{place}; give the path of {self.archive} or of the folder with the {self.pattern} files.")


YALE_B = PublishedSet("Extended Yale B", "yaleb.npz", "yaleB*_P00A[+-]*.pgm*")
HOPKINS = PublishedSet("Hopkins 155", "hopkins155.npz", "*_truth.mat")


def _face(file: Path) -> np.ndarray:
    return grey_pixels(file.name, file.read_bytes(), (48, 42))


def yale_faces(path: Path | None) -> Dataset:
    """48 x 42 pixels. The images that the owners marked ".bad" are kept, as in the published experiments."""
    files = YALE_B.find(path)
    if files[0].suffix.lower() == ".npz":
        faces = load(files[0])
    else:
        people = [file.name.partition("_")[0] for file in files]
        faces = Dataset(list(map(_face, files)), people, image_shape=(48, 42), name="Extended Yale B")
    if not faces.image_shape or len(faces.classes[1]) < 2:
        raise InputError(f"{path} does not hold labelled images of two or more people; give Extended Yale B.")
    return faces


def hopkins_tracks(path: Path | None) -> list[Dataset]:
    """The sequences with two or three motions, in normalised coordinates."""
    files = HOPKINS.find(path)
    if files[0].suffix.lower() == ".npz":
        content = files[0].read_bytes()
        sequences = [
            read(files[0].name, content, kind="tracks", part=part) for part in parts_of(files[0].name, content)
        ]
    else:
        sequences = [load(file) for file in {file.name: file for file in files}.values()]
    if not (sequences := [data for data in sequences if len(data.classes[1]) in (2, 3)]):
        raise InputError(f"{path} holds no sequence with two or three labelled motions; give Hopkins 155.")
    return sequences
