"""The ways in which one argument may be misread, each with its message."""

from collections.abc import Callable
from typing import Any

import numpy as np

Changes = dict[str, tuple[str, Callable[[Any], Any]]]
"""For each kind, its message, in which {0} is the argument's name, and the change."""

AS_IF = "Your answers are the right ones for "

OF_COUNTS: Changes = {
    "one_less": (
        AS_IF + "{0} − 1: one too few. Check where your loop or count starts and stops.",
        lambda n: max(n - 1, 0),
    ),
    "one_more": (
        AS_IF + "{0} + 1: one too many. Check where your loop or count starts and stops.",
        lambda n: n + 1,
    ),
    "once": (
        "It acts as if {0} were 1 whenever it is more. Either your loop ends after one round, "
        "or each round starts afresh, or the first uses up an iterator such as a `zip`.",
        lambda n: min(n, 1),
    ),
    "at_least_once": (
        "It acts as if {0} were 1 when it is 0. Then nothing should be done.",
        lambda n: max(n, 1),
    ),
    "twice": (
        AS_IF + "twice as large a {0}. Is the work done twice in each round?",
        lambda n: 2 * n,
    ),
    "half": (AS_IF + "half as large a {0}.", lambda n: n // 2),
}
OF_POSITIONS: Changes = {
    "each_less": ("It takes each value in {0} as 1 less than it is.", lambda x: np.subtract(x, 1)),
    "each_more": ("It takes each value in {0} as 1 more than it is.", lambda x: np.add(x, 1)),
}
OF_NUMBERS: Changes = {
    "absolute": (AS_IF + "the absolute value of {0}: its sign gets lost.", np.abs),
    "squared": (AS_IF + "{0} squared. Is it applied twice, or inside a square?", np.square),
    "root": (AS_IF + "the square root of {0}.", np.sqrt),
    "reciprocal": (
        AS_IF + "1/{0}. Do you divide where you should multiply, or the reverse?",
        lambda x: 1 / x,
    ),
    "complement": (AS_IF + "1 − {0}: its two sides are the wrong way round.", lambda x: 1 - x),
    "truncated": (
        AS_IF + "{0} cut off to whole numbers. Does it pass through `int` or an integer array?",
        np.trunc,
    ),
    "rounded": (AS_IF + "{0} rounded to whole numbers.", np.round),
}
OF_ARRAYS: Changes = {
    "zeros": ("It ignores the values in {0}, and acts as if they were all 0.", np.zeros_like),
    "ones": ("It ignores the values in {0}, and acts as if they were all 1.", np.ones_like),
    "uniform": (
        "It ignores the values in {0}, and gives every entry the same share.",
        lambda x: np.full(x.shape, 1 / len(x)),
    ),
    "signed": (
        "It treats the 0s in {0} as −1. Check which two values {0} holds here.",
        lambda x: x - ((x == 0) & (x.dtype.kind == "i")),
    ),
    "unsigned": (
        "It treats the −1s in {0} as 0. Check which two values {0} holds here.",
        lambda x: np.where(x == -1, 0, x),
    ),
    "first_left_out": (
        "It leaves out the first {1} of {0}, as if that were 0.",
        lambda x: x * (np.arange(x.shape[-1]) > 0),
    ),
    "last_left_out": (
        "It leaves out the last {1} of {0}, as if that were 0.",
        lambda x: x * (np.arange(x.shape[-1])[::-1] > 0),
    ),
    "first_two": (
        "It uses only the first two {2} of {0}, but there may be more.",
        lambda x: x * (np.arange(x.shape[-1]) < 2),
    ),
    "first_three": (
        "It uses only the first three {2} of {0}, but there may be more.",
        lambda x: x * (np.arange(x.shape[-1]) < 3),
    ),
    "first_twice": (
        "It counts the first {1} of {0} twice.",
        lambda x: x * (1 + (np.arange(x.shape[-1]) == 0)),
    ),
    "reversed": ("It takes the {2} of {0} in reverse order.", lambda x: x[..., ::-1]),
    "last_first": (
        "It gives the last {1} of {0} the role that belongs to the first.",
        lambda x: np.roll(x, 1, -1),
    ),
    "first_last": (
        "It gives the first {1} of {0} the role that belongs to the last.",
        lambda x: np.roll(x, -1, -1),
    ),
    "first_only": (
        "It uses only the first {1} of {0}.",
        lambda x: x * (np.arange(x.shape[-1]) == 0),
    ),
    "last_only": (
        "It uses only the last {1} of {0}. Is a sum overwritten in your loop?",
        lambda x: x * (np.arange(x.shape[-1])[::-1] == 0),
    ),
    "sorted": ("It sorts {0}, whose order matters.", np.sort),
    "positions": (
        "It uses the positions 0, 1, 2 and so on in place of the values in {0}.",
        lambda x: np.arange(x.size).reshape(x.shape) if x.dtype.kind == "f" else x,
    ),
    "centred": (
        AS_IF + "{0} with its mean taken off. Use it as it is given.",
        lambda x: x - x.mean(0) * (x.std(0) > 0),
    ),
    "standardised": (
        AS_IF + "a standardised {0}. Use it as it is given.",
        lambda x: np.where(x.std(0) > 0, (x - x.mean(0)) / x.std(0), x),
    ),
    "extra_ones": (
        "It puts a column of ones in front of {0}. Use {0} as it is given.",
        lambda x: np.insert(x, 0, 1, axis=1),
    ),
}
OF_PAIRS: Changes = {  # each gives the positions that are kept
    "no_equals": (
        "It skips the entries at which {0} are equal, but those count too.",
        lambda pairs: [i for i, (a, b) in enumerate(pairs) if a != b],
    ),
    "distinct_pairs": (
        "It counts a pair of {0} only once when it is repeated, as a set or a dict does.",
        lambda pairs: sorted({pair: i for i, pair in enumerate(pairs)}.values()),
    ),
    "distinct_keys": (
        "Of the pairs of {0} with the same first value it keeps only the last, as a dict does.",
        lambda pairs: sorted({a: i for i, (a, _) in enumerate(pairs)}.values()),
    ),
}
OF_ROWS: Changes = {
    "no_last": (
        "It leaves out the last {1} of {0}. Check where your loop or slice stops.",
        lambda x: x[:-1],
    ),
    "no_first": (
        "It leaves out the first {1} of {0}. Check where your loop or slice starts.",
        lambda x: x[1:],
    ),
    "only_first": (
        "It acts as if {0} held only the first {1}. Is a `return` inside your loop?",
        lambda x: x[:1],
    ),
    "only_last": (
        "It acts as if {0} held only the last {1}. Is a result overwritten in your loop, or a "
        "line indented too little?",
        lambda x: x[-1:],
    ),
    "distinct": (
        "It drops the repeats in {0}, as a set or a dict does.",
        lambda x: list(dict.fromkeys(x)),
    ),
    "each_sorted": ("It sorts {0}, but the order matters.", lambda x: np.sort(x, axis=0)),
    "backwards": (
        "It acts as if {0} ran backwards. Do you start at the end, or let the last win a tie?",
        lambda x: x[::-1],
    ),
}
