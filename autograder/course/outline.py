"""assignment.toml: what an assignment asks, what it is worth and when it is due."""

import re
import tomllib
from datetime import datetime
from pathlib import Path
from typing import Annotated
from zoneinfo import ZoneInfo

import msgspec
from msgspec import Meta, Struct, field

from autograder.errors import Refusal
from autograder.files import decode

Name = Annotated[str, Meta(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
Positive = Annotated[float, Meta(gt=0, le=10_000)]


class _Table(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Task(_Table, frozen=True):
    """What the configuration says of one exercise."""

    name: Name
    title: str
    points: Positive
    formula: str = ""
    """LaTeX, without dollar signs."""
    reread: str = ""
    """Where the lectures explain it."""
    many_answers: bool = False
    """Right answers may differ from the solution's, in their values and their lengths."""
    time_limit: Positive = 2.0
    """Seconds of processor time for one call."""


class RubricItem(_Table, frozen=True):
    name: Name
    text: str
    points: float


class Question(_Table, frozen=True):
    name: Name
    text: str
    points: Positive
    rubric: tuple[RubricItem, ...] = ()


class LatePolicy(_Table, frozen=True):
    percent_per_day: Annotated[float, Meta(ge=0, le=100)] = 0.0
    """Of the marks earned, for each day or part of one."""
    grace_minutes: Annotated[int, Meta(ge=0)] = 0


class Equivalent(_Table, frozen=True):
    """A mutant that no check can catch, because it is right."""

    exercise: Name
    change: str
    reason: Annotated[str, Meta(min_length=1)]


class Outline(_Table, frozen=True):
    title: str
    seed: int
    tasks: Annotated[tuple[Task, ...], Meta(min_length=1)] = field(name="exercise")
    questions: tuple[Question, ...] = field(name="question", default=())
    equivalents: tuple[Equivalent, ...] = field(name="equivalent", default=())
    libraries: tuple[Name, ...] = ("numpy",)
    """What graded functions may import besides the standard library."""
    due: datetime | None = None
    timezone: str | None = None
    late: LatePolicy = LatePolicy()

    @property
    def deadline(self) -> datetime | None:
        """The due date with its time zone."""
        if self.due and not self.due.tzinfo and self.timezone:
            return self.due.replace(tzinfo=ZoneInfo(self.timezone))
        return self.due


def read_outline(path: Path) -> Outline:
    text = decode(path.read_bytes())
    try:
        outline = msgspec.convert(tomllib.loads(text), Outline)
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"line (\d+)", str(error))
        raise Refusal(f"{path}:{line[1] if line else 1}: this isn't TOML: {error}.") from None
    except msgspec.ValidationError as error:
        message, _, location = str(error).partition(" - at ")
        keys = re.findall(r"\w+", location) + re.findall(r"unknown field `(.*)`", message)
        hint = " Write it as 2027-03-01T23:59:00." if keys == ["due"] else ""
        raise slip(path, keys, f"{message}.{hint}") from None
    _validate(outline, path)
    return outline


def slip(path: Path, keys: list[str], message: str) -> Refusal:
    """An error at the line that keys such as `["exercise", "2", "points"]` lead to."""
    lines = decode(path.read_bytes()).split("\n")
    found, matches = 0, [0]
    for key in keys:
        if not key.isdigit():
            pattern = re.compile(rf"\s*\[*(\w+\.)?{re.escape(key)}\s*[=\]]")
            matches = [n for n in range(found, len(lines)) if pattern.match(lines[n])] or [found]
        found = matches[min(int(key), len(matches) - 1) if key.isdigit() else 0]
    return Refusal(f"{path}:{found + 1}: {message}")


def _validate(outline: Outline, path: Path) -> None:
    for table, entries in (("exercise", outline.tasks), ("question", outline.questions)):
        names = [entry.name for entry in entries]
        for index, name in enumerate(names):
            if name in names[:index]:
                raise slip(path, [table, str(index), "name"], f"`{name}` is listed twice.")
    if outline.timezone is not None:
        try:
            ZoneInfo(outline.timezone)
        except (KeyError, ValueError, OSError):
            message = f'"{outline.timezone}" is no time zone. Write one like "Europe/Brussels".'
            raise slip(path, ["timezone"], message) from None
    if outline.deadline and not outline.deadline.tzinfo:
        raise slip(path, ["due"], '`due` needs a time zone. Add timezone = "Europe/Brussels".')
