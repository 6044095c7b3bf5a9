from pathlib import Path


def extend(folder: Path, student: str, until: str, /, *, reason: str = "") -> None:
    """Give a student, and their group, more time. The review page can do so too, and undo it.

    Example: `autograder extend grades s017 "2027-03-04 23:59"`

    Parameters
    ----------
    folder
        The --out folder of `autograder grade`.
    student
        As in the first column of grades.csv, or their full name.
    until
        A date and a time, on the assignment's clock.
    reason
        For the staff. The student doesn't see it.
    """
    from datetime import UTC

    from autograder.cli.changes import change
    from autograder.errors import Refusal
    from autograder.gradebook import Gradebook
    from autograder.gradebook.decisions import Extension
    from autograder.intake.times import read_time
    from autograder.runs.appeal import find_student

    if not (time := read_time(until)):
        raise Refusal(f'"{until}" is no date and time. Write it like "2027-03-04 23:59".')
    with Gradebook(folder) as book:
        time = time if time.tzinfo else time.replace(tzinfo=book.about.zone or UTC)
        change(book, Extension(find_student(book, student), time, reason))
        print(f"The deadline is now {time:%Y-%m-%d %H:%M %Z}.")
