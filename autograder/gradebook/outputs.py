"""Write grades.csv and results/ from the gradebook, and sum up what they say."""

import io
from collections import Counter
from dataclasses import dataclass, field

from defusedcsv import csv
from msgspec import json

from autograder.files import write_whole
from autograder.gradebook.book import Gradebook
from autograder.gradebook.database import transaction
from autograder.gradebook.standing import Standing


@dataclass(frozen=True)
class Move:
    student: str
    before: float | None
    after: float | None


@dataclass
class Summary:
    statuses: Counter[str] = field(default_factory=Counter)
    scores: list[float] = field(default_factory=list)
    """Of those whose work could be read, as on the dashboard."""
    full_marks: Counter[str] = field(default_factory=Counter)
    """By exercise."""
    moves: list[Move] = field(default_factory=list)
    troubles: dict[str, str] = field(default_factory=dict)
    """By student: what a person must settle."""
    missing: list[str] = field(default_factory=list)
    unmarked_answers: int = 0
    late: int = 0
    untimed: int = 0

    def count(self, standing: Standing) -> None:
        result = standing.result
        self.statuses[result.status] += 1
        if result.status == "missing":
            self.missing.append(standing.who)
        elif standing.troubles:
            self.troubles[standing.who] = " ".join(standing.troubles)
        if result.score is None or not result.graded_file:
            return
        self.scores.append(result.score)
        self.full_marks.update(e.name for e in result.exercises if e.score == e.max_score)
        self.unmarked_answers += sum(answer.score is None for answer in standing.answers)
        self.late += standing.days_late != 0
        self.untimed += standing.is_untimed


def write_outputs(book: Gradebook) -> Summary:
    """Only results that changed are written again."""
    names = [task.name for task in book.about.outline.tasks]
    summary, sheet, written = Summary(), io.StringIO(), []
    rows = csv.writer(sheet)
    rows.writerow(["student", *names, "total", "max", "status"])
    for standing in book.standings():
        result, student = standing.result, standing.student
        summary.count(standing)
        scores = {exercise.name: exercise.score for exercise in result.exercises}
        rows.writerow(
            [student, *map(scores.get, names), result.score, result.max_score, result.status]
        )
        query = (
            "SELECT id, score FROM students JOIN results ON id = written WHERE students.student = ?"
        )
        last = book.rows(query, student)
        path = book.folder / "results" / f"{student}.json"
        if not (last and last[0][0] == standing.result_id and path.exists()):
            write_whole(path, json.format(json.encode(result)) + b"\n")
            written.append((standing.result_id, student))
            summary.moves += [
                Move(standing.who, was, result.score) for _, was in last if was != result.score
            ]
    write_whole(book.folder / "grades.csv", sheet.getvalue().encode())
    with transaction(book.database):
        book.database.executemany("UPDATE students SET written = ? WHERE student = ?", written)
    return summary
