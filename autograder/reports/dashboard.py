"""Sum a class up for its staff."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import fmean, median

from autograder.course.outline import Outline, Task
from autograder.gradebook.standing import Standing
from autograder.reports.blocks import State, number
from autograder.reports.feedback import is_unwritten, state_at
from autograder.reports.groups import Group, failure_groups

MOST_BARS = 12
MOST_LESSONS = 3


@dataclass
class Progress:
    """How the class did on one exercise."""

    task: Task
    states: Counter[State] = field(default_factory=Counter)
    earned: float = 0.0

    @property
    def share(self) -> float:
        """Of the marks or, for practice, of the students."""
        earned = self.earned / self.task.points if self.task.points else self.states["right"]
        return earned / (self.states.total() or 1)


class Dashboard:
    """The figures are the automatic marks of the submissions that could be graded."""

    def __init__(self, outline: Outline, standings: Iterable[Standing]) -> None:
        self.outline = outline
        self.points = sum(task.points for task in outline.tasks)
        self.exercises = {task.name: Progress(task) for task in outline.tasks}
        self.names: dict[str, str] = {}
        self.scores: dict[str, float] = {}
        self.troubles: dict[str, list[str]] = {}
        self.missing: list[str] = []
        self.unmarked: Counter[str] = Counter()
        self.marked: Counter[str] = Counter()
        self.items: Counter[tuple[str, str]] = Counter()
        """How many answers have each rubric item, by question and item."""
        groups = failure_groups(map(self._count, standings))
        attempts = [
            g for g in groups if g.exercise in self.exercises and not is_unwritten(g.sample)
        ]
        self.mistakes = [group for group in attempts if group.is_explained]
        self.undiagnosed = [group for group in attempts if not group.is_explained]

    @property
    def mean(self) -> float:
        return fmean(self.scores.values())

    @property
    def median(self) -> float:
        return median(self.scores.values())

    @property
    def full_marks(self) -> int:
        return sum(score >= round(self.points, 2) for score in self.scores.values())

    @property
    def lessons(self) -> list[Group]:
        """What to teach again: the mistakes that most students share."""
        shared = [group for group in self.mistakes if len(group.members) > 1]
        return [g for g in shared if not g.key.startswith("syntax_error")][:MOST_LESSONS]

    @property
    def hardest(self) -> list[Progress]:
        return sorted(self.exercises.values(), key=lambda progress: progress.share)

    @property
    def spread(self) -> list[tuple[str, int]]:
        """Each bar's least score, and its students. Full marks have a bar of their own."""
        points = round(self.points, 2)
        width = math.ceil(points / MOST_BARS) or 1
        lows = [*range(0, math.ceil(points), width), points]
        counts = Counter(s if s >= points else s // width * width for s in self.scores.values())
        return [(number(low), counts[low]) for low in lows]

    def _count(self, standing: Standing) -> Standing:
        student, result = standing.student, standing.result
        self.names[student] = standing.details.name or student
        if standing.troubles and result.status == "missing":
            self.missing.append(student)
        elif standing.troubles:
            self.troubles[student] = standing.troubles
        if result.score is None or not result.graded_file:
            return standing
        self.scores[student] = result.score
        for each in result.exercises:
            if progress := self.exercises.get(each.name):
                progress.states[state_at(each, each.score)] += 1
                progress.earned += each.score
        for answer in [] if standing.excused else standing.answers:
            question = answer.question.name
            self.unmarked[question] += answer.score is None
            self.marked[question] += answer.mark is not None
            self.items.update((question, item.name) for item in answer.items)
        return standing
