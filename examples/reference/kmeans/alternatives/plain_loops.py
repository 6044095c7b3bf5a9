"""Lists, loops and the standard library."""

import random


def assign(X, centres):
    labels = []
    for x in X:
        distances = [sum((a - b) ** 2 for a, b in zip(x, c, strict=True)) for c in centres]
        labels.append(distances.index(min(distances)))
    return labels


def move_centres(X, labels, centres):
    moved = []
    for j, centre in enumerate(centres):
        rows = [x for x, label in zip(X, labels, strict=True) if label == j]
        moved.append(list(sum(rows) / len(rows) if rows else centre))
    return moved


def fit_kmeans(X, centres, steps):
    if steps == 0:
        return centres
    return fit_kmeans(X, move_centres(X, assign(X, centres), centres), steps - 1)


def choose_centres(X, k, seed):
    return random.Random(seed).sample(X.tolist(), k)
