"""An audit, in the terminal."""

import json

from rich.console import Console
from rich.table import Table
from rich.text import Text

from autograder.audit.findings import Audit, Finding
from autograder.audit.trials import Kind

_CLAIMS: dict[Kind, str] = {
    "solution": "The solution earns full marks under {seeds}",
    "alternative": "Alternatives earn full marks under {seeds}",
    "junk": "The stub and junk earn nothing",
    "mistake": "Mistakes lose marks, in their own exercise only",
    "mutant": "Mutants lose marks",
}
_DIFF_STYLES = {"-": "red", "+": "green"}


def show_audit(audit: Audit, console: Console) -> None:
    table = Table.grid(padding=(0, 2), pad_edge=True)
    seeds = "1 seed" if audit.seeds == 1 else f"{audit.seeds} seeds"
    for kind, claim in _CLAIMS.items():
        good, count = audit.tally(kind)
        verdict = "[dim]none" if not count else "[green]pass" if good == count else "[red]FAIL"
        if kind == "mutant" and audit.equivalents:
            claim += f" [dim](besides {audit.equivalents} equivalent)"
        table.add_row(verdict, claim.format(seeds=seeds), f"{good} of {count}")
    console.print(table)
    for finding in audit.findings:
        show_finding(finding, console)


def show_finding(finding: Finding, console: Console) -> None:
    """Lines are never wrapped or read as markup, so that code and paths can be copied."""
    message = Text(f"\n  {finding.message}", "bold")
    message.highlight_regex(r"`[^`]*`", "cyan")
    lines = [message]
    for line in finding.detail.splitlines():
        lines.append(Text(f"    {line}", _DIFF_STYLES.get(line[:1], "")))
    if mutant := finding.survivor:
        lines += [
            Text("    Add a case that catches it or, if it is right, add to assignment.toml:"),
            Text("      [[equivalent]]", "dim"),
            Text(f'      exercise = "{mutant.exercise}"', "dim"),
            Text(f"      change = {json.dumps(mutant.change, ensure_ascii=False)}", "dim"),
            Text('      reason = ""', "dim"),
        ]
    console.print(*lines, sep="\n", soft_wrap=True)
