"""A generated term: one assignment set ten times, with slip days and a tenth of the class late."""

from pathlib import Path
from random import Random

from autograder.course.assignment import Assignment
from autograder.files import write_whole
from benchmarks.classes import Modules
from benchmarks.contenders import BIN, timed

WEEKS = 10

_SETTINGS = """roster = "roster.csv"
timezone = "Europe/Brussels"
late = { percent_per_day = 10 }
slip_days = 2
drop_lowest = 1
"""


def grade_a_term(assignment: Assignment, modules: Modules, size: int, course: Path) -> None:
    """Into `grades` in the course's folder. Students share the modules, so this is quick."""
    students, random = [f"s{number + 1:04}" for number in range(size)], Random(0)
    _write(course / "course.toml", _SETTINGS)
    _write(
        course / "roster.csv", "student,name\n" + "".join(f"{s},Student {s}\n" for s in students)
    )
    for week in range(1, WEEKS + 1):
        name = f"week_{week}"
        for file, data in assignment.files.items():
            text = data.decode().replace(assignment.name, name)
            due = f"due = 2027-03-{week:02}T23:59:00\n" * (file == "assignment.toml")
            _write(course / "reference" / name / file.replace(assignment.name, name), due + text)
        times = ["student,submitted at"]
        for student in students:
            _write(course / name / student / f"{name}.py", random.choice([*modules.values()]))
            delay = random.randint(1, 3) * (random.random() < 0.1)
            times.append(f"{student},2027-03-{week + delay:02} 12:00")
        _write(course / "times.csv", "\n".join(times))
        options = "--out", f"grades/{name}", "--roster", "times.csv", "--no-repairs"
        timed(BIN / "autograder", "grade", f"reference/{name}", name, *options, cwd=course)


def _write(path: Path, text: str) -> None:
    write_whole(path, text.encode())
