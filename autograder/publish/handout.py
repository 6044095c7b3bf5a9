"""Everything that a student gets, as files."""

import ast
import re
import textwrap
from pathlib import Path
from statistics import mode

from jinja2 import Environment, StrictUndefined

from autograder.course.assignment import FORM_SHARE, Assignment
from autograder.course.outline import Question
from autograder.course.reading import PUBLIC_CHECKS
from autograder.course.versions import stub_module
from autograder.errors import Refusal
from autograder.files import decode
from autograder.loading.answers import PLACEHOLDER, answer_variable
from autograder.publish.archive import Files, files_under, inside
from autograder.publish.lesson import Lesson, read_lesson
from autograder.publish.notebook import conventions_of, points_in_words, write_notebook
from autograder.publish.wheel import distributions_of
from autograder.sandbox import limits

_HERE = Path(__file__).parent

_COPIES = {
    "autograder": "checking",
    "autograder.course.checking": "checking",
    "autograder.strategies": "strategies",
    "autograder.publish.shipped.running": "running",
    "autograder.publish.shipped.otter_cases": "otter_cases",
}
"""The modules that a handout may import, and the names of their copies in its checks/ folder."""

_OUR_IMPORT = r"(from|import) autograder\b"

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
    otter_test = _copy_of(_HERE / "shipped/otter_test.py", package="checks")
    texts = {
        "README.md": _task_sheet(assignment, lesson),
        f"{name}.py": "\n\n".join(
            [stub_module(assignment), *map(_question_in_code, assignment.outline.questions)]
        ),
        f"{name}.ipynb": write_notebook(assignment, lesson),
        "requirements.txt": "\n".join(requirements) + "\n",
        "pytest.ini": _PYTEST_INI.format(checks=PUBLIC_CHECKS, name=name),
        **{f"checks/{file}": text for file, text in _checks(assignment).items()},
        **{
            f"tests/{check.exercise}.py": otter_test.replace("EXERCISE", check.exercise)
            for check in assignment.checks
            if check.public
        },
    }
    data = inside("data", files_under(assignment.folder / "data"))
    return data | {file: text.encode() for file, text in texts.items()}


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


def _checks(assignment: Assignment) -> dict[str, str]:
    files = {
        "__init__.py": '"""The public checks, and what runs them. Change nothing here."""\n',
        PUBLIC_CHECKS: _copy_of(assignment.folder / PUBLIC_CHECKS),
        "checking.py": _copy_of(_HERE.parent / "course/checking.py"),
        "running.py": _copy_of(_HERE / "shipped/running.py"),
        "conftest.py": _copy_of(_HERE / "shipped/pytest_hooks.py"),
        "otter_cases.py": _copy_of(_HERE / "shipped/otter_cases.py"),
    }
    if "from .strategies" in files[PUBLIC_CHECKS]:
        files["strategies.py"] = _copy_of(_HERE.parent / "strategies.py")
    return files


def _copy_of(path: Path, package: str = "") -> str:
    """A file's text, importing the handout's copies in place of this package."""
    text = decode(path.read_bytes())
    lines = text.split("\n")
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.ImportFrom) and node.module in _COPIES:
            copy = f"{package}.{_COPIES[node.module]}"
            lines[node.lineno - 1] = lines[node.lineno - 1].replace(node.module, copy, 1)
        elif isinstance(node, ast.stmt) and re.match(_OUR_IMPORT, ast.unparse(node)):
            raise Refusal(
                f"{path}:{node.lineno}: students don't have this package. Public checks may "
                "use `from autograder import …` and `from autograder.strategies import …`."
            )
    return "\n".join(lines)
