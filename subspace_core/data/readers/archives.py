"""Gzip and zip. Nothing is written to disk, and sizes are checked before anything is unpacked."""

import gzip
import io
import zipfile
from collections.abc import Iterable
from functools import partial
from itertools import islice
from pathlib import Path, PurePath
from typing import IO, TypeVar

from subspace_core import limits
from subspace_core.data.options import File
from subspace_core.data.readers.failures import parsing
from subspace_core.errors import InputError

T = TypeVar("T")


def is_hidden(name: str) -> bool:
    """Such as what macOS and Windows leave in a folder."""
    return any(part.startswith(".") or part in ("__MACOSX", "Thumbs.db", "desktop.ini") for part in name.split("/"))


def at_most_the_limit(files: Iterable[T]) -> list[T]:
    if len(found := list(islice(files, limits.FILES + 1))) > limits.FILES:
        raise InputError(f"There are more than {limits.FILES:,} files; keep fewer.")
    return found


def unpack_gzip(name: str, content: bytes) -> File:
    # The last four bytes state the size, but only up to 4 GiB, so the read is bounded too.
    stated = int.from_bytes(content[-4:], "little")
    with parsing("gzipped"), gzip.open(io.BytesIO(content)) as stream:
        if stated <= 1032 * len(content):  # the most that deflate can pack; more means that the end is missing
            limits.check_unpacked(stated)
        unpacked = io.BytesIO()
        while piece := stream.read(2**24):
            limits.check_unpacked(unpacked.tell() + len(piece))
            unpacked.write(piece)
    return PurePath(name).stem, unpacked.getvalue


def open_zip(file: IO[bytes] | Path, what: str) -> zipfile.ZipFile:
    with parsing(what):
        archive = zipfile.ZipFile(file)
    limits.check_unpacked(sum(member.file_size for member in at_most_the_limit(archive.infolist())))
    return archive


def unpack_zip(content: bytes) -> list[File]:
    archive = open_zip(io.BytesIO(content), "a zip archive")

    def fetch(name: str) -> bytes:
        with parsing("a zip archive without a password"):
            return archive.read(name)

    return [(name, partial(fetch, name)) for name in archive.namelist() if not (name.endswith("/") or is_hidden(name))]
