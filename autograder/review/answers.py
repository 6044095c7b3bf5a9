"""The pile of answers to one written question, and who gets which next."""

import hashlib
import time
from collections.abc import Iterable
from dataclasses import dataclass, field

from autograder.course.outline import Outline
from autograder.gradebook import Standing
from autograder.gradebook.standing import AnswerMark

SECONDS_RESERVED = 120


@dataclass(frozen=True)
class Paper:
    alias: str
    standing: Standing
    answer: AnswerMark

    @property
    def is_waiting(self) -> bool:
        return self.answer.score is None and not self.standing.excused


def alias_of(student: str, question: str, outline: Outline) -> str:
    """Stands for the student in addresses and sets the order. Each question has its own."""
    return hashlib.sha256(f"{outline.seed} {question} {student}".encode()).hexdigest()[:12]


def pile_of(question: str, standings: Iterable[Standing], including: str = "") -> list[Paper]:
    """Blank answers and excused students need no one, but can be asked for by their alias.

    A team's answer is there once.
    """
    papers = (
        Paper(alias_of(standing.student, question, standing.outline), standing, answer)
        for standing in standings
        for answer in standing.answers
        if answer.question.name == question
    )
    wanted = (p for p in papers if p.is_waiting or p.answer.mark or p.alias == including)
    by_team = {
        (p.standing.team, "" if p.standing.team else p.alias): p
        for p in sorted(wanted, key=lambda p: (p.alias == including, p.is_waiting))
    }
    return sorted(by_team.values(), key=lambda paper: paper.alias)


@dataclass(frozen=True)
class Dealer:
    """Gives TAs who mark the same question different answers, for as long as there are enough."""

    _reserved_until: dict[str, float] = field(default_factory=dict)

    def deal(self, pile: list[Paper], after: str) -> Paper | None:
        now = time.monotonic()

        def turn(paper: Paper) -> tuple[bool, bool]:
            return self._reserved_until.get(paper.alias, now) > now, paper.alias < after

        waiting = (paper for paper in pile if paper.is_waiting and paper.alias != after)
        if dealt := min(waiting, key=turn, default=None):
            self._reserved_until[dealt.alias] = now + SECONDS_RESERVED
        return dealt
