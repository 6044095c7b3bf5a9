"""Ways through long lists."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from flask import request

T = TypeVar("T")


@dataclass(frozen=True)
class Page(Generic[T]):
    items: Sequence[T]
    number: int
    last: int
    skipped: int
    """Items on the pages before."""


def paged(items: Sequence[T], size: int = 100) -> Page[T]:
    """The part that the request's `page` asks for."""
    last = max(math.ceil(len(items) / size), 1)
    number = min(max(request.args.get("page", 1, type=int), 1), last)
    skipped = (number - 1) * size
    return Page(items[skipped : skipped + size], number, last, skipped)


def neighbours(items: Sequence[T], index: int) -> tuple[T | None, T | None]:
    return items[index - 1] if index else None, items[index + 1] if items[index + 1 :] else None
