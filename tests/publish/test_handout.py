import ast
import json
import re

import nbformat
import pytest

from autograder.course.reader import read_assignment
from autograder.errors import Refusal
from autograder.loading.answers import PLACEHOLDER, read_answer
from autograder.loading.work import read_work
from autograder.publish.archive import files_under
from autograder.publish.build import handout_folder
from autograder.publish.handout import handout_files


def texts_in(files):
    """Every file's text; of a notebook, its cells."""
    for name, data in files.items():
        if name.endswith(".ipynb"):
            yield from ("".join(cell["source"]) for cell in json.loads(data)["cells"])
        elif not name.startswith("data/"):
            yield data.decode()


def squeezed(code):
    return re.sub(r"\s+", "", code)


def bodies_in(module):
    """Each function's code below its docstring, squeezed."""
    return {
        node.name: "".join(
            squeezed(ast.get_source_segment(module, statement))
            for statement in node.body[bool(ast.get_docstring(node)) :]
        )
        for node in ast.parse(module).body
        if isinstance(node, ast.FunctionDef)
    }


def test_the_assignments_folder_is_up_to_date(assignment):
    committed = files_under(handout_folder(assignment))
    assert committed == handout_files(assignment), "Run `autograder build`."


def test_no_handout_holds_a_solution_or_a_hidden_check(assignment):
    handed_out = squeezed("".join(texts_in(files_under(handout_folder(assignment).parent))))
    assert squeezed(f"def {assignment.names[0]}(") in handed_out
    for name, body in bodies_in(assignment.source).items():
        assert body not in handed_out, name
    hidden = bodies_in(assignment.files["hidden_checks.py"].decode())
    for check in (check for check in assignment.checks if not check.public):
        assert hidden[check.name] not in handed_out, check.name
    for question in assignment.outline.questions:
        assert not any(squeezed(item.text) in handed_out for item in question.rubric)


def test_only_the_exercises_and_the_data_leave_the_folder(clamping):
    (clamping / "data/nested").mkdir(parents=True)
    (clamping / "data/nested/x.csv").write_bytes(b"1\r\n")
    (clamping / "data/.DS_Store").write_bytes(b"")
    (clamping / "notes.md").write_text("SECRET")
    files = handout_files(read_assignment(clamping))
    assert {n: d for n, d in files.items() if "data" in n} == {"data/nested/x.csv": b"1\r\n"}
    assert not any(b"SECRET" in data or b"7919" in data for data in files.values())


def test_the_notebook_is_valid(assignment):
    nbformat.validate(json.loads(handout_files(assignment)[f"{assignment.name}.ipynb"]))


@pytest.mark.parametrize("suffix", [".py", ".ipynb"])
def test_answers_come_back_as_they_were_written(assignment, suffix):
    file, questions = assignment.name + suffix, assignment.outline.questions
    text = handout_files(assignment)[file].decode()

    def answers():
        work = read_work({file: text.encode()}, assignment.name, assignment.names)
        assert not work.written and not work.doubts
        return [read_answer(question, work.sources) for question in questions]

    assert answers() == [""] * len(questions)
    written = [f'On {q.name}: $\\underline{{x}}$ is "naïve".\n\n## More\n\nYes.' for q in questions]
    for answer in written:
        if suffix == ".py":
            text = text.replace(PLACEHOLDER, answer, 1)
        else:
            text = text.replace(f'"*{PLACEHOLDER}*"', json.dumps(answer), 1)
    assert answers() == written


def test_the_task_sheet_states_the_points_the_deadline_and_the_limits(clamping):
    outline = clamping / "assignment.toml"
    outline.write_text(
        'due = 2027-03-01T23:59:00\ntimezone = "Europe/Brussels"\nlate = { percent_per_day = 10 }\n'
        + outline.read_text().replace("points = 4", "points = 4\ntime_limit = 7")
    )
    sheet = handout_files(read_assignment(clamping))["README.md"].decode()
    assert "| 1 | `clamp(x)` | Keep it in range | 4 |" in sheet
    for fact in ("2027-03-01 at 23:59 (CET)", "10%", "7 seconds", "Why *clamp*? (1 point)"):
        assert fact in sheet


def test_a_public_check_that_needs_this_package_is_refused(clamping):
    checks = clamping / "public_checks.py"
    checks.write_text(f"import os\nimport autograder.files\n{checks.read_text()}")
    with pytest.raises(Refusal, match=r"public_checks\.py:2: students don't have this package"):
        handout_files(read_assignment(clamping))
