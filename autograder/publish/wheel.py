"""This package as a wheel, made from the running copy, and what it needs installed."""

import hashlib
import re
from base64 import urlsafe_b64encode
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from pathlib import Path

from autograder.publish.archive import Files, files_under, inside, zipped

DISTRIBUTION = "ml-autograder"

_WHEEL = b"Wheel-Version: 1.0\nGenerator: autograder\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


@cache
def own_wheel() -> Files:
    """One file. The bundled course is left out, with all of its solutions."""
    installed = metadata.distribution(DISTRIBUTION)
    stem = f"{DISTRIBUTION.replace('-', '_')}-{installed.version}"
    code = files_under(Path(__file__).parents[1])
    code = {name: data for name, data in code.items() if not name.startswith("course/bundled/")}
    about = {
        name: (installed.read_text(name) or "").encode()
        for name in ("METADATA", "entry_points.txt")
    }
    files = inside("autograder", code) | inside(f"{stem}.dist-info", about | {"WHEEL": _WHEEL})
    record = f"{stem}.dist-info/RECORD"
    lines = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items()]
    files[record] = "".join([*lines, f"{record},,\n"]).encode()
    return {f"{stem}-py3-none-any.whl": zipped(files)}


def pinned_requirements(libraries: Iterable[str]) -> list[str]:
    """What grading needs, at the versions that are installed here, so that the marks agree."""
    needed = [line for line in metadata.requires(DISTRIBUTION) or [] if "extra ==" not in line]
    return sorted({_pinned(line) for line in [*needed, *distributions_of(libraries)]})


def distributions_of(libraries: Iterable[str]) -> list[str]:
    """What to install for these imports: scikit-learn for `sklearn`."""
    others = [library for library in libraries if library != "numpy"]  # spares a slow search
    known = metadata.packages_distributions() if others else {}
    return ["numpy", *(name for library in others for name in known.get(library, [library]))]


def _pinned(requirement: str) -> str:
    name = re.split(r"[^\w.-]", requirement)[0]
    try:
        return f"{name}=={metadata.version(name).partition('+')[0]}"
    except metadata.PackageNotFoundError:  # it is for Linux only, and this isn't Linux
        return requirement


def _digest(data: bytes) -> str:
    return urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
