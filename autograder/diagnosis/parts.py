"""How it fails, part by part: which parts of the answer are right, misplaced, or off by a rule."""

import re
from collections.abc import Sequence
from itertools import permutations
from typing import Any

from autograder.boundary.transcript import Observation
from autograder.diagnosis.evidence import Evidence, is_known
from autograder.diagnosis.likeness import gap, numbers
from autograder.diagnosis.rules import TOLERANCE, part_of, rule_for
from autograder.values.placeholders import is_opaque

MOST_PARTS = 4


def pattern_of(evidence: Evidence) -> tuple[str, bool]:
    """Its sentences, and whether they account for every part."""
    calls = [call for call in evidence.evaluation.observations if call.returned and is_known(call)]
    wrong = [call for call in calls if call in evidence.failing and call.actual is not None]
    if len({call.function for call in wrong}) != 1 or not any(c.differs(atol=0) for c in wrong):
        return "", False
    calls = [call for call in calls if call.function == wrong[0].function]
    names = _names(calls, evidence)
    places, sentences, right, rest = _places(wrong, [*names]), [], [], []
    if 0 < len(places) < len(names):
        lacking = " and ".join(names[key] for key in names if key not in places)
        sentences.append(f"Your answer should have {len(names)} parts, but has no {lacking}.")
    elif moved := [names[key] for key in places if places[key] != key]:
        sentences.append(f"Your {' and '.join(moved)} are returned in each other's places.")
    for key, place in places.items():
        answers = {call: part_of(call.actual, place) for call in calls}
        if all(gap(answers[call], part_of(call.expected, key)) < TOLERANCE for call in wrong):
            right.append(names[key])
        elif rule := rule_for(answers, key, wrong, evidence.reruns):
            sentences += f"Your {names[key]} is {rule.words}.", *rule.hints
        elif key is None or not _may_be_a_cache(wrong[0].expected[key]):
            rest.append(names[key])
    # Of code that mostly crashes, a few answers don't show that a part is right.
    right *= len(calls) > len(evidence.evaluation.observations) / 2
    if rest and (right or sentences):
        sentences += [f"Your {' and '.join(right)} came out right."] * bool(right)
        sentences.append(f"Check how you work out your {' and '.join(rest)}.")
    return " ".join(dict.fromkeys(sentences)), bool(sentences) and not rest


def _names(calls: Sequence[Observation], evidence: Evidence) -> dict[Any, str]:
    """By their keys. The solution's own names are used only if its docstring lists them too."""
    first, keys = calls[0].expected, _keys(calls[0].expected)
    if not 1 < len(keys) <= MOST_PARTS or any(_keys(call.expected) != keys for call in calls):
        return {None: "answer"}
    if type(first) is dict:
        return {key: f"value for `{key!r}`" for key in keys}
    source = evidence.reruns.assignment.sources[evidence.exercise.file]
    task = getattr(evidence.exercise.solution, calls[0].function, None).__doc__ or ""
    for listed in re.findall(r"(?m)return ([\w, ]+)$", source):
        if f"({listed})" in task and len(names := listed.split(", ")) == len(keys):
            return {key: f"`{names[key]}`" for key in keys}
    return {key: f"value for part {key + 1}" for key in keys}


def _keys(answer: Any) -> list[Any]:
    return [
        *(answer if type(answer) is dict else range(len(answer)) if type(answer) is tuple else ())
    ]


def _places(wrong: Sequence[Observation], keys: list[Any]) -> dict[Any, Any]:
    """Where the student has put each part: elsewhere only if every shape fits, and that is best."""

    def merit(places: dict[Any, Any]) -> int:
        worth = 1
        for key, place in places.items():
            pairs = [(part_of(call.actual, place), part_of(call.expected, key)) for call in wrong]
            if any(_shape(got) != _shape(want) for got, want in pairs):
                return 0
            worth += all(gap(got, want) < TOLERANCE for got, want in pairs)
        return worth

    usual = {key: key for key in keys}
    sizes = {len(c.actual) if isinstance(c.actual, tuple | list | dict) else None for c in wrong}
    if keys == [None]:
        return usual
    orders = [dict(zip(keys, order, strict=True)) for order in permutations(keys)]
    choices = [{key: None} for key in keys] if sizes == {None} else orders * (sizes == {len(keys)})
    merits = list(map(merit, choices))
    best = [each for each, worth in zip(choices, merits, strict=True) if worth == max(merits) > 0]
    return best[0] if len(best) == 1 else usual if usual in choices else {}


def _may_be_a_cache(part: Any) -> bool:
    """Checks often leave the form of such a part to the student."""
    return type(part) in (tuple, dict) or is_opaque(part)


def _shape(value: Any) -> Any:
    return type(value) if (values := numbers(value)) is None else values.squeeze().shape
