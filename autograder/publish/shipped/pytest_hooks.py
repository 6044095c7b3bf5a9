"""Makes `pytest` run the public checks on your module, and end with a score per exercise."""

import sys
import traceback
from types import ModuleType
from typing import Any

import pytest

from autograder.publish.shipped.runner import Failed, NotStarted, run_check, title_of

PASSED, FAILED, NOT_STARTED = "passed", "failed", "not started"

_outcomes: dict[str, dict[str, str]] = {}
"""For each exercise, what became of each of its checks."""


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("student_module", "the file that holds your functions")


@pytest.fixture(scope="session")
def student(pytestconfig: pytest.Config) -> ModuleType:
    path = pytestconfig.rootpath / pytestconfig.getini("student_module")
    module = sys.modules[path.stem] = ModuleType(path.stem)
    module.__file__ = str(path)
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        place = traceback.format_list([frame for frame in frames if frame.filename == str(path)])
        reason = "".join([*place, *traceback.format_exception_only(type(error), error)])
        pytest.exit(f"Python can't load {path.name}, so nothing was checked.\n{reason}", 1)
    return module


def pytest_pyfunc_call(pyfuncitem: pytest.Function) -> bool:
    check = pyfuncitem.obj
    outcomes = _outcomes.setdefault(check.marking.exercise, {})
    try:
        run_check(check, vars(pyfuncitem.funcargs["student"]))
    except Failed as failure:
        outcomes[pyfuncitem.nodeid] = NOT_STARTED if isinstance(failure, NotStarted) else FAILED
        message = f"{check.marking.exercise}: {title_of(check)}\n\n{failure}"
        raise pytest.fail.Exception(message, pytrace=False) from None
    outcomes[pyfuncitem.nodeid] = PASSED
    return True


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[Any]) -> None:
    for item in items:
        item.extra_keyword_matches.add(item.obj.marking.exercise)  # for `pytest -k EXERCISE`


def pytest_report_teststatus(report: pytest.TestReport) -> tuple[str, str, str] | None:
    """What isn't started is counted apart, and isn't listed among the failures."""
    if report.failed and any(each.get(report.nodeid) == NOT_STARTED for each in _outcomes.values()):
        return NOT_STARTED, "-", NOT_STARTED.upper()
    return None


def pytest_terminal_summary(terminalreporter: Any) -> None:
    if not _outcomes:
        return
    terminalreporter.section("your score on the public checks")
    width = max(map(len, _outcomes))
    for exercise, checks in _outcomes.items():
        outcomes = list(checks.values())
        verdict = outcomes[0] if len(set(outcomes)) == 1 else FAILED
        line = f"{exercise:{width}}  {outcomes.count(PASSED)}/{len(outcomes)}  {verdict}"
        terminalreporter.line(line, green=verdict == PASSED, red=verdict == FAILED)
    terminalreporter.line("\nYour mark also depends on hidden checks, which try many more inputs.")
