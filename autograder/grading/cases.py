"""Draw every check's cases once, so that all students meet the same ones."""

import math
import warnings
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from msgspec import msgpack

from autograder.course.assignment import Assignment, Check
from autograder.course.workspace import locate_error
from autograder.errors import Refusal
from autograder.sandbox.messages import encode
from autograder.values import show
from autograder.values.codecs import libraries_with_codecs
from autograder.values.packer import NoCodec, Packed, Packer

Cases = Mapping[str, bytes]
"""For each check's name, its cases, encoded, the simplest first."""

Case = dict[str, Packed]

decode_cases = msgpack.Decoder(list[Case]).decode


def record_cases(assignment: Assignment, seed: int | None = None) -> Cases:
    return {check.name: record_check(assignment, check, seed) for check in assignment.checks}


def record_check(assignment: Assignment, check: Check, seed: int | None = None) -> bytes:
    """A check's cases depend on its name, its strategies and the seed, and on nothing else."""
    if not hasattr(check.test, "hypothesis"):
        return encode([{}])
    seed = assignment.outline.seed if seed is None else seed
    drawn: dict[bytes, tuple[tuple[float, ...], Case]] = {}

    packer = Packer(libraries_with_codecs(assignment.outline.libraries))

    def note(student: None, solution: None = None, **arguments: Any) -> None:
        try:
            case = {name: packer.pack(value) for name, value in arguments.items()}
        except NoCodec as thing:
            raise Refusal(
                f"{check.place}: cases must be plain data to be replayed, and one holds {thing}. "
                "Don't use st.data(), make functions and objects in the check, and list the "
                "library of a table or a tensor."
            ) from None
        drawn[encode(case)] = _difficulty(list(arguments.values())), case

    try:
        with assignment.inside():
            draw_cases(check.test, check.fixtures, note, seed)
    except Refusal:
        raise
    except Exception as error:
        raise Refusal(locate_error(error, assignment.folder, check.place)) from None
    return encode([case for _, case in sorted(drawn.values(), key=lambda pair: pair[0])])


def draw_cases(test: Any, fixtures: Iterable[str], note: Any, seed: int) -> None:
    """Call `note` in place of a test's body, for each of its cases."""
    import hypothesis

    seed = zlib.crc32(f"{seed} {test.__name__}".encode())
    inner, own_settings = test.hypothesis.inner_test, test._hypothesis_internal_use_settings
    test.hypothesis.inner_test = note
    test._hypothesis_internal_use_settings = hypothesis.settings(
        own_settings,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[hypothesis.Phase.explicit, hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    try:
        with independent_draws(), warnings.catch_warnings(action="ignore"):
            hypothesis.seed(seed)(test)(**dict.fromkeys(fixtures))
    finally:
        test.hypothesis.inner_test, test._hypothesis_internal_use_settings = inner, own_settings


@contextmanager
def independent_draws() -> Iterator[None]:
    """Turn off two habits of Hypothesis, for which it has no settings.

    It draws the literals of whatever modules happen to be imported, so a seed wouldn't fix the
    cases. And it varies earlier cases, which makes half of them near copies.
    """
    from hypothesis.internal.conjecture import engine, providers

    runner: Any = engine.ConjectureRunner
    usual = providers._get_local_constants, runner.generate_mutations_from
    no_constants = type(providers._local_constants)()
    providers._get_local_constants = lambda: no_constants
    runner.generate_mutations_from = lambda self, data: None
    providers.CONSTANTS_CACHE.cache.clear()
    try:
        yield
    finally:
        providers._get_local_constants, runner.generate_mutations_from = usual
        providers.CONSTANTS_CACHE.cache.clear()


def _difficulty(values: list[Any]) -> tuple[float, ...]:
    """How hard a case is to work by hand: its size first, and then how long it is to write."""
    size = sum(map(_size, values))
    return size > 30, len(show(values)) if size <= 30 else size


def _size(value: Any) -> int:
    if isinstance(value, dict):
        return _size(list(value.values()))
    if isinstance(value, list | tuple | set):
        return sum(map(_size, value))
    return math.prod(getattr(value, "shape", ()))
