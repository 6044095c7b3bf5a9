"""The plugin behind `pytest reference`, which runs the checks with the solution as the student."""

from types import ModuleType

import pytest
from hypothesis import settings

from autograder.course.reader import run_module

settings.register_profile("reference", deadline=None)
settings.load_profile("reference")


@pytest.fixture(scope="module")
def solution(request: pytest.FixtureRequest) -> ModuleType:
    folder = request.path.parent
    return run_module(folder / f"{folder.name}.py")


@pytest.fixture(scope="module")
def student(solution: ModuleType) -> ModuleType:
    return solution
