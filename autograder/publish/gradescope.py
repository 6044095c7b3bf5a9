"""Gradescope's results.json, and the entry point that writes it."""

import json
import pickle
from pathlib import Path
from typing import Any

from otter.test_files import GradingResults

from autograder.files import write_whole
from autograder.grading.result import ExerciseResult
from autograder.publish.marks import Marks, mark, otter_results
from autograder.reports.markdown import notes_markdown

Json = dict[str, Any]

_NO_MARK = (
    "The grader failed, through no fault of yours. **The 0 is not a mark.** "
    "Please tell the course staff, who can see the cause and grade your work again."
)


def run_autograder(root: Path) -> None:
    """`root` holds source/, submission/ and results/. results.pkl is for `otter grade`."""
    results = root / "results"
    try:
        marks = mark(root / "source", root / "submission")
    except Exception:
        failure = {
            "score": 0,  # Gradescope rejects a result without one
            "extra_data": {"status": "error"},
            "tests": [_visible("No mark yet", _NO_MARK, passed=False)],
        }
        write_whole(results / "results.json", json.dumps(failure).encode())
        raise
    write_whole(results / "results.json", json.dumps(results_json(marks), indent=2).encode())
    write_whole(results / "results.pkl", pickle.dumps(GradingResults(otter_results(marks))))


def results_json(marks: Marks) -> Json:
    """Gradescope hides the total for as long as any test waits to be published."""
    public, tests = marks.public, []
    if notes := notes_markdown(public):
        tests.append(_visible("Your submission", notes, passed=public.status == "graded"))
    if public.status != "unreadable":
        tests += [
            _visible(
                f"{each.name}: public checks", marks.markdown_at_once(each), passed=not each.failure
            )
            for each in public.exercises
        ]
    return {
        "score": marks.full.score,
        "visibility": "after_published",
        "stdout_visibility": "hidden",
        "extra_data": {"status": marks.full.status},
        "tests": [*tests, *(_scored(exercise, marks) for exercise in marks.full.exercises)],
    }


def _visible(name: str, markdown: str, *, passed: bool) -> Json:
    return {
        "name": name,
        "status": "passed" if passed else "failed",
        "output": markdown,
        "output_format": "md",
        "visibility": "visible",
    }


def _scored(exercise: ExerciseResult, marks: Marks) -> Json:
    return {
        "name": exercise.name,
        "score": exercise.score,
        "max_score": exercise.max_score,
        "output": marks.markdown(exercise),
        "output_format": "md",
        "visibility": "after_published",
    }
