import sys
from typing import Annotated

from cyclopts import Parameter, validators


def audit(
    assignment: str | None = None,
    /,
    *,
    seeds: Annotated[int, Parameter(validator=validators.Number(gte=1, lte=1000))] = 3,
    in_full: Annotated[bool, Parameter(name="--all", negative="")] = False,
) -> None:
    """Test an assignment's checks, and exit with 1 if it isn't fit to hand out.

    The solution and the alternatives must earn full marks, junk must earn nothing, and every
    mistake and every mutant of the solution must lose marks.

    Example: `autograder audit linear_regression --seeds 20`

    Parameters
    ----------
    assignment
        A folder or a name. Without it, every assignment of the course.
    seeds
        Under how many seeds right code is graded. The first is the assignment's own.
    in_full
        Show every mutant that earns full marks, with the entry that excuses it.
    """
    from rich.console import Console

    from autograder.audit.findings import Finding, audit_assignment
    from autograder.audit.terminal import show_audit, show_finding
    from autograder.course.locations import find_assignments
    from autograder.course.reader import read_assignment
    from autograder.errors import Refusal

    console, unfit = Console(highlight=False), []
    for folder in find_assignments(assignment):
        console.print(folder.name, style="bold", markup=False)
        try:
            report = audit_assignment(read_assignment(folder), seeds)
        except Refusal as refusal:
            show_finding(Finding(str(refusal)), console)
            unfit.append(folder.name)
        else:
            show_audit(report, console, in_full=in_full)
            unfit += [folder.name] if report.findings else []
        console.print()
    if unfit:
        console.print(f"Not fit to hand out: {', '.join(unfit)}.", style="bold red", markup=False)
        sys.exit(1)
    console.print("Fit to hand out.", style="bold green")
