"""The strongest CCE by SciPy's HiGHS, with the marginals and payoffs as variables."""
import numpy as np
from scipy import sparse
from scipy.optimize import linprog


def prepare(path, method):
    with np.load(path) as file:
        A, B = file["A"], file["B"]
    n, m = A.shape
    eye, kron, ones = sparse.identity, sparse.kron, lambda rows, cols: np.ones((rows, cols))
    # The variables are the cells, x, y, the two payoffs and the strength.
    rows = sparse.bmat([
        [ones(1, n * m), None, None, None, None, None],
        [kron(eye(n), ones(1, m)), -eye(n), None, None, None, None],
        [kron(ones(1, n), eye(m)), None, -eye(m), None, None, None],
        [A.reshape(1, -1), None, None, -ones(1, 1), None, None],
        [B.reshape(1, -1), None, None, None, -ones(1, 1), None],
        [None, None, A, -ones(n, 1), None, ones(n, 1)],
        [None, B.T, None, None, -ones(m, 1), ones(m, 1)],
    ], format="csr")
    equal, gains = rows[:-n - m], rows[-n - m:]
    totals, cost = np.zeros(equal.shape[0]), np.zeros(rows.shape[1])
    totals[0], cost[-1] = 1, -1
    bounds = np.full((len(cost), 2), [0, np.inf])
    bounds[-3:, 0] = -np.inf
    return lambda: -linprog(cost, gains, np.zeros(n + m), equal, totals, bounds, method=method).fun
