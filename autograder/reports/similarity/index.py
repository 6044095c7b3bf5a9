"""Which submissions are similar, and whether chance could explain it.

A piece weighs less the more students have it. A pair's similarity is the weight that they share,
over the geometric mean of their own weights.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

HOLDING = np.dtype([("piece", np.int64), ("weight", float), ("part", np.int32)])
"""A piece of one submission. Each exercise is a part, and all else is part -1."""

LEAST_SIMILARITY = 0.3
LEAST_SHARED = 25.0
"""About two lines that no one else has, and more than the usual one-liners add up to."""
LEAST_IN_A_PART = 6.0
COINCIDENCE = 15.0
"""Added to a pair's own weight, so that sharing all of little proves less than all of much."""
ALIKE_THROUGHOUT, SEVERAL_PARTS = 0.9, 3


class Index:
    """Who holds each piece. Only the holders of a rare piece are ever compared."""

    def __init__(self, holdings: Sequence[np.ndarray]) -> None:
        held, sizes = np.concatenate(holdings), [len(each) for each in holdings]
        owners = np.repeat(np.arange(len(holdings)), sizes)
        pieces, numbers, counts = np.unique(held["piece"], return_inverse=True, return_counts=True)
        weights = _rarity(counts, len(holdings)) * _least(held["weight"], numbers, len(pieces))
        self._is_rare = is_rare = (counts > 1) & (weights > 0)
        self.rare = dict(zip(pieces[is_rare].tolist(), counts[is_rare].tolist(), strict=True))
        """How many hold each piece that counts."""
        self._weights, self._counts = weights, counts
        self._totals = np.bincount(owners, weights[numbers], len(holdings))
        self._own = np.split(numbers, np.cumsum(sizes)[:-1])
        self._parts = [each["part"] + 1 for each in holdings]
        self._holders = owners[np.argsort(numbers)]
        self._starts = np.cumsum(counts) - counts

    def similar(self) -> Iterator[tuple[int, int, float]]:
        """One student at a time, so that memory grows with the class and not with its pairs."""
        for student, own in enumerate(self._own):
            if not len(rare := own[self._is_rare[own]]):
                continue
            starts, counts = self._starts[rare], self._counts[rare]
            holders = [self._holders[s : s + n] for s, n in zip(starts, counts, strict=True)]
            weights = np.repeat(self._weights[rare], counts)
            shared = np.bincount(np.concatenate(holders), weights, len(self._own))
            similarity = shared / (np.sqrt(self._totals * self._totals[student]) + COINCIDENCE)
            is_telling = (shared >= LEAST_SHARED) & (similarity >= LEAST_SIMILARITY)
            for other in np.flatnonzero(is_telling).tolist():
                if other > student:
                    yield student, other, round(float(similarity[other]), 3)

    def is_striking(self, first: int, second: int) -> bool:
        """Whether chance hardly explains a similar pair.

        Several students may well find one function in one book. So the more of them have what a
        pair shares, the more exercises it must run through: one for two students, two for three.
        It is also enough that the two are alike throughout, in several exercises.
        """
        own, other = self._own[first], self._own[second]
        is_shared = np.isin(own, other, assume_unique=True)
        shared, parts = own[is_shared], self._parts[first][is_shared]
        overlap = len(shared) / (len(own) + len(other) - len(shared))
        if overlap > ALIKE_THROUGHOUT and len(np.unique(parts)) >= SEVERAL_PARTS:
            return True
        for holders in range(2, len(np.unique(parts)) + 2):
            by_part = np.bincount(parts, self._weights[shared] * (self._counts[shared] <= holders))
            reach = max(1, int((by_part >= LEAST_IN_A_PART).sum()))
            if by_part.sum() >= LEAST_SHARED and reach >= holders - 1:
                return True
        return False


def _rarity(counts: np.ndarray, class_size: int) -> np.ndarray:
    """1 for a piece that one or two hold, and 0 once half of a small class or 89 of 2,000 do."""
    most = max(2, min(class_size / 2, 2 * math.sqrt(class_size)))
    rarity: np.ndarray = 1 - np.log(np.clip(counts - 1, 1, most)) / np.log(most)
    return rarity


def _least(weights: np.ndarray, numbers: np.ndarray, count: int) -> np.ndarray:
    least = np.full(count, np.inf)
    np.minimum.at(least, numbers, weights)
    return least
