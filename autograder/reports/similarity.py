"""Find submissions that share what is rare in the class. It is evidence, and changes no mark.

Each submission is a set of pieces: short runs of its code, and its wrong answers. A piece weighs
less the more students have it, and nothing if the solution has it. A pair's similarity is the
weight that they share, over the geometric mean of their own weights.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from autograder.gradebook.book import About, Gradebook
from autograder.grading.result import Excerpt, ExerciseResult
from autograder.reports.fingerprints import Passage, passages

LEAST_SIMILARITY = 0.3
LEAST_SHARED = 25.0
"""About two lines that no one else has, and more than the usual one-liners add up to."""
COINCIDENCE = 15.0
"""Added to a pair's own weight, so that sharing all of little proves less than all of much."""
UNEXPLAINED_ANSWER, EXPLAINED_ANSWER = 25.0, 12.0
"""The weights of wrong answers, where a piece of code weighs up to 1."""


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    similarity: float
    """From 0 to 1."""


@dataclass(frozen=True)
class Side:
    excerpt: Excerpt
    marked: set[int]
    """The lines with shared rare code."""


@dataclass(frozen=True)
class Match:
    """A function of each of two students."""

    name: str
    first: Side
    second: Side
    same_wrong_answers: bool


@dataclass(frozen=True)
class Ranking:
    """It holds nothing of the open gradebook, so it can be kept between requests."""

    pairs: list[Pair]
    """The most similar first. Pairs that chance explains are left out."""
    rare: frozenset[int]

    def side_by_side(self, book: Gradebook, pair: Pair) -> list[Match]:
        """The functions that make a pair similar, the most telling first."""
        about, students = book.about, (pair.first, pair.second)
        ours, theirs = (_passages(book, about, student) for student in students)
        results = [book.standing(student).result.exercises for student in students]
        wrong = self.rare.intersection(map(_answer_piece, results[1]))
        alike = {result.name for result in results[0] if _answer_piece(result) in wrong}
        matches = []
        for one in ours if theirs else []:
            rare, is_alike = self.rare.intersection(one.pieces), one.name in alike
            other = max(
                theirs,
                key=lambda p: (is_alike and p.name == one.name, len(rare.intersection(p.pieces))),
            )
            if (shared := rare.intersection(other.pieces)) or is_alike:
                left, right = (Side(each.excerpt, each.lines_of(shared)) for each in (one, other))
                matches.append((is_alike, len(shared), Match(one.name, left, right, is_alike)))
        return [match for *_, match in sorted(matches, key=lambda m: m[:2], reverse=True)]


def rank_pairs(book: Gradebook) -> Ranking:
    """Takes some seconds for a class of thousands."""
    about = book.about
    textbook = _textbook(book, about)
    students, holdings = [], []
    for standing in book.standings():
        code = _passages(book, about, standing.student)
        pieces = {piece: passage.weight for passage in code for piece in passage.pieces}
        pieces |= _wrong_answers(standing.result.exercises)
        if code:
            kept = [each for each in pieces.items() if each[0] not in textbook]
            students.append(standing.student)
            holdings.append(np.array(kept, dtype=[("piece", np.int64), ("weight", float)]))
    if len(students) < 2:
        return Ranking([], frozenset())
    index = _Index(holdings)
    pairs = [Pair(students[a], students[b], similarity) for a, b, similarity in index.similar()]
    return Ranking(sorted(pairs, key=lambda pair: -pair.similarity), index.rare)


class _Index:
    """Who holds each piece. Only the holders of a rare piece are ever compared."""

    def __init__(self, holdings: Sequence[np.ndarray]) -> None:
        held, sizes = np.concatenate(holdings), [len(each) for each in holdings]
        owners = np.repeat(np.arange(len(holdings)), sizes)
        pieces, numbers, counts = np.unique(held["piece"], return_inverse=True, return_counts=True)
        weights = _rarity(counts, len(holdings)) * _least(held["weight"], numbers, len(pieces))
        is_rare = (counts > 1) & (weights > 0)
        self.rare = frozenset(pieces[is_rare].tolist())
        self._weights, self._counts = weights, counts
        self._totals = np.bincount(owners, weights[numbers], len(holdings))
        self._own = [own[is_rare[own]] for own in np.split(numbers, np.cumsum(sizes)[:-1])]
        self._holders = owners[np.argsort(numbers)]
        self._starts = np.cumsum(counts) - counts

    def similar(self) -> Iterator[tuple[int, int, float]]:
        """One student at a time, so that memory grows with the class and not with its pairs."""
        for student, own in enumerate(self._own):
            if not len(own):
                continue
            starts, counts = self._starts[own], self._counts[own]
            holders = [self._holders[s : s + n] for s, n in zip(starts, counts, strict=True)]
            weights = np.repeat(self._weights[own], counts)
            shared = np.bincount(np.concatenate(holders), weights, len(self._own))
            similarity = shared / (np.sqrt(self._totals * self._totals[student]) + COINCIDENCE)
            is_telling = (shared >= LEAST_SHARED) & (similarity >= LEAST_SIMILARITY)
            for other in np.flatnonzero(is_telling).tolist():
                if other > student:
                    yield student, other, round(float(similarity[other]), 3)


def _rarity(counts: np.ndarray, class_size: int) -> np.ndarray:
    """1 for a piece that one or two hold, and 0 once half of a small class or 89 of 2,000 do."""
    most = max(2, min(class_size / 2, 2 * math.sqrt(class_size)))
    rarity: np.ndarray = 1 - np.log(np.clip(counts - 1, 1, most)) / np.log(most)
    return rarity


def _least(weights: np.ndarray, numbers: np.ndarray, count: int) -> np.ndarray:
    least = np.full(count, np.inf)
    np.minimum.at(least, numbers, weights)
    return least


def _passages(book: Gradebook, about: About, student: str) -> list[Passage]:
    exercises = [task.name for task in about.outline.tasks]
    return passages(book.submission(student).files, about.name, exercises)


def _textbook(book: Gradebook, about: About) -> set[int]:
    """The solution's pieces. A small class can't show that they are common."""
    [[bundle]] = book.rows("SELECT files FROM editions WHERE digest = ?", about.edition)
    module, exercises = f"{about.name}.py", [task.name for task in about.outline.tasks]
    solution = passages({module: book.bundle(bundle)[module]}, about.name, exercises)
    return {piece for passage in solution for piece in passage.pieces}


def _answer_piece(result: ExerciseResult) -> int:
    return hash((crc32(result.name.encode()), *result.behaviour.encode()))


def _wrong_answers(results: Sequence[ExerciseResult]) -> dict[int, float]:
    """Listed mistakes are typical by nature, and unwritten functions all fail alike."""
    odd = [each for each in results if each.checks and each.behaviour == each.group != ""]
    # One slip, such as a missing import, spoils many functions in the same way.
    by_cause = {each.diagnosis.kind if each.diagnosis else each.name: each for each in odd}
    return {
        _answer_piece(each): EXPLAINED_ANSWER if each.diagnosis else UNEXPLAINED_ANSWER
        for each in by_cause.values()
    }
