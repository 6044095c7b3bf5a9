import json

import nbconvert
import nbformat
import pytest

from autograder.course.variants import function_source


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
