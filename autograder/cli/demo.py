from functools import partial
from pathlib import Path


def demo(*, out: Path = Path("autograder-demo")) -> None:
    """Grade a generated class of 30, and say which pages to open.

    Example: `autograder demo`

    Parameters
    ----------
    out
        The folder for the submissions, the grades and the pages.
    """
    from autograder.cli.progress import track
    from autograder.cli.summary import console, print_summary, typed
    from autograder.course.locations import bundled_course
    from autograder.course.reader import read_assignment
    from autograder.demo import REPAIRED, prepare_folder, repair_some, with_due_date
    from autograder.gradebook import Gradebook
    from autograder.reports.files import write_reports
    from autograder.runs.pipeline import add_repairs, run_grading
    from autograder.runs.pool import grade_class
    from autograder.sandbox.launcher import can_isolate

    assignment = with_due_date(read_assignment(bundled_course() / "linear_regression"))
    submissions, roster = prepare_folder(assignment, out)
    isolated = can_isolate()
    sandbox = "in the sandbox" if isolated else "without a sandbox, which this machine lacks"
    console.print(f"Grading a generated class from {submissions}, {sandbox}.\n")
    grade_all = partial(grade_class, isolated=isolated)
    run = run_grading(
        assignment,
        submissions,
        out,
        grade_all,
        roster=roster,
        track=track,
        isolated=isolated,
        force=True,
    )
    print_summary(run, assignment, out)
    console.print(f"To be quick, repairs are sought only for {' and '.join(REPAIRED)}.")
    add_repairs(assignment, out, partial(repair_some, isolated=isolated))
    with Gradebook(out) as book:
        written = write_reports(book)
    console.print("\nOpen these pages:", style="bold")
    console.print(f"  {written.reports.resolve() / 's003.html'}  (a student's report)")
    console.print(f"  {written.dashboard.resolve()}  (the staff's dashboard)")
    console.print(f"Then mark the class as a TA would: autograder review {typed(out)}")
