"""The checks/ folder of a handout: the public checks, and copies of what runs them."""

import ast
import io
import re
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from autograder.course.assignment import Assignment
from autograder.course.interface import interface_of
from autograder.course.locations import PUBLIC_CHECKS
from autograder.errors import Refusal
from autograder.files import decode
from autograder.grading.cases import record_check
from autograder.grading.rehearsal import rehearse
from autograder.publish.archive import Files
from autograder.publish.shipped.rehearsed import FILE_NAME, Rehearsed

_PACKAGE = Path(__file__).parents[1]
_SHIPPED = _PACKAGE / "publish/shipped"

_CARRIED = ("values", "boundary")
"""The packages that go into a handout whole, in one zip."""

_COPIED = re.compile(
    rf"autograder(\.publish\.shipped(?=\.)|(?=\.({'|'.join(_CARRIED)}|strategies)\b)|$)"
)
"""The part of a module's name that the checks/ folder takes the place of."""

_INIT = '''\
"""The public checks, and what runs them. Change nothing here."""

from importlib import import_module
from pathlib import Path

__path__.append(str(Path(__file__).with_name("engine.zip")))

assert_close = import_module(".values", __name__).assert_close
check = import_module(".boundary.checks", __name__).check
'''


def checks_folder(assignment: Assignment) -> Files:
    checks = decode(assignment.files[PUBLIC_CHECKS])
    texts = {
        "__init__.py": _INIT,
        PUBLIC_CHECKS: _with_copies(checks, assignment.folder / PUBLIC_CHECKS, "."),
        FILE_NAME: rehearse_in_public(assignment).dumps(),
        "conftest.py": copy_of_module(_SHIPPED / "pytest_hooks.py"),
    }
    return {file: text.encode() for file, text in texts.items()} | {"engine.zip": _engine()}


def rehearse_in_public(assignment: Assignment) -> Rehearsed:
    interface, cases = interface_of(assignment), {}
    for check in assignment.checks:
        if check.public:
            rehearsal = rehearse(assignment, check, record_check(assignment, check), interface)
            cases[check.name] = [(case.arguments, case.steps) for case in rehearsal.cases]
    return Rehearsed(interface, dict(cases))


def _engine() -> bytes:
    """Not compressed, so that every machine makes the same bytes."""
    modules = [_PACKAGE / "strategies.py"]
    modules += [_SHIPPED / f"{name}.py" for name in ("runner", "rehearsed", "otter_cases")]
    texts = {path.name: copy_of_module(path) for path in modules}
    for path in (path for name in _CARRIED for path in sorted((_PACKAGE / name).glob("*.py"))):
        texts[path.relative_to(_PACKAGE).as_posix()] = copy_of_module(path, ".")
    with ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, text in texts.items():
            entry = ZipInfo(name)
            entry.create_system = 3
            archive.writestr(entry, text)
    return buffer.getvalue()


def copy_of_module(path: Path, package: str = "") -> str:
    """A file's text, importing the handout's copies in place of this package."""
    return _with_copies(decode(path.read_bytes()), path, f"{package}.")


def _with_copies(text: str, path: Path, folder: str) -> str:
    lines = text.split("\n")
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.ImportFrom) and (
            ours := _COPIED.match(module := node.module or "")
        ):
            copy = folder + module[ours.end() + 1 :]
            lines[node.lineno - 1] = lines[node.lineno - 1].replace(module, copy, 1)
        elif isinstance(node, ast.Import | ast.ImportFrom) and re.match(
            r"(from|import) autograder\b", ast.unparse(node)
        ):
            raise Refusal(
                f"{path}:{node.lineno}: students don't have this package. Public checks may "
                "use `from autograder import …` and `from autograder.strategies import …`."
            )
    return "\n".join(lines)
