"""assignment.toml: what an assignment asks, what it is worth and when it is due."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal, TypeVar
from zoneinfo import ZoneInfo

import msgspec
from msgspec import Meta, Struct, field

from autograder.course.toml_lines import Slip, TomlFile

Name = Annotated[str, Meta(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
ExerciseName = Annotated[str, Meta(pattern=r"^[^\W\d]\w*(\.[^\W\d]\w*)?$")]
DottedName = Annotated[str, Meta(pattern=r"^[^\W\d]\w*(\.[^\W\d]\w*)*$")]
FileName = Annotated[str, Meta(pattern=r"^[\w-][\w .-]*\Z")]
Table = TypeVar("Table", bound=Struct)
Points = Annotated[float, Meta(ge=0, le=10_000)]
Positive = Annotated[float, Meta(gt=0, le=10_000)]

EVERY_CHANGE = "*"
"""Excuses all mutants of an exercise in which whatever reaches the target is right."""


class _Table(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Task(_Table, frozen=True):
    """What the configuration says of one exercise."""

    name: ExerciseName
    """A function, a class, a method as `Class.method`, or a variable."""
    title: str
    points: Points
    """With none it is practice."""
    formula: str = ""
    """LaTeX, without dollar signs."""
    reread: str = ""
    """Where the lectures explain it."""
    many_answers: bool = False
    """Right answers may differ from the solution's, in their values and their lengths."""
    time_limit: Positive = 2.0
    """Seconds of processor time for one call."""
    memory_limit: Annotated[int, Meta(gt=0, le=1_000_000)] | None = None
    """In megabytes, where the sandbox's usual limit doesn't suit."""
    changes_arguments: bool = False
    """It may, or must, work in place."""
    forbid: tuple[str, ...] = ()
    """Calls by their full names, methods as `.sort`, and constructs such as `for`."""
    all_or_nothing: bool = False
    """One failed check costs all of its points."""
    sets: tuple[DottedName, ...] = ()
    """The names that it binds or changes, if `name` is only the label of its section."""
    writes: tuple[FileName, ...] = ()
    """Files that it saves. Checks get the bytes of `a.csv` in the variable `saved_a_csv`."""
    known_as: tuple[str, ...] = ()
    """Its names in the notebook that it was imported from."""


class RubricItem(_Table, frozen=True):
    name: Name
    text: str
    points: Annotated[float, Meta(ge=-10_000, le=10_000)]


class Question(_Table, frozen=True):
    name: Name
    text: str
    points: Points
    rubric: tuple[RubricItem, ...] = ()
    kind: Literal["text", "code"] = "text"
    """A person marks either. Code is shown with its saved output."""
    starter: str = ""
    """What its answer holds at first."""
    known_as: tuple[str, ...] = ()


class LatePolicy(_Table, frozen=True):
    percent_per_day: Annotated[float, Meta(ge=0, le=100)] = 0.0
    """Of the marks earned, for each day or part of one."""
    grace_minutes: Annotated[int, Meta(ge=0)] = 0


class CellSeed(_Table, frozen=True):
    """What grading sets before each of a notebook's cells."""

    value: Annotated[int, Meta(ge=0, lt=2**32)]
    variable: Name | None = None
    """Without one, it seeds the global generators of NumPy and `random`."""


class Equivalent(_Table, frozen=True):
    """A mutant that no check can catch, because it is right."""

    exercise: ExerciseName
    change: str
    reason: Annotated[str, Meta(pattern=r"\S")]


class Outline(_Table, frozen=True):
    title: str
    seed: int
    tasks: tuple[Task, ...] = field(name="exercise", default=())
    questions: tuple[Question, ...] = field(name="question", default=())
    equivalents: tuple[Equivalent, ...] = field(name="equivalent", default=())
    libraries: tuple[Name, ...] = ("numpy",)
    """What graded functions may import besides the standard library."""
    due: datetime | None = None
    timezone: str | None = None
    late: LatePolicy = LatePolicy()
    checks_only: bool = False
    """No marks go to form, and answers reach the checks as they are."""
    cell_seed: CellSeed | None = None
    hints: bool = True
    """Whether the handout's checks give hints."""
    show_repairs: bool = True
    """Otherwise a report marks the line and names the kind of slip, but withholds the edit."""
    show_hidden_cases: bool = True
    """Otherwise a report's examples come from the public checks only."""

    @property
    def deadline(self) -> datetime | None:
        """The due date with its time zone."""
        if self.due and not self.due.tzinfo and self.timezone:
            return self.due.replace(tzinfo=ZoneInfo(self.timezone))
        return self.due


_TABLES: dict[str, type[_Table]] = {
    "exercise": Task,
    "question": Question,
    "rubric": RubricItem,
    "late": LatePolicy,
    "cell_seed": CellSeed,
    "equivalent": Equivalent,
}
_ADVICE = {
    "due": "write a date and a time, as in 2027-03-01T23:59:00.",
    "forbid": 'list calls and loops, as in ["numpy.linalg.lstsq", "sorted", "for"].',
    "memory_limit": "write a whole number of megabytes, as in 2048.",
    "libraries": 'list the names of modules, as in ["numpy", "scipy"].',
    "name": "write a name in quotes, of letters, digits and _.",
    "reason": "say why the mutant is right.",
}


def read_outline(path: Path) -> Outline:
    return outline_from(TomlFile(path, path.read_bytes()))


def outline_from(toml: TomlFile) -> Outline:
    outline = read_struct(toml, Outline)
    for keys, message in _contradictions(outline):
        raise toml.slip(keys, message)
    return outline


def read_struct(toml: TomlFile, kind: type[Table]) -> Table:
    """A file's tables as a struct, or a refusal in its author's words."""
    try:
        return msgspec.convert(toml.tables(), kind)
    except msgspec.ValidationError as error:
        raise toml.slip(*_reworded(error, kind)) from None


def _reworded(error: msgspec.ValidationError, top: type[Struct]) -> Slip:
    message, _, location = str(error).partition(" - at ")
    keys = re.findall(r"\w+", location)
    key = next((key for key in reversed(keys) if not key.isdigit()), "")
    if missing := re.search(r"missing required field `(.*)`", message):
        return keys, f"`{missing[1]}` is missing" + (f" from this `{key}`." if key else ".")
    if unknown := re.search(r"unknown field `(.*)`", message):
        known = _TABLES.get(key, top).__struct_encode_fields__
        if key and unknown[1] in top.__struct_encode_fields__:
            advice = "Move it to the top of the file, above the first table."
        else:
            advice = f"The keys here are {', '.join(known)}."
        return [*keys, unknown[1]], f"`{unknown[1]}` is no key here. {advice}"
    if "got `object`" in message and key in _TABLES:
        return keys, f"Write [[{key}]], with double brackets."
    if re.match(r"Expected `(int|float|bool)`, got `str`", message):
        return keys, f"write `{key}` without quotes."
    return keys, f"`{key}`: {_ADVICE.get(key, message + '.')}"


def _contradictions(outline: Outline) -> Iterator[Slip]:
    if not (outline.tasks or outline.questions):
        yield [], "there is nothing to grade. Add an [[exercise]] or a [[question]]."
    yield from _twins({("exercise",): outline.tasks, ("question",): outline.questions})
    for index, question in enumerate(outline.questions):
        yield from _twins({("question", str(index), "rubric"): question.rubric})
    for index, entry in enumerate(outline.equivalents):
        if entry.exercise not in (task.name for task in outline.tasks):
            yield ["equivalent", str(index), "exercise"], f"`{entry.exercise}` is no exercise."
    yield from unknown_zone(outline.timezone)


def unknown_zone(timezone: str | None) -> Iterator[Slip]:
    try:
        if timezone is not None:
            ZoneInfo(timezone)
    except (KeyError, ValueError, OSError):
        yield ["timezone"], f'"{timezone}" is no time zone. Write one like "Europe/Brussels".'


def _twins(
    tables: dict[tuple[str, ...], Sequence[Task | Question | RubricItem]],
) -> Iterator[Slip]:
    seen = set()
    for keys, entries in tables.items():
        for index, entry in enumerate(entries):
            if entry.name in seen:
                yield [*keys, str(index), "name"], f"`{entry.name}` is listed twice."
            seen.add(entry.name)
