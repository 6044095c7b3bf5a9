"""The sheets of `autograder term`."""

from collections.abc import Iterator
from pathlib import Path

from autograder.errors import Refusal
from autograder.exports import sheets
from autograder.exports.columns import NoColumn
from autograder.exports.export import Grades, fill_column
from autograder.gradebook.term import Term
from autograder.intake.table import read_table


def term_sheet(term: Term) -> bytes:
    """A cell is empty while its mark waits."""

    def rows() -> Iterator[list[str]]:
        yield ["student", *(part.name for part in term.parts), "total"]
        for record in term.records:
            marks = ("EX" if m.excused else sheets.spelled(m.final) for m in record.marks.values())
            yield [sheets.as_text(record.person.student), *marks, sheets.spelled(record.total)]

    return sheets.csv_text(list(rows())).encode()


def fill_every_column(term: Term, sheet: Path, *, overwrite: bool) -> dict[str, Grades | str]:
    """By assignment: the sheet once that is filled in too, or else why it has no column."""
    table, done = read_table(sheet), dict[str, Grades | str]()
    if sheets.system_of(table) == "moodle":
        raise Refusal(f"{sheet} is one assignment's worksheet. Give it to `autograder export`.")
    owners: dict[str, str] = {}
    for part in (part for part in term.parts if part.points):
        marks = [record.marks[part.name] for record in term.records]
        wanted = term.settings.columns.get(part.name)
        try:
            grades = fill_column(table, part.about, marks, wanted, overwrite, only_by_name=True)
        except NoColumn:
            done[part.name] = f'Under [columns] in course.toml, add {part.name} = "its heading".'
            continue
        if (other := owners.setdefault(grades.column, part.name)) != part.name:
            raise Refusal(
                f'"{grades.column}" fits both {other} and {part.name}. '
                "Give each its heading under [columns] in course.toml."
            )
        table, done[part.name] = grades.table, grades
    return done
