"""The `grader` of a notebook."""

import sys
import time
from importlib import reload
from importlib.util import find_spec
from pathlib import Path
from types import FunctionType
from typing import Any

from autograder.publish.shipped.checker import Checker
from autograder.publish.shipped.differences import other_releases
from autograder.publish.shipped.handout import this_handout
from autograder.publish.shipped.report import HIDDEN_CHECKS, Report, score_lines
from autograder.publish.shipped.work import Work


class Grader:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace, self._facts = namespace, this_handout().facts
        self._reports: dict[str, Report] = {}
        self._read_at = time.time()
        print("The notebook is set up.")
        if releases := other_releases(self._facts):
            pairs = (f"{name} {theirs} (you: {ours})" for name, (theirs, ours) in releases.items())
            print(f"The grader has {', '.join(pairs)}. The checks warn you where that matters.")

    def check(self, exercise: str) -> Report:
        """Run one exercise's public checks."""
        if exercise not in self._facts.exercises:
            known = ", ".join(self._facts.exercises)
            raise ValueError(f"There is no exercise `{exercise}`. There are: {known}.")
        self._reload_own_modules()
        self._reports[exercise] = Checker(self._namespace, this_handout()).report(exercise)
        return self._reports[exercise]

    def check_all(self) -> None:
        """A variable counts as it was at its own check, since its name may be used again."""
        for name, exercise in self._facts.exercises.items():
            if exercise["kind"] != "variable" or name not in self._reports:
                self.check(name)
        reports = [self._reports[name] for name in self._facts.exercises]
        for report in reports:
            if report.state == "failed" or report.warnings:
                print(f"{report!r}\n")
        print(*score_lines(reports), "", HIDDEN_CHECKS, sep="\n")

    def export(self) -> None:
        """Otter saves the notebook and zips it, where it can. The notebook itself does as well."""
        modules = Work(self._namespace, self._facts.provided).own_modules
        helpers = [f"{name}.py" if Path(f"{name}.py").is_file() else name for name in modules]
        if "google.colab" in sys.modules:
            how = "Choose File > Download > Download .ipynb, and hand in that file"
        elif find_spec("otter") and len(list(Path().glob("*.ipynb"))) == 1:
            import otter

            otter.Notebook().export(pdf=False, force_save=True, files=helpers)
            how, helpers = "Hand in that zip", []
        else:
            how = "Save this notebook, and hand it in"
        print(f"{how}{''.join(f', with {file}' for file in helpers)}.")

    def _reload_own_modules(self) -> None:
        """Python reads a module only once, so a check would miss what you have saved since."""
        own = Work(self._namespace, self._facts.provided).own_modules
        modules = [sys.modules[name] for name in reversed(own) if name in sys.modules]
        files = [Path(module.__file__) for module in modules if module.__file__]
        if all(file.stat().st_mtime < self._read_at for file in files):
            return
        for module in modules:
            reload(module)
        self._read_at = time.time()
        for name, value in list(self._namespace.items()):
            if isinstance(value, type | FunctionType) and value.__module__ in own:
                self._namespace[name] = getattr(
                    sys.modules[value.__module__], value.__name__, value
                )
