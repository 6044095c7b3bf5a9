import ast

import pytest

from autograder.course.reader import read_assignment
from autograder.course.variants import with_functions
from autograder.diagnosis.mutants import mutants_of


@pytest.fixture
def mutants(draft):
    """The mutants of `average` with another body, by their changes."""

    def mutants(body):
        draft.edit("spread.py", "return np.sum(x) / len(x)", body)
        return {each.change: each for each in mutants_of(read_assignment(draft.folder), "average")}

    return mutants


@pytest.mark.parametrize(
    ("body", "change", "words"),
    [
        ("return x + y", "x + y → x - y", "a minus where a plus belongs"),
        ("return x * y", "x * y → y", "a missing factor"),
        ("return x / y", "x / y → y / x", "a fraction that is upside down"),
        ("return (x - y) / n", "(x - y) / n → x - y / n", "missing brackets"),
        ("return n - (x + y)", "n - (x + y) → n - x + y", "missing brackets"),
        ("return variance(x)", "variance(x) → x", "a missing `variance`"),
        ("return 2 * x", "2 * x → 1 * x", "a wrong constant"),
        ("return x[0]", "x[0] → x[1]", ""),
        ("return x.sum(axis=1)", "axis=1 → axis=0", "the wrong axis"),
        ("return x >= y", "x >= y → x > y", "a tie that goes the wrong way"),
        ("return f(x, y)", "f(x, y) → f(y, x)", "two arguments in the wrong order"),
        ("return x.mean()", "x.mean() → x.sum()", "a sum where a mean belongs"),
        ("return np.abs(x)", "np.abs(x) → x", "a missing absolute value"),
        ("return x[:n]", "x[:n] → x[:n - 1]", "a slice that is one too short"),
        ("for _ in range(n): f()", "range(n) → range(n + 1)", "a loop that runs once too often"),
        ("return [y for y in x]", "x → list(x)[1:]", "a loop that leaves out its first item"),
        ("x += y", "x += y → x = y", "a value that is overwritten where it should be updated"),
        ("return f(-x) or g(-x)", "-x → x #2", "a missing minus sign"),
    ],
)
def test_a_change_and_its_words(mutants, body, change, words):
    assert mutants(body)[change].words == words


@pytest.mark.parametrize(
    ("body", "harmless"),
    [
        ("return x * y", "y * x"),
        ("return np.maximum(x, y)", "(y, x)"),
        ("return (x - y) ** 2", "y - x"),
        ("return zip(x, y, strict=True)", "False"),
        ("return x.reshape(-1)", "-2"),
        ("for _ in range(200): f()", "201"),
        ("y: tuple[int, str] = x + 1", "str, int"),
        ("assert x > 0\n    return -x", ">="),
    ],
)
def test_changes_that_change_nothing_are_not_made(mutants, body, harmless):
    made = mutants(body)
    assert made
    assert not [change for change, mutant in made.items() if harmless in mutant.source]


def test_a_helper_is_mutated_for_one_exercise_only(draft, mutants):
    draft.append("spread.py", "\n_SCALE = 2\n\ndef _scaled(x):\n    return _SCALE * x\n")
    made = mutants("return _scaled(x)")
    source = read_assignment(draft.folder).source
    for change, answer in {"_SCALE * x → x": 5, "_SCALE = 2 → _SCALE = 3": 15}.items():
        module = {}
        exec(with_functions(source, {"average": made[change].source}), module)
        assert (module["average"](5), module["_scaled"](5)) == (answer, 10)


def test_changes_do_not_depend_on_layout(draft):
    before = mutants_of(read_assignment(draft.folder), "average")
    draft.edit("spread.py", "return np.sum(x) / len(x)", "# why\n    return (np.sum( x )\n/len(x))")
    assert mutants_of(read_assignment(draft.folder), "average") == before


def test_mutants_are_distinct_functions(linear):
    for name in linear.names:
        mutants = mutants_of(linear, name)
        assert len({m.change for m in mutants}) == len({m.source for m in mutants}) == len(mutants)
        assert {ast.parse(mutant.source).body[0].name for mutant in mutants} == {name}
