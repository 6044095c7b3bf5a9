"""What the commands that make a decision have in common."""

from getpass import getuser

from autograder.cli.summary import console, print_moves
from autograder.gradebook import Gradebook, moves, slip_days
from autograder.gradebook.decisions import Decision
from autograder.gradebook.outputs import write_outputs


def change(book: Gradebook, decision: Decision, *, withdraw: bool = False) -> None:
    """Make or withdraw a decision under the user's name, and list what that moves."""
    before, current = moves.marks_of(book), book.log.current(decision)
    if not withdraw:
        book.log.decide(decision, _author(), replacing=current.id if current else 0)
    elif current:
        book.log.withdraw(current.id, _author())
    slip_days.refresh(book)
    write_outputs(book)
    if moved := moves.moves_since(before, book):
        print_moves(moved)
    else:
        console.print("\nNo mark moved.")


def _author() -> str:
    try:
        return getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "the command line"
