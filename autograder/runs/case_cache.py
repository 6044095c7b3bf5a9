"""Keep recorded cases in the user's cache, so that `grade` after `audit` starts at once."""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version

from msgspec import MsgspecError, msgpack
from platformdirs import user_cache_path

from autograder.course.assignment import Assignment
from autograder.files import write_whole
from autograder.grading.cases import Cases
from autograder.runs.fingerprint import fingerprint

MOST_KEPT = 30


def kept_cases(assignment: Assignment, record: Callable[[], Cases]) -> Cases:
    """A cache that can't be read or written only costs time."""
    tools = fingerprint(assignment.outline.libraries), version("hypothesis"), sys.version
    key = hashlib.sha256(msgpack.encode([tools, assignment.files], order="sorted")).hexdigest()
    folder = user_cache_path("ml-autograder")
    with suppress(OSError, MsgspecError):
        return msgpack.decode((folder / key).read_bytes(), type=dict[str, bytes])
    cases = record()
    with suppress(OSError):
        folder.mkdir(0o700, parents=True, exist_ok=True)  # the cases are secret
        write_whole(folder / key, msgpack.encode(cases))
        for old in sorted(folder.iterdir(), key=lambda path: path.stat().st_mtime)[:-MOST_KEPT]:
            old.unlink()
    return cases
