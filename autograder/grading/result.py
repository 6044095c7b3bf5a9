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
    code: str = ""
    """Python that makes the call, after its imports and any earlier calls that it depends on.
    Empty if some value can't be written down."""
    subject: str = ""
    """What `expected` and `actual` are of, if not of the answer: "`w` after the call"."""


class Failure(Struct, frozen=True):
    message: str
    example: Example | None = None
    place: Place | None = None
    values: dict[str, str] = {}
    """What the names on the line that raised held: {"X": "an array of shape (3, 2)", "i": "3"}."""
    is_withheld: bool = False
    """It has no example, because the author keeps hidden cases out of reports."""


class CheckResult(Struct, frozen=True):
    name: str
    title: str
    kind: Literal["public", "hidden", "form"]
    score: float
    max_score: float
    failure: Failure | None = None


class Diagnosis(Struct, frozen=True):
    """What the student is told."""

    kind: str
    """Such as "mistake:sum_for_mean", "sign:unused_argument", "raised:KeyError", "not_started"."""
    message: str
    place: Place | None = None
    """The line that it speaks of, which may be in a helper."""


class Cause(Struct, frozen=True):
    """What the students of one group have in common."""

    key: str
    heading: str
    """For the staff. It is true of everyone with this key, and speaks of them, not to them."""


class Edit(Struct, frozen=True):
    place: Place
    slip: str
    """Its kind, which gives nothing away: "a comparison that is the wrong way round"."""
    before: str
    """The student's whole lines, from `place` on. Empty if `after` goes in above that line."""
    after: str
    """Empty if the lines are to be deleted."""


class Repair(Struct, frozen=True):
    """Small edits of the student's own code, after which it passed every check, and fresh cases."""

    code: str
    """The repaired definitions, whole. Appended to the submission, they make the exercise pass."""
    edits: tuple[Edit, ...]
    is_withheld: bool = False
    """The student may see each edit's place and slip, but only the staff see the rest."""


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
    uses: tuple[str, ...] = ()
    """The other exercises that the student's own code for this one calls, through helpers too."""
    helpers: tuple[Excerpt, ...] = ()
    """The student's other definitions that hold a place of the diagnosis, failure or repair."""
    cause: Cause | None = None
    """None with full marks, and in results of the first format."""
    repair: Repair | None = None
    awaits_repair: bool = False
    """A search for a repair could help, and none has been made yet."""

    @property
    def group(self) -> str:
        """Equal for the students who fail this exercise in the same way. Empty with full marks."""
        if self.cause:
            return self.cause.key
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
