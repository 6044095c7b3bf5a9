"""The plugin behind `otter run`: it leaves otter a blank to run, and supplies the marks."""

import shutil
from contextlib import ExitStack
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from otter.plugins import AbstractOtterPlugin
from otter.test_files import TestFile

from autograder.files import write_whole
from autograder.publish.gradescope import Json, results_json
from autograder.publish.marks import mark, otter_results
from autograder.publish.package import CARGO
from autograder.runs.workers import workers

_BLANK_NOTEBOOK = b'{"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}'


class Plugin(AbstractOtterPlugin):  # type: ignore[misc]
    def before_grading(self, config: Any) -> None:
        """Otter starts a kernel even for a blank, so another process grades meanwhile."""
        upload = _swap_for_a_blank(Path(self.submission_path))
        self._cleanup = ExitStack()
        worker = self._cleanup.enter_context(workers(1))
        self._grading = worker.submit(_grade, upload.parent / "source", upload)

    def after_grading(self, results: Any) -> None:
        with self._cleanup:
            test_files, report = self._grading.result()
        results.__init__(test_files)  # otter keeps this object, so it is refilled
        results.to_gradescope_dict = lambda config: report


def _swap_for_a_blank(path: Path) -> Path:
    """Otter would run the upload, import from its folder and unpickle its log, so it all moves."""
    folder = path.parent
    shutil.rmtree(folder / CARGO)  # these three are otter's additions
    shutil.rmtree(folder / "tests")
    (folder / "__init__.py").unlink()
    upload = Path(mkdtemp(prefix="upload-", dir=folder.parent))
    for entry in list(folder.iterdir()):
        entry.rename(upload / entry.name)
    write_whole(path, _BLANK_NOTEBOOK if path.suffix == ".ipynb" else b"")
    return upload


def _grade(source: Path, upload: Path) -> tuple[list[TestFile], Json]:
    marks = mark(source, upload)
    return otter_results(marks), results_json(marks)
