"""Hold one submission at a time, in a process that is replaced whenever it is lost."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from autograder.boundary.errors import Raised
from autograder.sandbox.budget import Budget
from autograder.sandbox.launcher import open_launcher
from autograder.sandbox.messages import Begin, Exchange
from autograder.sandbox.process import Process
from autograder.sandbox.program import Program
from autograder.sandbox.watch import Halt

MOST_HALTS_ON_LOADING = 6

_NO_LOANS = Begin("", 0)


@dataclass
class _Loading:
    """One way to load the submission, and what came of it."""

    program: Program
    begin: Begin
    halts: list[Raised] = field(default_factory=list, compare=False)
    errors: list[Raised] = field(default_factory=list, compare=False)
    relay: Exchange | None = field(default=None, compare=False)


class Sandbox:
    def __init__(
        self,
        libraries: Sequence[str],
        *,
        isolated: bool,
        data: Path | None = None,
        memory: int | None = None,
        budget: Budget | None = None,
    ) -> None:
        self._launcher = open_launcher(libraries, isolated=isolated, data=data, memory=memory)
        self._libraries = libraries
        self._memory = memory
        self._budget = budget
        self._process: Process | None = None
        self.hold(Program(()))

    def hold(self, program: Program) -> None:
        """Forget the last submission. This one is loaded when it is first needed."""
        self.discard()
        self._loading = _Loading(program, _NO_LOANS)
        self._loadings = [self._loading]

    def switch(
        self, program: Program | None, begin: Begin | None = None, relay: Exchange | None = None
    ) -> None:
        """Go on with another reading of the submission, or with the one that was held.

        The stand-ins of `begin`, which `relay` reaches, serve while it loads.
        """
        loading = _Loading(program or self._loadings[0].program, begin or _NO_LOANS, relay=relay)
        if loading != self._loading:
            self.discard()
            if loading not in self._loadings:
                self._loadings.append(loading)
            self._loading = self._loadings[self._loadings.index(loading)]
        self._loading.relay = relay

    @property
    def loading_errors(self) -> list[Raised]:
        """Of the program that was held."""
        return self._loadings[0].halts + self._loadings[0].errors

    @property
    def is_fresh(self) -> bool:
        """Whether the next `process()` is one that has run no function."""
        return self._process is None

    def process(self) -> Process:
        """A statement that hangs or crashes on loading is left out from then on."""
        loading = self._loading
        while self._process is None:
            if len(loading.halts) >= MOST_HALTS_ON_LOADING:
                raise Halt("crash", "Your code hangs or crashes again and again as it is loaded.")
            program = self._without_halts(loading)
            self._process = Process(self._launcher, self._libraries, self._budget)
            try:
                self._process.begin(
                    loading.begin, program.seconds, self._memory, relay=loading.relay
                )
                loading.errors = self._process.load(program)
            except Halt as halt:
                self.discard()
                if halt.cause == "budget":
                    raise
                loading.halts.append(_located(halt, program, is_first=not loading.halts))
        return self._process

    def discard(self) -> None:
        """End the process, with whatever state its functions left in it."""
        if self._process:
            process, self._process = self._process, None
            process.stop()

    def close(self) -> None:
        try:
            self.discard()
        finally:
            self._launcher.close()

    def _without_halts(self, loading: _Loading) -> Program:
        """What hung in one reading would in another. With stand-ins, it has a new chance."""
        alike = (each for each in self._loadings if not (_has_help(each) or _has_help(loading)))
        lines = {(halt.file, halt.line) for each in (loading, *alike) for halt in each.halts}
        if not lines:
            return loading.program
        modules = (
            replace(
                module,
                statements=tuple(
                    each
                    for each in module.statements
                    if not each.code or (module.file, each.line) not in lines
                ),
            )
            for module in loading.program.modules
        )
        return replace(loading.program, modules=tuple(modules))


def _has_help(loading: _Loading) -> bool:
    statements = (each for module in loading.program.modules for each in module.statements)
    return bool(loading.begin.loans) or any(each.values for each in statements)


def _located(halt: Halt, program: Program, *, is_first: bool) -> Raised:
    for module in program.modules:
        for statement in module.statements:
            if statement.number == halt.position:
                return Raised("Halt", halt.message, module.file, statement.line)
    if is_first and halt.position == 0:
        raise OSError(f"the sandbox failed before it ran any code: {halt.message}")
    return Raised("Halt", halt.message)
