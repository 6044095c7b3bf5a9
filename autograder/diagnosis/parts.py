"""Answers of which only one part is wrong."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from autograder.diagnosis.evidence import Call, Evidence
from autograder.diagnosis.guessing import holds

FEWEST_WRONG = 15
"""In fewer wrong answers, an entry of an array may be spared by chance."""

_OF_VECTORS: list[tuple[str, Any, Any]] = [
    ("the first entry", 0, slice(1, None)),
    ("the last entry", -1, slice(-1)),
    ("the entries after the first", slice(1, None), 0),
]
_OF_MATRICES: list[tuple[str, Any, Any]] = [
    ("the first column", np.s_[:, 0], np.s_[:, 1:]),
    ("the last column", np.s_[:, -1], np.s_[:, :-1]),
    ("the rows after the first", np.s_[1:], 0),
    ("the last row", -1, np.s_[:-1]),
]


def wrong_part(evidence: Evidence) -> tuple[str, Evidence] | None:
    """The words for the one part that is ever wrong, and the evidence on it alone."""
    if len(evidence.wrong) < FEWEST_WRONG and not isinstance(evidence.probe.expected, tuple):
        return None
    for words, part, rest in _divisions(evidence.probe.expected):
        if all(holds(partial(_is_right_in, rest), call) for call in evidence.wrong):
            calls = [call for call in evidence.calls if holds(partial(_cut, part), call)]
            return words, replace(evidence, calls=[_cut(part, call) for call in calls])
    return None


def _is_right_in(parts: list[Any], call: Call) -> bool:
    has_its_length = len(call.actual) == len(call.expected)
    return has_its_length and not any(_cut(part, call).is_wrong for part in parts)


def _divisions(expected: Any) -> Iterator[tuple[str, Any, list[Any]]]:
    if isinstance(expected, tuple):
        positions = range(len(expected))
        for index in positions:
            yield f"part {index + 1}", index, [other for other in positions if other != index]
    elif isinstance(expected, np.ndarray | list) and len(expected) > 1:
        divisions = _OF_MATRICES if getattr(expected, "ndim", 1) == 2 else _OF_VECTORS
        yield from ((words, part, [rest]) for words, part, rest in divisions)


def _cut(part: Any, call: Call) -> Call:
    actual = call.actual if isinstance(call.expected, tuple) else np.asarray(call.actual)
    return replace(call, expected=call.expected[part], actual=actual[part])
