"""What marks depend on besides the assignment: the engine's code, and the libraries' versions."""

import hashlib
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from pathlib import Path

import autograder

_ENGINE = ("values", "boundary", "course", "loading", "sandbox", "grading", "diagnosis", "runs")


def fingerprint(libraries: Iterable[str] = ()) -> str:
    """Readable, since a cluster's unfit worker is refused with it."""
    versions = (
        f"{name} {getattr(import_module(name), '__version__', '')}".rstrip()
        for name in sorted({"numpy", *libraries})
    )
    return f"autograder {_code_digest()} with {', '.join(versions)}"


@cache
def _code_digest() -> str:
    package = Path(autograder.__file__).parent
    paths = [*package.glob("*.py")]
    paths += [path for part in _ENGINE for path in (package / part).rglob("*.py")]
    paths = [path for path in paths if "bundled" not in path.relative_to(package).parts]
    code = b"".join(path.read_bytes().replace(b"\r", b"") for path in sorted(paths))
    return hashlib.sha256(code).hexdigest()[:12]
