"""Rules that turn the right answers into a student's: a slice, a factor, or other arguments."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, combinations, islice, product
from typing import Any, NamedTuple

import numpy as np
from cachetools import LRUCache

from autograder.boundary.transcript import Observation
from autograder.diagnosis.conditions import FEWEST_WITNESSES, edges_of
from autograder.diagnosis.evidence import spread
from autograder.diagnosis.likeness import frozen, gap, numbers
from autograder.diagnosis.reruns import Reruns, is_plain
from autograder.values import show

TOLERANCE = 1e-6
MOST_TRIED = 50
RERUNS_FOR_A_CALL = 4
"""A function that the checks call often is a cheap one."""

Answers = Mapping[Observation, Any]

_ROUNDS = {"- 1": "That is a round too few.", "+ 1": "That is a round too many."}
_compiled = lru_cache(maxsize=2000)(compile)
_tables = LRUCache[object, Any](200)


class Rule(NamedTuple):
    words: str
    formula: str = "_v"
    """Python of our own, in the arguments, the right answer `_`, and that as an array `_v`."""
    changes: tuple[tuple[str, str, str], ...] = ()
    """The right answer is the one for other arguments: each name, its formula, and a hint."""

    @property
    def hints(self) -> list[str]:
        is_sum = re.search(r"(`\w+ \* |times `)len\(", self.words)
        return [hint for *_, hint in self.changes] + ["Do you take a sum for a mean?"] * bool(
            is_sum
        )


def rule_for(answers: Answers, key: Any, wrong: list[Observation], reruns: Reruns) -> Rule | None:
    """For one part of the answers. A rule holds on all calls, or says on which it may not."""
    usual = [call for call in spread(wrong, 12) if not edges_of(call)]
    usual = [call for call in usual if gap(answers[call], part_of(call.expected, key)) > TOLERANCE]
    if len(usual) < FEWEST_WITNESSES:
        return None
    probe = usual[len(usual) * 2 // 3]
    got, want = answers[probe], part_of(probe.expected, key)
    if show(got) == show(want):  # they hold objects, which equal nothing
        return None
    if all(gap(each, got) == 0 and show(each) == show(got) for each in answers.values()):
        return Rule(f"always {show(got)[:40]}")
    rules = chain(_plain(probe, got, want), _scaled(answers, key, probe, reruns))
    for rule in () if got is None else rules:
        excuses: list[str] = []
        for call in chain([probe], usual, answers):
            if not gap(answers[call], _predicted(rule, call, key, reruns)) < TOLERANCE:
                excuses = [each for each in edges_of(call) if each in (excuses or [each])]
                if not excuses:
                    break
        else:
            return rule._replace(words=", unless ".join([rule.words, *excuses[:1]]))
    is_reordered = _items(got)[1:] and all(
        _items(answers[e]) == _items(part_of(e.expected, key)) for e in (*usual, *wrong)
    )
    words = "made of the right values in the checks, but at times in another order"
    return Rule(words) if is_reordered else None


def part_of(answer: Any, key: Any) -> Any:
    """With the key None, all of it."""
    try:
        return answer if key is None else answer[key]
    except (LookupError, TypeError):
        return None


def _plain(probe: Observation, got: Any, want: Any) -> Iterator[Rule]:
    yield from (Rule(f"`{name}`, just as it came in", name) for name in probe.arguments)
    yield Rule("the right one in reverse order", "_[::-1]")
    yield Rule("the right one without its first item", "_[1:]")
    yield Rule("the right one without its last item", "_[:-1]")
    yield Rule("all zeros", "_v * 0")
    offset = _mean(got) - _mean(want)
    yield Rule(f"too {'large' if offset > 0 else 'small'} by {abs(offset):.4g}", f"_v + {offset}")
    for words, power in (("", 1), ("'s square root", 0.5), ("'s square", 2)):
        ratio = _mean(got) / _mean(_value(f"_v ** {power}", probe, _v=numbers(want)))
        yield _scaled_by(Rule(f"the right one{words}", f"_v ** {power}"), f"* {ratio:.8g}")


def _scaled(answers: Answers, key: Any, probe: Observation, reruns: Reruns) -> Iterator[Rule]:
    """One number stands for each answer, so that all changes meet all factors at once."""
    scalings, most = _scalings(spread([*answers], 8)), RERUNS_FOR_A_CALL * len(answers)
    known = reruns, probe.function, key, scalings, most, frozen((*probe.arguments.values(),))
    if known not in _tables:
        rules = [Rule("the right one"), *islice(_changed(probe, scalings[1:], reruns), most)]
        means = [_mean(_predicted(rule, probe, key, reruns)) for rule in rules]
        _tables[known] = rules, np.outer(means, [_mean(_value(f"1 {e}", probe)) for e in scalings])
    rules, table = _tables[known]
    matches = np.argwhere(np.abs(table / _mean(answers[probe]) - 1) < TOLERANCE)
    yield from (_scaled_by(rules[row], scalings[column]) for row, column in matches[:MOST_TRIED])


def _changed(call: Observation, scalings: Sequence[str], reruns: Reruns) -> Iterator[Rule]:
    """One argument, and then two. A rate may be scaled, and a count of rounds off by one."""
    options = []
    for name, value in call.arguments.items() if is_plain(call) else ():
        if any(f"range({name})" in each for each in reruns.assignment.sources.values()):
            options.append([(name, f"{name} {each}", hint) for each, hint in _ROUNDS.items()])
        elif isinstance(value, float):
            hint = f"Look at what you multiply `{name}` by."
            options.append([(name, f"{name} {each}", hint) for each in scalings])
    for chosen in chain(combinations(options, 1), combinations(options, 2)):
        for changes in product(*chosen):
            others = " and ".join(f"`{new}` in place of `{name}`" for name, new, _ in changes)
            yield Rule(f"the right one for {others}", changes=changes)


def _predicted(rule: Rule, call: Observation, key: Any, reruns: Reruns) -> Any:
    changed = {name: _value(new, call) for name, new, _ in rule.changes if name in call.arguments}
    right = part_of(reruns.answer(call, **changed) if changed else call.expected, key)
    return _value(rule.formula, call, _=right, _v=numbers(right))


def _scaled_by(rule: Rule, scaling: str) -> Rule:
    if scaling == "* 1":
        return rule
    words = f"{'times' if scaling[0] == '*' else 'divided by'} `{scaling[2:]}`"
    words = f"{rule.words}{', and then' * bool(rule.changes)} {words}"
    return Rule(words, f"{rule.formula} {scaling}", rule.changes)


def _scalings(calls: Sequence[Observation]) -> tuple[str, ...]:
    """By 2, -1, and the first two sizes of the arguments that aren't always equal."""
    sizes: dict[Any, str] = {}
    for form, name in product(("len({})", "{}.shape[1]"), calls[0].arguments):
        if any(values := tuple(_value(form.format(name), call) for call in calls)):
            sizes.setdefault(values, form.format(name))
    chosen = [*sizes.values()][:2]
    factors = [form.format(size) for form in ("{}", "(2 * {})", "({} / 2)") for size in chosen]
    factors += [f"({one} / {other})" for one, other in combinations(chosen, 2)]
    return "* 1", "* -1", *(f"{sign} {factor}" for factor in ("2", *factors) for sign in "*/")


def _value(formula: str, call: Observation, **more: Any) -> Any:
    try:
        return eval(_compiled(formula, "<rule>", "eval"), call.arguments | more)
    except Exception:  # most formulas don't apply to most values
        return None


def _mean(value: Any) -> Any:
    """With uneven weights, so that unlike answers seldom share it."""
    if (values := numbers(value)) is None:
        return np.nan
    weights = np.sqrt(np.arange(values.size) + 2)
    return values.ravel() @ weights / weights.sum()


def _items(answer: Any) -> list[str]:
    is_sequence = isinstance(answer, list | tuple) or getattr(answer, "ndim", 0) == 1
    return sorted(map(show, answer)) if is_sequence else [show(answer)]
