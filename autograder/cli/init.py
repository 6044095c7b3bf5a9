from pathlib import Path


def init(folder: Path, /) -> None:
    """Start a course of your own from the bundled one, with new seeds.

    Example: `autograder init my-course`

    Parameters
    ----------
    folder
        Where the course goes. No file in it is overwritten.
    """
    from autograder.course.scaffold import start_course

    names = start_course(folder)
    print(f"Started a course in {folder}, with {', '.join(names)}.")
    print("Points and due dates are in reference/NAME/assignment.toml. In the course's folder,")
    print("`autograder audit` tests the checks, and `autograder build` makes the handouts.")
