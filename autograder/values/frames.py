"""Codecs for pandas: frames, series, indexes, and what their columns hold."""

import re
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from autograder.values.codecs import Codec, Spell

_NAMED_DTYPE = re.compile(r"U?Int\d\d?|Float\d\d|boolean|str|string|period\[[\w-]{1,20}\]")


def _column(values: Any) -> Any:
    """The entries of a series or an index, as a NumPy array if that is what holds them."""
    return values.to_numpy() if isinstance(values.dtype, np.dtype) else values.array


def _split_column(array: Any) -> tuple[Any, ...]:
    if isinstance(array, pd.Categorical):
        return "categories", array.codes, array.categories, array.ordered
    if isinstance(array, pd.arrays.IntervalArray):
        return "intervals", array.left, array.right, array.closed
    if isinstance(array, pd.arrays.DatetimeArray):
        return "times", *_split_time(array)
    if isinstance(array, pd.arrays.TimedeltaArray | pd.arrays.NumpyExtensionArray) and not (
        isinstance(array.dtype, pd.StringDtype)
    ):
        return "plain", array.to_numpy()
    if not _NAMED_DTYPE.fullmatch(array.dtype.name):
        raise TypeError(f"a column of {array.dtype}")
    return array.dtype.name, array.to_numpy(object, na_value=None).tolist()


def _join_column(parts: list[Any]) -> Any:
    match parts:
        case "categories", codes, categories, ordered:
            return pd.Categorical.from_codes(codes, categories, ordered)
        case "intervals", left, right, closed:
            return pd.arrays.IntervalArray.from_arrays(left, right, closed)
        case "times", times, zone:
            return _in_zone(pd.array(times), zone)
        case "plain", array:
            return pd.array(array, array.dtype)
        case dtype, items if _NAMED_DTYPE.fullmatch(dtype):
            return pd.array(items, dtype)
    raise ValueError("no column")


def _split_time(times: Any) -> tuple[Any, Any]:
    return (times.tz_convert(None) if times.tz else times).to_numpy(), times.tz


def _in_zone(times: Any, zone: Any) -> Any:
    if isinstance(zone, str):  # pandas would take it for the path of a file
        raise TypeError("no time zone")
    return times.tz_localize("UTC").tz_convert(zone) if zone else times


def _split_index(index: Any) -> tuple[Any, ...]:
    if isinstance(index, pd.RangeIndex):
        return index.name, range(index.start, index.stop, index.step), None
    if isinstance(index, pd.MultiIndex):
        return None, [index.get_level_values(level) for level in range(index.nlevels)], None
    is_regular = isinstance(index, pd.DatetimeIndex | pd.TimedeltaIndex)
    return index.name, _column(index), index.freqstr if is_regular else None


def _join_index(parts: list[Any]) -> Any:
    name, labels, frequency = parts
    if isinstance(labels, list):
        return pd.MultiIndex.from_arrays(labels)
    index = pd.Index(labels, getattr(labels, "dtype", None), name=name, tupleize_cols=False)
    if frequency:
        with suppress(ValueError):  # a calendar of one's own has no name
            index.freq = frequency
    return index


def _join_series(parts: list[Any]) -> Any:
    index, name, values = parts
    return pd.Series(values, index, values.dtype, name)


def _split_frame(frame: Any) -> tuple[Any, ...]:
    return frame.index, frame.columns, [_column(column) for _, column in frame.items()]


def _join_frame(parts: list[Any]) -> Any:
    index, labels, columns = parts
    # Left to itself, pandas would turn a column of objects into one of text or dates.
    held = (pd.Series(each, dtype=object) if each.dtype == object else each for each in columns)
    frame = pd.DataFrame(dict(enumerate(held)), pd.RangeIndex(len(index)))
    frame.index, frame.columns = index, labels
    return frame


def _entries(values: Any) -> Any:
    """For comparing: whichever dtype holds them, and however a missing one is marked."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        values = values.astype(object)
    if isinstance(values.dtype, np.dtype) and values.dtype != object:
        return values.to_numpy()
    if values.dtype.kind in "biuf":
        return values.to_numpy(float, na_value=np.nan)
    items = values.to_numpy(object).copy()
    items[pd.isna(items)] = np.nan
    return items


def _table(frame: Any) -> Any:
    columns = [_entries(column) for _, column in frame.items()]
    return np.column_stack(columns) if columns else np.empty(frame.shape)


def _frame_parts(frame: Any) -> dict[str, Any]:
    values = tuple(_entries(column) for _, column in frame.items())
    return {"columns": frame.columns, "row labels": frame.index, "values": values}


def _values_literal(values: Any, spell: Spell) -> str:
    if isinstance(values.dtype, pd.CategoricalDtype):
        categories = spell(values.dtype.categories.tolist())
        return f"pd.Categorical({spell(values.tolist())}, {categories}, {values.dtype.ordered})"
    is_inferred = len(values) and (
        values.dtype.name in ("float64", "int64", "bool", "str", "object")
    )
    items = spell(values.tolist())
    return items if is_inferred else f"pd.array({items}, dtype={str(values.dtype)!r})"


def _index_literal(index: Any, spell: Spell) -> str:
    if isinstance(index, pd.MultiIndex):
        return f"pd.MultiIndex.from_tuples({spell(index.tolist())}, names={list(index.names)!r})"
    name = "" if index.name is None else f", name={spell(index.name)}"
    return f"pd.Index({_values_literal(index, spell)}{name})"


def _labels_literal(index: Any, spell: Spell) -> str:
    is_default = index.name is None and index.equals(pd.RangeIndex(len(index)))
    return "" if is_default else f", index={_index_literal(index, spell)}"


def _series_literal(series: Any, spell: Spell) -> str:
    name = "" if series.name is None else f", name={spell(series.name)}"
    return (
        f"pd.Series({_values_literal(series, spell)}{_labels_literal(series.index, spell)}{name})"
    )


def _frame_literal(frame: Any, spell: Spell) -> str:
    columns = (f"{spell(name)}: {_values_literal(each, spell)}" for name, each in frame.items())
    return f"pd.DataFrame({{{', '.join(columns)}}}{_labels_literal(frame.index, spell)})"


def _qualified(value: Any, spell: Spell) -> str:
    return "pd.NA" if value is pd.NA else f"pd.{value!r}"


def _overwrite(old: Any, new: Any) -> None:
    old._update_inplace(new)  # what `inplace=True` does


CODECS = [
    Codec(
        "pandas.DataFrame",
        (pd.DataFrame,),
        _split_frame,
        _join_frame,
        _frame_literal,
        _overwrite,
        array=_table,
        compared=_frame_parts,
    ),
    Codec(
        "pandas.Series",
        (pd.Series,),
        lambda series: (series.index, series.name, _column(series)),
        _join_series,
        _series_literal,
        _overwrite,
        array=_entries,
        compared=lambda series: {"labels": series.index, "values": _entries(series)},
    ),
    Codec(
        "pandas.Index",
        (pd.Index,),
        _split_index,
        _join_index,
        _index_literal,
        array=_entries,
        from_array=lambda array, like: pd.Index(array),
    ),
    Codec(
        "pandas.array",
        (pd.api.extensions.ExtensionArray,),
        _split_column,
        _join_column,
        lambda array, spell: _values_literal(pd.Series(array), spell),
        array=lambda array: _entries(pd.Series(array)),
        from_array=lambda array, like: pd.array(array),
    ),
    Codec(
        "pandas.Timestamp",
        (pd.Timestamp,),
        _split_time,
        lambda parts: _in_zone(pd.Timestamp(parts[0]), parts[1]),
        _qualified,
    ),
    Codec(
        "pandas.Timedelta",
        (pd.Timedelta,),
        lambda value: [value.to_numpy()],
        lambda parts: pd.Timedelta(*parts),
        _qualified,
    ),
    Codec(
        "pandas.Period",
        (pd.Period,),
        lambda value: (value.ordinal, value.freqstr),
        lambda parts: pd.Period(ordinal=parts[0], freq=parts[1]),
        _qualified,
    ),
    Codec(
        "pandas.Interval",
        (pd.Interval,),
        lambda value: (value.left, value.right, value.closed),
        lambda parts: pd.Interval(*parts),
        _qualified,
    ),
    Codec("pandas.NA", (type(pd.NA),), lambda value: (), lambda parts: pd.NA, _qualified),
    Codec("pandas.NaT", (type(pd.NaT),), lambda value: (), lambda parts: pd.NaT, _qualified),
]
