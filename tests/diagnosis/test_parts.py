import pytest

LOSS = "np.mean((x - w) ** 2)"
STEP = "  w = w - rate * np.mean(w - x)\n"
LOOP = f"for _ in range(steps):\n{STEP}"
SWAPPED = "Your `w` and `loss` are returned in each other's places."
BEHIND = "Your `loss` is the right one for `steps - 1` in place of `steps`"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (f"{LOOP}return {LOSS}, w", SWAPPED),
        (f"{LOOP}return w", "Your answer should have 2 parts, but has no `loss`."),
        (f"{LOOP}return w, {LOSS} / 2", "Your `loss` is the right one times `0.5`."),
        (f"{LOOP}return w, {LOSS} ** 0.5", "Your `loss` is the right one's square root."),
        (f"{LOOP}return w, 7", "Your `loss` is always 7."),
        (
            f"{LOOP}return w, {LOSS} + w**2",
            "Your `w` came out right. Check how you work out your `loss`.",
        ),
        (
            f"{LOOP}return {LOSS} * len(x), w",
            f"{SWAPPED} Your `loss` is the right one times `len(x)`. Do you take a sum for a mean?",
        ),
        (
            f"seen = [0]\nfor _ in range(steps):\n  seen.append({LOSS})\n{STEP}return w, seen[-1]",
            f"{BEHIND}, unless `steps` is 0. That is a round too few.",
        ),
        (
            f"for _ in range(steps):\n  loss = {LOSS}\n{STEP}return w, loss",
            f"You work out `loss` before the last update of `w`. {BEHIND}. That is a round too few."
            " In the checks, it also raises `UnboundLocalError` only when `steps` is 0.",
        ),
    ],
)
def test_each_statement_names_the_part_of_which_it_is_true(tutor, body, message):
    assert tutor("fit", body).diagnosis.message == message


def test_a_wrong_factor_inside_a_loop_is_traced_to_its_argument(tutor):
    result = tutor("fit", f"{LOOP.replace('mean', 'sum')}return w, {LOSS}")
    assert "`w` is the right one for `rate * len(x)` in place of `rate`" in result.diagnosis.message
    assert result.cause.heading.startswith("Their `w` is")


def test_a_rule_that_fails_on_some_ordinary_calls_isnt_stated(tutor):
    message = tutor("fit", f"{LOOP}return w, {LOSS} * (2 + (len(x) > 4))").diagnosis.message
    assert message == "Your `w` came out right. Check how you work out your `loss`."


def test_the_parts_of_a_dict_go_by_their_keys(tutor):
    result = tutor("ends", "return {'low': x.min(), 'high': -x.max()}")
    assert result.diagnosis.message == "Your value for `'high'` is the right one times `-1`."


def test_no_part_is_called_right_where_the_code_mostly_crashes(tutor):
    message = tutor("fit", "for _ in range(steps): w = x[99]\nreturn w, 0").diagnosis.message
    assert "IndexError" in message and "came out right" not in message
