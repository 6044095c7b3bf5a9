"""One run of `term`: find the gradebooks and the course's settings, and add up."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from autograder.course.locations import COURSE_FILE, OUTLINE_FILE
from autograder.course.outline import read_outline
from autograder.course.settings import read_settings, scheduled, settings_file
from autograder.course.toml_lines import TomlFile
from autograder.errors import Refusal
from autograder.gradebook import Gradebook
from autograder.gradebook.records import About
from autograder.gradebook.storage.database import FILE_NAME
from autograder.gradebook.term import Term, term_of
from autograder.intake.roster import read_roster


def run_term(folders: Sequence[Path], out: Path) -> tuple[Term, list[str]]:
    """Also returns what the instructor should know of the settings."""
    with ExitStack() as stack:
        books = [stack.enter_context(Gradebook(folder)) for folder in _gradebooks(folders, out)]
        abouts = [book.about for book in books]
        path = _settings_file(abouts)
        if not path and any(book.slip_days for book in books):
            raise Refusal(f"These were graded with a {COURSE_FILE}. Run `term` in its folder.")
        settings = read_settings(path)
        roster = read_roster(Path(settings.roster)) if settings.roster else []
        term = term_of(books, settings, roster)
    used = f"With {path}." if path else f"There is no {COURSE_FILE}, so the marks are simply added."
    return term, [used, *_out_of_date(abouts)]


def _gradebooks(folders: Sequence[Path], out: Path) -> list[Path]:
    found: dict[Path, Path] = {}
    for folder in folders:
        inside = sorted(path.parent for path in folder.glob(f"*/{FILE_NAME}"))
        if (folder / FILE_NAME).is_file() or not (inside or folder.resolve() == out.resolve()):
            inside = [folder]
        found |= {each.resolve(): each for each in inside}
    if not found:
        raise Refusal("Give the --out folders of `autograder grade`, one for each assignment.")
    return list(found.values())


def _settings_file(abouts: Sequence[About]) -> Path | None:
    """That of the course that the current directory is in, or else the one that `grade` used."""
    here = (folder / COURSE_FILE for folder in (Path.cwd(), *Path.cwd().parents))
    path = next((each for each in here if each.is_file()), None)
    used = {found for a in abouts if a.folder and (found := settings_file(Path(a.folder)))}
    is_theirs = path and any((path.parent / "reference" / each.name).is_dir() for each in abouts)
    if is_theirs or not used:
        return path
    if len(used) > 1:
        files = " and ".join(sorted(map(str, used)))
        raise Refusal(f"These were graded with {files}. Run `term` in the course's own folder.")
    return used.pop()


def _out_of_date(abouts: Sequence[About]) -> Iterator[str]:
    for about in abouts:
        if about.folder and (path := Path(about.folder, OUTLINE_FILE)).is_file():
            now, then = (
                scheduled(read_outline(path), TomlFile(path, path.read_bytes())),
                about.outline,
            )
            if (now.deadline, now.late) != (then.deadline, then.late):
                yield f"{about.name} has a new due date or late policy. Grade it again."
