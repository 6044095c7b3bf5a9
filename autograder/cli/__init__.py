"""One thin function per command. Each imports what it needs, so that `--help` answers at once."""

import inspect
import io
import re
import sys
from collections.abc import Callable
from contextlib import nullcontext
from importlib import import_module
from importlib.metadata import version
from keyword import iskeyword

from cyclopts import App, CycloptsError

from autograder.cli.progress import heartbeat
from autograder.errors import Refusal

app = App(
    name="autograder",
    help="Fair, safe and fast grading for machine-learning courses.\n\n"
    "Start with `autograder demo`. `autograder COMMAND --help` has an example of each command.",
    version=lambda: version("ml-autograder"),
    exit_on_error=False,
    suppress_keyboard_interrupt=False,
)


def _command(name: str) -> Callable[..., None]:
    name += "_" * iskeyword(name)
    return getattr(import_module(f"autograder.cli.{name}"), name)  # type: ignore[no-any-return]


_IN_ORDER_OF_USE = """
    demo init new import audit build grade runs attempts extend review report export term appeal"""
COMMANDS = {name: _command(name) for name in _IN_ORDER_OF_USE.split()}

for _place, _name in enumerate(COMMANDS):
    app.command(COMMANDS[_name], name=_name, sort_key=_place)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Windows' pipes lack most characters
    try:
        with nullcontext() if sys.argv[1:2] == ["review"] else heartbeat():
            app(sys.argv[1:])
    except CycloptsError:  # which has been printed
        print(_usage(sys.argv[1]), file=sys.stderr)
        sys.exit(2)
    except Refusal as refusal:
        sys.exit(f"autograder: {refusal}")
    except OSError as error:
        sys.exit(f"autograder: {_reworded(error)}")
    except KeyboardInterrupt:
        print("\nStopped. Run the same command again to finish.", file=sys.stderr)
        sys.exit(130)


def _usage(name: str) -> str:
    if name not in COMMANDS:
        return "See `autograder --help`."
    [example] = re.findall(r"Example: `(.*)`", inspect.getdoc(COMMANDS[name]) or "")
    return f"Example: {example}\nSee `autograder {name} --help`."


def _reworded(error: OSError) -> str:
    if isinstance(error, FileExistsError | NotADirectoryError):
        return f"{error.filename}: a file is in the way, where a folder is needed. Choose another."
    cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error
    return f"{cause}. Put that right, and run the same command again."
