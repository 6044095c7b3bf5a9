"""One week of a course, with a tiny assignment."""

import shutil
from pathlib import Path

from autograder.course.reader import read_assignment
from autograder.gradebook import Gradebook
from autograder.gradebook.decisions import GroupNote
from autograder.runs.pipeline import run_grading
from tests.gradebook.spread import OUTLINE, start
from tests.intake.downloads import save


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
