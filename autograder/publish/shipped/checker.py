"""Check exercises as they stand now. Pytest, the notebook and otter all come through here."""

import io
from collections.abc import Iterator
from contextlib import chdir, redirect_stdout
from dataclasses import replace
from functools import cached_property
from typing import Any

from autograder.diagnosis.signs import Sign, functions_behind, signs_in
from autograder.publish.shipped.differences import Differences
from autograder.publish.shipped.digests import failure_digest, variations_digest
from autograder.publish.shipped.handout import Handout
from autograder.publish.shipped.report import Report
from autograder.publish.shipped.runner import Outcome, run_check, title_of
from autograder.publish.shipped.work import Work
from autograder.values import show


class Checker:
    """It runs each check once, so changed code needs a new one."""

    def __init__(self, namespace: dict[str, Any], handout: Handout) -> None:
        self._namespace, self._handout, self._facts = namespace, handout, handout.facts
        self._outcomes: dict[Any, Outcome] = {}

    def report(self, exercise: str) -> Report:
        checks = self._handout.checks_of(exercise)
        report = Report(exercise, [(title_of(each), self.outcome(each)) for each in checks])
        with chdir(self._handout.folder), redirect_stdout(io.StringIO()):
            hint = next(self._hints(exercise), "") if self._facts.hints is not None else ""
            deprecations = [each for _, outcome in report.outcomes for each in outcome.deprecations]
            differences = self._differences(exercise)
            unsaid = () if checks else differences.refusals()
            said = dict.fromkeys([*unsaid, *differences.warnings(deprecations)])
        warnings = [f"Warning: {each}" for each in said]
        return replace(report, hint=hint and f"Hint: {hint}", warnings=warnings)

    def outcome(self, check: Any) -> Outcome:
        exercise = check.marking.exercise
        with chdir(self._handout.folder):
            outcome = self._run(check)
            if outcome.state == "not started":
                return self._unless_started(exercise, outcome)
            if refusal := next(self._differences(exercise).refusals(), ""):
                return replace(outcome, state="failed", message=refusal)
        return outcome

    @cached_property
    def _work(self) -> Work:
        return Work(self._namespace, self._facts.provided)

    def _run(self, check: Any) -> Outcome:
        """Only as far as the check itself can tell."""
        if check not in self._outcomes:
            names = self._facts.exercises[check.marking.exercise]["names"]
            if blank := next((name for name in names if self._namespace.get(name) is ...), None):
                return Outcome("not started", f"`{blank}` is not started.")
            self._outcomes[check] = run_check(check, self._namespace, self._handout.rehearsed)
        return self._outcomes[check]

    def _fails(self, exercise: str) -> bool:
        return any(self._run(each).state == "failed" for each in self._handout.checks_of(exercise))

    def _differences(self, exercise: str) -> Differences:
        return Differences(self._work, self._facts, exercise)

    def _unless_started(self, exercise: str, outcome: Outcome) -> Outcome:
        for sign in self._signs(exercise):
            if sign.kind == "raise_above" and "NotImplementedError" in self._work.quote(sign.line):
                return Outcome("failed", f"{sign.message}\n{self._work.quote(sign.line)}")
        return outcome

    def _hints(self, exercise: str) -> Iterator[str]:
        """The surest first."""
        if not self._fails(exercise):
            return
        for other in filter(self._fails, self._used_by(exercise)):
            yield f"`{exercise}` uses `{other}`, which fails its own checks. Mend that first."
        checks = self._handout.checks_of(exercise)
        symptoms = "".join(
            outcome.message + "".join(show(call.actual) for call in outcome.calls)
            for outcome in map(self._run, checks)
        )
        signs = [sign for sign in self._signs(exercise) if sign.symptom in symptoms]
        if mistake := self._listed_mistake(exercise):
            yield mistake
        for sign in signs:
            yield f"{sign.message}\n{self._work.quote(sign.line)}"

    def _listed_mistake(self, exercise: str) -> str | None:
        """One that gives the same answers, on the examples and on their variations."""
        handout, known = self._handout, (self._facts.hints or {}).get(exercise, {})
        if not (alike := known.get(failure_digest(exercise, self._run, handout.checks))):
            return None
        checks = handout.checks_of(exercise)
        return alike.get(variations_digest(checks, self._namespace, handout.rehearsed))

    def _signs(self, exercise: str) -> list[Sign]:
        return signs_in(self._work.tree, exercise, self._facts.exercises.keys() - {exercise})

    def _used_by(self, exercise: str) -> Iterator[str]:
        """The earlier exercises that its code calls."""
        used = functions_behind(self._work.tree, exercise)
        for other in self._facts.exercises:
            if other == exercise:
                return
            if any(each in used for each in functions_behind(self._work.tree, other)[:1]):
                yield other
