"""Wrong estimators that learners write."""

import numpy as np
from neighbours import Scaler

from autograder import mistake


@mistake("Scaler", "`transform` learns the scale again. It must use the one from `fit`.")
class Refitting(Scaler):
    def transform(self, Q):
        self.fit(Q)
        return super().transform(Q)


@mistake("KNN.distances", "These are squared distances. Take the square root.")
def squared(self, Q):
    return np.sum((Q[:, None] - self.X) ** 2, axis=2)


@mistake("KNN.predict", "Only the nearest point votes, whatever `k` is.")
def ignores_k(self, Q):
    return self.y[np.argmin(self.distances(Q), axis=1)]
