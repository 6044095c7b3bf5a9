import collections
import datetime
import zoneinfo
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import scipy
from hypothesis import example, given, settings
from hypothesis import strategies as st

from autograder.sandbox.messages import decode, encode
from autograder.values import is_close, literal, same, show
from autograder.values.codecs import libraries_with_codecs
from autograder.values.packer import NoCodec, Packer
from tests.values.strategies import HAS_TORCH, tables, values


def across(value):
    return Packer().unpack(decode(encode(Packer().pack(value))))


@settings(max_examples=300)
@given(values)
@example([np.float64(0.5), np.float64("nan")])
@example((np.int64(1), np.int64(2)))
@example([np.True_, np.False_])
@example([np.float64(1), 1.0, np.int64(1)])
def test_a_value_keeps_its_type_and_is_close_to_itself(value):
    arrived = across(value)
    assert type(arrived) is type(value)
    assert getattr(arrived, "dtype", None) == getattr(value, "dtype", None)
    assert same(arrived, value)
    assert is_close(arrived, value)
    assert show(arrived) == show(value)


@given(tables())
def test_pandas_finds_no_difference_either(table):
    compare = {pd.DataFrame: "frame", pd.Series: "series"}.get(type(table), "index")
    getattr(pd.testing, f"assert_{compare}_equal")(across(table), table)


@given(values)
@example(np.array([3, "NaT"], "timedelta64[Y]"))
@example(np.timedelta64(90, "s"))
def test_a_literal_can_be_pasted_into_python(value):
    names = {"np": np, "pd": pd, "scipy": scipy, "datetime": datetime, "zoneinfo": zoneinfo}
    names |= vars(collections) | {"Fraction": Fraction, "Decimal": Decimal}
    names |= {"torch": __import__("torch")} if HAS_TORCH else {}
    assert is_close(eval(literal(value), names), value)


def test_a_generator_goes_on_where_it_was():
    generator = np.random.default_rng(3)
    generator.random()
    assert across(generator).random() == generator.random()


def test_a_named_tuple_keeps_its_names():
    line = across(collections.namedtuple("Line", "slope offset")(2, 1))
    assert (line.slope, line) == (2, (2, 1))


@pytest.mark.parametrize("value", [object(), iter([1]), map(str, [1]), len, {1: 2}.keys()])
def test_what_has_no_codec_is_not_turned_into_something_else(value):
    with pytest.raises(NoCodec):
        Packer().pack([value])


def test_a_codec_needs_its_library_to_be_listed():
    packer, table = Packer(libraries_with_codecs(["numpy"])), pd.Series([1])
    with pytest.raises(NoCodec):
        packer.pack(table)
    with pytest.raises(LookupError):
        packer.unpack(Packer().pack(table))


def test_cases_stored_in_gradebook_format_1_are_read():
    stored = [1, "dict", [[1, "tuple", ["y", [0, "i8", [1], (7).to_bytes(8, "little")]]]]]
    assert same(Packer().unpack(stored), {"y": np.array([7])})


@pytest.mark.parametrize(
    "packed",
    [
        [0, "O", [1], bytes(8)],
        [0, "d", [0, 10**12], b""],
        [0, "d", [10**9], bytes(8)],
        [1, "range", [0, 10**12, 1]],
        [1, "Fraction", ["1e999999999"]],
        [1, "ZoneInfo", ["../../x"]],
        [1, "bytes", [10**12]],
        [1, "scipy.sparse", ["csr_array", [1, "tuple", [10**12, 1]], [0, "d", [0], b""], []]],
        [2, "parcel", b"", []],
    ],
)
def test_a_small_message_cannot_ask_for_much(packed):
    with pytest.raises((ValueError, TypeError, IndexError)):
        Packer().unpack(packed)


@given(values, st.data())
def test_a_damaged_message_gives_a_value_or_an_exception(value, data):
    message = bytearray(encode(Packer().pack(value)))
    message[data.draw(st.integers(0, len(message) - 1))] = data.draw(st.integers(0, 255))
    with suppress(Exception):
        arrived = Packer().unpack(decode(message))
        message = None
    assert message is not None or isinstance(show(arrived), str)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ((1,), "(1,)"),
        (np.float64(7e-218), "0"),
        (np.array([1e-60, 2e-60]), "[1e-60, 2e-60]"),
        (np.float32([0.1]), "[0.1]"),
        ({"b", "a"}, "{'a', 'b'}"),
        (pd.DataFrame({"x": [1.5]}, ["a"]), "pd.DataFrame({'x': [1.5]}, index=pd.Index(['a']))"),
        (object(), "<an object of type object>"),
    ],
)
def test_values_are_shown_as_a_student_would_type_them(value, text):
    assert show(value) == text
