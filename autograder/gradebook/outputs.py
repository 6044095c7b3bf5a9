"""Write grades.csv and results/ from the gradebook, and sum up what they say."""

import io
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from defusedcsv import csv
from msgspec import json

from autograder.files import write_whole
from autograder.gradebook.book import Gradebook
from autograder.gradebook.standing import AWAITS_SLIP_DAYS, Standing


@dataclass
class Summary:
    statuses: Counter[str] = field(default_factory=Counter)
    scores: list[float] = field(default_factory=list)
    """Of those whose work could be read, as on the dashboard."""
    full_marks: Counter[str] = field(default_factory=Counter)
    """By exercise."""
    troubles: dict[str, str] = field(default_factory=dict)
    """By student: what a person must settle."""
    missing: list[str] = field(default_factory=list)
    unmarked_answers: int = 0
    late: int = 0
    await_slip_days: int = 0
    untimed: int = 0

    def count(self, standing: Standing) -> None:
        result = standing.result
        self.statuses[result.status] += 1
        if result.status == "missing":
            self.missing.append(standing.who)
        elif troubles := [each for each in standing.troubles if each != AWAITS_SLIP_DAYS]:
            self.troubles[standing.who] = " ".join(troubles)
        self.await_slip_days += AWAITS_SLIP_DAYS in standing.troubles
        if result.score is None or not result.graded_file:
            return
        self.scores.append(result.score)
        self.full_marks.update(each.name for each in result.exercises if not each.group)
        self.unmarked_answers += sum(answer.score is None for answer in standing.answers)
        self.late += standing.days_late != 0
        self.untimed += standing.is_untimed


def write_outputs(book: Gradebook) -> Summary:
    """Only results that changed are written again."""
    names = [task.name for task in book.about.outline.tasks]
    summary, sheet, folder = Summary(), io.StringIO(), book.folder / "results"
    stale = {path.name: path for path in folder.glob("*.json")}
    rows = csv.writer(sheet)
    rows.writerow(["student", *names, "total", "max", "status"])
    for standing in book.standings():
        result, student = standing.result, standing.student
        summary.count(standing)
        scores = {exercise.name: exercise.score for exercise in result.exercises}
        rows.writerow(
            [student, *map(scores.get, names), result.score, result.max_score, result.status]
        )
        path, data = folder / f"{student}.json", json.format(json.encode(result)) + b"\n"
        if not (stale.pop(path.name, None) and path.read_bytes() == data):
            write_whole(path, data)
    write_whole(book.folder / "grades.csv", sheet.getvalue().encode())
    students = {student.casefold() for student in book.students()}
    for path in stale.values():
        if path.stem.casefold() not in students and _is_ours(path):
            path.unlink()
    return summary


def _is_ours(path: Path) -> bool:
    """Whatever else the staff keep there stays."""
    return path.read_bytes().startswith(b'{\n  "student": ' + json.encode(path.stem))
