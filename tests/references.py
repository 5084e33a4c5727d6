"""Plain, slow versions of the programs that we solve, for tests and benchmarks."""

import cvxpy as cp
import numpy as np
from scipy.spatial.distance import cdist
from sklearn.neighbors import NearestNeighbors, kneighbors_graph


def adjacency(X, n_neighbors):
    graph = kneighbors_graph(X, n_neighbors).toarray()
    return np.maximum(graph, graph.T)


def _squares(G, i, j):
    return cp.diag(G)[i] + cp.diag(G)[j] - 2 * G[i, j]


def unfold(X, n_neighbors, gain=None, **options):
    """MVU's program, or with `gain` one round of MVE's. Returns the optimum."""
    i, j = np.nonzero(np.triu(adjacency(X, n_neighbors)))
    squares = ((X[i] - X[j]) ** 2).sum(axis=1)
    G = cp.Variable((len(X), len(X)), PSD=True)
    objective = cp.trace(G) if gain is None else cp.sum(cp.multiply(gain, G))
    constraints = [cp.sum(G) == 0, _squares(G, i, j) == squares / squares.mean()]
    return cp.Problem(cp.Maximize(objective), constraints).solve(**options) * squares.mean()


def preserve_structure(A, margin, price):
    """SPE's program, with every triple written out. Returns the optimum."""
    i, near, far = np.nonzero(A[:, :, None] * (1 - A - np.eye(len(A)))[:, None, :])
    G, slack = cp.Variable(A.shape, PSD=True), cp.Variable(nonneg=True)
    constraints = [cp.trace(G) <= 1, cp.sum(G) == 0, _squares(G, i, far) >= _squares(G, i, near) + margin - slack]
    return cp.Problem(cp.Maximize(cp.sum(cp.multiply(A, G)) - price * slack), constraints).solve(solver="CLARABEL")


def structure_objective(Y, A, margin, price):
    squares = cdist(Y, Y, "sqeuclidean")
    short = (squares * A).max(axis=1) + margin - np.where(A + np.eye(len(A)), np.inf, squares).min(axis=1)
    return np.vdot(Y, A @ Y) - price * max(short.max(), 0)


def smce_programs(X, sparsity, n_candidates=49):
    """Yield each point's unit directions to its candidates, and their penalties."""
    distances, indices = NearestNeighbors(n_neighbors=n_candidates).fit(X).kneighbors()
    for point, near, lengths in zip(X, indices, distances, strict=True):
        yield (X[near] - point) / lengths[:, None], sparsity * lengths / lengths.sum()


def smce_admm(Z, penalties, step=10.0):
    """The published iteration for one point."""
    inverse = step * np.linalg.inv(Z @ Z.T + step * np.eye(len(Z)) + step)
    a, c, u = np.zeros((3, len(Z)))
    g = 0.0
    for _ in range(10_000):
        a, before = inverse @ (c - u + 1 - g), a
        c = np.sign(a + u) * np.maximum(np.abs(a + u) - penalties / step, 0)
        u += a - c
        g += a.sum() - 1
        if max(np.abs(a - c).max(), abs(a.sum() - 1)) < 1e-6 and np.abs(a - before).max() < 1e-5:
            break
    return c


def ssc_admm(X, alpha, error, affine, tolerance=2e-4):
    """The published iteration, with its dense inverse. Returns C."""
    n, sparse_errors = len(X), error == "sparse"
    P = np.r_[X, np.eye(X.shape[1]) * np.abs(X).sum(axis=1).max() / alpha] if sparse_errors else X
    ties = np.abs(X @ P.T)
    np.fill_diagonal(ties, 0)
    beta, ones = alpha / ties.max(axis=1).min(), (np.arange(len(P)) < n) * float(affine)
    inverse = np.linalg.inv(beta * P @ P.T + alpha * np.eye(len(P)) + alpha * np.outer(ones, ones))
    (B, U), V, u = np.zeros((2, n, len(P))), np.zeros_like(X), np.zeros(n)
    pull = beta * X @ P.T
    for _ in range(149 if sparse_errors else 199):
        A = (pull + alpha * (B - U) + alpha * np.outer(1 - u, ones)) @ inverse
        np.fill_diagonal(A, 0)
        B = np.sign(A + U) * np.maximum(np.abs(A + U) - 1 / alpha, 0)
        np.fill_diagonal(B, 0)
        U += A - B
        u += A @ ones - affine
        if sparse_errors:
            V += X - A @ P
            pull = beta * (X + V) @ P.T
        elif max(np.abs(A - B).max(), np.abs(A @ ones - affine).max()) <= tolerance:
            break
    return B[:, :n]
