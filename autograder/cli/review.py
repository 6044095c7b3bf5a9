from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators


def review(
    folder: Path,
    /,
    *,
    port: Annotated[int | None, Parameter(validator=validators.Number(gte=0, lte=65535))] = None,
) -> None:
    """Serve the TAs' page: comment by mistake, mark written answers, settle what needs a person.

    Example: `autograder review grades`

    Parameters
    ----------
    folder
        The --out folder of `autograder grade`.
    port
        The port on this machine. By default 8642, or a free one if that is taken.
    """
    from autograder.review.server import open_server

    server, address = open_server(folder, port)
    print(f"Open {address}")
    print("Whoever has this address can change marks. Stop with Ctrl-C.", flush=True)
    server.run()
