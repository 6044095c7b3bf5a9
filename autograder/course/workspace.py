"""Where an author's code runs: in a private copy of the files, with its own modules to import."""

import ast
import io
import os
import shutil
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import chdir, contextmanager, redirect_stdout
from copy import copy
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from multiprocessing.util import Finalize
from pathlib import Path
from types import ModuleType

from autograder.course.locations import DATA, PROVIDED, module_name, packages_of
from autograder.course.slips import refuse_slips
from autograder.errors import Refusal
from autograder.files import decode

Edit = Callable[[ast.Module, ModuleType], None]
"""Changes a module's code, or its names, just before it runs."""


class Workspace(MetaPathFinder, Loader):
    """Messages name the author's `folder`. Code reads the copy in `home`, which no edit reaches."""

    def __init__(self, folder: Path, files: Mapping[str, bytes]) -> None:
        self.folder = folder
        temporary = tempfile.mkdtemp(prefix="autograder-")
        # Unlike `atexit`, this also runs in a worker, and never in a fork of its process.
        self.close = Finalize(self, shutil.rmtree, (temporary, True), exitpriority=0)
        self.home = Path(temporary, folder.name)
        for file, data in files.items():
            path = self.home / file
            if not path.resolve().is_relative_to(self.home.resolve()):
                raise Refusal(f'"{file}" lies outside the folder of {folder.name}.')
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        self.texts = {file: decode(data) for file, data in files.items() if _is_module(file)}
        """Of the modules, by file."""
        self._files = {module_name(file): file for file in self.texts}
        self._packages = packages_of(self._files)
        self.names = {*self._files, *self._packages}
        """All that it offers to import."""
        self._modules: dict[str, ModuleType] = {}
        self._edits: dict[str, Edit] = {}
        self._original: Workspace | None = None

    @property
    def data(self) -> Path | None:
        """The copy of data/."""
        return self.home / DATA if (self.home / DATA).is_dir() else None

    @contextmanager
    def entered(self) -> Iterator[None]:
        """`data/…` is readable and the modules are importable, for the whole process."""
        if sys.meta_path[0] is self:
            yield
            return
        outer = {name: sys.modules.pop(name) for name in self.names if name in sys.modules}
        sys.modules.update(self._modules)
        sys.meta_path.insert(0, self)
        try:
            with chdir(self.home):
                yield
        finally:
            sys.meta_path.remove(self)
            for name in self.names:
                sys.modules.pop(name, None)
            sys.modules.update(outer)

    def run(self, file: str, edit: Edit | None = None) -> ModuleType:
        """One of the modules. It runs once, and neither prints nor opens a window."""
        os.environ.setdefault("MPLBACKEND", "Agg")
        self._edits = {file: edit} if edit else {}
        with self.entered(), redirect_stdout(io.StringIO()):
            try:
                return import_module(module_name(file))
            except Refusal:
                raise
            except (Exception, SystemExit) as error:
                raise Refusal(locate_error(error, self.folder, f"{self.folder / file}")) from None

    def rewritten(self, texts: Mapping[str, str]) -> "Workspace":
        """The same place, with other texts for some modules. Those run afresh."""
        other = copy(self)
        other._original, other.texts = self, {**self.texts, **texts}  # the original owns `home`
        other._modules = {n: m for n, m in self._modules.items() if self._files.get(n) not in texts}
        return other

    def parse(self, file: str) -> ast.Module:
        path = self.folder / file
        try:
            return ast.parse(self.texts[file], path)
        except (SyntaxError, ValueError) as error:
            raise _unreadable(path, error) from None

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        is_package = name in self._packages
        return ModuleSpec(name, self, is_package=is_package) if name in self.names else None

    def exec_module(self, module: ModuleType) -> None:
        """Its `assert`s hold even under `python -O`."""
        if not (file := self._files.get(module.__name__)):  # a package without `__init__.py`
            self._modules[module.__name__] = module
            return
        path, tree = self.folder / file, self.parse(file)
        if not self._original:
            refuse_slips(path, tree, self.texts[file])
        if file in self._edits:
            self._edits[file](tree, module)
        try:
            code = compile(tree, path, "exec", optimize=0)
        except SyntaxError as error:
            raise _unreadable(path, error) from None
        module.__file__ = str(self.home / file)
        exec(code, vars(module))
        self._modules[module.__name__] = module


def locate_error(error: BaseException, folder: Path, fallback: str) -> str:
    """An error in the author's code, at the last line of theirs that it passed through."""
    frames, own = traceback.extract_tb(error.__traceback__), (folder, folder / PROVIDED)
    places = [f"{f.filename}:{f.lineno}" for f in frames if Path(f.filename).parent in own]
    message = f"{places[-1] if places else fallback}: {type(error).__name__}: {error}"
    if isinstance(error, FileNotFoundError):
        message += ". Grading has only the files in data/ and hidden_data/."
    return message


def _is_module(file: str) -> bool:
    return file.endswith(".py") and ("/" not in file or file.startswith(f"{PROVIDED}/"))


def _unreadable(path: Path, error: Exception) -> Refusal:
    return Refusal(f"{path}:{getattr(error, 'lineno', None) or 1}: {error.args[0]}.")
