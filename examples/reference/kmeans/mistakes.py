"""Wrong functions that learners write."""

import numpy as np
from kmeans import assign, move_centres

from autograder import mistake


@mistake("assign", "You add up absolute differences. A straight line needs their squares.")
def city_blocks(X, centres):
    return np.abs(X[:, None] - centres).sum(axis=2).argmin(axis=1)


@mistake("assign", "On a tie you take the last of the nearest centres. Take the first.")
def last_on_a_tie(X, centres):
    return len(centres) - 1 - ((X[:, None] - centres[::-1]) ** 2).sum(axis=2).argmin(axis=1)


@mistake("move_centres", "A centre without points becomes NaN. Leave it where it is.")
def mean_of_nothing(X, labels, centres):
    return np.array([X[labels == j].mean(axis=0) for j in range(len(centres))])


@mistake("fit_kmeans", "You assign the points only once. Assign them again in every round.")
def assigned_once(X, centres, steps):
    return move_centres(X, assign(X, centres), centres) if steps else centres


@mistake("choose_centres", "You can draw the same row twice. Draw without replacement.")
def with_replacement(X, k, seed):
    return X[np.random.default_rng(seed).integers(len(X), size=k)]
