"""Start a course from the bundled one, or an assignment from the template."""

import re
import secrets
from collections.abc import Mapping
from pathlib import Path

from jinja2 import Template

from autograder.course.locations import (
    COURSE_FILE,
    OUTLINE_FILE,
    assignments_in,
    bundled_course,
    local_course,
)
from autograder.course.slips import require_module_name
from autograder.errors import Refusal
from autograder.files import decode, write_whole

_TEMPLATE = Path(__file__).parent / "template"
_PYTEST_FILE = "pytest.ini"

_README = """\
# Course

`reference/` holds the solutions, the hidden checks and the seeds: keep this folder from students.

```sh
autograder new NAME                                  # add an assignment to reference/
pytest reference                                     # run the checks on the solutions
autograder audit                                     # test the checks
autograder build --out dist                          # write assignments/ and the zips to hand out
autograder grade NAME SUBMISSIONS --out grades/NAME  # grade a folder or a zip
```

Points and the due date are in `reference/NAME/assignment.toml`, and what the assignments share is
in `course.toml`.
To drop an assignment, delete its folder.
"""
_SETTINGS = """\
# What the assignments share. Every key is optional.

# roster = "roster.csv"
# timezone = "Europe/Brussels"
# late = { percent_per_day = 10, grace_minutes = 15 }
# slip_days = 2
# drop_lowest = 1
"""
_GITIGNORE = """\
__pycache__/
.hypothesis/
.ipynb_checkpoints/
.pytest_cache/
.venv/
/dist/
/grades/
"""


def start_course(folder: Path) -> list[str]:
    """Returns the assignments' names. A file outside reference/ that is already there stays."""
    bundled, course = bundled_course(), folder / "reference"
    _require_free(course, "Choose another folder, or add to this course with `autograder new`.")
    files = {}
    for assignment in assignments_in(bundled):
        for path in filter(Path.is_file, assignment.rglob("*")):
            relative = path.relative_to(bundled)
            if not any(part.startswith((".", "__pycache__")) for part in relative.parts):
                files[course / relative] = path.read_bytes()
        outline = course / assignment.name / OUTLINE_FILE
        seeded = re.sub(r"(?m)^seed *=.*", f"seed = {new_seed()}", decode(files[outline]))
        files[outline] = seeded.encode()
    texts = {"README.md": _README, ".gitignore": _GITIGNORE, COURSE_FILE: _SETTINGS}
    files |= {folder / name: text.encode() for name, text in texts.items()}
    _add(course, files)
    return [assignment.name for assignment in assignments_in(course)]


def start_assignment(name: str) -> Path:
    """Returns its folder."""
    folder, files = free_folder(name), {}
    facts = {"title": name.replace("_", " ").strip().capitalize(), "seed": new_seed()}
    for path in _TEMPLATE.rglob("*.jinja"):
        relative = str(path.relative_to(_TEMPLATE).with_suffix("")).replace("NAME", name)
        template = Template(decode(path.read_bytes()), keep_trailing_newline=True)
        files[relative] = template.render(facts).encode()
    add_assignment(folder, files)
    return folder


def free_folder(name: str) -> Path:
    """For a new assignment, in the course of the current directory. Without one, it starts one."""
    require_module_name(name)
    folder = (local_course() or Path.cwd() / "reference") / name
    _require_free(folder, "Choose another name.")
    return folder


def add_assignment(folder: Path, files: Mapping[str, bytes]) -> None:
    _add(folder.parent, {folder / file: data for file, data in files.items()})


def new_seed() -> int:
    """Whoever knows a seed and the checks knows the hidden cases, so no two courses share one."""
    return secrets.randbits(48)


def _require_free(folder: Path, advice: str) -> None:
    if folder.is_file() or any(folder.glob("*")):
        raise Refusal(f"{folder} is already there, and nothing was changed. {advice}")


def _add(course: Path, files: dict[Path, bytes]) -> None:
    """Write the files that aren't there, and what `pytest reference` needs."""
    settings = {course / _PYTEST_FILE: (bundled_course() / _PYTEST_FILE).read_bytes()}
    for path, data in (files | settings).items():
        try:
            if not path.exists():
                write_whole(path, data)
        except OSError as error:
            raise Refusal(
                f"{path} can't be written: {error.strerror}. Try another folder."
            ) from None
