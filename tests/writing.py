"""Write submissions for tests."""

import json
from textwrap import dedent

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
