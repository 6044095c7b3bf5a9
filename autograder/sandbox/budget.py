"""The time that one submission may take in all, however it stays within each other limit."""

import time

from autograder.sandbox import limits


class Budget:
    """Counts the time of every child that is watched with it, and the grader's own."""

    def __init__(self, longest_time_limit: float = 0.0) -> None:
        self._longest_time_limit = longest_time_limit
        self.renew()

    @property
    def seconds(self) -> float:
        return max(limits.SUBMISSION_SECONDS, 2 * self._longest_time_limit)

    def renew(self) -> None:
        """Start on another submission."""
        self.has_cut_off = False
        self._started = time.thread_time()
        self._children = 0.0

    def spend(self, seconds: float) -> None:
        self._children += seconds

    @property
    def is_spent(self) -> bool:
        return self._children + time.thread_time() - self._started > self.seconds
