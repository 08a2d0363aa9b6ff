"""Optimistic gradient ascent on a stack of matrix games in NumPy, on BLAS's threads."""
import numpy as np

from problems import load_stacks


def _project(v):
    sums = np.cumsum(np.sort(v)[..., ::-1], axis=-1) - 1
    return np.maximum(v - (sums / np.arange(1, v.shape[-1] + 1)).max(-1, keepdims=True), 0)


def _play(A, Bt, eta, steps):
    if len(A) == 1:
        A, Bt, times, dot = A[0], Bt[0], np.matmul, np.matmul
    else:
        times = lambda M, v: np.einsum("gij,gj->gi", M, v)
        dot = lambda u, v: np.einsum("gi,gi->g", u, v)[:, None]
    xh, yh = (np.full(M.shape[:-1], 1 / M.shape[-2]) for M in (A, Bt))
    ux, uy = times(A, yh), times(Bt, xh)
    rx, ry = 0 * ux, 0 * uy
    for _ in range(steps):
        x, y = _project(xh + eta * ux), _project(yh + eta * uy)
        ux, uy = times(A, y), times(Bt, x)
        xh, yh = _project(xh + eta * ux), _project(yh + eta * uy)
        rx += ux - dot(x, ux)
        ry += uy - dot(y, uy)
    return np.maximum(rx.max(-1), ry.max(-1)) / steps


def prepare(path, eta, steps):
    A, Bt = load_stacks(path)
    _play(A, Bt, eta, 1)  # starts BLAS's threads
    return lambda: _play(A, Bt, eta, steps)
