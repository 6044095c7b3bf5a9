import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter


def appeal(
    folder: Path, student: str, /, *, no_sandbox: Annotated[bool, Parameter(negative="")] = False
) -> None:
    """Explain one student's mark, and reproduce it from the gradebook alone. Changes nothing.

    Example: `autograder appeal grades s017`

    Parameters
    ----------
    folder
        The --out folder of `autograder grade`.
    student
        As in the first column of grades.csv, or their full name.
    no_sandbox
        Run the submission unconfined. Only for code that you trust.
    """
    from autograder.cli.summary import console
    from autograder.gradebook import Gradebook
    from autograder.intake.names import printable
    from autograder.runs.appeal import account_of, find_student, reproduce

    with Gradebook(folder) as book:
        standing = book.standing(find_student(book, student))
        for line in account_of(book, standing):
            console.print(printable(line))
        again = reproduce(book, standing.student, isolated=not no_sandbox)
    before, after = ([each.score for each in r.exercises] for r in (standing.result, again))
    if before != after:
        sys.exit(f"\nGraded again from the stored checks and cases, the marks DIFFER: {after}.")
    console.print("\nGraded again from the stored checks and cases, the marks are the same.")
