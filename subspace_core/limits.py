"""The largest inputs that are accepted. docs/data.md lists them."""

from subspace_core.errors import InputError

FILE_BYTES = 1_000_000_000
UNPACKED_BYTES = 2_000_000_000
CELLS = 150_000_000  # of a dense table


def check_cells(rows: int, columns: int, remedy: str = "keep fewer rows or columns") -> None:
    if rows * columns > CELLS:
        raise InputError(f"{rows:,} x {columns:,} is more than the limit of {CELLS:,} cells; {remedy}.")
