"""Write submissions for tests."""

import json
from textwrap import dedent, indent

from autograder.course.variants import with_body, with_functions


def rewritten(assignment, **bodies):
    """The solution with some functions' bodies replaced."""
    source = assignment.source
    changed = {name: with_body(source, name, dedent(body).strip()) for name, body in bodies.items()}
    return with_functions(source, changed)


def notebook(*cells, **metadata):
    """A cell is code, or a pair of its type and its text."""
    pairs = [("code", cell) if isinstance(cell, str) else cell for cell in cells]
    listed = [{"cell_type": kind, "source": text.splitlines(True)} for kind, text in pairs]
    return json.dumps({"cells": listed, "metadata": metadata, "nbformat": 4, "nbformat_minor": 2})


def lost(result):
    """The exercises without full marks, by name."""
    assert result.status != "error", result.message
    return {each.name: each for each in result.exercises if each.score < each.max_score}


PREAMBLE = """\
import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from autograder import assert_close, check
from autograder.strategies import generators
"""


def write_assignment(root, solution, checks, exercises, libraries=("numpy",), file="hidden"):
    """`toy`, whose exercises are a dict of their further lines of TOML. Each is worth 10 points.

    `checks` are (exercise, body) pairs, or a file's text.
    """
    folder = root / "toy"
    folder.mkdir(parents=True)
    outline = f'title = "Toy"\nseed = 1\nlibraries = {list(libraries)}\n'
    for name, lines in exercises.items():
        outline += f'[[exercise]]\nname = "{name}"\ntitle = "T"\npoints = 10\n{lines}\n'
    if not isinstance(checks, str):
        checks = "\n".join(
            f'@check("{name}")\ndef test_{n}(student):\n    "T."\n{indent(dedent(body), "    ")}'
            for n, (name, body) in enumerate(checks)
        )
    texts = {"public_checks.py": "", "hidden_checks.py": "", "assignment.toml": outline}
    texts |= {"toy.py": dedent(solution), f"{file}_checks.py": PREAMBLE + dedent(checks)}
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder
