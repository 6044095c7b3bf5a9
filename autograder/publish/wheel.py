"""This package as a wheel, made from the running copy."""

import hashlib
from base64 import urlsafe_b64encode
from functools import cache
from importlib import metadata
from pathlib import Path

from autograder.publish.archive import Files, files_under, inside, zipped
from autograder.publish.environment import DISTRIBUTION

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


def _digest(data: bytes) -> str:
    return urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
