"""The largest inputs that are accepted. docs/data.md lists them."""

from subspace_core.errors import InputError

FILE_BYTES = 1_000_000_000
UNPACKED_BYTES = 2_000_000_000
CELLS = 150_000_000  # of a dense table
SPARSE_CELLS = 20_000_000  # a larger sparse table is never made dense, but reduced to
SPARSE_AXES = 300
PIXELS = 100_000_000  # of one image
FILES = 100_000  # in a folder or an archive
PAIRWISE_POINTS = 4000  # for methods that weigh every pair of points
LEARNED_KERNEL_POINTS = 20_000
GRAPH_POINTS = 300_000  # for methods that find eigenvectors of a graph over all points
WORKING_BYTES = 2_000_000_000  # that one parameter may cost
UNANCHORED_ROWS = 20_000  # above this, self-expression and auto-cluster work on a sample
ANCHORS = 5000


def anchors_for(rows: int) -> int:
    return rows if rows <= UNANCHORED_ROWS else ANCHORS


def check_unpacked(size: int) -> None:
    if size > UNPACKED_BYTES:
        raise InputError(f"The file unpacks to over {UNPACKED_BYTES:,} bytes; keep fewer rows.")


def check_cells(rows: int, columns: int, remedy: str = "keep fewer rows or columns") -> None:
    if rows * columns > CELLS:
        raise InputError(f"{rows:,} x {columns:,} is more than the limit of {CELLS:,} cells; {remedy}.")
