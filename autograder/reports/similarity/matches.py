"""What a similar pair shares, and how many others have it too."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median_high

from autograder.gradebook import Gradebook, Standing
from autograder.grading.result import Example, Excerpt, ExerciseResult
from autograder.reports.similarity.pieces import Passage, passages_of, wrong_answers
from autograder.reports.similarity.ranking import Pair, Ranking


@dataclass(frozen=True)
class Side:
    who: str
    excerpt: Excerpt
    marked: set[int]


@dataclass(frozen=True)
class Match:
    """Code that both have, or wrong answers that both give."""

    name: str
    holders: int
    """How many submissions have it, these two included."""
    sides: tuple[Side, ...]
    is_wrong_answer: bool = False
    example: Example | None = None


def matches_of(pair: Pair, ranking: Ranking, book: Gradebook) -> list[Match]:
    """The rarest first."""
    standings = [book.standing(pair.first), book.standing(pair.second)]
    names = [standing.who for standing in standings]
    exercises = [task.name for task in book.outline.tasks]
    ours, theirs = (
        passages_of(book.files(each.work), book.about.name, exercises) for each in standings
    )
    matches = []
    for both, pieces in sorted(_shared_code(ours, theirs, ranking), key=lambda each: -len(each[1])):
        holders = median_high(ranking.holders[piece] for piece in pieces)
        rarest = {piece for piece in pieces if ranking.holders[piece] <= holders}
        sides = map(Side, names, (p.excerpt for p in both), (p.lines_of(rarest) for p in both))
        matches.append(Match(both[0].name, holders, tuple(sides)))
    shown = {match.name for match in matches}
    for holders, results in _shared_answers(standings, ranking):
        name, failure = results[0].name, results[0].failure
        codes = (result.code for result in results if result.code and name not in shown)
        sides = map(Side, names, codes, (set(), set()))
        matches.append(
            Match(name, holders, tuple(sides), True, failure.example if failure else None)
        )
    return sorted(matches, key=lambda match: match.holders)


def _shared_code(
    ours: list[Passage], theirs: list[Passage], ranking: Ranking
) -> Iterator[tuple[tuple[Passage, Passage], set[int]]]:
    """Helpers may have been renamed, so each passage is set beside the one that is most like it."""
    for one in ours if theirs else []:
        rare = {piece for piece in one.pieces if piece in ranking.holders}
        other = max(theirs, key=lambda passage: len(rare.intersection(passage.pieces)))
        if shared := rare.intersection(other.pieces):
            yield (one, other), shared


def _shared_answers(
    standings: list[Standing], ranking: Ranking
) -> Iterator[tuple[int, list[ExerciseResult]]]:
    ours, theirs = (wrong_answers(standing.result.exercises) for standing in standings)
    for piece in ours:
        if piece in theirs and piece in ranking.holders:
            yield ranking.holders[piece], [ours[piece][0], theirs[piece][0]]
