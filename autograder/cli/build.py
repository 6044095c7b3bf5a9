from pathlib import Path


def build(assignment: str | None = None, /, *, out: Path = Path("dist")) -> None:
    """Make the handout for students, and the package for otter and Gradescope.

    This also refreshes the course's assignments/ folder.

    Example: `autograder build linear_regression --out dist`

    Parameters
    ----------
    assignment
        A name or a folder. Without it, the whole course is built.
    out
        Where NAME-handout.zip and NAME-autograder.zip go.
    """
    from autograder.course.locations import find_assignments
    from autograder.course.reader import read_assignment
    from autograder.publish.build import build_assignment

    for folder in find_assignments(assignment):
        for path, audience in build_assignment(read_assignment(folder), out).items():
            print(f"{path}  ({audience})")
