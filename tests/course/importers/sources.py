"""Source notebooks for otter and nbgrader, and what students make of their handouts."""

from textwrap import dedent

import nbformat
from nbformat import v4

from autograder.intake.submission import Submission

KERNEL = {"kernelspec": {"name": "python3", "language": "python", "display_name": "Python 3"}}
WALKS = "trail,km,hours\nridge,12,4\nlake,6,1.5\nridge,9,\nwood,4,1\nlake,8,2.5\n"


def code(text, shown=None, printed=None):
    outputs = [v4.new_output("stream", text=printed)] if printed else []
    if shown:
        outputs.append(v4.new_output("execute_result", {"text/plain": shown}, execution_count=1))
    return v4.new_code_cell(dedent(text).strip(), execution_count=1, outputs=outputs)


def prose(text):
    return v4.new_markdown_cell(text)


def block(kind, *cells, settings=""):
    return [
        v4.new_raw_cell(f"# BEGIN {kind}\n{settings}"),
        *cells,
        v4.new_raw_cell(f"# END {kind}"),
    ]


def question(settings, text, solution, *tests):
    tested = block("TESTS", *tests) if tests else []
    return block("QUESTION", prose(text), *block("SOLUTION", solution), *tested, settings=settings)


def role(cell, name, **flags):
    usual = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
    cell.metadata.nbgrader = {**usual, "grade_id": name, **flags}
    return cell


def save(path, *cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(v4.new_notebook(cells=list(cells), metadata=KERNEL), path)
    return path


def filled(cells, answers):
    """A handout in which each cell that starts with a key holds that key's answer."""
    book = nbformat.from_dict(v4.new_notebook(cells=[nbformat.from_dict(c) for c in cells]))
    waiting = dict(answers)
    for cell in book.cells:
        if start := next((key for key in waiting if cell.source.startswith(key)), None):
            cell.source = dedent(waiting.pop(start)).strip()
    assert not waiting
    return Submission("s001", {"work.ipynb": v4.writes(book).encode()})


def marks(result):
    assert result.status == "graded", result.message
    return {exercise.name: exercise.score for exercise in result.exercises}
