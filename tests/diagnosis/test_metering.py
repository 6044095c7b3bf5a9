import pytest

from autograder.diagnosis.metering import Endless, Meter

MODULE = "import itertools\nimport numpy as np\ndef f(n): return sum(i for i in range(n))"


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "return [0 for _ in itertools.count()]",
        "while True:\n    try: n = n + 1\n    except Exception: pass",
        "for _ in range(60): n = np.append(n, n)",
        "for _ in range(60): n *= n",
    ],
)
def test_what_loops_or_grows_without_end_is_stopped(body):
    with pytest.raises(Endless):
        Meter(MODULE).call("f", (3,), f"def f(n):\n  {body}")


def test_a_replacement_changes_no_other_version():
    meter = Meter(MODULE)
    assert meter.call("f", (4,), "def f(n): return -1") == -1
    assert meter.call("f", (4,)) == 6


def test_all_calls_share_a_budget_until_it_is_refilled():
    meter = Meter(MODULE)
    with pytest.raises(Endless):
        for _ in range(100):
            meter.call("f", (10_000,))
    meter.refill()
    assert meter.call("f", (10_000,)) == 49_995_000


def test_nothing_is_printed(capsys):
    Meter(MODULE).call("f", (1,), "def f(n): print(n)")
    assert capsys.readouterr().out == ""
