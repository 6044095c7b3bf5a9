"""Everything that a student gets, as files."""

import textwrap
from pathlib import Path
from statistics import mode

from jinja2 import Environment, StrictUndefined

from autograder.course.assignment import FORM_SHARE, Assignment
from autograder.course.outline import Question
from autograder.course.reader import PUBLIC_CHECKS
from autograder.course.variants import stub_module
from autograder.files import decode
from autograder.loading.answers import PLACEHOLDER, answer_variable
from autograder.publish.archive import Files, files_under, inside
from autograder.publish.checks_folder import checks_folder, copy_of_module
from autograder.publish.lesson import Lesson, read_lesson
from autograder.publish.notebook import conventions_of, points_in_words, write_notebook
from autograder.publish.wheel import distributions_of
from autograder.sandbox import limits

_HERE = Path(__file__).parent

_PYTEST_INI = """\
[pytest]
testpaths = checks
python_files = {checks}
addopts = -q -rN --assert=plain
student_module = {name}.py
"""

_TOOLS = ["hypothesis", "jupyterlab", "matplotlib", "numpy", "otter-grader>=7,<8", "pytest>=8"]


def handout_files(assignment: Assignment) -> Files:
    name, lesson = assignment.name, read_lesson(assignment)
    requirements = sorted({*_TOOLS, *distributions_of(assignment.outline.libraries)})
    otter_test = copy_of_module(_HERE / "shipped/otter_test.py", package="checks")
    texts = {
        "README.md": _task_sheet(assignment, lesson),
        f"{name}.py": "\n\n".join(
            [stub_module(assignment), *map(_question_in_code, assignment.outline.questions)]
        ),
        f"{name}.ipynb": write_notebook(assignment, lesson),
        "requirements.txt": "\n".join(requirements) + "\n",
        "pytest.ini": _PYTEST_INI.format(checks=PUBLIC_CHECKS, name=name),
        **{
            f"tests/{check.exercise}.py": otter_test.replace("EXERCISE", check.exercise)
            for check in assignment.checks
            if check.public
        },
    }
    data = inside("data", files_under(assignment.folder / "data"))
    return (
        data
        | inside("checks", checks_folder(assignment))
        | {file: text.encode() for file, text in texts.items()}
    )


def _task_sheet(assignment: Assignment, lesson: Lesson) -> str:
    environment = Environment(trim_blocks=True, undefined=StrictUndefined)
    environment.filters["in_words"] = points_in_words
    return environment.from_string(decode((_HERE / "sheet.md.jinja").read_bytes())).render(
        assignment=assignment,
        lesson=lesson,
        conventions=conventions_of(assignment),
        limits=limits,
        time_limit=mode(task.time_limit for task in assignment.outline.tasks),
        form_percent=f"{100 * FORM_SHARE:g}",
    )


def _question_in_code(question: Question) -> str:
    """The string is raw, so that LaTeX in an answer is no syntax error."""
    text = f"Written question ({points_in_words(question.points)}): {question.text.strip()}"
    comment = textwrap.fill(text, 96, initial_indent="# ", subsequent_indent="# ")
    return f'{comment}\n{answer_variable(question)} = r"""\n{PLACEHOLDER}\n"""\n'
