"""In the sandbox: run a program's modules, one statement at a time, and decide what they import."""

import builtins
import marshal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from pathlib import PurePosixPath
from types import ModuleType
from typing import Any

from autograder.boundary.crash_site import values_at
from autograder.boundary.errors import Raised
from autograder.sandbox.interpreter import listed
from autograder.sandbox.moved_data import follow_moved_data
from autograder.sandbox.obstacles import OBSTACLE, is_obstacle
from autograder.sandbox.other_versions import restored_names
from autograder.sandbox.pickles import unpickled
from autograder.sandbox.placeholders import (
    DISPLAY_LIBRARIES,
    Inert,
    Unavailable,
    fill_display_module,
)
from autograder.sandbox.program import Module, Program, Statement

Namespace = dict[str, Any]

_OWN = "_own_"
"""Before the name of a student's module that Python or a library has too."""

_INERT = "_inert_"
"""Before the name of a display library, so that only the student's imports find it."""

_import = builtins.__import__


class Importer:
    """A finder and loader for `sys.meta_path`."""

    def __init__(self, program: Program, libraries: Sequence[str], progress: memoryview) -> None:
        self.program = program
        self.libraries = libraries
        self.progress = progress
        taken = (sys.stdlib_module_names, libraries, sys.modules)
        tops = {module.name.partition(".")[0] for module in program.modules}
        self._prefixes = {top: _OWN * any(top in names for names in taken) for top in tops}
        self.sources = {
            self._prefixes[module.name.partition(".")[0]] + module.name: module
            for module in program.modules
        }
        self.files = {module.file for module in program.modules if not module.is_provided}
        self.loaded: list[ModuleType] = []
        self.failures: list[Raised] = []
        self.before: Callable[[ModuleType, Statement], None] = lambda module, statement: None
        """Called before each statement."""
        self._kept: dict[str, tuple[Namespace, Namespace]] = {}
        self._covered: list[tuple[Namespace, Namespace]] = []

    def load(self) -> ModuleType:
        follow_moved_data()
        sys.meta_path.insert(0, self)
        builtins.__import__ = self._import  # type: ignore[assignment]
        first = _import(next(iter(self.sources)))
        first.__class__ = _Exercises
        return first

    def enter(self, exercise: str) -> None:
        """Give names the values that they had at an exercise's own question."""
        while self._covered:
            names, covered = self._covered.pop()
            names.update(covered)
        if exercise in self._kept:
            home, kept = self._kept[exercise]
            for names in (home, vars(self.loaded[0])):
                self._covered.append((names, {name: names[name] for name in kept if name in names}))
                names.update(kept)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        is_parent = any(source.startswith(f"{name}.") for source in self.sources)
        if name in self.sources or is_parent or self._is_inert(name):
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        if name.startswith(_OWN):  # the file may be a stray one, and the other module meant
            vars(module)["__getattr__"] = partial(_attribute, name.removeprefix(_OWN))
        if name in self.sources and (original := self.sources[name].same_as):
            sys.modules[name] = import_module(self._prefixes[original.partition(".")[0]] + original)
        elif name in self.sources:
            self.loaded.append(module)
            self._run(self.sources[name], module)
        elif self._is_inert(name):
            fill_display_module(module)

    def describe(self, error: BaseException) -> Raised:
        """An error, at the last of the student's lines that it passed through."""
        file, line, trace, frame = "", 0, error.__traceback__, None
        while trace:
            if trace.tb_frame.f_code.co_filename in self.files:
                frame = trace.tb_frame
                file, line = frame.f_code.co_filename, trace.tb_lineno
            trace = trace.tb_next
        name = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
        message = str(error)[:400].encode(errors="replace").decode()
        if is_obstacle(error):
            name, message = OBSTACLE, f"{name}: {message}"[:400]
        values = values_at(frame, line) if frame else {}
        return Raised(name[:100], message, file[:500], line or 0, values)

    def _import(
        self,
        name: str,
        globals: Namespace | None = None,
        locals: Namespace | None = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> Any:
        """A student's imports find their own files first. A library's are left alone."""
        importer, top = (globals or {}).get("__name__"), name.partition(".")[0]
        if importer not in self.sources or level:
            return _import(name, globals, locals, fromlist, level)
        if top in self._prefixes and _OWN + name != importer:
            with suppress(ModuleNotFoundError):
                return _import(self._prefixes[top] + name, globals, locals, fromlist)
        if name in ("numpy", "pylab") and "*" in (fromlist or ()) and globals:
            globals.update(restored_names | globals)
        if top in sys.stdlib_module_names or top in self.libraries:
            return _import(name, globals, locals, fromlist)
        if top in DISPLAY_LIBRARIES:
            return _import(_INERT + name, globals, locals, fromlist)
        refusal = (
            f"`{name}` isn't available here: graded code may use only {', '.join(listed)}, "
            "the standard library and the files that you hand in"
        )
        if self.program.imports_anything:
            return Unavailable(refusal)
        raise ModuleNotFoundError(refusal, name=name)

    def _is_inert(self, name: str) -> bool:
        is_for_tables = name == "pandas.plotting._matplotlib"  # what `table.plot()` draws with
        return name.startswith(_INERT) or (is_for_tables and "matplotlib" not in self.libraries)

    def _run(self, source: Module, module: ModuleType) -> None:
        names = vars(module)
        # data/ is in the working folder, and so beside every file.
        names.update(__file__=PurePosixPath(source.file).name, get_ipython=Inert(), display=Inert())
        names.update(__package__=names["__name__"].rpartition(".")[0])
        functions = self.program.functions
        working = {name: vars(builtins).get(name) for name in functions}
        for statement in source.statements:
            self.progress[0] = statement.number
            try:
                self.before(module, statement)
                self._execute(statement, names)
            except BaseException as error:
                raised = self.describe(error)
                self.failures.append(
                    Raised(raised.error, raised.message, source.file, statement.line)
                )
                self._mark_unavailable(statement, names, raised)
            for name in self.program.exercises.union(statement.binds) & functions:
                if _works(names.get(name)):
                    working[name] = names[name]
        for name, function in working.items():
            if function is not None and not _works(names.get(name, vars(builtins).get(name))):
                names[name] = function

    def _execute(self, statement: Statement, names: Namespace) -> None:
        if statement.code:
            exec(marshal.loads(statement.code), names)
        if statement.values:
            names.update(unpickled(statement.values, names))
        for exercise, kept in statement.keeps.items():
            self._kept[exercise] = names, _copies({n: names[n] for n in kept if n in names})

    def _mark_unavailable(self, statement: Statement, names: Namespace, raised: Raised) -> None:
        for name in statement.binds:
            reason = f"`{name}` couldn't be loaded. {raised.error}: {raised.message}"
            if names.get(name, ...) is ... and name not in vars(builtins):
                names[name] = Unavailable(raised.message if raised.error == "NotLoaded" else reason)


class _Exercises(ModuleType):
    """The module that the checks look at. They learn why a name has no value."""

    def __getattribute__(self, name: str) -> Any:
        try:
            value = ModuleType.__getattribute__(self, name)
        except AttributeError:
            raise AttributeError(f"nothing is named `{name}`") from None
        return value.fail() if type(value) is Unavailable else value


def _attribute(module: str, name: str) -> Any:
    if name.startswith("__"):
        raise AttributeError(name)
    return getattr(_import(module), name)


def _works(function: Any) -> bool:
    return callable(function) and type(function) is not Unavailable


def _copies(values: Namespace) -> Namespace:
    """Names that share an object still do. What can't be copied is kept as it is."""
    copies, memo = dict(values), dict[int, Any]()
    for name, value in values.items():
        with suppress(Exception):
            copies[name] = deepcopy(value, memo)
    return copies
