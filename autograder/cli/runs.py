from pathlib import Path


def runs(folder: Path, /, *, take_back: int | None = None, restore: int | None = None) -> None:
    """List the times that a class was graded, or take one back with all that it brought.

    Example: `autograder runs grades --take-back 2`

    Parameters
    ----------
    folder
        The --out folder of `autograder grade`.
    take_back
        The number of a run. The marks become what they would be without it.
    restore
        The number of a run that was taken back, and should count again.
    """
    from autograder.cli.changes import change
    from autograder.cli.summary import console
    from autograder.errors import Refusal
    from autograder.gradebook import Gradebook
    from autograder.gradebook.decisions import TakeBack
    from autograder.intake.names import printable
    from autograder.reports.blocks import counted

    with Gradebook(folder) as book:
        if restore is not None and not book.log.current(TakeBack(restore)):
            raise Refusal(f"Run {restore} hasn't been taken back.")
        for number, withdraw in ((restore, True), (take_back, False)):
            if number is not None:
                change(book, TakeBack(number), withdraw=withdraw)
                console.print()
        for run in book.runs():
            about, when = run.delivery.about, f"{run.made_at.astimezone():%Y-%m-%d %H:%M}"
            brought = (
                f"{counted(run.students, 'student')}, checks {about.edition[:8]}"
                if about
                else "times"
            )
            state = f"  (taken back by {run.taken_back.author})" if run.taken_back else ""
            console.print(printable(f"Run {run.id}: {when}, {run.source}, {brought}{state}"))
