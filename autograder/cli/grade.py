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
    no_repairs: Annotated[bool, Parameter(negative="")] = False,
    force: Annotated[bool, Parameter(negative="")] = False,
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
        A CSV file of the class, with names and perhaps groups and times of handing in.
        It adds to the roster of course.toml.
    jobs
        How many submissions to grade at once. By default, one for each core.
    cluster
        The address of a dask scheduler whose workers do the grading.
    no_sandbox
        Run the submissions unconfined. Only for code that you trust.
    no_repairs
        Skip the search for repairs, which follows the marks. A later run adds them.
    force
        Go on though the download or the assignment's folder looks like a mix-up.
    """
    from autograder.cli.progress import track
    from autograder.cli.summary import print_summary, typed
    from autograder.course.locations import find_assignment
    from autograder.course.reader import read_assignment
    from autograder.errors import Refusal
    from autograder.runs.pipeline import add_repairs, run_grading
    from autograder.runs.pool import grade_class
    from autograder.sandbox.launcher import can_isolate

    if cluster and no_sandbox:
        raise Refusal("A cluster always isolates submissions. Leave out --no-sandbox.")
    grade_all = partial(grade_class, isolated=not no_sandbox, jobs=jobs)
    if cluster:
        from autograder.runs.cluster import grade_on_cluster

        grade_all = partial(grade_on_cluster, address=cluster)
    chosen = read_assignment(find_assignment(assignment))
    # With a cluster, this machine need not have a sandbox. Then it runs only the solution.
    isolated = can_isolate() if cluster else not no_sandbox
    run = run_grading(
        chosen,
        submissions,
        out,
        grade_all,
        roster=roster,
        track=track,
        isolated=isolated,
        force=force,
    )
    print_summary(run, chosen, out)
    if not no_repairs and (isolated or no_sandbox):
        from autograder.runs.repairs import repair_class

        repair_all = partial(repair_class, isolated=isolated, jobs=jobs)
        if found := add_repairs(
            chosen, out, repair_all, partial(track, doing="Searching for repairs")
        ):
            print(f"Repairs found: {found}.")
    print(f"Next: autograder review {typed(out)}, or autograder report {typed(out)}")
    if run.summary.statuses["error"]:
        sys.exit(1)
