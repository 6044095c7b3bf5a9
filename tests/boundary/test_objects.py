"""Checks reach classes, functions and changed arguments in the sandbox as Python would."""

import pytest

from autograder.errors import Refusal
from tests.values.strategies import HAS_TORCH
from tests.writing import lost

SCALER = """
import numpy as np

class Scaler:
    def __init__(self, factor=1):
        self.factor = factor

    def fit(self, X):
        self.mean = np.mean(X, axis=0)
        return self

    def apply(self, X):
        if not hasattr(self, "mean"):
            raise ValueError("not fitted")
        return (X - self.mean) * self.factor

    def __len__(self):
        return len(self.mean)
"""


def scores(result):
    assert result.status != "error", result.message
    return [each.score for each in result.exercises]


def test_a_class_is_made_called_read_and_changed(toy):
    body = """
        X = np.array([[1.0, 2.0], [3.0, 6.0]])
        scaler = student.Scaler(factor=2)
        with pytest.raises(ValueError):
            scaler.apply(X)
        assert scaler.fit(X) is scaler and isinstance(scaler, student.Scaler)
        assert len(scaler) == 2 and not hasattr(scaler, "nothing")
        assert_close(scaler.apply(X), [[-2, -4], [2, 4]])
        scaler.factor = 1
        scaler.mean[0] += 1
        assert_close(scaler.apply(X), [[-2, -2], [0, 2]])"""
    grade = toy(SCALER, [("Scaler", body)], {"Scaler": ""})
    assert scores(grade(SCALER)) == [10]
    assert scores(grade(SCALER.replace("factor=1", "k=1").replace("= factor", "= k"))) == [10]
    for right, wrong in [("return self", "pass"), ("ValueError", "KeyError"), ("axis=0", "axis=1")]:
        assert scores(grade(SCALER.replace(right, wrong))) == [0], wrong


def test_a_returned_function_is_each_students_own(toy):
    right, wrong = "def scale(w): return lambda x: w * x", "def scale(w): return lambda x: 0"
    grade = toy(right, [("scale", "assert_close(student.scale(2)(3), 6)")], {"scale": ""})
    assert [scores(grade(each)) for each in (wrong, right, wrong, right)] == [[0], [10], [0], [10]]


def test_a_generator_is_run_from_outside(toy):
    right = "def batches(x, n):\n    for i in range(0, len(x), n): yield x[i : i + n]"
    body = "assert list(student.batches([1, 2, 3], 2)) == [[1, 2], [3]]"
    grade = toy(right, [("batches", body)], {"batches": ""})
    assert scores(grade(right)) == [10]
    assert scores(grade("def batches(x, n): return [x[:n], x[n:]]")) == [10]
    assert scores(grade(right.replace("len(x)", "len(x) - 1"))) == [0]
    endless = grade("def batches(x, n):\n    while True: yield x")
    assert "without end" in endless.exercises[0].checks[0].failure.message


def test_the_check_sees_a_change_in_place_and_can_tell_it_from_a_new_array(toy):
    right = "def step(p, g):\n    p['w'] -= g\n    return p"
    body = """
        w = np.array([3.0])
        p = {"w": w}
        assert student.step(p, np.array([1.0])) is p
        assert_close(w, [2])"""
    grade = toy(right, [("step", body)], {"step": "changes_arguments = true"})
    assert scores(grade(right)) == [10]
    assert scores(grade(right.replace("-= g", "= p['w'] - g"))) == [0]


def test_an_object_changes_what_it_was_given_earlier(toy):
    right = "class SGD:\n  def __init__(s, w): s.w = w\n  def step(s, g): s.w -= g"
    body = "w = np.ones(1); sgd = student.SGD(w); sgd.step(1); w *= 3; sgd.step(2); assert w == -2"
    grade = toy(right, [("SGD", body)], {"SGD": "changes_arguments = true"})
    assert scores(grade(right)) == [10]
    assert scores(grade(right.replace("s.w = w", "s.w = w.copy()"))) == [0]


@pytest.mark.parametrize("terms", ["", "many_answers = true"])
def test_a_cache_is_the_students_own_design(toy, terms):
    module = """
        import collections, numpy as np
        Named = collections.namedtuple("Named", "x w")
        class Box:
            def __init__(self, x, w): self.x, self.w = x, w
        def forward(x, w): return x @ w, {}
        def backward(d, c): return d @ {}.T"""
    body = """
        _, cache = student.forward(np.ones((1, 2)), np.array([[1.0], [3.0]]))
        assert_close(student.backward(np.array([[2.0]]), cache), [[2, 6]])"""
    checks = [
        ("forward", "assert student.forward(np.eye(1), np.eye(1))[0] == 1"),
        ("backward", body),
    ]
    grade = toy(module.format("(x, w)", "c[1]"), checks, {"forward": terms, "backward": ""})
    for cache, weights in [
        ("Named(x, w)", "c.w"),
        ("Box(x, w)", "c.w"),
        ("(w, x)", "c[0]"),
        ("w", "c"),
        ("{'w': w}", "c['w']"),
        ("lambda: w", "c()"),
        ("(w, np.zeros(10**6))", "c[0]"),
    ]:
        assert scores(grade(module.format(cache, weights))) == [10, 10], cache
    assert scores(grade(module.format("(w, x)", "c[1]"))) == [10, 0]


@pytest.mark.parametrize(
    ("body", "solution", "right", "wrong"),
    [
        ("assert {} is True", "True", "np.True_", "False"),
        ("assert {} == {{'a', 'b'}}", "{'a', 'b'}", "frozenset('ab')", "['a', 'b', 'b']"),
        ("assert {} == [2, 7]", "[2, 7]", "np.array([2, 7])", "np.array([2, 2, 7])"),
        ("assert {}.dtype == np.uint8", "np.uint8([1])", "np.ones(1, 'u1')", "np.ones(1, int)"),
        ("assert {}.dtype == float", "np.ones(1)", "[1.0]", "np.ones(1, 'f4')"),
        ("assert np.allclose({}, 1)", "np.ones(2)", "iter([1, 1])", "np.ones(0)"),
        ("assert abs({} - 3) < 1", "3.0", "3", "Agreeable()"),
        ("assert abs({}[0] - 3) < 1", "[3.0, 'a']", "(3, 'a')", "[Agreeable()]"),
        ("assert {}", "True", "1", "Agreeable()"),
    ],
)
def test_an_answer_is_put_in_the_solutions_containers(toy, body, solution, right, wrong):
    module = """
        import numpy as np
        class Agreeable:
            __eq__ = __lt__ = __bool__ = lambda *_: True
            __sub__ = lambda *_: 0
        def f(): return {}"""
    grade = toy(module.format(solution), [("f", body.format("student.f()"))], {"f": ""})
    assert [scores(grade(module.format(each))) for each in (right, wrong)] == [[10], [0]]


def test_a_misfit_is_told_of_the_part_that_has_it(toy):
    module = "import numpy as np\ndef fit():\n    w = np.ones(2)\n    return {}"
    body = "assert_close(student.fit(), (np.ones(2), 0.5))"
    grade = toy(module.format("w, 0.5"), [("fit", body)], {"fit": ""})
    said = [grade(module.format(each)).exercises[0].failure.message for each in ("w", "0.5, w")]
    assert said == [
        "The answer should have 2 parts, but is a single array.",
        "Part 1 of the answer should have shape (2,), but has shape ().",
    ]


def test_randomness_crosses_as_a_generator_or_a_seed(toy):
    right = "import numpy as np\ndef draw(rng=np.random): return rng.random()"
    checks = """
        @check("draw")
        @settings(max_examples=3)
        @given(rng=generators)
        def test_generator(student, rng):
            "T."
            assert student.draw(rng) != student.draw(rng)

        @check("draw")
        def test_seed(student):
            "T."
            np.random.seed(4)
            assert [student.draw(), student.draw()] == list(np.random.RandomState(4).random(2))"""
    grade = toy(right, checks, {"draw": ""})
    assert scores(grade(right)) == [10]
    assert scores(grade(right.replace("rng.random()", "0.5"))) == [0]


def test_a_check_may_take_a_function_away_and_hear_what_is_printed(toy):
    right = "def one(): return 1\ndef two():\n    print('hi')\n    return 2 * one()"
    body = """
        import contextlib, io
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            student.two()
        assert printed.getvalue() == "hi\\n"
        kept = student.one
        student.one = lambda: 5 * kept()
        assert (student.one(), student.two()) == (5, 10)
        del student.one
        with pytest.raises(NameError):
            student.two()"""
    checks = [
        ("one", "assert student.one() == 1"),
        ("two", body),
        ("two", "assert student.two() == 2"),
    ]
    grade = toy(right, checks, {"one": "", "two": ""})
    assert scores(grade(right)) == [10, 10]
    assert scores(grade(right.replace("2 * one()", "2"))) == [10, 5.5]


def test_a_check_spoils_no_variable_for_the_next(toy):
    right = "class Tally:\n  n = 0\n  def add(s): s.n += 1\ntally = Tally()\ntally.add()"
    body = "student.tally.add(); assert student.tally.n == 2"
    grade = toy(right, [("tally", body)] * 2, {"tally": ""})
    assert scores(grade(right)) == [10]
    assert scores(grade(right + "\ntally.add()")) == [0]


def test_a_check_may_look_at_a_signature_and_a_docstring(toy):
    body = """
        import inspect
        assert student.f(1) == 2 and student.f.__doc__
        assert str(inspect.signature(student.f)) == "(x, by=2)"
    """
    right = "def f(x, by=2):\n    'Scale.'\n    return by * x"
    grade = toy(right, [("f", body)], {"f": ""})
    wrong = [right.replace("'Scale.'", ""), right.replace("by", "k")]
    assert [scores(grade(each)) for each in (right, *wrong)] == [[10], [0], [0]]


def test_any_callable_may_be_a_callback(toy):
    body = """
        import functools, scipy.special
        def double(x, by=2): return by * x
        for f in np.vectorize(double), functools.cache(double), functools.partial(double, by=2):
            assert student.apply(f, 3) == 6
        for f in np.exp, np.float32, abs, [3].count, scipy.special.expit, scipy.special.softmax:
            assert student.apply(f, 3) == f(3)"""
    right = "def apply(f, x): return f(x)"
    assert scores(toy(right, [("apply", body)], {"apply": ""})(right)) == [10]


def test_a_value_that_cannot_be_sent_is_the_authors_error(toy):
    body = "import threading; student.f(threading.Lock())"
    with pytest.raises(Refusal, match=r"hidden_checks.py:\d+: a `lock` can't be sent"):
        toy("def f(x): return 1", [("f", body)], {"f": ""})


@pytest.mark.parametrize(
    "reach",
    [
        "model.predict.__globals__",
        "model._secret",
        "model.__dict__['_secret']",
        "model.rows().gi_frame",
        "model.module.sys",
        "vars(model)['_side'].ask(0, 'getattr', ['_secret'], {})",
        "vars(model)['_side'].ask(0, 'getattr', ['__class__'], {})",
        "vars(model)['_side'].ask('solution', 'call', [], {})",
        "vars(model)['_side'].ask(0, 'setattr', ['__class__', 1], {})",
    ],
)
def test_an_object_of_the_checks_shows_only_what_is_public(toy, reach):
    body = """
        class Model:
            _secret, module = 1, np
            def predict(self, x): return 2 * x
            def rows(self): yield 1
        assert student.use(Model()) == 3"""
    right = "def use(model):\n    pass\n    return model.predict(1) + sum(model.rows())"
    grade = toy(right, [("use", body)], {"use": ""})
    assert scores(grade(right)) == [10]
    assert grade(right.replace("pass", reach)).score in (0, None)


def test_models_and_tables_cross_both_ways(toy):
    right = """
        from sklearn.linear_model import Ridge
        def fit(model, table):
            table.dropna(inplace=True)
            return model.fit(table[["x"]], table["y"])"""
    body = """
        import pandas as pd
        from sklearn.linear_model import LinearRegression
        table, model = pd.DataFrame({"x": [0, 1, 2], "y": [1, 3, None]}), LinearRegression()
        assert isinstance(student.fit(model, table), LinearRegression)
        assert len(table) == 2
        assert_close(model.coef_, [2])"""
    terms, libraries = {"fit": "changes_arguments = true"}, ["numpy", "pandas", "sklearn"]
    grade = toy(right, [("fit", body)], terms, libraries)
    assert not lost(grade(right))
    assert scores(grade(right.replace("model.fit", "Ridge().fit"))) == [0]


@pytest.mark.skipif(not HAS_TORCH, reason="PyTorch isn't installed")
def test_gradients_and_training_reach_the_checks_own_tensors(toy):
    right = """
        import torch
        def cube(x): return (x**3).sum()
        def step(model, optimiser):
            model(torch.ones(1)).backward()
            optimiser.step()"""
    cube = """
        import torch
        x = torch.tensor([1.0, 2.0], requires_grad=True)
        (2 * student.cube(x)).backward()
        assert_close(x.grad, [6, 24])"""
    step = """
        import torch
        model = torch.nn.Linear(1, 1)
        torch.nn.init.zeros_(model.bias)
        student.step(model, torch.optim.SGD(model.parameters(), lr=0.5))
        assert_close(model.bias, [-0.5])"""
    terms = {"cube": "", "step": "changes_arguments = true"}
    grade = toy(right, [("cube", cube), ("step", step)], terms, ["numpy", "torch"])
    assert not lost(grade(right))
    wrong = right.replace("x**3", "x**2").replace("optimiser.step()", "pass")
    assert scores(grade(wrong)) == [0, 0]
    detached = grade(right.replace(".sum()", ".sum().detach()"))
    assert scores(detached) == [0, 10]
    assert "gradient" in detached.exercises[0].checks[0].failure.message


TALLY = """
class Tally:
    def __init__(self): self.counts = {}
    def __iadd__(self, word):
        self.counts[word] = self[word] + 1
        return self
    def __rmul__(self, n): return n * len(self.counts)
    def __getitem__(self, word): return self.counts.get(word, 0)
    def __eq__(self, other): return self.counts == other.counts
"""


def test_objects_are_compared_copied_and_added_to_whatever_they_build_on(toy):
    body = """
        import copy
        tally = student.Tally()
        before = copy.deepcopy(tally)
        tally += "a"
        assert (before["a"], tally["a"]) == (0, 1) and issubclass(student.Tally, student.Tally)
        assert np.float64(2) * tally == 2
        assert before == student.Tally() and before != tally and tally != 1"""
    on_a_dict = """
class Tally(dict):
    def __missing__(self, word): return 0
    def __rmul__(self, n): return n * len(self)
    def __iadd__(self, word):
        self[word] += 1
        return self
"""
    grade = toy(TALLY, [("Tally", body)], {"Tally": ""})
    assert scores(grade(TALLY)) == scores(grade(on_a_dict)) == [10]
    for wrong in ("True", "self is other"):
        assert scores(grade(TALLY.replace("self.counts == other.counts", wrong))) == [0]


def test_a_tree_may_have_other_nodes_and_another_shape(toy):
    right = """
from types import SimpleNamespace as Node
def tree(xs):
    m = len(xs) // 2
    return Node(key=xs[m], left=tree(xs[:m]), right=tree(xs[m + 1 :])) if xs else None
"""
    body = """
        def keys(node):
            return [] if node is None else [*keys(node.left), node.key, *keys(node.right)]
        assert keys(student.tree([1, 2, 3, 4])) == [1, 2, 3, 4]"""
    named = "from collections import namedtuple\nNode = namedtuple('Node', 'key left right')"
    grade = toy(right, [("tree", body)], {"tree": "many_answers = true"})
    assert scores(grade(right.replace("len(xs)", "(len(xs) - 1)"))) == [10]
    assert scores(grade(right.replace("from types import SimpleNamespace as Node", named))) == [10]
    assert scores(grade(right.replace("m + 1", "m + 2"))) == [0]


def test_a_dicts_keys_are_a_set(toy):
    right = "def words(text): return set(text.split())"
    grade = toy(right, [("words", "assert student.words('a b a') == {'a', 'b'}")], {"words": ""})
    assert scores(grade("def words(text): return dict.fromkeys(text.split()).keys()")) == [10]


def test_scikit_learns_tools_take_an_estimator_and_a_check_can_ask_for_sparseness(toy):
    right = """
        from scipy.sparse import csr_array
        from sklearn.linear_model import Ridge
        def model(): return Ridge(alpha=1e-6)
        def thin(rows): return csr_array(rows)"""
    model = """
        from sklearn.model_selection import cross_val_score
        x = np.arange(4.0)
        assert cross_val_score(student.model(), x[:, None], x, cv=2).min() > 0.99"""
    thin = """
        from scipy.sparse import issparse
        assert issparse(student.thin([[0, 1]]))"""
    checks = [("model", model), ("thin", thin)]
    grade = toy(right, checks, {"model": "", "thin": ""}, ["numpy", "scipy", "sklearn"])
    assert not lost(grade(right))
    assert scores(grade(right.replace("1e-6", "10").replace("csr_array(rows)", "rows"))) == [0, 0]


def test_a_stand_in_for_a_base_class_calls_the_subclasss_methods(toy):
    right = """
        class Plain:
            def fit(self, y):
                self.w = 0
                for _ in range(2): self.w += self.step(y)
                return self
            def step(self, y): return y - self.w
        class Damped(Plain):
            def step(self, y): return super().step(y) / 2"""
    checks = [("Plain", "assert student.Plain().fit(8).w == 8")]
    checks += [("Damped", "assert student.Damped().fit(8).w == 6")]
    grade = toy(right, checks, {"Plain": "", "Damped": ""})
    wrong_base = right.replace("range(2)", "range(0)")
    assert scores(grade(wrong_base)) == [0, 10]
    assert scores(grade(wrong_base.replace("/ 2", "/ 4"))) == [0, 0]


def test_a_check_can_tell_a_copy_from_an_argument_that_may_change(toy):
    right, body = (
        "def fresh(x): return x.copy()",
        "x = np.ones(2); assert student.fresh(x) is not x",
    )
    grade = toy(right, [("fresh", body)], {"fresh": "changes_arguments = true"})
    assert [scores(grade(each)) for each in (right, "def fresh(x): return x")] == [[10], [0]]
