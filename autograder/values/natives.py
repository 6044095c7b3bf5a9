"""Codecs for Python's own types."""

from collections import Counter, OrderedDict, deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from typing import Any
from zoneinfo import ZoneInfo

from autograder.values.codecs import LONGEST_AXIS, Codec, Spell

MOST_DIGITS = 50_000
"""Hexadecimal ones, in a whole number. Arithmetic on longer ones would hold the grader up."""


class Record(tuple[Any, ...]):
    """A named tuple from elsewhere. `namedtuple` itself would evaluate the names."""

    _fields: tuple[str, ...] = ()

    def __getattr__(self, name: str) -> Any:
        if name not in self._fields:
            raise AttributeError(name)
        return self[self._fields.index(name)]

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=False))


def record(fields: Iterable[str], items: Iterable[Any]) -> Record:
    made = Record(items)
    made._fields = tuple(map(str, fields))
    return made


def _whole_number(parts: list[Any]) -> int:
    [digits] = parts
    if len(digits) > MOST_DIGITS:
        raise ValueError("a vast number")
    return int(digits, 16)


def _range(parts: list[Any]) -> range:
    if len(made := range(*parts)) > LONGEST_AXIS:
        raise ValueError("a vast range")
    return made


def _sorted(items: Iterable[Any]) -> list[Any]:
    """The same order in every process, whatever its hashes."""
    return sorted(items, key=lambda item: (type(item).__name__, repr(item)))


def _refill(old: Any, new: Any) -> None:
    old.clear()
    if isinstance(old, dict):
        for key, item in new.items():
            old[key] = item
    else:
        (old.update if isinstance(old, set) else old.extend)(new)


def _items(items: Iterable[Any], spell: Spell) -> str:
    return ", ".join(map(spell, items))


def _mapping(value: Any, spell: Spell) -> str:
    return "{" + ", ".join(f"{spell(key)}: {spell(item)}" for key, item in value.items()) + "}"


def _tuple(value: Any, spell: Spell) -> str:
    return f"({_items(value, spell)}{',' * (len(value) == 1)})"


def _set(value: Any, spell: Spell) -> str:
    return "{" + _items(_sorted(value), spell) + "}" if value else "set()"


def _container(
    kind: type, split: Callable[[Any], Any], literal: Callable[[Any, Spell], str]
) -> Codec:
    def join(parts: list[Any]) -> Any:
        return kind(dict(parts) if issubclass(kind, dict) else parts)

    overwrite = _refill if hasattr(kind, "clear") else None
    return Codec(kind.__name__, (kind,), split, join, literal, overwrite, holds_items=True)


def _by_fields(kind: type, fields: str) -> Codec:
    def split(value: Any) -> list[Any]:
        return [getattr(value, name) for name in fields.split()]

    def join(parts: list[Any]) -> Any:
        return kind(**dict(zip(fields.split(), parts, strict=True)))

    return Codec(kind.__name__, (kind,), split, join)


def _complex(value: complex, spell: Spell) -> str:
    return f"complex({spell(value.real)}, {spell(value.imag)})"


def _fraction(parts: list[Any]) -> Fraction:
    numerator, denominator = parts  # one text alone could claim a vast exponent
    return Fraction(numerator, denominator)


def _named(name: str, literal: Callable[[Any, Spell], str]) -> Callable[[Any, Spell], str]:
    return lambda value, spell: f"{name}({literal(value, spell)})"


def _list(value: Any, spell: Spell) -> str:
    return f"[{_items(value, spell)}]"


RECORD = Codec(
    "record",
    (Record,),
    lambda value: (tuple(value._fields), *value),
    lambda parts: record(parts[0], parts[1:]),
    _tuple,
    holds_items=True,
)

CODECS = [
    _container(list, list, _list),
    _container(tuple, list, _tuple),
    _container(dict, lambda value: value.items(), _mapping),
    _container(set, _sorted, _set),
    _container(frozenset, _sorted, _named("frozenset", _set)),
    _container(deque, list, _named("deque", _list)),
    _container(Counter, lambda value: value.items(), _named("Counter", _mapping)),
    _container(OrderedDict, lambda value: value.items(), _named("OrderedDict", _mapping)),
    RECORD,
    Codec("int", (int,), lambda value: [f"{int(value):x}"], _whole_number),
    Codec("float", (float,), lambda value: [float(value)], lambda parts: float(*parts)),
    Codec(
        "str",
        (str,),
        lambda value: [str.encode(value, errors="surrogatepass")],
        lambda parts: parts[0].decode(errors="surrogatepass"),
    ),
    Codec("bytes", (bytes,), lambda value: [bytes(value)], lambda parts: b"".join(parts)),
    Codec(
        "bytearray",
        (bytearray,),
        lambda value: [bytes(value)],
        lambda parts: bytearray().join(parts),
        overwrite=_refill,
    ),
    Codec("range", (range,), lambda value: (value.start, value.stop, value.step), _range),
    Codec("slice", (slice,), lambda s: (s.start, s.stop, s.step), lambda parts: slice(*parts)),
    Codec("ellipsis", (type(...),), lambda value: (), lambda parts: ...),
    Codec("Fraction", (Fraction,), Fraction.as_integer_ratio, _fraction),
    Codec("Decimal", (Decimal,), lambda value: [str(value)], lambda parts: Decimal(*parts)),
    Codec(
        "timezone",
        (timezone,),
        lambda value: [value.utcoffset(None)],
        lambda parts: timezone(*parts),
    ),
    replace(_by_fields(complex, "real imag"), literal=_complex),
    _by_fields(date, "year month day"),
    _by_fields(time, "hour minute second microsecond tzinfo fold"),
    _by_fields(datetime, "year month day hour minute second microsecond tzinfo fold"),
    _by_fields(timedelta, "days seconds microseconds"),
    _by_fields(ZoneInfo, "key"),
]
