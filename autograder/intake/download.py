"""A class's submissions, read one at a time."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from autograder.errors import Refusal
from autograder.intake.contents import Contents, unpack
from autograder.intake.entries import Unusable, list_folder, list_path, list_zip
from autograder.intake.names import CODE, printable, student_names
from autograder.intake.ownership import Attempt, Sorted
from autograder.intake.submission import Submission
from autograder.intake.wrappers import find_class


class Download:
    def __init__(self, found: Sorted, timezone: tzinfo | None) -> None:
        self.system = found.system
        """canvas, moodle, brightspace, blackboard, gradescope or folder."""
        self.ignored = tuple(sorted(found.ignored))
        """The files that belong to nobody."""
        students = student_names(list(found.attempts))
        self._attempts = dict(zip(students, found.attempts.values(), strict=True))
        self._timezone = timezone

    def __len__(self) -> int:
        return len(self._attempts)

    def __iter__(self) -> Iterator[Submission]:
        for student in sorted(self._attempts):
            yield self._submission(student, list(self._attempts[student].values()))

    def _submission(self, student: str, attempts: list[Attempt]) -> Submission:
        attempt, contents, doubts = _last_attempt(attempts)
        claim, time = attempt.claim, attempt.claim.time
        if time and not time.tzinfo:
            time = time.replace(tzinfo=self._timezone) if self._timezone else None
        submission = _from_contents(student, contents)
        return replace(
            submission,
            doubts=doubts + submission.doubts,
            name=printable(claim.name),
            ids={kind: printable(value) for kind, value in claim.ids.items()},
            submitted_at=time,
            late=claim.late,
        )


@contextmanager
def open_download(
    path: Path, timezone: tzinfo | str | None = None, assignment: str = ""
) -> Iterator[Download]:
    """Open a folder, a zip, or a single module or notebook.

    Times that the download gives without a zone are in `timezone`, and unknown without one. The
    assignment's name helps to tell one student's folder from a folder around the class.
    """
    with ExitStack() as stack:
        try:
            zip_stem = None
            if path.is_dir():
                entries = list(list_folder(path))
            elif path.is_file() and CODE.search(path.name):
                entries = list(list_path(str(path.resolve()), (path.name,)))
            elif path.is_file():
                entries, zip_stem = list_zip(stack.enter_context(path.open("rb"))), path.stem
            else:
                raise Unusable("is no file or folder" if path.exists() else "doesn't exist")
        except (Unusable, OSError) as fault:
            cause = f"can't be opened ({fault.strerror})" if isinstance(fault, OSError) else fault
            advice = "Give the zip that your LMS made, or a folder with a file for each student."
            raise Refusal(f"{path} {cause}. {advice}") from None
        zone = ZoneInfo(timezone) if isinstance(timezone, str) else timezone
        yield Download(find_class(entries, assignment, zip_stem), zone)


def read_submission(path: Path, student: str) -> Submission:
    """One student's file, folder or zip."""
    entries = list(list_path(str(path.resolve()), (path.name or "submission",)))
    if path.is_dir():
        entries = [entry.at(*entry.path[1:] or entry.path) for entry in entries]
    return _from_contents(student, unpack(entries))


def _from_contents(student: str, contents: Contents) -> Submission:
    doubts = tuple(contents.faults[:3]) if contents.files else ()
    return Submission(student, contents.files, problem=contents.problem, doubts=doubts)


def _last_attempt(attempts: list[Attempt]) -> tuple[Attempt, Contents, tuple[str, ...]]:
    """The last attempt counts. If it holds no code, an earlier one is graded, and flagged."""
    if len(attempts) > 1 and not all(attempt.claim.time for attempt in attempts):
        entries = [e.at(a.claim.attempt, *e.path) for a in attempts for e in a.entries]
        doubt = "There are several attempts, and their dates don't tell which is the last."
        return Attempt(replace(attempts[-1].claim, time=None)), unpack(entries), (doubt,)
    *earlier, last = sorted(attempts, key=_moment)
    contents = unpack(last.entries)
    if not contents.files:
        for attempt in reversed(earlier):
            if (found := unpack(attempt.entries)).files:
                doubt = (
                    f"An earlier attempt was graded, as the last has no code: {contents.problem}"
                )
                return attempt, found, (doubt,)
    return last, contents, ()


def _moment(attempt: Attempt) -> datetime:
    time = attempt.claim.time or datetime.min
    return time if time.tzinfo else time.replace(tzinfo=UTC)
