"""The test cells of an otter question: expressions with their saved outputs, or functions."""

import ast
import re
from dataclasses import replace
from typing import Any

import yaml
from otter.test_files import TestCase, TestFile

from autograder.course.importers.original import Malformed, Note, Test
from autograder.course.importers.snippets import body_of

_TEST_CONFIG = re.compile(
    r'\A(?:.\s*=\s*)?"{1,3}\s*#\s*BEGIN\s*TEST\s*CONFIG.*\n((?s:.*?))'
    r'^"{1,3};?\s*#\s*END\s*TEST.*\n?',
    re.IGNORECASE | re.MULTILINE,
)


def read_settings(number: int, text: str) -> dict[str, Any]:
    try:
        config = yaml.safe_load(text) or {}
    except yaml.YAMLError:
        config = None
    if not isinstance(config, dict):
        raise Malformed(number, "its settings aren't YAML of the form `key: value`")
    return config


def read_tests(
    cells: list[tuple[int, Any]], name: str, points: Any, notes: list[Note], *, as_functions: bool
) -> tuple[Test, ...]:
    """`points` are the question's, which otter shares among its tests."""
    tests, cases = list[Test](), []
    for number, cell in cells:
        if cell.cell_type != "code":
            notes.append(Note(number, "Text among the tests is left out.", cell.source))
            continue
        found = _TEST_CONFIG.match(cell.source)
        settings = read_settings(number, found[1]) if found else {}
        heading = re.match(r"(?i)\s*#.*\bhidden\b.*\n?", cell.source)
        start = found or heading
        code = cell.source[start.end() :] if start else cell.source
        if settings.get("success_message"):
            notes.append(Note(number, "A test's `success_message` is left out."))
        test = Test(
            number,
            f"{name}_{len(tests) + 1}",
            code,
            points=0,
            public=not settings.get("hidden", bool(heading)),
            message=str(settings.get("failure_message") or ""),
        )
        tests.append(_function_test(test) if as_functions else _doctest(test, cell))
        cases.append(TestCase("", None, False, settings.get("points"), None, None))
    if isinstance(points, dict):
        points = points.get("each", 1) * len(cases)
    try:
        cases = TestFile.resolve_test_file_points(points, cases) if cases else []
    except (ValueError, TypeError, AssertionError) as error:
        raise Malformed(cells[0][0], f"otter refuses these tests' points ({error})") from None
    return tuple(replace(test, points=case.points) for test, case in zip(tests, cases, strict=True))


def _function_test(test: Test) -> Test:
    """Otter fills a test function's parameters with the notebook's names."""
    try:
        function = next(n for n in ast.parse(test.code).body if isinstance(n, ast.FunctionDef))
    except (SyntaxError, StopIteration):
        return test
    return replace(test, code=body_of(test.code, function))


def _doctest(test: Test, cell: Any) -> Test:
    if not cell.outputs and cell.get("execution_count") is None:
        return replace(test, shown=None)
    printed = "".join(each.text for each in cell.outputs if each.get("name") == "stdout")
    results = [each.data for each in cell.outputs if each.output_type == "execute_result"]
    shown = "".join(each.get("text/plain", "") for each in results)
    return replace(test, printed=printed, shown=shown or "None")
