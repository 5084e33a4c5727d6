"""How inner loops are compiled, and the smallest of them."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from contextvars import ContextVar
from typing import Any

from numba import njit
from numba.extending import register_jitable

from subspace_core.arrays import Array
from subspace_core.progress import holding

# Kernels free the GIL and run on our own thread pool: numba's `parallel=True` can abort a threaded server.
# They allocate nothing, so reference counting is off (`_nrt`); it would cost more than their short loops.
_OPTIONS: dict[str, Any] = {"fastmath": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
# A function that only kernels call. It compiles sooner for having no entry from Python.
inner: Any = register_jitable(**_OPTIONS)
is_interpreting = ContextVar("is_interpreting", default=False)


def kernel(function: Callable[..., Any]) -> Any:
    try:
        return njit(cache=True, nogil=True, **_OPTIONS)(function)
    except RuntimeError:  # neither the package's folder nor the user's cache can be written to
        return njit(nogil=True, **_OPTIONS)(function)


def interpreting() -> AbstractContextManager[None]:
    """Solve lassos in plain Python, which for a few hundred points takes a tenth of the time of compiling."""
    return holding(is_interpreting, True)


@inner
def dot(a: Array, b: Array, width: int) -> float:
    total = 0.0
    for i in range(width):
        total += a[i] * b[i]
    return total


@inner
def insert_sorted(values: Array, indices: Array, value: float, index: int) -> None:
    """Put `value` into the rising list `values`, whose last entry falls out."""
    place = len(values) - 1
    while place > 0 and values[place - 1] > value:
        values[place], indices[place] = values[place - 1], indices[place - 1]
        place -= 1
    values[place], indices[place] = value, index


@inner
def dot_rows(X: Array, rows: Array, count: int, vector: Array, width: int, out: Array) -> None:
    """out[a] = X[rows[a]] · vector, four rows at a time so that they share the loads of `vector`."""
    for a in range(0, count, 4):
        b, c, d = min(a + 1, count - 1), min(a + 2, count - 1), min(a + 3, count - 1)
        row_a, row_b, row_c, row_d = X[rows[a]], X[rows[b]], X[rows[c]], X[rows[d]]
        sum_a = sum_b = sum_c = sum_d = 0.0
        for i in range(width):
            sum_a += row_a[i] * vector[i]
            sum_b += row_b[i] * vector[i]
            sum_c += row_c[i] * vector[i]
            sum_d += row_d[i] * vector[i]
        out[a], out[b], out[c], out[d] = sum_a, sum_b, sum_c, sum_d


@inner
def subtract_rows(X: Array, rows: Array, count: int, weights: Array, width: int, out: Array) -> None:
    """out −= Σ weights[a] X[rows[a]], four rows at a time so that they share the stores to `out`."""
    for a in range(0, count, 4):
        b, c, d = min(a + 1, count - 1), min(a + 2, count - 1), min(a + 3, count - 1)
        row_a, row_b, row_c, row_d = X[rows[a]], X[rows[b]], X[rows[c]], X[rows[d]]
        w_a, w_b, w_c, w_d = weights[a], weights[b] * (b > a), weights[c] * (c > b), weights[d] * (d > c)
        for i in range(width):
            out[i] -= w_a * row_a[i] + w_b * row_b[i] + w_c * row_c[i] + w_d * row_d[i]


@inner
def gram_rows(X: Array, rows: Array, count: int, leading: int, out: Array) -> None:
    """The first `leading` rows of the Gram matrix of X[rows[:count]], in tiles of 2 x 4 that stay in registers."""
    for p in range(0, leading, 2):
        q = min(p + 1, leading - 1)
        row_p, row_q = X[rows[p]], X[rows[q]]
        for a in range(p, count, 4):
            b, c, d = min(a + 1, count - 1), min(a + 2, count - 1), min(a + 3, count - 1)
            row_a, row_b, row_c, row_d = X[rows[a]], X[rows[b]], X[rows[c]], X[rows[d]]
            pa = pb = pc = pd = qa = qb = qc = qd = 0.0
            for i in range(X.shape[1]):
                u, v = row_p[i], row_q[i]
                pa, pb, pc, pd = pa + u * row_a[i], pb + u * row_b[i], pc + u * row_c[i], pd + u * row_d[i]
                qa, qb, qc, qd = qa + v * row_a[i], qb + v * row_b[i], qc + v * row_c[i], qd + v * row_d[i]
            out[p, a], out[p, b], out[p, c], out[p, d] = pa, pb, pc, pd
            out[q, a], out[q, b], out[q, c], out[q, d] = qa, qb, qc, qd
        for a in range(p):
            out[p, a], out[q, a] = out[a, p], out[a, q]
