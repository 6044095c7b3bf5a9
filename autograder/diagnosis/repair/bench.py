"""The grader's side of the trials: it runs drafts in a sandbox, and counts what that costs."""

import ast
import marshal
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from inspect import getsource
from typing import Any

from autograder.course.assignment import Assignment, Exercise
from autograder.diagnosis.meter import compile_metered
from autograder.diagnosis.repair.drafts import Edit
from autograder.diagnosis.repair.probes import chosen_calls, probe_of
from autograder.diagnosis.repair.schema import schema_of, watched
from autograder.diagnosis.repair.survey import Survey
from autograder.grading.verdict import Verdict

EDITS_IN_A_SCHEMA = 400

# Work is counted in units of about a microsecond.
WORK_OF_A_NODE = 40
WORK_OF_AN_EDIT = 45
WORK_OF_A_RUN = 7
WORK_OF_A_STEP = 0.4
WEIGHTS = {"numpy": 7, "scipy": 40, "torch": 20, "pandas": 100, "def ": 25}
"""How much dearer a run or a step is with a library's values, or with a check's callbacks."""

_IN_THE_SANDBOX = ("trees", "meter", "likeness", "repair.trials")
_LOADER = """
def __trials__(*args):
    import marshal, sys, types
    for name, code in {modules!r}:
        sys.modules[name] = module = types.ModuleType(name)
        exec(marshal.loads(code), vars(module))
    return module.Trials(*args)
"""


@cache
def loader() -> bytes:
    """Code that brings `Trials` into a sandbox, which can't read this package."""
    names = [f"autograder.diagnosis.{name}" for name in _IN_THE_SANDBOX]
    codes = (compile(getsource(import_module(name)), name, "exec") for name in names)
    text = _LOADER.format(modules=list(zip(names, map(marshal.dumps, codes), strict=True)))
    return marshal.dumps(compile(text, "<trials>", "exec"))


class Bench:
    def __init__(self, ask: Callable[..., Any], assignment: Assignment, exercise: Exercise) -> None:
        """`ask` calls a `Trials`."""
        self._ask = ask
        self._probe_of = partial(probe_of, assignment)
        others = set(assignment.names) - {exercise.name}
        self._spared = (
            {name.partition(".")[2] for name in others} if "." in exercise.name else set()
        )
        self.probes: list[Any] = []
        self._has_many_answers = exercise.task.many_answers
        self.heft = max(1, exercise.task.time_limit / 2)
        """An author allows more time where a single step, such as training, is slow."""
        self.weight = self._nodes = 1
        self.work = self._done = 0.0

    @property
    def hopefuls(self) -> int:
        """How many of a round's edits go to the checks, although they miss some probe."""
        return 25 if self._has_many_answers or not self.probes else 1

    @property
    def edits_at_once(self) -> int:
        """Few enough to end within the time for one call, which a slow machine would miss."""
        return EDITS_IN_A_SCHEMA // max(1, self.weight // 4)

    def learn(self, verdicts: Iterable[Verdict], count: int, *, only_failing: bool = False) -> None:
        """Take some of these calls as probes."""
        calls = (each for each in chosen_calls(verdicts, count) if not (only_failing and each[1]))
        known = [probe[0] for probe in self.probes]
        new = [p for each in calls if (p := self._probe_of(*each)) and p[0] not in known]
        preambles = " ".join(texts[0] for texts, *_ in new)
        self.weight = max([self.weight, *(WEIGHTS[name] for name in WEIGHTS if name in preambles)])
        self.probes += new
        self._call("add", new)

    def survey(self, tree: ast.Module) -> Survey:
        survey = Survey(tree, self._spared)
        self._nodes = len(survey.sites)
        self.work += 3 * WORK_OF_A_NODE * self._nodes
        survey.record(self._call("survey", _code(watched(tree, [s.node for s in survey.sites]))))
        return survey

    def install(self, tree: ast.Module) -> bool:
        """For the checks to call. False if it doesn't compile or load."""
        return bool((code := _code(tree)) and self._call("install", code))

    def agrees(self, tree: ast.Module) -> bool:
        """Whether there are probes, and it gives their answers."""
        self.work += WORK_OF_A_NODE * self._nodes
        return bool(self.probes and (code := _code(tree)) and self._call("agrees", code))

    def screen(
        self, survey: Survey, edits: Sequence[Edit], *, is_lenient: bool = False
    ) -> Iterator[tuple[Edit, float, int]]:
        """The edits that may help, each with its mean likeness and its behaviour."""
        self.work += WORK_OF_A_NODE * len(survey.sites) + WORK_OF_AN_EDIT * len(edits)
        if not (code := _code(schema_of(survey.tree, edits))):
            half = len(edits) // 2
            for part in (edits[:half], edits[half:]) if half else ():
                yield from self.screen(survey, part, is_lenient=is_lenient)
            return
        for number, score, behaviour in self._call("screen", code, len(edits), is_lenient):
            yield edits[number], float(score), int(behaviour)

    def _call(self, method: str, *args: Any) -> Any:
        answer, runs, steps = self._ask(method, *args)
        done = max(self._done, WORK_OF_A_RUN * runs + WORK_OF_A_STEP * steps)
        self.work, self._done = self.work + self.weight * (done - self._done), done
        return answer


def _code(tree: ast.Module) -> bytes:
    """Empty if it doesn't compile, as when a `break` was moved out of its loop."""
    with suppress(SyntaxError, ValueError):
        return marshal.dumps(compile_metered(tree))
    return b""
