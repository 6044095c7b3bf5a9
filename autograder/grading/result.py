"""What grading found. `results/<student>.json` is a `Result`.

Every text here may quote a student, so pages and sheets must treat all of it as text. Messages
mark code with backticks and use no other markup.
"""

from typing import Literal

from msgspec import Struct

from autograder.course.declarations import Plot

Status = Literal[
    "graded",
    "flagged",  # graded, but a person should look: the message says why
    "unreadable",  # nothing could be graded: the message says why
    "missing",  # on the roster, but handed in nothing
    "error",  # a fault of the grader or of a check; never the student's zero
]


class Place(Struct, frozen=True):
    """A line of a file's listing. A notebook's listing is its code cells, one after another."""

    file: str
    line: int
    label: str
    """As the student would look for it: "line 12", or "cell 4, line 2"."""


class Excerpt(Struct, frozen=True):
    file: str
    first_line: int
    text: str


class Example(Struct, frozen=True):
    function: str
    arguments: dict[str, str]
    expected: str
    actual: str


class Failure(Struct, frozen=True):
    message: str
    example: Example | None = None
    place: Place | None = None


class CheckResult(Struct, frozen=True):
    name: str
    title: str
    kind: Literal["public", "hidden", "form"]
    score: float
    max_score: float
    failure: Failure | None = None


class Diagnosis(Struct, frozen=True):
    kind: str
    """The same for all who went wrong in this way: "mistake:sum_for_mean", "not_started"."""
    message: str


class ExerciseResult(Struct, frozen=True):
    name: str
    score: float
    max_score: float
    checks: tuple[CheckResult, ...] = ()
    diagnosis: Diagnosis | None = None
    failure: Failure | None = None
    """The checks' failure that is easiest to follow. None with full marks."""
    behaviour: str = ""
    """Equal for functions that give the same wrong answers. Empty with full marks."""
    stand_ins: tuple[str, ...] = ()
    """Follow-through credit: the wrong earlier functions that the reference stood in for."""
    code: Excerpt | None = None
    picture: Plot | None = None
    """Its series hold lists of finite floats."""

    @property
    def group(self) -> str:
        """Equal for the students who fail this exercise in the same way. Empty with full marks."""
        if self.diagnosis and self.diagnosis.kind.startswith("mistake:"):
            return self.diagnosis.kind
        return self.behaviour


class Skipped(Struct, frozen=True):
    """Code that wasn't loaded."""

    place: Place
    code: str
    reason: str


class Answer(Struct, frozen=True):
    name: str
    text: str
    """Empty if the student left it blank."""


class Result(Struct, frozen=True):
    student: str
    status: Status
    score: float | None
    """None if the status is "error"."""
    max_score: float
    exercises: tuple[ExerciseResult, ...]
    """Empty if the status is "error"."""
    message: str = ""
    graded_file: str = ""
    skipped: tuple[Skipped, ...] = ()
    questions: tuple[Answer, ...] = ()
