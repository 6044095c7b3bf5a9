from pathlib import Path
from typing import Annotated

from cyclopts import Parameter


def export(
    folder: Path,
    /,
    *,
    sheet: Path | None = None,
    column: str | None = None,
    overwrite: Annotated[bool, Parameter(negative="")] = False,
) -> None:
    """Write the final marks and the feedback as your LMS takes them, in FOLDER/export.

    Example: `autograder export grades --sheet gradebook.csv`

    Parameters
    ----------
    folder
        The folder that `grade` wrote.
    sheet
        The grade sheet that your LMS exported, to be filled in. The file itself isn't changed.
    column
        The column for the grades. By default, the one named after the assignment.
    overwrite
        Replace grades that the sheet already holds.
    """
    from autograder.cli.summary import console
    from autograder.exports.export import export_grades
    from autograder.exports.summary import tell
    from autograder.gradebook import Gradebook
    from autograder.intake.names import printable

    with Gradebook(folder) as book:
        done = export_grades(book, sheet, column, overwrite=overwrite)
    for line in tell(done, is_own_sheet=sheet is not None):
        console.print(printable(line))
