"""Self-expression of many points, with no n x n array.

Each point's lasso is solved on a small pool of candidates. One float32 product of a block's residuals with all
points then finds the candidates that were missed, until there are none. The product only nominates: it gives
upper bounds, and every decision is made in float64.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from subspace_core.arrays import Array, Sparse
from subspace_core.progress import Pace
from subspace_core.solvers.active_set import STAGE, TIE, TOLERANCE, Problem, new_problem, solve
from subspace_core.solvers.kernels import dot, dot_rows, gram_rows, inner, kernel, subtract_rows
from subspace_core.solvers.threads import scratch

_GROUP = 8
_LANES = 64
_NOMINEES = 128
_NEAR = 0.9  # points further below λ than this seldom come to violate it
_SLACK = 0.15  # bounds that are looser than this share of λ nominate the wrong points
_ROUNDING = 2e-3  # its square covers the relative error of a float32 dot product
_MOST_ROUNDS = 1000  # about ten are the most that real data takes


class _Columns(NamedTuple):
    """The points' leading columns, which bound their products: |x_i·x_j| ≤ |head_i·head_j| + tail_i tail_j."""

    head: Array  # float32, padded with zero rows to whole groups
    tail: Array
    typical_tail: float


class Sketch(NamedTuple):
    X: Array  # the points, perhaps rotated to their principal directions
    short: _Columns
    whole: _Columns


class _Block(NamedTuple):
    penalty: Array  # each point's λ; negative until its first round
    size: Array
    support: Array
    coefficient: Array
    residual: Array
    folded: Array
    lanes: Array
    nominees: Array
    bar: float  # the share of λ above which a point is looked at; below 1, so as to see ties, after a guess


def _tails(rows: Array, kept: int) -> Array:
    rest = rows[:, kept:]
    return np.sqrt(np.einsum("ij,ij->i", rest, rest)) + _ROUNDING * np.sqrt(np.einsum("ij,ij->i", rows, rows))


def _leading(X: Array, kept: int) -> _Columns:
    padded = -(-len(X) // _GROUP) * _GROUP
    head, tail = np.zeros((padded, kept), np.float32), np.zeros(padded, np.float32)
    head[: len(X)], tail[: len(X)] = X[:, :kept], _tails(X, kept)
    return _Columns(head, tail, float(tail.mean()))


def principal_sketch(X: Array, atoms: int, alpha: float) -> Sketch:
    """Rotate X to its principal directions, so that those that hardly matter beside λ can stay out of the product.

    Only the leading `atoms` rows can be used to rebuild a point.
    """
    count, width = X.shape
    if 16 < width <= count // 8:  # otherwise the rotation costs more than it can save
        sample = X[:: count // (8 * width)]  # any rotation keeps the bounds true, so a rough one will do
        energy, axes = np.linalg.eigh(sample.T @ sample)
        negligible = int(np.searchsorted(np.cumsum(energy), _SLACK / max(alpha, 10.0) * energy.sum()))
        if negligible > width // 4:
            # Directions that are empty to rounding are left out of the exact work too.
            X = X @ axes[:, ::-1].copy()
            used = np.flatnonzero(np.einsum("ij,ij->j", X, X) > 1e-26 * energy[-1])
            X = np.ascontiguousarray(X[:, : used[-1] + 1])
            return Sketch(X, _leading(X[:atoms], width - negligible), _leading(X[:atoms], X.shape[1]))
    whole = _leading(X[:atoms], width)
    return Sketch(X, whole, whole)


@inner
def _bound(scores: Array, tail: Array, own_tail: float, j: int) -> float:
    return abs(scores[j]) + tail[j] * own_tail


@inner
def _fold(scores: Array, tail: Array, own_tail: float, folded: Array, lanes: Array) -> np.float32:
    """Keep the largest bound of each group of points, and return a level that 30 to 45 points exceed.

    The level is a middling one of 64 lanes' maxima, which needs no sorting and no branches.
    """
    groups = np.uint64(len(folded))
    for j in range(groups):
        largest = np.float32(0.0)
        for member in range(_GROUP):
            largest = max(largest, _bound(scores, tail, own_tail, np.uint64(member) * groups + j))
        folded[j] = largest
    for lane in range(len(lanes)):
        lanes[lane] = 0.0
    for start in range(0, len(folded), len(lanes)):
        chunk = folded[start : start + len(lanes)]
        for lane in range(len(chunk)):
            lanes[lane] = max(lanes[lane], chunk[lane])
    rank = 24 if groups < 500 else 32  # with few points, another scan is cheaper than a larger pool
    level = np.float32(0.0)
    for candidate in lanes:
        above = np.float32(0.0)
        for lane in range(len(lanes)):
            above += np.float32(lanes[lane] > candidate)
        level = max(level, candidate * np.float32(above >= rank))
    return level


@inner
def _nominate(
    X: Array, block: _Block, slot: int, scores: Array, tail: Array, own_tail: float
) -> tuple[int, int, float]:
    """List the likeliest violators. Return their number, a sure one (−1 if there is none), and its correlation.

    In a point's first round, the sure one is the most correlated of all points.
    """
    residual, groups, first = block.residual[slot], len(block.folded), block.penalty[slot] < 0.0
    worst, correlation = -1, 0.0 if first else block.penalty[slot] * block.bar
    level = max(_fold(scores, tail, own_tail, block.folded, block.lanes), np.float32(_NEAR * correlation))
    while True:
        count = 0
        for group in range(groups):
            if block.folded[group] > level:
                for j in range(group, _GROUP * groups, groups):
                    block.nominees[count] = j
                    count += _bound(scores, tail, own_tail, j) > level
        for j in block.nominees[:count]:
            if _bound(scores, tail, own_tail, j) > correlation:
                exact = abs(dot(X[j], residual, len(residual)))
                if exact > correlation:
                    worst, correlation = j, exact
                    if not first:
                        return count, worst, correlation
        if level <= correlation:
            return count, worst, correlation
        level = np.float32(correlation * (1.0 - 1e-6))  # the bounds are too loose to rule the others out


@inner
def _improve(X: Array, block: _Block, p: Problem, point: int, slot: int, count: int, worst: int) -> bool:
    """Solve one point's lasso on its support and its nominees. Return whether any nominee was taken."""
    support, residual, before = block.support[slot], block.residual[slot], block.size[slot]
    for a in range(before):
        p.pool[a], p.active[a] = support[a], a
        p.sign[a] = 1.0 if block.coefficient[slot, a] > 0.0 else -1.0
    atoms, left_out = before + min(count, _NOMINEES), count > 0
    for a in range(before, atoms):
        p.pool[a] = block.nominees[a - before]
        left_out &= p.pool[a] != worst
    if left_out:
        p.pool[atoms - 1] = worst
    for a in range(atoms):
        p.known[a], p.penalty[a] = a < before, block.penalty[slot]
    gram_rows(X, p.pool, atoms, before, p.gram)
    dot_rows(X, p.pool, atoms, X[point], len(residual), p.target)

    size = block.size[slot] = solve(p, X, atoms, before)
    taken = False
    for a in range(size):
        support[a], block.coefficient[slot, a] = p.pool[p.active[a]], p.coefficient[a]
        taken |= p.active[a] >= before
    for i in range(len(residual)):
        residual[i] = X[point, i]
    subtract_rows(X, support, size, p.coefficient, len(residual), residual)
    return taken


@kernel
def _round(
    X: Array, block: _Block, p: Problem, alpha: float, start: int, slots: Array, scores: Array, tails: tuple[Array, ...]
) -> int:
    """Improve the points in `slots`, and move those that changed to its front. Return their number.

    Returns −1 if a guess has led to a tie.
    """
    tail, masked, own_tails = tails
    changed = 0
    for row in range(len(slots)):
        slot = slots[row]
        first = block.penalty[slot] < 0.0
        point, used = start + slot, block.support[slot, : 0 if first else block.size[slot]]
        # A hugely negative tail keeps the point itself, and those it uses already, from being nominated.
        if point < len(tail):
            masked[point] = -1e30
        for j in used:
            masked[j] = -1e30
        count, worst, correlation = _nominate(X, block, slot, scores[row], masked, own_tails[row])
        if point < len(tail):
            masked[point] = tail[point]
        for j in used:
            masked[j] = tail[j]
        if first:
            block.penalty[slot] = correlation / alpha
        elif worst >= 0 and block.bar < 1.0 and correlation < block.penalty[slot] * (1.0 + TIE):
            return -1
        guessed = first and block.size[slot] > 0  # then this round only fits the guess to the new λ
        if worst >= 0 and (_improve(X, block, p, point, slot, 0 if guessed else count, worst) or guessed):
            slots[changed] = slot
            changed += 1
    return changed


def express_block(sketch: Sketch, alpha: float, guess: Sparse | None, start: int, stop: int) -> Sparse:
    """Return rows `start` to `stop` of the representation."""
    (count, width), padded, rows = sketch.X.shape, len(sketch.whole.tail), stop - start
    block = _Block(
        penalty=np.full(rows, -1.0),
        size=np.zeros(rows, np.int64),
        support=np.empty((rows, width), np.int64),
        coefficient=np.empty((rows, width)),
        residual=sketch.X[start:stop].copy(),
        folded=np.empty(padded // _GROUP, np.float32),
        lanes=np.empty(_LANES, np.float32),
        nominees=np.empty(padded + 1, np.int64),
        bar=1 + 10 * TOLERANCE if guess is None else 1 - TIE,
    )
    if guess is not None and (sizes := np.diff(guess.indptr[start : stop + 1])).max() <= width:
        block.size[:], held = sizes, slice(guess.indptr[start], guess.indptr[stop])
        used = np.arange(width) < sizes[:, None]
        block.support[used], block.coefficient[used] = guess.indices[held], guess.data[held]
    problem = new_problem(width + _NOMINEES, width)
    scores = scratch("scores", (rows, padded), np.float32)
    slots, pace = np.arange(rows), Pace(STAGE)
    for turn in range(_MOST_ROUNDS):
        residuals, columns = block.residual[slots], sketch.short
        tails = _tails(residuals, columns.head.shape[1])
        if turn and tails.sum() * columns.typical_tail > _SLACK * block.penalty[slots].sum():
            columns, tails = sketch.whole, _tails(residuals, width)
        np.matmul(residuals[:, : columns.head.shape[1]].astype(np.float32), columns.head.T, out=scores[: len(slots)])
        masked, own_tails, changed = columns.tail.copy(), tails.astype(np.float32), []
        for part in pace.slices(len(slots)):
            all_tails = columns.tail, masked, own_tails[part]
            if (many := _round(sketch.X, block, problem, alpha, start, slots[part], scores[part], all_tails)) < 0:
                return express_block(sketch, alpha, None, start, stop)
            changed.append(slots[part][:many])
        if not len(slots := np.concatenate(changed)):
            break
    used = np.arange(width) < block.size[:, None]
    parts = (
        block.coefficient[used],
        block.support[used].astype(np.int32),
        np.r_[0, block.size.cumsum()].astype(np.int32),
    )
    return sparse.csr_array(parts, (rows, count))
