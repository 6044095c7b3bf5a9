"""Hold one program at a time, in a process that is replaced whenever it is lost."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from autograder.boundary.errors import Raised
from autograder.sandbox.budget import Budget
from autograder.sandbox.launcher import open_launcher
from autograder.sandbox.process import Process
from autograder.sandbox.program import Program
from autograder.sandbox.watch import Halt

MOST_HALTS_ON_LOADING = 6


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
        self._budget = budget
        self._process: Process | None = None
        self.hold(Program(()))

    def hold(self, program: Program) -> None:
        """Forget the last program. This one is loaded when it is first needed."""
        self.discard()
        self._program = program
        self._halts: list[Raised] = []
        self._errors: list[Raised] = []

    @property
    def loading_errors(self) -> list[Raised]:
        return self._halts + self._errors

    @property
    def is_fresh(self) -> bool:
        """Whether the next `process()` is one that has run no function."""
        return self._process is None

    def process(self) -> Process:
        """A statement that hangs or crashes on loading is left out from then on."""
        while self._process is None:
            if len(self._halts) >= MOST_HALTS_ON_LOADING:
                raise Halt("crash", "Your code hangs or crashes again and again as it is loaded.")
            self._process = Process(self._launcher, self._libraries, self._budget)
            try:
                self._errors = self._process.load(self._program)
            except Halt as halt:
                self.discard()
                if halt.cause == "budget":
                    raise
                self._leave_out(halt)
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

    def _leave_out(self, halt: Halt) -> None:
        modules, file, line = [], "", 0
        for module in self._program.modules:
            for statement in module.statements:
                if statement.number == halt.position:
                    file, line = module.file, statement.line
            kept = tuple(each for each in module.statements if each.number != halt.position)
            modules.append(replace(module, statements=kept))
        if not file and not self._halts and halt.position == 0:
            raise OSError(f"the sandbox failed before it ran any code: {halt.message}")
        self._halts.append(Raised("Halt", halt.message, file, line))
        self._program = replace(self._program, modules=tuple(modules))
