"""In the sandbox: run a program's modules, one statement at a time, and decide what they import."""

import builtins
import marshal
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from autograder.boundary.errors import Raised
from autograder.sandbox.placeholders import (
    DISPLAY_LIBRARIES,
    Inert,
    Unavailable,
    inert_attribute,
)
from autograder.sandbox.program import Module, Program


class Importer:
    """A finder and loader for `sys.meta_path`."""

    def __init__(self, program: Program, libraries: Sequence[str], progress: memoryview) -> None:
        self.program = program
        self.libraries = libraries
        self.progress = progress
        self.sources = {module.name: module for module in program.modules}
        self.files = {module.file for module in program.modules}
        self.loaded: list[ModuleType] = []
        self.failures: list[Raised] = []

    def load(self) -> ModuleType:
        sys.meta_path.insert(0, self)
        return import_module(self.program.modules[0].name)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        top = name.partition(".")[0]
        is_parent = any(source.startswith(f"{name}.") for source in self.sources)
        if top in sys.stdlib_module_names or top in self.libraries or top.startswith("_sysconfig"):
            return None
        if name in self.sources or is_parent or top in DISPLAY_LIBRARIES:
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        allowed = ", ".join(self.libraries)
        raise ModuleNotFoundError(
            f"`{name}` isn't available here: graded functions may use only {allowed}, "
            "the standard library and the files that you hand in",
            name=name,
        )

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ in self.sources:
            self.loaded.append(module)
            self._run(self.sources[module.__name__], vars(module))
        elif module.__name__.partition(".")[0] in DISPLAY_LIBRARIES:
            vars(module)["__getattr__"] = inert_attribute

    def describe(self, error: BaseException) -> Raised:
        """An error, at the last of the student's lines that it passed through."""
        file, line, trace = "", 0, error.__traceback__
        while trace:
            if trace.tb_frame.f_code.co_filename in self.files:
                file, line = trace.tb_frame.f_code.co_filename, trace.tb_lineno
            trace = trace.tb_next
        name = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
        message = str(error)[:400].encode(errors="replace").decode()
        return Raised(name[:100], message, file[:500], line or 0)

    def _run(self, source: Module, names: dict[str, Any]) -> None:
        names.update(__file__=source.file, __package__=source.name.rpartition(".")[0])
        names.update(get_ipython=Inert(), display=Inert())
        for statement in source.statements:
            at_risk = self.program.exercises | self.program.functions.intersection(statement.binds)
            before = {name: names.get(name, vars(builtins).get(name)) for name in at_risk}
            self.progress[0] = statement.number
            try:
                exec(marshal.loads(statement.code), names)
            except BaseException as error:
                raised = self.describe(error)
                self.failures.append(
                    Raised(raised.error, raised.message, source.file, statement.line)
                )
                for name in statement.binds:
                    if name not in vars(builtins):
                        reason = f"`{name}` couldn't be loaded. {raised.error}: {raised.message}"
                        names.setdefault(name, Unavailable(reason))
            for name, function in before.items():
                if _works(function) and not _works(names.get(name, function)):
                    names[name] = function


def _works(function: Any) -> bool:
    return callable(function) and type(function) is not Unavailable
