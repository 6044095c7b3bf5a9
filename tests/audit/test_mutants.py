import pytest

from autograder.audit.mutants import mutants_of
from autograder.course.reader import read_assignment


@pytest.fixture
def mutants(draft):
    """The mutants of `average` with another body, by their changes."""

    def mutants(body):
        draft.edit("spread.py", "return np.sum(x) / len(x)", body)
        return {each.change: each for each in mutants_of(read_assignment(draft.folder), "average")}

    return mutants


@pytest.mark.parametrize(
    ("body", "change"),
    [
        ("return x + y", "x + y → x - y"),
        ("return x * y", "x * y → y"),
        ("return x / y", "x / y → y / x"),
        ("return (x - y) / n", "(x - y) / n → x - y / n"),
        ("return n - (x + y)", "n - (x + y) → n - x + y"),
        ("return variance(x)", "variance(x) → x"),
        ("return 2 * x", "2 * x → 1 * x"),
        ("return x[0]", "x[0] → x[1]"),
        ("return x.sum(axis=1)", "axis=1 → axis=0"),
        ("return x >= y", "x >= y → x > y"),
        ("return f(x, y)", "f(x, y) → f(y, x)"),
        ("return x.mean()", "x.mean() → x.sum()"),
        ("return np.abs(x)", "np.abs(x) → x"),
        ("return x[:n]", "x[:n] → x[:n - 1]"),
        ("for _ in range(n): f()", "range(n) → range(n + 1)"),
        ("return [y for y in x]", "x → list(x)[1:]"),
        ("x += y", "x += y → x = y"),
        ("return f(-x) or g(-x)", "-x → x #2"),
    ],
)
def test_a_change_is_made(mutants, body, change):
    assert change in mutants(body)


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
    assert not [
        change
        for change, mutant in made.items()
        if harmless in mutant.module.split("\n\n\n")[1].rpartition('"""')[2]
    ]


@pytest.mark.parametrize(
    ("body", "change"),
    [
        ("return x.dropna().T", "x.dropna() → x"),
        ("return x.str.lower()", "x.str.lower() → x"),
        ("return x.idxmax()", "x.idxmax() → x.idxmin()"),
        ("return x.rank(ascending=False)", "x.rank(ascending=False) → x.rank()"),
    ],
)
def test_steps_on_a_table_are_changed_where_pandas_is_listed(draft, mutants, body, change):
    draft.edit("assignment.toml", "seed =", 'libraries = ["numpy", "pandas"]\nseed =')
    assert change in mutants(body)


def test_helpers_and_constants_are_mutated(draft, mutants):
    draft.append("spread.py", "\n_SCALE = 2\n\ndef _scaled(x):\n    return _SCALE * x\n")
    made = mutants("return _scaled(x)")
    for change, answer in {"_SCALE * x → x": 5, "_SCALE = 2 → _SCALE = 3": 15}.items():
        module = {}
        exec(made[change].module, module)
        assert module["average"](5) == answer


def test_changes_do_not_depend_on_layout(draft):
    def changes():
        return [each.change for each in mutants_of(read_assignment(draft.folder), "average")]

    before = changes()
    draft.edit("spread.py", "return np.sum(x) / len(x)", "# why\n    return (np.sum( x )\n/len(x))")
    assert changes() == before


def test_mutants_are_distinct_functions(linear):
    for name in linear.names:
        mutants = mutants_of(linear, name)
        assert len({m.change for m in mutants}) == len({m.module for m in mutants}) == len(mutants)


SCALER = """
OFFSET = 2

class Scaler:
    def __init__(self, factor):
        self.factor = factor * 3

    def _shifted(self, x):
        return x + OFFSET

    def apply(self, x):
        return self._shifted(x) / self.factor

def scaled(x):
    return Scaler(x).apply(x)

best = OFFSET - 7
"""
CONSTRUCTOR, HELPER, METHOD = (
    "factor * 3 → factor",
    "x + OFFSET → x",
    "self._shifted(x) / self.factor → self._shifted(x)",
)


@pytest.mark.parametrize(
    ("name", "made", "spared"),
    [
        ("Scaler", [CONSTRUCTOR, HELPER, METHOD], []),
        ("Scaler.apply", [HELPER, METHOD], [CONSTRUCTOR]),
        ("scaled", [CONSTRUCTOR, HELPER, METHOD], []),
        ("best", ["OFFSET - 7 → OFFSET + 7"], [HELPER]),
    ],
)
def test_classes_methods_helper_classes_and_variables_are_mutated(draft, name, made, spared):
    draft.append("spread.py", SCALER)
    draft.append("assignment.toml", f'\n[[exercise]]\nname = "{name}"\ntitle = "T"\npoints = 1\n')
    for file in ("public_checks.py", "hidden_checks.py"):
        check = f'@check("{name}")\ndef test_{file[:6]}(student):\n    "It is there."\n'
        draft.append(file, f"\n{check}    assert student.{name}\n")
    mutants = {each.change: each for each in mutants_of(read_assignment(draft.folder), name)}
    assert mutants.keys() & {*made, *spared} == set(made)
    assert "OFFSET = 3" in mutants["OFFSET = 2 → OFFSET = 3"].module
