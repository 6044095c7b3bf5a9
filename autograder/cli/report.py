from pathlib import Path


def report(folder: Path, /) -> None:
    """Write a page for each student, and a dashboard and similarity.csv for the staff.

    Run it again after a regrade or a review, and the pages show what has changed.

    Example: `autograder report grades`

    Parameters
    ----------
    folder
        The --out folder of `autograder grade`.
    """
    from autograder.cli.summary import typed
    from autograder.gradebook import Gradebook, slip_days
    from autograder.reports.blocks import counted
    from autograder.reports.files import write_reports

    with Gradebook(folder) as book:
        slip_days.refresh(book)
        written = write_reports(book)
    print(f"For students: {written.reports} ({counted(written.students, 'report')})")
    print(f"For staff:    {written.dashboard}")
    print(f"              {written.similarity} ({counted(written.pairs, 'similar pair')})")
    if written.waiting:
        print(f"\nNo final mark yet in {counted(written.waiting, 'report')}.")
        print(f"Next: autograder review {typed(folder)}")
