"""In the sandbox: end at once a loop that provably never would."""

from collections.abc import Mapping


def watch_loops(texts: Mapping[str, str]) -> None:
    """`texts` holds what the submission was compiled from, by the file name in its code."""
