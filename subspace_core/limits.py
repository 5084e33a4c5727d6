"""The largest inputs that are accepted. docs/data.md lists them."""

from subspace_core.errors import InputError

FILE_BYTES = 1_000_000_000
UNPACKED_BYTES = 2_000_000_000
CELLS = 150_000_000  # of a dense table
PIXELS = 100_000_000  # of one image
FILES = 100_000  # in a folder or an archive
PAIRWISE_POINTS = 4000  # for methods that weigh every pair of points


def check_pairwise(count: int, method: str) -> None:
    if count > PAIRWISE_POINTS:
        raise InputError(
            f"{method} weighs every pair of points, so it takes at most {PAIRWISE_POINTS:,}, not {count:,}; "
            "keep fewer rows, or use ssc, ensc or k-subspaces."
        )


def check_unpacked(size: int) -> None:
    if size > UNPACKED_BYTES:
        raise InputError(f"The file unpacks to over {UNPACKED_BYTES:,} bytes; keep fewer rows.")


def check_cells(rows: int, columns: int, remedy: str = "keep fewer rows or columns") -> None:
    if rows * columns > CELLS:
        raise InputError(f"{rows:,} x {columns:,} is more than the limit of {CELLS:,} cells; {remedy}.")
