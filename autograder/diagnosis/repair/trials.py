"""In the sandbox: run versions of the student's code on a few probes, one after another."""

import marshal
import zlib
from collections.abc import Iterator
from itertools import islice
from types import CodeType
from typing import Any

import numpy as np

from autograder.diagnosis.likeness import frozen, gap, likeness
from autograder.diagnosis.meter import FILE, Endless, Meter

LEADING = 3
"""An edit is dropped if it changes nothing in this many failing probes."""
SLACK = 0.7
"""It is dropped too once it has lost this much likeness."""
STEPS_OF_A_PROBE = 5_000
STEPS_OF_A_CHECK = 50_000
PATIENCE = 6
NO_VALUE = 0.05

_ENDLESS = 0, 0

Outcome = tuple[float, Any]
"""The likeness of an answer, and something that is equal for equal answers."""


class Probe:
    """One call. What it should give is a "value", its "arguments" changed, or "anything"."""

    def __init__(self, texts: list[str], expected: Any, wants: str, flags: list[bool]) -> None:
        preamble, arguments, call = texts
        self.preamble = compile(preamble, "<probe>", "exec")
        self.arguments, self.call = (compile(e, "<probe>", "eval") for e in (arguments, call))
        self.expected, self.wants = expected, wants
        self.has_passed, self.may_change = flags
        self.allowance = 150 + len(arguments) + len(preamble)
        self.runs = self.allowance // 150
        """What one run counts for, since large arguments take long to build."""
        self.tolerance = 0.0
        self.likenesses: dict[bytes, float] = {}


class Trials(Meter):
    def __init__(self, names: dict[str, Any], exercises: list[str], replaced: list[str]) -> None:
        super().__init__(STEPS_OF_A_PROBE)
        self._names, self._exercises = names, exercises
        self._replaced = replaced
        self._methods = [name.split(".") for name in replaced if "." in name]
        self.front = names
        """Where the checks look, if that is another module."""
        self._probes: list[Probe] = []
        self._kinds: dict[int, set[str]] = {}
        self._is_checked = False
        self._runs, self._patience = 0, 1
        self._error = "", 0
        names.update(self.names, __see__=self._see)

    def __call__(self, method: str, *args: Any) -> tuple[Any, int, int]:
        """A method's answer, and how many runs and steps there have been so far."""
        self._is_checked, self._patience = False, 1
        with np.errstate(all="ignore"):
            return getattr(self, method)(*args), self._runs, self.steps

    def add(self, probes: list[Any]) -> None:
        self._probes[:0] = [Probe(*each) for each in probes]

    def install(self, code: bytes) -> bool:
        """For the checks to call. False if it raises, and so leaves an earlier value in place."""
        self.allowance, self._is_checked = STEPS_OF_A_CHECK, True
        has_loaded = self._load(marshal.loads(code), -1)
        self.front.update(
            {name: self._names[name] for name in self._exercises & self._names.keys()}
        )
        return has_loaded

    def run_out(self) -> None:
        if self._is_checked:  # the check's later cases mustn't each take as long
            self.allowance = max(200, self.allowance // 16)
        raise Endless

    def survey(self, code: bytes) -> dict[str, Any]:
        """Run a watched version. The probes that it fails go first from then on."""
        watched, kinds, reached, errors = marshal.loads(code), self._kinds, set[int](), []
        seen, scores, patience = dict[int, set[str]](), {}, STEPS_OF_A_PROBE
        for probe in self._probes:
            kinds.clear()
            usual, steps = probe.allowance, self.steps
            probe.allowance = max(usual, patience)
            self._load(watched, -1)
            scores[probe], behaviour = self._run(probe)
            if behaviour == _ENDLESS:
                probe.allowance, patience = usual, 0
            else:
                probe.allowance = max(usual, 3 * (self.steps - steps))
            for number, found in kinds.items():
                seen.setdefault(number, set()).update(found)
            if scores[probe] < 1 or not probe.has_passed:
                reached.update(kinds)
            if scores[probe] < 1:
                errors.append(self._error)
        self._probes.sort(key=lambda probe: scores[probe] == 1)
        return {
            "kinds": {number: sorted(found) for number, found in seen.items()},
            "reached": sorted(reached) if self._probes else None,
            "errors": errors,
            "answers": sorted({kind_of(probe.expected) for probe in self._probes}),
            "names": [name for name in self._names if name not in self._replaced],
            "score": sum(scores.values()) / (len(scores) or 1),
        }

    def agrees(self, code: bytes) -> bool:
        self._patience = PATIENCE
        return all(score == 1 for score, _ in self._outcomes(marshal.loads(code), -1))

    def screen(self, code: bytes, count: int, is_lenient: bool) -> list[tuple[int, float, int]]:
        """For each edit that may help: its number, its mean likeness, and its behaviour."""
        schema, kept = marshal.loads(code), []
        before = list(self._outcomes(schema, -1))
        # The few edits that a symptom prompts may let a loop that stopped too early run on.
        self._patience = PATIENCE if is_lenient and all(e >= NO_VALUE for e, _ in before) else 1
        leading = min(LEADING, sum(score < 1 for score, _ in before))
        for edit in range(count):
            outcomes, loss, has_changed = [], 0.0, False
            for now, was in zip(self._outcomes(schema, edit), before, strict=True):
                outcomes.append(now)
                has_changed = has_changed or now != was
                loss += was[0] - now[0]
                if len(outcomes) == leading and not has_changed:
                    break
                is_stuck = now[0] < NO_VALUE and (was[0] >= NO_VALUE or now[1][:2] < was[1][:2])
                is_endless = now[1] == _ENDLESS != was[1] and was[0] >= NO_VALUE
                if is_endless or ((is_stuck or loss > SLACK) and not is_lenient):
                    break
            else:
                score = sum(each for each, _ in outcomes) / (len(outcomes) or 1)
                kept.append((edit, score, zlib.crc32(repr(outcomes or edit).encode())))
        return kept

    def _outcomes(self, schema: CodeType, edit: int) -> Iterator[Outcome]:
        self._load(schema, edit)
        return map(self._run, self._probes)

    def _load(self, code: CodeType, edit: int) -> bool:
        self._names["__edit__"] = edit
        stand_ins = [(self._names.get(owner), owner, name) for owner, name in self._methods]
        self.renew()
        try:
            exec(code, self._names)
        except (Exception, Endless):
            return False
        for old, owner, name in stand_ins:
            if old and name in vars(old):
                setattr(self._names[owner], name, vars(old)[name])
        return True

    def _run(self, probe: Probe) -> Outcome:
        self._runs += probe.runs
        self.allowance, start, self._error = probe.allowance * self._patience, self.steps, ("", 0)
        space = {name: self._names[name] for name in self._exercises if name in self._names}
        try:
            exec(probe.preamble, space)
            given = space["__given__"] = eval(probe.arguments, space)
            before = probe.may_change or frozen(given)
            answer = eval(probe.call, space)
            if isinstance(answer, Iterator):
                answer = list(islice(answer, STEPS_OF_A_PROBE))
            is_kept = probe.may_change or frozen(given) == before
            self._error = "None" * (answer is None), 0
            answer = given if probe.wants == "arguments" else answer
            if (key := frozen(answer)) not in probe.likenesses:
                score = probe.likenesses[key] = _likeness(answer, probe)
                if score < 1 and is_kept and key in map(frozen, eval(probe.arguments, space)):
                    probe.likenesses[key] = min(score, 0.3)  # to do nothing is no step forward
            return probe.likenesses[key] * (1 if is_kept else 0.92), (key, is_kept)
        except BaseException as error:
            line, trace = 0, error.__traceback__
            while trace:
                line = trace.tb_lineno if trace.tb_frame.f_code.co_filename == FILE else line
                trace = trace.tb_next
            self._error = f"{type(error).__name__}: {error}"[:200], line
            if isinstance(error, Endless | RecursionError):
                return 0.02, _ENDLESS
            return 0.0, (self.steps - start, line, self._error[0])

    def _see(self, number: int, value: Any = None) -> Any:
        self._kinds.setdefault(number, set()).add(kind_of(value))
        return value


def _likeness(answer: Any, probe: Probe) -> float:
    """The first answer is the student's. It tells how strict the check is."""
    if probe.wants == "anything":
        return 1.0 if answer is not None else 0.1
    if not probe.tolerance:
        first = gap(answer, probe.expected)
        probe.tolerance = max(1e-7, 3 * first if probe.has_passed else min(3e-3, first / 30))
    return likeness(answer, probe.expected, probe.tolerance)


def kind_of(value: Any) -> str:
    if isinstance(value, np.generic):
        value = value.item()
    if type(value) is np.ndarray:
        return ("float", "vector", "matrix")[min(value.ndim, 2)]
    return "function" if callable(value) else type(value).__name__
