from pathlib import Path


def attempts(folder: Path, student: str, /, *, count: int | None = None) -> None:
    """List a student's attempts, or choose the one that counts.

    Example: `autograder attempts grades s017 --count 1`

    Parameters
    ----------
    folder
        The --out folder of `autograder grade`.
    student
        As in the first column of grades.csv, or their full name.
    count
        The number of the attempt that should count. With 0, the latest counts again.
    """
    from autograder.cli.changes import change
    from autograder.cli.summary import console
    from autograder.errors import Refusal
    from autograder.gradebook import Gradebook
    from autograder.gradebook.decisions import AttemptChoice
    from autograder.intake.names import printable
    from autograder.runs.appeal import attempts_of, find_student

    with Gradebook(folder) as book:
        standing = book.standing(find_student(book, student))
        if count is not None:
            works = ["", *(attempt.work for attempt in standing.attempts)]
            if not 0 <= count < len(works):
                raise Refusal(
                    f"{standing.who} has no attempt {count}. Leave out --count to list them."
                )
            change(book, AttemptChoice(standing.student, works[count]), withdraw=not count)
            console.print()
        console.print(printable(standing.who), style="bold")
        for line in list(attempts_of(book, book.standing(standing.student))) or ["No attempt."]:
            console.print(printable(line))
