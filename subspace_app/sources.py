"""Where datasets come from: generators, samples, the launch folder and uploads."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

import subspace_core as sc
from subspace_core.data.dataset import Dataset
from subspace_core.data.readers import SUFFIXES, parts_of, read_files
from subspace_core.data.readers.collections import IMAGES, is_metadata
from subspace_core.data.readers.workspace import SUFFIX, Workspace, read_workspace
from subspace_core.data.samples import SAMPLES
from subspace_core.parameters import Parameter, resolve

MOST_FILES = 120
_UNKNOWN_SIZE = -1
_MOST_GENERATED = 30_000_000


@dataclass(frozen=True)
class Source:
    id: str
    title: str
    idea: str
    open: Callable[..., Dataset]  # takes a generator's parameters, or a file's `label`, `kind` and `part`
    parameters: tuple[Parameter, ...] = ()
    parts: Callable[[], list[str]] | None = None  # only files have this
    size: int = 0
    workspace: Callable[[], Workspace] | None = None  # only saved workspaces have this
    method: str = ""  # what the data was made to show, in place of a page's default


def _generate(name: str, **given: Any) -> Dataset:
    values = resolve(name, sc.GENERATORS[name].parameters, given)
    rows = np.resize(values.get("n_points", 0), values.get("n_subspaces", 1)).sum() / (1 - values.get("outliers", 0))
    if rows * values.get("ambient_dim", 3) > _MOST_GENERATED:
        raise sc.InputError(f"The app generates at most {_MOST_GENERATED:,} cells; ask for fewer points or dimensions.")
    return sc.generate(name, **given)


def generator_source(name: str) -> Source:
    generator = sc.GENERATORS[name]
    return Source(
        name, generator.title, generator.idea, partial(_generate, name), generator.parameters, method=generator.method
    )


def generator_sources() -> list[Source]:
    return list(map(generator_source, sc.GENERATORS))


def sample_sources() -> list[Source]:
    return [Source(name, sample.title, sample.idea, sample.load) for name, sample in SAMPLES.items()]


def _first_part(parts: list[str]) -> str | None:
    return parts[0] if parts else None


@lru_cache(maxsize=3)  # so that a class which opens one file shares one copy
def _load(path: Path, version: str, options: str) -> Dataset:
    return sc.load(path, **{"part": _first_part(_parts(path, version))} | json.loads(options))


@lru_cache(maxsize=MOST_FILES)
def _parts(path: Path, _version: str) -> list[str]:
    return parts_of(path.name, path)


def file_source(path: Path, title: str) -> Source:
    status = path.stat()
    version = f"{title}:{status.st_mtime_ns}:{status.st_size}"

    def open_file(**options: Any) -> Dataset:
        return _load(path, version, json.dumps({name: value for name, value in options.items() if value is not None}))

    saved = (lambda: read_workspace(path.read_bytes())) if path.suffix.lower() == SUFFIX else None
    return Source(
        version, title, "", open_file, parts=partial(_parts, path, version), size=status.st_size, workspace=saved
    )


def upload_source(files: Sequence[tuple[str, bytes]]) -> Source:
    name = files[0][0] if len(files) <= 2 else f"{len(files):,} files"
    parts = cache(lambda: parts_of(*files[0]) if len(files) == 1 else [])
    saved = partial(read_workspace, files[0][1]) if name.lower().endswith(SUFFIX) else None

    def open_upload(**options: Any) -> Dataset:
        fetchable = [(each, partial(bytes, content)) for each, content in files]
        return read_files(name, fetchable, **{"part": _first_part(parts())} | options)

    return Source("upload", name, "", open_upload, parts=parts, workspace=saved)


def folder_sources(launched: Path) -> list[Source]:
    """The readable files in the folder and its direct subfolders, and its images as one dataset.

    Links that lead out of it are not followed.
    """
    if launched.is_file():
        return [file_source(launched, launched.name)]
    files = (
        path
        for pattern in ("[!.]*", "[!.]*/[!.]*")
        for path in sorted(launched.glob(pattern))
        if path.suffix.lower() in SUFFIXES
        and not is_metadata(path.name)
        and path.is_file()
        and path.resolve().is_relative_to(launched.resolve())
    )
    if any(path.suffix.lower() in IMAGES for pattern in ("*", "*/*") for path in islice(launched.glob(pattern), 50)):
        whole = [replace(file_source(launched, launched.name), size=_UNKNOWN_SIZE)]
    else:
        whole = []
    return whole + [file_source(path, path.relative_to(launched).as_posix()) for path in islice(files, MOST_FILES)]
