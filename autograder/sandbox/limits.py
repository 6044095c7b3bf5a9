"""Every limit that a submission runs under, except the time for one call, which is its task's."""

from collections.abc import Sequence

MEGABYTE = 2**20

CALLS_WORTH_OF_TIME = 5
"""All the calls of an exercise together may take this many times the limit for one."""

LOADING_SECONDS = 3.0

SUBMISSION_SECONDS = 100.0
"""For a whole submission. Gradescope grades it twice, in ten minutes on half a processor."""

FILE_SIZE = 8 * MEGABYTE
SCRATCH_SIZE = 32 * MEGABYTE
SCRATCH_FILES = 100
OPEN_FILES = 32

VALUE_SIZE = MEGABYTE
"""At least. It grows with the solution's answers, as the next two do."""

MESSAGE_SIZE = 8 * MEGABYTE
EXERCISE_TRAFFIC = 32 * MEGABYTE
"""What an exercise may send to its checks, which keep it in memory."""

ENDLESS_LOOP = 86
"""The exit code of a child which has proved that it would run out of time."""

BATCH_SIZE = 2 * MEGABYTE
BATCHED_CASE_SIZE = 64_000
STEPS_IN_A_BATCHED_CASE = 1000

RECURSION = 3000
"""Above Python's own, since a loop may be written as a recursion."""


def default_memory(libraries: Sequence[str]) -> int:
    """Megabytes on top of Python and the libraries. Those beyond NumPy make more copies."""
    return 256 if set(libraries) <= {"numpy"} else 512
