"""The checks/ folder of a handout: the public checks, and copies of what runs them."""

import ast
import re
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.course.reader import PUBLIC_CHECKS
from autograder.errors import Refusal
from autograder.files import decode

_HERE = Path(__file__).parent

_COPIES = {
    "autograder": "checking",
    "autograder.values.comparison": "checking",
    "autograder.strategies": "strategies",
    "autograder.publish.shipped.runner": "running",
    "autograder.publish.shipped.otter_cases": "otter_cases",
}
"""The modules that a handout may import, and the names of their copies in its checks/ folder."""

_OUR_IMPORT = r"(from|import) autograder\b"


def checks_folder(assignment: Assignment) -> dict[str, str]:
    files = {
        "__init__.py": '"""The public checks, and what runs them. Change nothing here."""\n',
        PUBLIC_CHECKS: copy_of_module(assignment.folder / PUBLIC_CHECKS),
        "checking.py": copy_of_module(_HERE.parent / "values/comparison.py"),
        "running.py": copy_of_module(_HERE / "shipped/runner.py"),
        "conftest.py": copy_of_module(_HERE / "shipped/pytest_hooks.py"),
        "otter_cases.py": copy_of_module(_HERE / "shipped/otter_cases.py"),
    }
    if "from .strategies" in files[PUBLIC_CHECKS]:
        files["strategies.py"] = copy_of_module(_HERE.parent / "strategies.py")
    return files


def copy_of_module(path: Path, package: str = "") -> str:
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
