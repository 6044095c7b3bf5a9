"""Prove that listed libraries work in the sandbox."""

import marshal
import pkgutil
from collections.abc import Iterator, Sequence
from contextlib import closing
from importlib.util import find_spec

from autograder.boundary.errors import Raised
from autograder.errors import Refusal
from autograder.sandbox.program import Module, Program, Statement
from autograder.sandbox.samples import SAMPLES
from autograder.sandbox.sandbox import Sandbox
from autograder.sandbox.watch import Halt

_SECONDS = 20
_IMPORT_PART = """
try:
    import {}
except BaseException as error:  # a part for another system, say, fails outside the sandbox too
    if isinstance(error, PermissionError) or "shared object" in str(error):
        raise
"""


def library_problems(libraries: Sequence[str], *, isolated: bool) -> list[str]:
    """A sentence for each library that doesn't work. Known ones are used; others are imported."""
    trials = [(name, source) for name in libraries for source in _trials_of(name)]
    with closing(Sandbox(libraries, isolated=isolated)) as sandbox:
        try:
            errors = errors_of([source for _, source in trials], sandbox)
        except (Refusal, Halt) as problem:
            return [str(problem)]
    failures = {name: errors[source] for name, source in trials if source in errors}
    return [
        f"The library `{name}` doesn't work in the sandbox: {error.message}"
        for name, error in failures.items()
    ]


def errors_of(sources: Sequence[str], sandbox: Sandbox) -> dict[str, Raised]:
    """Run pieces of code, in order and in one new process. Returns the errors, by piece."""
    statements = tuple(
        Statement(line, line, marshal.dumps(compile(source, "probe.py", "exec")))
        for line, source in enumerate(sources, 1)
    )
    sandbox.hold(Program((Module("probe", "probe.py", statements),), seconds=_SECONDS))
    sandbox.process()
    return {sources[error.line - 1]: error for error in sandbox.loading_errors}


def _trials_of(name: str) -> Iterator[str]:
    yield SAMPLES.get(name, f"import {name}")
    if name.isidentifier() and name not in SAMPLES and (spec := find_spec(name)):
        for part in pkgutil.iter_modules(spec.submodule_search_locations or ()):
            if part.name.isidentifier() and not part.name.startswith(("_", "test", "conftest")):
                yield _IMPORT_PART.format(f"{name}.{part.name}")
