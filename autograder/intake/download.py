"""A class's submissions, read one at a time."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from autograder.errors import Refusal
from autograder.intake.contents import Contents, unpack
from autograder.intake.entries import Unusable, list_folder, list_path, list_zip
from autograder.intake.names import CODE, printable, student_names
from autograder.intake.ownership import Sorted, Upload
from autograder.intake.roster import Person
from autograder.intake.submission import Submission
from autograder.intake.wrappers import find_class


class Download:
    def __init__(self, found: Sorted) -> None:
        self.system = found.system
        """canvas, moodle, brightspace, blackboard, gradescope or folder."""
        self.ignored = tuple(sorted(found.ignored))
        """The files that belong to nobody."""
        uploads = [list(each.values()) for each in found.attempts.values()]
        self._uploads = dict(zip(student_names(list(found.attempts)), uploads, strict=True))
        origins = Counter(each[0].claim.origin for each in uploads if each[0].claim.origin)
        self.origin = max(origins, key=origins.__getitem__, default="")
        """What the system knows the assignment by, if the download says."""

    def __len__(self) -> int:
        return len(self._uploads)

    def __iter__(self) -> Iterator[Submission]:
        """Every attempt. Of each student's, the one that should count comes last."""
        for student in sorted(self._uploads):
            yield from _attempts(student, self._uploads[student])

    @property
    def people(self) -> list[Person]:
        claims = {student: uploads[-1].claim for student, uploads in self._uploads.items()}
        return [Person(student, claim.name, claim.ids) for student, claim in claims.items()]


@contextmanager
def open_download(path: Path, assignment: str = "") -> Iterator[Download]:
    """Open a folder, a zip, or a single module or notebook.

    The assignment's name helps to tell one student's folder from a folder around the class.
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
        yield Download(find_class(entries, assignment, zip_stem))


def read_submission(path: Path, student: str) -> Submission:
    """One student's file, folder or zip."""
    entries = list(list_path(str(path.resolve()), (path.name or "submission",)))
    if path.is_dir():
        entries = [entry.at(*entry.path[1:] or entry.path) for entry in entries]
    return _from_contents(student, unpack(entries))


def _from_contents(student: str, contents: Contents) -> Submission:
    doubts = tuple(contents.faults[:3]) if contents.files else ()
    return Submission(student, contents.files, problem=contents.problem, doubts=doubts)


def _attempts(student: str, uploads: list[Upload]) -> list[Submission]:
    """The last attempt counts. If it holds no code, an earlier one is graded, and flagged."""
    if len(uploads) > 1 and not all(upload.claim.time for upload in uploads):
        entries = [e.at(u.claim.attempt, *e.path) for u in uploads for e in u.entries]
        doubt = "There are several attempts, and their dates don't tell which is the last."
        merged = _read(student, Upload(replace(uploads[-1].claim, time=None), entries))
        return [*(_read(student, upload) for upload in uploads), _doubted(merged, doubt)]
    attempts = [_read(student, upload) for upload in sorted(uploads, key=_moment)]
    last, with_code = attempts[-1], [n for n, attempt in enumerate(attempts) if attempt.files]
    if with_code and not last.files:
        doubt = f"An earlier attempt was graded, as the last has no code: {last.problem}"
        attempts.append(_doubted(attempts.pop(with_code[-1]), doubt))
    return attempts


def _read(student: str, upload: Upload) -> Submission:
    claim = upload.claim
    return replace(
        _from_contents(student, unpack(upload.entries)),
        name=printable(claim.name),
        ids={kind: printable(value) for kind, value in claim.ids.items()},
        submitted_at=claim.time,
        late=claim.late,
    )


def _doubted(submission: Submission, doubt: str) -> Submission:
    return replace(submission, doubts=(doubt, *submission.doubts))


def _moment(upload: Upload) -> datetime:
    time = upload.claim.time or datetime.min
    return time if time.tzinfo else time.replace(tzinfo=UTC)
