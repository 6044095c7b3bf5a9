"""Answers of the wrong size or kind: what they have to do with the right ones, if anything."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from autograder.diagnosis.conditions import only_when
from autograder.diagnosis.evidence import Call, Evidence
from autograder.diagnosis.factors import sizes_in
from autograder.diagnosis.guessing import holds
from autograder.grading.result import Diagnosis
from autograder.values import Mismatch, conform

_NOT_REDUCED = "Your answer has more values than are asked for"
_EXTRACTIONS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "not_summed": (
        f"{_NOT_REDUCED}: the right one is their sum, which you never take.",
        np.sum,
    ),
    "not_averaged": (
        f"{_NOT_REDUCED}: the right one is their mean, which you never take.",
        np.mean,
    ),
    "rows_not_summed": (
        f"{_NOT_REDUCED}: each of its rows adds up to a right value. Do you multiply element by "
        "element where a dot product belongs?",
        lambda a: np.sum(a, -1),
    ),
    "columns_not_summed": (
        f"{_NOT_REDUCED}: each of its columns adds up to a right value. Do you multiply element "
        "by element where a dot product belongs?",
        lambda a: np.sum(a, 0),
    ),
    "columns_not_averaged": (
        f"{_NOT_REDUCED}: the right ones are the means of its columns.",
        lambda a: np.mean(a, 0),
    ),
    "broadcast": (
        "Your answer is a square matrix with the right values on its diagonal. A column of shape "
        "(n, 1) and an array of shape (n,) broadcast to (n, n).",
        np.diagonal,
    ),
    "extra_after": (
        "Your answer starts with the right one, but has more after it. Return only what is asked "
        "for.",
        lambda a: a[0],
    ),
    "extra_before": (
        "Your answer ends with the right one, but has more before it. Return only the final "
        "result.",
        lambda a: a[-1],
    ),
    "extra_first": ("Your answer is right but for an extra entry at its start.", lambda a: a[1:]),
    "extra_last": ("Your answer is right but for an extra entry at its end.", lambda a: a[:-1]),
    "as_text": ("Your answer is text. Return the number itself.", float),
}
_KEPT: dict[str, Callable[[Any, Any], Any]] = {
    "It has the right values, but leaves out those that are 0": lambda _, e: e[e != 0],
    "It keeps only the right values that are positive": lambda _, e: e[e > 0],
    "It keeps only the right values that aren't negative": lambda _, e: e[e >= 0],
    "It keeps only the right values that are negative": lambda _, e: e[e < 0],
    "It keeps only the right values that aren't positive": lambda _, e: e[e <= 0],
    "It drops the repeats, as a set or a dict does": lambda _, e: np.unique(e, axis=0),
    "What is there is right, but the end is missing": lambda a, e: e[tuple(map(slice, a.shape))],
    "What is there is right, but the start is missing": lambda a, e: e[len(e) - len(a) :],
    "What is there is right, but some values are skipped": lambda a, e: a[_is_among(a, e)],
}
"""For an answer that is too short: from it and the right one, the values that it should hold."""


def right_answer_inside(evidence: Evidence) -> Diagnosis | None:
    def is_inside(extract: Callable[[Any], Any], call: Call) -> bool:
        return not replace(call, actual=extract(call.actual)).is_wrong

    for kind, (message, extract) in _EXTRACTIONS.items():
        calls = [evidence.probe, *evidence.wrong]
        if all(holds(partial(is_inside, extract), call) for call in calls):
            return Diagnosis(kind, message)
    return None


def only_one_part(evidence: Evidence) -> Diagnosis | None:
    """Of an answer that is a tuple."""
    expected = evidence.probe.expected
    for index in range(len(expected)) if isinstance(expected, tuple) else ():
        if not any(
            replace(call, expected=call.expected[index]).is_wrong for call in evidence.calls
        ):
            message = (
                f"Your answer is only part {index + 1} of the {len(expected)} that are asked for. "
                "Return them all, as a tuple."
            )
            return Diagnosis(f"only_part:{index + 1}", message)
    if isinstance(expected, tuple) and not any(
        replace(call, expected=call.expected[::-1]).is_wrong for call in evidence.calls
    ):
        return Diagnosis("reversed", "The parts of your answer are right, but in reverse order.")
    return None


def misfit(call: Call, *, any_length: bool = False) -> str:
    """Why an answer can't even be compared with the right one, if it can't."""
    try:
        any_length or conform(call.actual, call.expected)
    except Mismatch as mismatch:
        return str(mismatch)
    return ""


def wrong_shape(evidence: Evidence) -> Diagnosis | None:
    any_length = evidence.exercise.task.many_answers
    calls = [call for call in evidence.wrong if misfit(call, any_length=any_length)]
    if not calls:
        return None
    if not all(holds(_is_one_array, call) for call in calls):
        return Diagnosis("wrong_type", misfit(calls[0], any_length=any_length))
    return Diagnosis(
        "wrong_shape", f"Your answer {_shape_words(calls, evidence)}{only_when(calls, evidence)}"
    )


def _is_one_array(call: Call) -> bool:
    kinds = {np.asarray(each).dtype.kind for each in (call.actual, call.expected)}
    return kinds <= set("biuf") and not isinstance(call.expected, tuple)


def _shape_words(calls: list[Call], evidence: Evidence) -> str:
    if not np.ndim(calls[0].expected):
        return "has several values where one number is asked for. Is a sum or a product missing?"
    if all(call.got.size == 1 for call in calls):
        return "is one number where an array is asked for. Do you add up too much, or return early?"
    shapes = [(np.shape(call.actual), np.shape(call.expected)) for call in calls]
    if all(len(got) > len(want) for got, want in shapes):
        return (
            "has an axis too many. Do you multiply element by element where a dot product belongs, "
            "or broadcast a column of shape (n, 1) against an array of shape (n,)?"
        )
    if all(len(got) < len(want) for got, want in shapes):
        return "is flat, where a matrix is asked for. Do you leave out an `axis`?"
    nouns = ["value"] if len(shapes[0][1]) == 1 else ["row", "column"]
    remarks = (_length_words(calls, axis, noun, evidence) for axis, noun in enumerate(nouns))
    words = " and ".join(filter(None, remarks)) or "the wrong shape"
    return f"has {words}. {_value_words(calls)}."


def _value_words(calls: list[Call]) -> str:
    def keeps(kept: Callable[[Any, Any], Any], call: Call) -> bool:
        got, want = np.asarray(call.actual, float), np.asarray(call.expected, float)
        return np.allclose(np.sort(got, None), np.sort(kept(got, want), None)) and (
            got.size == kept(got, want).size < want.size
        )

    for words, kept in _KEPT.items():
        if all(holds(partial(keeps, kept), call) for call in calls):
            return words
    if all(_is_among(call.want, call.got).all() for call in calls):
        return "The right values are among them, but others are added"
    return "Follow the shapes through your code, line by line"


def _is_among(values: Any, others: Any) -> Any:
    return np.isclose(np.expand_dims(values, -1), np.ravel(others)).any(-1)


def _length_words(calls: list[Call], axis: int, noun: str, evidence: Evidence) -> str:
    def length(value: Any) -> int:
        return (*np.shape(value), 1, 1)[axis]

    excess = {length(call.actual) - length(call.expected) for call in calls}
    if excess in ({0}, {1}, {-1}):
        return {0: "", 1: f"one {noun} too many", -1: f"one {noun} too few"}[excess.pop()]
    if all(length(call.actual) == 2 * length(call.expected) for call in calls):
        return f"twice as many {noun}s as it should, as when a list is multiplied by 2 or added to"
    lengths = {length(call.actual) for call in evidence.calls}
    if len(lengths) == 1:
        return f"{lengths.pop()} {noun}s every time, as if that size were fixed in your code"
    for name, size in sizes_in(evidence).items():
        if all(length(call.actual) == size(call) for call in evidence.calls):
            return f"as many {noun}s as {name}, which isn't the size that is asked for"
    amount = (
        "too few" if max(excess) <= 0 else "too many" if min(excess) >= 0 else "the wrong number of"
    )
    return f"{amount} {noun}s"
