"""The plugin behind `otter run`: it leaves otter a blank to run, and supplies the marks."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from otter.plugins import AbstractOtterPlugin

from autograder.files import write_whole
from autograder.publish.gradescope import results_json
from autograder.publish.marking import mark, otter_results
from autograder.publish.package import CARGO

_BLANK_NOTEBOOK = b'{"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}'


class Plugin(AbstractOtterPlugin):  # type: ignore[misc]
    def before_grading(self, config: Any) -> None:
        """Otter would run the upload, import from its folder and unpickle its log, so it moves."""
        path = Path(self.submission_path)
        folder, root = path.parent, path.parents[1]
        shutil.rmtree(folder / CARGO)
        (folder / "__init__.py").unlink()
        shutil.rmtree(folder / "tests")
        upload = Path(mkdtemp(prefix="upload-", dir=root))
        for entry in list(folder.iterdir()):
            entry.rename(upload / entry.name)
        write_whole(path, _BLANK_NOTEBOOK if path.suffix == ".ipynb" else b"")
        # Otter starts a kernel even for a blank, and the grading is done meanwhile.
        worker = ThreadPoolExecutor(1)
        self._marks = worker.submit(mark, root / "source", upload)
        worker.shutdown(wait=False)

    def after_grading(self, results: Any) -> None:
        marks = self._marks.result()
        report = results_json(marks)
        results.__init__(otter_results(marks))  # otter keeps this object, so it is refilled
        results.to_gradescope_dict = lambda config: report
