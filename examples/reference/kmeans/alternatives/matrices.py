"""Norms, a membership matrix, and a stop once nothing moves."""

import numpy as np


def assign(X, centres):
    return np.array([np.linalg.norm(X - centre, axis=1) for centre in centres]).argmin(axis=0)


def move_centres(X, labels, centres):
    members = np.eye(len(centres))[labels]
    counts = members.sum(axis=0)[:, None]
    return np.where(counts > 0, members.T @ X / np.maximum(counts, 1), centres)


def fit_kmeans(X, centres, steps):
    for _ in range(steps):
        before, centres = centres, move_centres(X, assign(X, centres), centres)
        if np.array_equal(before, centres):
            break
    return centres


def choose_centres(X, k, seed):
    np.random.seed(seed)
    return X[np.random.choice(len(X), k, replace=False)]
