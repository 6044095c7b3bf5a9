"""A tiny assignment, work for it, and one week of a course that grades it.

`average` is worth 2 points, `variance` 3 and the question 2. Blank answers need no marking.
"""

import shutil
from pathlib import Path

from autograder.course.reader import read_assignment
from autograder.gradebook import Gradebook
from autograder.gradebook.decisions import GroupNote
from autograder.runs.pipeline import run_grading
from tests.intake.downloads import save

DUE = 'due = 2027-03-01T23:59:00\ntimezone = "Europe/Brussels"\n'
LATE = "late = { percent_per_day = 10, grace_minutes = 15 }\n"
OUTLINE = f"""\
title = "Spread"
seed = 1
libraries = []
{DUE}{LATE}
[[exercise]]
name = "average"
title = "The average"
points = 2

[[exercise]]
name = "variance"
title = "The variance"
points = 3

[[question]]
name = "why"
text = "Why square the deviations?"
points = 2
rubric = [
    {{ name = "cancel", points = 1, text = "They cancel." }},
    {{ name = "smooth", points = 1, text = "It is smooth." }},
]
"""
_CHECK = '''

@check("{0}")
def test_{0}_{1}(student):
    """It is right."""
    assert_close(student.{0}({2}), {3})
'''
_IMPORTS = "from autograder import assert_close, check\n"


def work(average="sum(x) / len(x)", variance="sum((v - sum(x) / len(x)) ** 2 for v in x) / len(x)"):
    functions = {"average": average, "variance": variance}
    return "\n\n".join(
        f'def {f}(x):\n    """Of x."""\n    return {e}\n' for f, e in functions.items()
    )


RIGHT = work()
SUMS, ZERO = work(average="sum(x)"), work(average="0.0")
"""Each earns 3, in a group of its own."""
BAD = work(average="sum(x)", variance="-1.0")
ANSWERED = RIGHT + '\nanswer_why = "They cancel."\n'


def start(course, name="spread", outline=OUTLINE):
    files = {
        "assignment.toml": outline,
        f"{name}.py": RIGHT,
        "public_checks.py": _IMPORTS + _CHECK.format("average", "three", [1.0, 2.0, 6.0], 3),
        "hidden_checks.py": _IMPORTS + _CHECK.format("variance", "two", [1.0, 5.0], 4),
    }
    return save(course / "reference" / name, files)


def blackboard(attempts, title="Spread"):
    """`attempts` maps "s001 03-02 10:00" to a module."""
    files = {}
    for attempt, module in attempts.items():
        student, day, time = attempt.split()
        name = f"{title}_{student}_attempt_2027-{day}-{time.replace(':', '-')}-00"
        files |= {f"{name}.txt": f"Name: Student {student} ({student})\n", f"{name}_a.py": module}
    return files


class Week:
    def __init__(self, course, grade_class, name="spread", outline=OUTLINE):
        self.course, self._grade_class = Path(course), grade_class
        self.folder, self.out = start(self.course, name, outline), self.course / "grades" / name

    def edit(self, old, new, file="assignment.toml"):
        text = (self.folder / file).read_text(encoding="utf-8")
        assert old in text
        (self.folder / file).write_text(text.replace(old, new), encoding="utf-8")

    def grade(self, files=None, *, roster=None, folder=None, **options):
        """Without files, the last download again. `roster` is a CSV file's text."""
        download = self.course / f"{self.folder.name}-download"
        if isinstance(files, Path):
            download = files
        elif files:
            shutil.rmtree(download, ignore_errors=True)
            save(download, files)
        path = roster and save(self.course, {"given.csv": roster}) / "given.csv"
        assignment = read_assignment(folder or self.folder)
        try:
            return run_grading(
                assignment, download, self.out, self._grade_class, roster=path, **options
            )
        finally:
            assignment.workspace.close()

    def standings(self):
        with Gradebook(self.out) as book:
            return {standing.student: standing for standing in book.standings()}

    def __getitem__(self, student):
        return self.standings()[student]

    @property
    def finals(self):
        return {student: standing.final for student, standing in self.standings().items()}

    def log(self, action, *arguments, **options):
        with Gradebook(self.out) as book:
            return getattr(book.log, action)(*arguments, **options)

    def decide(self, decision):
        current = self.log("current", decision)
        return self.log("decide", decision, "ta", replacing=current.id if current else 0)

    def note(self, *students, score=None, comment=""):
        return self.decide(GroupNote("average", "any", comment, score, students))
