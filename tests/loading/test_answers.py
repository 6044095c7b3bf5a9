import json

import nbconvert
import nbformat
import pytest
from msgspec.structs import replace

from autograder.course.locations import assignments_in, bundled_course
from autograder.course.variants import function_source
from autograder.loading.answers import PLACEHOLDER, read_answer
from autograder.loading.work import read_work
from autograder.publish.lesson import read_lesson
from autograder.publish.notebook import write_notebook


def solved_handout(assignment):
    name = assignment.name
    book = json.loads(
        (assignment.folder.parents[1] / f"assignments/{name}/{name}.ipynb").read_text()
    )
    for cell in book["cells"]:
        text = "".join(cell["source"])
        for exercise in assignment.names:
            if cell["cell_type"] == "code" and text.startswith(f"def {exercise}("):
                text = function_source(assignment.source, exercise)
        cell["source"] = text.replace("Write your answer here.", "It scales.").replace(
            "*It scales.*", "It scales."
        )
    return book


def test_a_notebook_exported_as_a_script_keeps_its_answer(grade, linear):
    book = nbformat.reads(json.dumps(solved_handout(linear)), 4)
    result = grade(nbconvert.PythonExporter().from_notebook_node(book)[0])
    assert (result.status, result.questions[0].text) == ("graded", "It scales.")


def test_an_answer_whose_question_cell_was_deleted_is_no_silent_blank(grade, linear):
    book = solved_handout(linear)
    book["cells"] = [cell for cell in book["cells"] if "<!-- question:" not in cell["source"]]
    result = grade({"a.ipynb": json.dumps(book)})
    assert result.status == "flagged"
    assert "why_descent" in result.message


@pytest.mark.parametrize(
    "typed",
    [
        'answer_why_descent: str = "It scales."',
        'answer_why_descent = r"""\nWrite your answer here.\n"""\n# It scales.',
    ],
)
def test_an_answer_in_a_module_is_no_silent_blank(grade, linear, typed):
    result = grade(f"{linear.source}\n{typed}\n")
    assert (result.status, result.questions[0].text) == ("graded", "It scales.")


@pytest.fixture(scope="module")
def handout(linear):
    """The cells around the question, and the place of its answer among them."""
    cells = json.loads(write_notebook(linear, read_lesson(linear), "grader = None"))["cells"]
    cells = [{**cell, "source": "".join(cell["source"])} for cell in cells]
    place = next(i for i, cell in enumerate(cells) if PLACEHOLDER in cell["source"])
    return cells, place


def answer_in(cells, assignment, question=None):
    data = json.dumps({"cells": cells}).encode()
    sources = read_work({"a.ipynb": data}, assignment).sources
    return read_answer(question or assignment.outline.questions[0], sources, assignment)


def test_an_untouched_handout_is_blank(assignments):
    for folder in assignments_in(bundled_course()):
        assignment = assignments(folder.name)
        files = {
            "a.ipynb": write_notebook(assignment, read_lesson(assignment), "").encode(),
            "b.py": (
                folder.parents[1] / f"assignments/{folder.name}/{folder.name}.py"
            ).read_bytes(),
        }
        sources = read_work(files, assignment).sources
        for question in assignment.outline.questions:
            assert read_answer(question, sources, assignment) == ""


@pytest.mark.parametrize("offset", [-1, 0, 1, 2])
@pytest.mark.parametrize(("kind", "typed"), [("markdown", "Speed"), ("raw", "# Speed")])
def test_a_new_cell_near_a_blank_answer_reaches_a_person(linear, handout, offset, kind, typed):
    cells, place = list(handout[0]), handout[1]
    cells.insert(place + offset, {"cell_type": kind, "source": typed})
    assert answer_in(cells, linear) == typed


@pytest.mark.parametrize(
    ("offset", "layout"),
    [
        (-1, "{}\n\nSpeed"),
        (-1, "Speed\n\n{}"),
        (1, "{}\nSpeed"),
        (1, "Speed\n{}"),
        (2, "Speed\n\n{}"),
    ],
)
def test_text_typed_into_a_neighbouring_cell_reaches_a_person(linear, handout, offset, layout):
    cells, place = list(handout[0]), handout[1] + offset
    cells[place] = {**cells[place], "source": layout.format(cells[place]["source"])}
    assert answer_in(cells, linear) == "Speed"


def test_a_comment_in_a_new_code_cell_reaches_a_person(linear, handout):
    cells, place = list(handout[0]), handout[1]
    cells.insert(place + 2, {"cell_type": "code", "source": "# Speed"})
    assert "# Speed" in answer_in(cells, linear)


@pytest.mark.parametrize(
    "layout", ["# It scales.\n{}", "{}\n\n# It scales.", '{}\n"""It scales."""', "{}\nIt scales."]
)
def test_text_near_a_blank_answer_in_a_module_reaches_a_person(grade, linear, layout):
    typed = layout.format(f'answer_why_descent = r"""\n{PLACEHOLDER}\n"""')
    assert "It scales." in grade(f"{linear.source}\n{typed}\n").questions[0].text


def test_code_is_an_answer_once_it_differs_from_the_starter(linear, handout):
    question = replace(linear.outline.questions[0], kind="code", starter="plt.plot(...)")
    cells, place = list(handout[0]), handout[1]
    outputs = [{"output_type": "error", "ename": "TypeError", "evalue": "\x1b[31mno"}, 7]
    cells[place] = {"cell_type": "code", "source": "plt.plot(...)", "outputs": outputs}
    assert answer_in(cells, linear, question) == ""
    cells[place]["source"] = "plt.plot(x)"
    expected = "```python\nplt.plot(x)\n```\n```output\nTypeError: no\n```"
    assert answer_in(cells, linear, question) == expected


def test_another_image_makes_another_answer(linear, handout):
    cells, place = list(handout[0]), handout[1]
    answers = set()
    for image in ("AAAA", "BBBB"):
        attachments = {"my d.png": {"image/png": image}}
        source = "![d](attachment:my%20d.png)"
        cells[place] = {"cell_type": "markdown", "source": source, "attachments": attachments}
        answers.add(answer_in(cells, linear))
    assert len(answers) == 2
