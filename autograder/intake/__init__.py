"""A folder or an LMS download → Submissions."""

from autograder.intake.download import Download, open_download, read_submission

__all__ = ["Download", "open_download", "read_submission"]
