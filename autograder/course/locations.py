"""Where assignments are: a folder, the course of the current directory, or the bundled course."""

from collections.abc import Iterable
from pathlib import Path

from autograder.errors import Refusal

COURSE_FILE = "course.toml"
OUTLINE_FILE = "assignment.toml"
PUBLIC_CHECKS = "public_checks.py"
HIDDEN_CHECKS = "hidden_checks.py"
MISTAKES = "mistakes.py"
PICTURES = "pictures.py"
LESSON = "lesson.md"
DATA = "data"
HIDDEN_DATA = "hidden_data"
PROVIDED = "provided"


def bundled_course() -> Path:
    """The reference/ folder that comes with the package."""
    here = Path(__file__).parent
    return here / "bundled" if (here / "bundled").is_dir() else here.parents[1] / "reference"


def local_course() -> Path | None:
    """The reference/ folder of the course that the current directory is in, if any."""
    candidates = (folder / "reference" for folder in (Path.cwd(), *Path.cwd().parents))
    return next((course for course in candidates if assignments_in(course)), None)


def assignments_in(course: Path) -> list[Path]:
    return sorted(path.parent for path in course.glob(f"*/{OUTLINE_FILE}"))


def find_assignment(name: str) -> Path:
    """The folder that a command's ASSIGNMENT stands for."""
    courses = [course for course in (local_course(), bundled_course()) if course]
    for folder in (Path(name), *(course / name for course in courses)):
        if (folder / OUTLINE_FILE).is_file():
            return folder.resolve()
    known = sorted({folder.name for course in courses for folder in assignments_in(course)})
    raise Refusal(
        f'There is no assignment "{name}". '
        f"Give a folder that holds {OUTLINE_FILE}, or one of: {', '.join(known)}."
    )


def find_assignments(name: str | None) -> list[Path]:
    """The named assignment, or else all those of the course."""
    return [find_assignment(name)] if name else assignments_in(local_course() or bundled_course())


def module_name(file: str) -> str:
    """By which one of an assignment's files is imported."""
    path = file.removeprefix(f"{PROVIDED}/").removesuffix(".py")
    return path.removesuffix("/__init__").replace("/", ".")


def packages_of(modules: Iterable[str]) -> set[str]:
    """All that hold some modules, directly or not."""
    return {name.rsplit(".", n + 1)[0] for name in modules for n in range(name.count("."))}
