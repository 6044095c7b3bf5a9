import ast
import base64
import io
import json
import re
import sys
import zipfile

import nbformat
import numpy as np
import pytest

from autograder.course.reader import read_assignment
from autograder.errors import Refusal
from autograder.loading.answers import PLACEHOLDER, read_answer
from autograder.loading.work import read_work
from autograder.publish.archive import files_under
from autograder.publish.build import handout_folder
from autograder.publish.handout import handout_files
from autograder.publish.spelling import in_ascii


def opened(files):
    """With the files in its zips, and in the first cell of its notebook, in place of those."""
    for name, data in files.items():
        if name.endswith(".ipynb"):
            [packed] = re.findall(rb'_set_up\(\\"([\w+/=]+)', data)
            yield from opened({f"{name}.zip": base64.b64decode(packed)})
            cells = json.loads(data.replace(packed, b""))["cells"]
            yield name, "\n".join("".join(cell["source"]) for cell in cells)
        elif name.endswith(".zip"):
            archive = zipfile.ZipFile(io.BytesIO(data))
            yield from opened({f"{name}/{each}": archive.read(each) for each in archive.namelist()})
        else:
            yield name, data.decode()


def without_versions(files):
    """Which are those of the machine that builds."""
    return {
        name: re.sub(r"(Python |numpy[ =]+)\d+\.\d+", "", text)
        for name, text in opened(files)
        if not name.endswith("versions.json")
    }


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


def test_the_assignments_folder_is_up_to_date(assignment, handouts):
    committed = without_versions(files_under(handout_folder(assignment)))
    assert committed == without_versions(handouts(assignment)), "Run `autograder build`."


def test_no_handout_holds_a_solution_or_a_hidden_check(assignment, handouts):
    handed_out = squeezed("".join(text for _, text in opened(handouts(assignment))))
    assert squeezed(f"def {assignment.names[0]}(") in handed_out
    for name, body in bodies_in(assignment.source).items():
        assert body not in handed_out, name
    for name, body in bodies_in(assignment.files["mistakes.py"].decode()).items():
        assert len(body) < 25 or body not in handed_out, name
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
    assert not any("SECRET" in text or "7919" in text for _, text in opened(files))


def test_hidden_data_and_short_answers_stay_behind(shop, handouts):
    texts = dict(opened(handouts(shop)))
    assert {"tax.py", "sales.py", "data/prices.csv"} <= texts.keys()
    for secret in ("7919", "73.22", "autumn", "prices @ counts", "1 - share", "more.csv"):
        assert not [name for name, text in texts.items() if secret in text]


def test_each_kind_of_exercise_shows_with_its_own_rules(shop, handouts):
    texts = dict(opened(handouts(shop)))
    for file in ("README.md", "shop.ipynb", "shop.py"):
        assert "Don't use `for` (in comprehensions too) or `numpy.dot`" in texts[file]
        assert "The highest price" in texts[file] and "Plot the prices." in texts[file]
    for file in ("README.md", "shop.ipynb", "sales.py"):
        assert all(words in texts[file] for words in ("practice", "in place", "300 MB"))
    assert "| 3 | `Till.ring(prices, counts)` | Ringing up | 2 |" in texts["README.md"]
    notebook = texts["shop.ipynb"]
    assert notebook.count("class Till:") == 1
    assert notebook.index("prices = np.loadtxt") < notebook.index("factor = 1 + RATE")
    assert 'dearest = ...\ngrader.check("dearest")' in notebook


def test_the_handout_states_and_asks_for_the_graders_versions(shop, handouts):
    python, numpy = (".".join(version.split(".")[:2]) for version in (sys.version, np.__version__))
    assert f"Python {python} and numpy {numpy}" in handouts(shop)["README.md"].decode()
    assert f"numpy=={numpy}.*" in handouts(shop)["requirements.txt"].decode().split()


def test_whatever_otter_reads_is_ascii_for_windows(assignment, handouts):
    for name, data in handouts(assignment).items():
        assert data.isascii() or not (name == f"{assignment.name}.py" or name.startswith("tests/"))


@pytest.mark.parametrize(
    ("code", "spelt"),
    [
        ('"""w ← w − α·Σᵢ xᵢ² e⁻ᶻ"""', '"""w <- w - alpha*sum_i x_i^2 e^(-z)"""'),
        ("λ = '≥'  # λI, XᵀX, naïve", "λ = '≥'  # lambda I, X^T X, naive"),
        ("# 平均 ≥ 0\n# μέσος όρος", "# 平均 ≥ 0\n# μέσος όρος"),
    ],
)
def test_only_prose_is_respelt_and_only_if_it_stays_readable(code, spelt):
    assert in_ascii(code) == spelt


def test_the_notebook_is_valid(assignment, handouts):
    nbformat.validate(json.loads(handouts(assignment)[f"{assignment.name}.ipynb"]))


@pytest.mark.parametrize("suffix", [".py", ".ipynb"])
def test_answers_come_back_as_they_were_written(assignment, suffix, handouts):
    file, questions = assignment.name + suffix, assignment.outline.questions
    text = handouts(assignment)[file].decode()

    def answers():
        work = read_work({file: text.encode()}, assignment)
        assert not work.written and not work.doubts
        return [read_answer(question, work.sources, assignment) for question in questions]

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


@pytest.mark.parametrize(
    ("line", "missing"),
    [
        ("import autograder.files", "this package"),
        ("from autograder.files import decode", "this package"),
        ("import spare", "spare.py"),
    ],
)
def test_a_public_check_that_needs_what_students_lack_is_refused(clamping, line, missing):
    (clamping / "spare.py").touch()
    checks = clamping / "public_checks.py"
    checks.write_text(f"import os\n{line}\n{checks.read_text()}")
    with pytest.raises(Refusal, match=rf"public_checks\.py:2: students don't have {missing}"):
        handout_files(read_assignment(clamping))
