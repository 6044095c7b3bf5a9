"""Copies of this package's modules, for a handout. Its checks/ folder stands in for the package."""

import ast
import io
from functools import cache
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from autograder.files import decode

_PACKAGE = Path(__file__).parents[1]

_CARRIED = (
    "values/*.py",
    "boundary/*.py",
    "strategies.py",
    "course/definitions.py",
    "loading/bans.py",
    "diagnosis/signs.py",
    "publish/shipped/*.py",
)
_RUN_ELSEWHERE = ("otter_placeholder", "otter_test", "pytest_hooks", "run_otter", "unpacking")


@cache
def engine_zip() -> bytes:
    """Not compressed, so that every machine makes the same bytes."""
    folders = {folder for path in _carried() for folder in path.parents[:-1]}
    texts = {folder / "__init__.py": "" for folder in folders}
    texts |= {path: copy_of_module(path, "." * len(path.parts)) for path in _carried()}
    with ZipFile(buffer := io.BytesIO(), "w") as archive:
        for path in sorted(texts, key=Path.as_posix):
            entry = ZipInfo(path.as_posix())
            entry.create_system = 3
            archive.writestr(entry, texts[path])
    return buffer.getvalue()


def is_carried(module: str) -> bool:
    names = (".".join(["autograder", *path.with_suffix("").parts]) for path in _carried())
    return module in ("autograder", *(name.removesuffix(".__init__") for name in names))


def copy_of_module(file: Path | str, package: str) -> str:
    return importing_from(decode((_PACKAGE / file).read_bytes()), package)


def importing_from(text: str, package: str) -> str:
    """`package` takes the place of `autograder.` in its imports."""
    lines = text.split("\n")
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.ImportFrom) and node.module:
            top, _, rest = node.module.partition(".")
            if top == "autograder":
                index = node.lineno - 1
                lines[index] = lines[index].replace(node.module, package + rest, 1)
    return "\n".join(lines)


def _carried() -> list[Path]:
    paths = (path for pattern in _CARRIED for path in _PACKAGE.glob(pattern))
    return [path.relative_to(_PACKAGE) for path in paths if path.stem not in _RUN_ELSEWHERE]
