"""A notebook's first cell of code, which carries the handout, so that the notebook works alone."""

import zlib
from base64 import b64encode
from pathlib import Path

from autograder.publish.archive import Files, inside, zipped

MOST_DATA = 5 * 2**20
"""Compressed bytes. More would make a notebook slow to open and to save."""

METADATA = {"cellView": "form", "jupyter": {"source_hidden": True}}
"""Colab and JupyterLab then show only its first line."""

_UNPACKING = Path(__file__).parent / "shipped/unpacking.py"

_CELL = """\
# @title Set-up: run this cell first
# It unpacks the checks and the data, and installs missing packages. It replaces no file of yours.
def _set_up(packed):
    import base64
    import io
    import zipfile

    handout, program = zipfile.ZipFile(io.BytesIO(base64.b64decode(packed))), {{}}
    exec(handout.read("unpacking.py"), program)
    return program["set_up"](handout, globals())


grader = _set_up("{packed}")  # fmt: skip"""


def set_up_cell(files: Files) -> str:
    packed = zipped({**inside("handout", files), "unpacking.py": _UNPACKING.read_bytes()})
    return _CELL.format(packed=b64encode(packed).decode())


def portable(data: Files) -> Files:
    """As many of the files as a notebook can carry, from the smallest up."""
    kept, room = {}, MOST_DATA
    for name in sorted(data, key=lambda name: len(data[name])):
        room -= len(zlib.compress(data[name], 1)) + 2 * len(name)
        if room < 0:
            break
        kept[name] = data[name]
    return kept
