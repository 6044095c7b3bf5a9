"""Signs that `grade` was given the wrong download or the wrong assignment."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.course.locations import assignments_in, bundled_course
from autograder.gradebook.book import Gradebook
from autograder.gradebook.records import About
from autograder.gradebook.seating import Seating
from autograder.intake import Download
from autograder.intake.headings import squash
from autograder.intake.names import printable, stem
from autograder.intake.roster import Person
from autograder.intake.submission import Submission

A_CLASS = 3
"""Fewer submissions than this say nothing about a whole download."""
SAMPLE = 40

_DEFINITION = re.compile(rb"\b(?:def|class) (?!main\b|_)([A-Za-z]\w*)\s*[(:]")


def mixups(
    assignment: Assignment, download: Download, roster: Sequence[Person], book: Gradebook | None
) -> Iterator[str]:
    """Each is a sentence for the instructor."""
    known = []
    if book and not book.is_empty:
        known = [each.counted.details for each in book.enrolments() if each.attempts]
    if book and known:
        yield from _other_folder(assignment, book.about)
        yield from _other_origin(download, book)
    sample = [each for each in islice(download, SAMPLE) if each.files]
    students = {each.student for each in sample}
    if len(students) >= A_CLASS or students & {each.student for each in known}:
        yield from _other_exercises(assignment, sample)
    if len(download) >= A_CLASS:
        yield from _other_students(download.people, roster, known)


def is_bundled(folder: Path) -> bool:
    return folder.parent.resolve() == bundled_course().resolve()


def _other_folder(assignment: Assignment, about: About) -> Iterator[str]:
    """A course may move or be mounted elsewhere, but then its seed and its dates come along."""
    folder, then, now = assignment.folder, about.outline, assignment.outline
    if str(folder) == about.folder or not (about.folder or is_bundled(folder)):
        return
    is_same = (then.seed, then.deadline, then.late) == (now.seed, now.deadline, now.late)
    if not is_same or (is_bundled(folder) and about.folder and not about.is_bundled):
        new = f"the bundled assignment, in {folder}" if is_bundled(folder) else folder
        yield (
            f"The last run used {about.folder or 'another folder'}, and this is {new}. "
            "Run `grade` in the course's folder, or give the assignment's path."
        )


def _other_origin(download: Download, book: Gradebook) -> Iterator[str]:
    kept = (run for run in book.runs() if not run.taken_back and run.system == download.system)
    origins, new = [run.delivery.origin for run in kept if run.delivery.origin], download.origin
    # Without receipts, a Blackboard title may take in what all of the usernames start with.
    alike = (
        old == new or ("_" in new and (old.startswith(new) or new.startswith(old)))
        for old in origins
    )
    if new and origins and not any(alike):
        old, new = (printable(each.rstrip("_")) for each in (origins[-1], new))
        system = download.system.title()
        yield f'This download is of "{new}" in {system}, but the gradebook holds "{old}".'


def _other_exercises(assignment: Assignment, sample: Sequence[Submission]) -> Iterator[str]:
    def common(sets: list[set[str]]) -> set[str]:
        counts = Counter(name for each in sets for name in each)
        return {name for name, count in counts.items() if 2 * count > len(sets)}

    def defined(texts: Sequence[bytes]) -> set[str]:
        return {name.decode() for text in texts for name in _DEFINITION.findall(text)}

    ours = defined(list(assignment.solution_files.values()))
    exercises = ours & {part for name in assignment.names for part in name.split(".")}
    shared = common([defined(list(each.files.values())) for each in sample])
    given = defined([text.encode() for text in assignment.provided.values()])
    foreign, found = shared - ours - given, shared & exercises
    is_plain = len(foreign) > max(len(found), len(sample) < A_CLASS)
    if is_plain and 2 * len(found) < len(exercises):
        yield (
            f"These submissions look like another assignment's: most define {_some(foreign)}, "
            f"and not {_some(exercises - found)}."
        )
    names = common([{squash(stem(Path(file).name)) for file in each.files} for each in sample])
    if squash(assignment.name) not in names and len(sample) >= A_CLASS:
        for other in assignments_in(assignment.folder.parent):
            if squash(other.name) in names - {squash(stem(file)) for file in assignment.files}:
                yield f"Most of these files are named after {other.name}, not {assignment.name}."


def _other_students(
    people: Sequence[Person], roster: Sequence[Person], known: Sequence[Submission]
) -> Iterator[str]:
    """A few new students are latecomers. Many are another class, unless a roster has both."""
    earlier = [Person(each.student, each.name, each.ids) for each in known]
    none = f"None of these {len(people)} students, such as {people[0]}, is"
    is_anonymous = all(each.student.startswith("anon_") for each in people)
    if len(roster) >= A_CLASS and not is_anonymous and not _has_any(roster, people):
        yield f"{none} on the roster."
    is_new = {each.student for each in known}.isdisjoint(each.student for each in people)
    is_many = A_CLASS <= len(known) <= 2 * len(people)
    if is_new and is_many and not (_has_any(earlier, people) or _has_any(roster, earlier)):
        yield f"{none} among the {len(known)} in the gradebook. Is it another class?"


def _has_any(roster: Sequence[Person], people: Sequence[Person]) -> bool:
    return len(Seating(roster, people).strangers) < len(people)


def _some(names: set[str]) -> str:
    return ", ".join(f"`{name}`" for name in sorted(names)[:3])
