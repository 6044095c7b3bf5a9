"""An audit, in the terminal: what is wrong, exercise by exercise, and then the tally."""

import difflib
import json
from collections import defaultdict
from collections.abc import Iterator
from textwrap import dedent, indent

from rich.console import Console
from rich.table import Table
from rich.text import Text

from autograder.audit.findings import Audit, Finding
from autograder.audit.mutants import Mutant
from autograder.audit.trials import Kind
from autograder.course.assignment import Assignment
from autograder.course.outline import EVERY_CHANGE

MOST_SHOWN = 5
"""Of an exercise's surviving mutants. One good check tends to catch most of them."""

_CLAIMS: dict[Kind, str] = {
    "solution": "The solution earns full marks under {seeds}",
    "alternative": "Alternatives earn full marks under {seeds}",
    "junk": "The stub and junk earn nothing",
    "mistake": "Mistakes lose marks, in their own exercise only",
    "mutant": "Mutants lose marks",
}
_DIFF_STYLES = {"-": "red", "+": "green"}
_WEAK_CHECKS = """\
Add a check that each of these fails. The surest compares `student` with `solution` on cases that
@given draws. Give weight=0 to a check that only tests an answer's type or length."""


def show_audit(audit: Audit, console: Console, *, in_full: bool) -> None:
    for finding in audit.findings:
        if not finding.lets_through:
            show_finding(finding, console)
    if weaknesses := [finding for finding in audit.findings if finding.lets_through]:
        console.print(*_weaknesses(audit.assignment, weaknesses, in_full), sep="\n", soft_wrap=True)
    for advice in audit.advice:
        lines = [_line(advice.heading, 2, "bold yellow"), *(_line(e, 4) for e in advice.instances)]
        console.print("", *lines, _line(advice.remedy, 2), sep="\n", soft_wrap=True)
    if audit.findings or audit.advice:
        console.print()
    console.print(_tally(audit))


def show_finding(finding: Finding, console: Console) -> None:
    """Lines are never wrapped or read as markup, so that code and paths can be copied."""
    lines = [_line(finding.message, 2, "bold"), *(_line(e, 4) for e in finding.detail.splitlines())]
    console.print("", *lines, sep="\n", soft_wrap=True)


def _weaknesses(assignment: Assignment, findings: list[Finding], in_full: bool) -> Iterator[Text]:
    survivors: list[Mutant] = []
    for name in assignment.names:
        own = [(each.trial, each.detail) for each in findings if each.lets_through == name]
        mutants, others = list[Mutant](), defaultdict[str, list[str]](list)
        for trial, passed in own:
            if trial and trial.mutant:
                mutants.append(trial.mutant)
            elif trial:
                others[passed].append(trial.name)
        if own:
            versions = "1 wrong version" if len(own) == 1 else f"{len(own)} wrong versions"
            yield _line(f"\nThe checks of `{name}` let {versions} through.", 2, "bold")
        for passed, names in others.items():
            yield _line(f"{_as_subject(names)} {passed}.", 4)
        for mutant in mutants if in_full else _sample(mutants):
            yield _line(f"This change at {mutant.file}:{mutant.line} passes every check:", 4)
            for line in _diff(assignment.sources[mutant.file], mutant.module):
                yield Text(f"      {line}", _DIFF_STYLES[line[0]])
        if len(mutants) > MOST_SHOWN and not in_full:
            yield _line(f"…and {len(mutants) - MOST_SHOWN} more.", 4)
        survivors += mutants
    yield _line(f"\n{_WEAK_CHECKS}", 2)
    if any(assignment.exercise(mutant.exercise).task.many_answers for mutant in survivors):
        yield _line(
            f'If all code that reaches a target is right, use change = "{EVERY_CHANGE}".', 2
        )
    if len(survivors) > MOST_SHOWN and not in_full:
        yield _line("`--all` shows every mutant, and how to excuse one that is right.", 2)
    elif survivors:
        yield _line("If a mutant is right after all, add its entry to assignment.toml:", 2)
        yield from (Text(_entry(mutant), "dim") for mutant in survivors)


def _as_subject(names: list[str]) -> str:
    first, *rest = names
    *listed, last = [first, *(name[0].lower() + name[1:] for name in rest)]
    return f"{', '.join(listed)} and {last} pass" if rest else f"{first} passes"


def _sample(mutants: list[Mutant]) -> list[Mutant]:
    """From as many different lines as there are."""
    rank = {m: [each.line for each in mutants[:n]].count(m.line) for n, m in enumerate(mutants)}
    chosen = sorted(mutants, key=rank.__getitem__)[:MOST_SHOWN]
    return [mutant for mutant in mutants if mutant in chosen]


def _diff(before: str, after: str) -> list[str]:
    lines = list(difflib.unified_diff(before.split("\n"), after.split("\n"), n=0))[3:]
    code = dedent("\n".join(line[1:] for line in lines)).split("\n")
    return [f"{line[0]} {text}" for line, text in zip(lines, code, strict=True) if line[0] != "@"]


def _entry(mutant: Mutant) -> str:
    change = json.dumps(mutant.change, ensure_ascii=False)
    lines = [f'exercise = "{mutant.exercise}"', f"change = {change}", 'reason = ""']
    return "\n    ".join(["\n    [[equivalent]]", *lines])


def _line(text: str, spaces: int, style: str = "") -> Text:
    line = Text(indent(text, " " * spaces), style)
    line.highlight_regex(r"`[^`]*`", "cyan")
    return line


def _tally(audit: Audit) -> Table:
    seeds = "1 seed" if audit.seeds == 1 else f"{audit.seeds} seeds"
    libraries = len(audit.assignment.outline.libraries)
    rows = {"Libraries work in the sandbox": (libraries - audit.broken_libraries, libraries)}
    for kind, claim in _CLAIMS.items():
        if kind == "mutant" and audit.equivalents:
            claim += f" [dim](besides {audit.equivalents} equivalent)"
        rows[claim.format(seeds=seeds)] = audit.tally(kind)
    table = Table.grid(padding=(0, 2), pad_edge=True)
    for claim, (good, count) in rows.items():
        verdict = "[dim]none" if not count else "[green]pass" if good == count else "[red]FAIL"
        table.add_row(verdict, claim, f"{good} of {count}")
    return table
