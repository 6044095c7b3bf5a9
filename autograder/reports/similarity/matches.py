"""What a similar pair shares, and how many others have it too."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median_high

from autograder.gradebook import Gradebook
from autograder.grading.result import Example, Excerpt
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
    ours, theirs = (wrong_answers(standing.result.exercises) for standing in standings)
    matches = []
    for piece in (piece for piece in ours if piece in theirs and piece in ranking.holders):
        results = ours[piece][0], theirs[piece][0]
        sides = (Side(who, r.code, set()) for who, r in zip(names, results, strict=True) if r.code)
        example = results[0].failure.example if results[0].failure else None
        matches.append(Match(results[0].name, ranking.holders[piece], tuple(sides), True, example))
    first, second = (passages_of(book, standing) for standing in standings)
    shared = sorted(_shared_code(first, second, ranking), key=lambda each: -len(each[1]))
    for both, pieces in shared:
        holders = median_high(ranking.holders[piece] for piece in pieces)
        rarest = {piece for piece in pieces if ranking.holders[piece] <= holders}
        sides = (
            Side(who, p.excerpt, p.lines_of(rarest)) for who, p in zip(names, both, strict=True)
        )
        matches.append(Match(both[0].name, holders, tuple(sides)))
    return sorted(matches, key=lambda match: match.holders)


def _shared_code(
    ours: list[Passage], theirs: list[Passage], ranking: Ranking
) -> Iterator[tuple[tuple[Passage, Passage], set[int]]]:
    """Helpers may have been renamed, so each passage is set beside the one that is most like it."""
    for one in ours if theirs else []:
        rare = ranking.holders.keys() & one.pieces
        other = max(theirs, key=lambda passage: len(rare.intersection(passage.pieces)))
        if shared := rare.intersection(other.pieces):
            yield (one, other), shared
