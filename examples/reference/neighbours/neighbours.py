"""Nearest neighbours: two estimators in the style of scikit-learn.

`X` and `Q` hold floats, with a row for each point. `y` holds the labels 0, 1, 2…
"""

import numpy as np


class Scaler:
    """Gives each feature the mean 0 and the variance 1. No feature is constant."""

    def fit(self, X):
        """Learn each column's mean and standard deviation, dividing by N. Return `self`."""
        self._mean, self._spread = X.mean(axis=0), X.std(axis=0)
        return self

    def transform(self, Q):
        """`Q` on the scale that `fit` last learned. Before any `fit`, raise `RuntimeError`."""
        if not hasattr(self, "_mean"):
            raise RuntimeError("Call `fit` first.")
        return (Q - self._mean) / self._spread


class KNN:
    """Classifies a point by a vote of the `k` training points that are nearest to it."""

    def __init__(self, k):
        self.k = k

    def fit(self, X, y):
        self.X, self.y = X, y
        return self

    def distances(self, Q):
        """At `[i, j]`, the distance in a straight line from `Q[i]` to `self.X[j]`. Use no loop."""
        return np.linalg.norm(Q[:, None] - self.X, axis=2)

    def predict(self, Q):
        """For each row of `Q`, the commonest label of its neighbours; the smallest on a tie."""
        predictions = []
        for row in self.distances(Q):
            # BEGIN SOLUTION
            votes = np.bincount(self.y[np.argsort(row)[: self.k]])
            predictions.append(np.argmax(votes))
            # END SOLUTION
        return np.array(predictions)
