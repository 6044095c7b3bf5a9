"""One thin function per command. Each imports what it needs, so that `--help` answers at once."""

import io
import sys

from cyclopts import App

from autograder.errors import Refusal

app = App(name="autograder", help="Fair, safe and fast grading for machine-learning courses.")

_COMMANDS = (
    "demo",
    "init",
    "new",
    "audit",
    "build",
    "grade",
    "report",
    "review",
    "export",
    "appeal",
)
for _command in _COMMANDS:
    app.command(f"autograder.cli.{_command}:{_command}", name=_command)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Windows' pipes lack most characters
    try:
        app()
    except Refusal as refusal:
        sys.exit(f"autograder: {refusal}")
    except OSError as error:
        sys.exit(f"autograder: {error}. Put that right, and run the same command again.")
