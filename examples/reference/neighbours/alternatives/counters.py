"""Other attributes, the expanded square, and votes counted in plain Python."""

from collections import Counter

import numpy as np


class Scaler:
    def __init__(self):
        self.training = None

    def fit(self, X):
        self.training = np.array(X)
        return self

    def transform(self, Q):
        if self.training is None:
            raise RuntimeError
        return ((Q - self.training.mean(0)) / np.sqrt(self.training.var(0))).tolist()


class KNN:
    def __init__(self, k):
        self.k = k

    def fit(self, X, y):
        self.X, self.y = X, y
        return self

    def distances(self, Q):
        squares = (Q**2).sum(1)[:, None] - 2 * Q @ self.X.T + (self.X**2).sum(1)
        return np.sqrt(np.maximum(squares, 0))

    def predict(self, Q):
        return [self._vote(row) for row in self.distances(Q)]

    def _vote(self, row):
        votes = Counter(label for _, label in sorted(zip(row, self.y, strict=True))[: self.k])
        return min(votes, key=lambda label: (-votes[label], label))
