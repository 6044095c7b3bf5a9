"""course.toml: what the assignments of a course share."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from autograder.course.locations import COURSE_FILE
from autograder.course.outline import LatePolicy, Outline, Points, read_struct, unknown_zone
from autograder.course.toml_lines import Slip, TomlFile

Count = Annotated[int, Meta(ge=0, le=1000)]


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    roster: str = ""
    """A CSV file. course.toml gives it from its own folder."""
    timezone: str | None = None
    late: LatePolicy = LatePolicy()
    slip_days: Count = 0
    """Days late that each student may spend in the term without a penalty."""
    drop_lowest: Count = 0
    weights: dict[str, Points] = {}
    """By assignment. Without them, each weighs its points."""
    group_work: tuple[str, ...] | None = None
    """The assignments that the roster's teams hand in together. By default all are."""
    columns: dict[str, str] = {}
    """By assignment: its column in the LMS's sheet, if that isn't named after it."""


def settings_file(folder: Path) -> Path | None:
    """That of an assignment's folder, which lies in the course's reference/ or directly in it."""
    course = folder.parent.parent if folder.parent.name == "reference" else folder.parent
    return course / COURSE_FILE if (course / COURSE_FILE).is_file() else None


def read_settings(path: Path | None) -> Settings:
    if path is None:
        return Settings()
    toml = TomlFile(path, path.read_bytes())
    settings = read_struct(toml, Settings)
    for keys, message in (*unknown_zone(settings.timezone), *_misplaced(settings)):
        raise toml.slip(keys, message)
    roster = settings.roster and path.parent / settings.roster.replace("\\", "/")
    return replace(settings, roster=str(roster))


def _misplaced(settings: Settings) -> Iterator[Slip]:
    advice = "Move it to the top of the file, above the first table."
    for table in ("weights", "columns"):
        for key in getattr(settings, table).keys() & Settings.__struct_fields__:
            yield [table, key], f"`{key}` is no key here. {advice}"


def scheduled(outline: Outline, toml: TomlFile) -> Outline:
    """With the course's time zone and late policy, where the assignment has none of its own."""
    settings = read_settings(settings_file(toml.path.parent))
    has_policy = "late" in toml.tables()
    if has_policy and not outline.due:
        advice = "Add one like due = 2027-03-01T23:59:00, or take `late` out."
        raise toml.slip(["late"], f"`late` does nothing without a `due` date. {advice}")
    late = outline.late if has_policy or not outline.due else settings.late
    outline = replace(outline, timezone=outline.timezone or settings.timezone, late=late)
    if outline.deadline and not outline.deadline.tzinfo:
        raise toml.slip(["due"], '`due` needs a time zone. Add timezone = "Europe/Brussels".')
    return outline
