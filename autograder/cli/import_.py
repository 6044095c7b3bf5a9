import warnings
from pathlib import Path


def import_(notebook: Path, /, *, name: str) -> None:
    """Turn a source notebook of otter or nbgrader into an assignment.

    It runs the notebook's solutions, overwrites nothing, and lists whatever doesn't carry over.

    Example: `autograder import source/ps1/problem1.ipynb --name squares`

    Parameters
    ----------
    notebook
        The notebook with your solutions and tests, in the folder with its data.
    name
        The name of its folder in reference/, and of the notebook that students get.
    """
    from autograder.audit.imported import failing_checks
    from autograder.course.importers.conversion import NOTES_FILE, convert
    from autograder.course.scaffold import add_assignment, free_folder, new_seed
    from autograder.reports.blocks import counted, number

    folder = free_folder(name)
    with warnings.catch_warnings(action="ignore"):  # the notebook's own
        done = convert(notebook, folder, new_seed(), failing_checks)
    add_assignment(folder, done.files)
    assignment, questions = done.assignment, done.assignment.outline.questions
    print(f"Wrote {folder}.")
    if done.tests:
        print(
            f"  {done.carried} of {counted(done.tests, 'test')} carried over, in "
            f"{counted(len(assignment.exercises), 'exercise')} worth {number(assignment.points)}."
        )
    if questions:
        points = number(sum(question.points for question in questions))
        print(f"  {counted(len(questions), 'question')} for a person to mark, worth {points}.")
    if done.notes:
        print(f"\nNot carried over as it was ({NOTES_FILE} has this list, with the code):")
    for note in done.notes:
        print(f"  {note}")
    print(f"\n`autograder build {name}` makes the handout.")
    print(f"First run `autograder audit {name}`: it shows the wrong versions that your tests pass.")
