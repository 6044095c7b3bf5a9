"""One thin function per command. Each imports what it needs, so that `--help` answers at once."""

import sys

from cyclopts import App

from autograder.errors import Refusal

app = App(name="autograder", help="Fair, safe and fast grading for machine-learning courses.")

for _command in ("demo", "init", "new", "audit", "build", "grade", "report", "review", "export"):
    app.command(f"autograder.cli.{_command}:{_command}", name=_command)


def main() -> None:
    try:
        app()
    except Refusal as refusal:
        sys.exit(f"autograder: {refusal}")
