"""Lets otter run one exercise's public checks, which are in checks/public_checks.py."""

from typing import Any

from checks.publish.shipped.otter_cases import cases_of, try_your_code

OK_FORMAT = False
name = "generalization_loss"


def run(check: Any, env: dict[str, Any]) -> None:
    try_your_code(check, env)


globals().update(cases_of(name, run))
