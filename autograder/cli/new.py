def new(name: str, /) -> None:
    """Add a small working assignment to the course, to rewrite as your own.

    Example: `autograder new decision_trees`

    Parameters
    ----------
    name
        The name of its folder in reference/, and of the module that students write.
    """
    from autograder.course.scaffold import start_assignment

    folder = start_assignment(name)
    print(f"Wrote {folder}.")
    print(f"Start with {name}.py and assignment.toml, and test with `autograder audit {name}`.")
