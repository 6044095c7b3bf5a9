import sys
from functools import partial
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators


def grade(
    assignment: str,
    submissions: Path,
    /,
    *,
    out: Path,
    roster: Path | None = None,
    jobs: Annotated[int | None, Parameter(validator=validators.Number(gte=1))] = None,
    cluster: str | None = None,
    no_sandbox: Annotated[bool, Parameter(negative="")] = False,
) -> None:
    """Grade a class. Run it again, and it grades only what changed.

    Example: `autograder grade linear_regression submissions.zip --out grades`

    Parameters
    ----------
    assignment
        An assignment's name or folder.
    submissions
        An LMS download, or a folder or zip with a file or a folder for each student.
    out
        The folder for the gradebook, grades.csv and results/. Each assignment needs its own.
    roster
        A CSV file of the class, to list who handed in nothing and what matches nobody.
        Moodle's grading worksheet also says when each student handed in.
    jobs
        How many submissions to grade at once. By default, one for each core.
    cluster
        The address of a dask scheduler whose workers do the grading.
    no_sandbox
        Run the submissions unconfined. Only for code that you trust.
    """
    from autograder.cli.summary import print_summary, track, typed
    from autograder.course.locations import find_assignment
    from autograder.course.reader import read_assignment
    from autograder.errors import Refusal
    from autograder.runs.pipeline import run_grading
    from autograder.runs.pool import grade_class

    if cluster and no_sandbox:
        raise Refusal("A cluster always isolates submissions. Leave out --no-sandbox.")
    grade_all = partial(grade_class, isolated=not no_sandbox, jobs=jobs)
    if cluster:
        from autograder.runs.cluster import grade_on_cluster

        grade_all = partial(grade_on_cluster, address=cluster)
    chosen = read_assignment(find_assignment(assignment))
    run = run_grading(chosen, submissions, out, grade_all, roster=roster, track=track)
    print_summary(run, chosen, out)
    print(f"Next: autograder review {typed(out)}, or autograder report {typed(out)}")
    if run.summary.statuses["error"]:
        sys.exit(1)
