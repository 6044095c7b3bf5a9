import numpy as np
import pandas as pd
from hypothesis import example, given, settings

from autograder.values import copy_of, same
from autograder.values.forms import Fit, blank
from tests.values.strategies import values


@settings(max_examples=150)
@given(value=values)
@example(value=range(1))
@example(value=range(300, 310))
@example(value=np.str_("é"))
@example(value=pd.RangeIndex(2))
@example(value=[False, np.float16(0.25)])
def test_the_solutions_own_answer_stays_as_it_is_in_grading_and_at_home(value):
    value = copy_of(value)
    for like in value, copy_of(blank(value)):
        assert same(Fit(lambda *misfit: None)(value, like), value)
