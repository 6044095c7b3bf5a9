"""What a gradebook keeps of runs, attempts and students."""

import hashlib
from datetime import datetime, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

from msgspec import Struct, msgpack
from msgspec.structs import replace

from autograder.course.outline import Outline
from autograder.gradebook.decisions import Change
from autograder.intake.roster import Person
from autograder.intake.submission import Submission


def digest(*values: Any) -> str:
    return hashlib.sha256(msgpack.encode(values, order="sorted")).hexdigest()[:32]


class About(Struct, frozen=True):
    """The assignment as a run found it."""

    name: str
    outline: Outline
    edition: str
    """Stands for all that automatic marks depend on."""
    system: str
    """Where the submissions were downloaded from."""
    folder: str = ""
    is_bundled: bool = False
    slip_days: int = 0
    run: int = 0
    counts_hours: bool = False
    """Format 1's day late was 24 hours, whatever the clocks did. That holds until the next run."""

    @property
    def zone(self) -> tzinfo | None:
        """The assignment's clock."""
        due, name = self.outline.due, self.outline.timezone
        return ZoneInfo(name) if name else due.tzinfo if due else None


class Attempt(Struct, frozen=True):
    details: Submission
    """Without its files."""
    work: str
    """Stands for all that grading reads of it."""
    content: str
    """The same for a file that is handed in again, also if a browser has renamed it."""
    run: int = 0
    """The first that met it."""

    @classmethod
    def of(cls, submission: Submission) -> "Attempt":
        files = submission.files
        work = digest(files, submission.problem, submission.doubts)
        content = digest(*files.values() if len(files) == 1 else [files]) if files else work
        return cls(replace(submission, files={}), work, content)

    @property
    def submitted_at(self) -> datetime | None:
        return self.details.submitted_at

    @property
    def late(self) -> bool | None:
        return self.details.late


class Delivery(Struct, frozen=True):
    """All that one run was given."""

    source: str
    about: About | None = None
    """None if it brought only times."""
    origin: str = ""
    """What the download's system knows the assignment by."""
    attempts: tuple[Attempt, ...] = ()
    """Of each student's, the one that the download says should count comes last."""
    course_roster: tuple[Person, ...] = ()
    roster: tuple[Person, ...] = ()
    """This assignment's own."""

    @property
    def people(self) -> list[Person]:
        senders = (attempt.details for attempt in self.attempts)
        return [
            *self.course_roster,
            *self.roster,
            *(Person(s.student, s.name, s.ids) for s in senders),
        ]


class RunRecord(Struct, frozen=True):
    id: int
    made_at: datetime
    delivery: Delivery
    taken_back: Change | None

    @property
    def source(self) -> str:
        return self.delivery.source

    @property
    def system(self) -> str:
        return self.delivery.about.system if self.delivery.about else ""

    @property
    def students(self) -> int:
        return len({each.details.student for each in self.delivery.attempts})


class Enrolment(Struct, frozen=True):
    """A student as the runs in force leave them. It is worked out again whenever those change."""

    counted: Attempt
    attempts: tuple[Attempt, ...] = ()
    aliases: tuple[str, ...] = ()
    """Ids that decisions about this student were made under, before they handed in."""
    team: str = ""
    teammates: tuple[str, ...] = ()
    shared: tuple[str, ...] = ()
    """The ids of others whose decisions hold for the whole team."""
    is_divided: bool = False
    """Members handed in different work, and no one has chosen."""
    is_draft: bool = False

    @property
    def student(self) -> str:
        return self.counted.details.student

    @property
    def ids(self) -> tuple[str, ...]:
        return self.student, *self.aliases, *self.shared

    def holds(self, work: str) -> bool:
        """Whether the files that count are those of this work."""
        return work == self.counted.work or any(
            each.work == work and each.content == self.counted.content for each in self.attempts
        )


class Allowance(Struct, frozen=True):
    """The slip days that each student had left when this assignment fell due."""

    days: int
    run: int
    """The run that was in force when `days` was read."""
    others: dict[str, str]
    """The term's other gradebooks, by assignment, as paths from this one."""
    left: dict[str, int | None]
    """None while it isn't known how late an earlier assignment was."""


def days_left(days: int, allowance: Allowance | None, student: str) -> int | None:
    """None unless the record is of this student, and of this many days for the term."""
    if not days:
        return 0
    return allowance.left.get(student) if allowance and allowance.days == days else None


class Grading(Struct, frozen=True):
    """One of the times that some work was graded."""

    graded_at: str
    status: str
    score: float | None
    work: str
    edition: str
