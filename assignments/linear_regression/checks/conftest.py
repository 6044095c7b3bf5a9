"""Makes `pytest` run the public checks on your module, and end with a score per exercise."""

from typing import Any

import pytest

from .publish.shipped.handout import this_handout
from .publish.shipped.module import CheckedModule, Unreadable
from .publish.shipped.report import HIDDEN_CHECKS, score_lines
from .publish.shipped.runner import title_of

_checked: dict[str, CheckedModule] = {}
"""By exercise."""
_not_started: set[str] = set()


def pytest_configure() -> None:
    this_handout()  # it imports the checks where they find their data


@pytest.fixture(scope="session")
def student() -> CheckedModule:
    try:
        return CheckedModule(this_handout())
    except Unreadable as reason:
        pytest.exit(str(reason), 1)


def pytest_pyfunc_call(pyfuncitem: pytest.Function) -> bool:
    check, module = pyfuncitem.obj, pyfuncitem.funcargs["student"]
    assert isinstance(module, CheckedModule)
    exercise = check.marking.exercise
    _checked[exercise] = module
    outcome = module.outcome(check)
    if outcome.state == "not started":
        _not_started.add(pyfuncitem.nodeid)
    if outcome.state != "passed":
        parts = [f"{exercise}: {title_of(check)}", outcome.message, module.report(exercise).hint]
        pytest.fail("\n\n".join(filter(None, parts)), pytrace=False)
    return True


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[Any]) -> None:
    for item in items:
        item.extra_keyword_matches.add(item.obj.marking.exercise)  # for `pytest -k EXERCISE`


def pytest_report_teststatus(report: pytest.TestReport) -> tuple[str, str, str] | None:
    """What isn't started is counted apart, and isn't listed among the failures."""
    is_waiting = report.failed and report.nodeid in _not_started
    return ("not started", "-", "NOT STARTED") if is_waiting else None


def pytest_terminal_summary(terminalreporter: Any) -> None:
    reports = [module.report(exercise) for exercise, module in _checked.items()]
    if not reports:
        return
    for warning in dict.fromkeys(each for report in reports for each in report.warnings):
        terminalreporter.line(f"\n{warning}", yellow=True)
    terminalreporter.section("your score on the public checks")
    for report, line in zip(reports, score_lines(reports), strict=True):
        terminalreporter.line(line, green=report.state == "passed", red=report.state == "failed")
    terminalreporter.line(f"\n{HIDDEN_CHECKS}")
