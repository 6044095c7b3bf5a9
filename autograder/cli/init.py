from pathlib import Path


def init(folder: Path, /) -> None:
    """Start a course of your own from the bundled one, with new seeds.

    Example: `autograder init my-course`

    Parameters
    ----------
    folder
        Where the course goes. No file in it is overwritten.
    """
    from autograder.course.starting import start_course

    names = start_course(folder)
    print(f"Started a course in {folder}, with {', '.join(names)}.")
    print("In that folder, `autograder build --out dist` makes the handouts,")
    print("and `autograder new NAME` adds an assignment.")
