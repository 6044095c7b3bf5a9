import gc
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

if TYPE_CHECKING:
    from autograder.gradebook.term import Term


def term(
    *folders: Path,
    out: Path,
    sheet: Path | None = None,
    overwrite: Annotated[bool, Parameter(negative="")] = False,
) -> None:
    """Spend slip days, add up the term, and show who is falling behind.

    Example: `autograder term grades/week1 grades/week2 --out term`

    Parameters
    ----------
    folders
        The --out folders of `autograder grade`, or one folder that holds them.
    out
        The folder for term.csv and term.html.
    sheet
        The grade sheet that your LMS exported, to be filled in for every assignment.
    overwrite
        Replace grades that the sheet already holds.
    """
    from autograder.cli.summary import console
    from autograder.exports.export import Grades
    from autograder.exports.summary import tell_of_columns
    from autograder.exports.term import fill_every_column, term_sheet
    from autograder.files import write_whole
    from autograder.intake.names import printable
    from autograder.reports.term import term_page
    from autograder.runs.term import run_term

    gc.set_threshold(100_000)  # a large class is millions of small objects, and none in a cycle
    done, remarks = run_term(folders, out)
    columns = fill_every_column(done, sheet, overwrite=overwrite) if sheet else {}
    write_whole(out / "term.csv", term_sheet(done))
    write_whole(out / "term.html", term_page(done).encode())
    _print_summary(done, remarks)
    console.print(f"\nWrote {out / 'term.csv'} and {out / 'term.html'}.")
    filled = [grades for grades in columns.values() if isinstance(grades, Grades)]
    for line in tell_of_columns(columns, filled[-1].write(out) if filled else None):
        console.print(printable(line))


def _print_summary(term: "Term", remarks: list[str]) -> None:
    from autograder.cli.summary import console, print_list
    from autograder.reports.blocks import counted

    students, parts = counted(len(term.records), "student"), counted(len(term.parts), "assignment")
    console.print(f"{students} and {parts}. The total is out of {term.most:g}.", style="bold")
    for remark in remarks:
        console.print(remark)
    if term.settings.slip_days:
        spent = [sum(mark.slip_days for mark in each.marks.values()) for each in term.records]
        spenders = counted(sum(map(bool, spent)), "student")
        console.print(f"Slip days spent: {sum(spent)}, by {spenders}.")
    print_list("Marks that slip days moved", term.moves, most=len(term.moves))
    waiting = [
        f"{record.person}, {name}: {mark.waiting}"
        for record in term.records
        for name, mark in record.marks.items()
        if mark.waiting
    ]
    print_list("Marks that wait, and their totals with them", waiting)
