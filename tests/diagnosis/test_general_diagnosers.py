"""With no mistakes listed, each fault is named, and a near flaw of it isn't."""

import pytest

ROWS = "the number of rows of `X`"
BRACKETS = "a bracket that is missing or in the wrong place"
LOSS = "np.mean((X @ w - y) ** 2)"


def descent(update="w - alpha * gradient(w)", rounds="steps", start="w0"):
    return f"w = {start}\nfor t in range({rounds}):\n  w = {update}\nreturn w"


FAULTS = {
    "linear_regression": [
        ("train_loss", f"return {LOSS} / 2", "factor:multiplied by 1/2"),
        ("train_loss", f"return {LOSS} * 1.37", "factor:multiplied by 1.37"),
        ("train_loss", f"return {LOSS} * len(y)", f"factor:multiplied by {ROWS}"),
        ("train_loss", f"return -{LOSS}", "factor:given the opposite sign"),
        ("train_loss", f"return {LOSS} + 3", "offset:3"),
        ("train_loss", f"return {LOSS} ** 0.5", "root"),
        ("train_loss", f"return {LOSS} ** 2", "square"),
        (
            "train_loss",
            "return np.linalg.norm(X @ w - y)",
            f"root+factor:multiplied by the root of {ROWS}",
        ),
        ("train_loss", f"return round({LOSS}, 2)", "rounded"),
        ("train_loss", "return (X @ w - y) ** 2", "not_averaged"),
        ("train_loss", "return np.mean((X @ w - y[:, None]) ** 2)", "broadcast:`X` and `y`"),
        ("train_loss", "return np.sum((X @ w - y)[:-1] ** 2) / len(y)", "no_last:`X` and `y`"),
        ("train_loss", "return np.mean(X @ w - y)", "mutant:train_loss:a missing power"),
        ("train_loss", "return np.mean(X @ w - y) ** 2", f"mutant:train_loss:{BRACKETS}"),
        (
            "train_loss",
            "return np.sum((X @ w - y) ** 2) / (len(y) - 1)",
            f"factor:multiplied by n/(n − 1), where n is {ROWS}",
        ),
        ("train_loss", "return 7", "constant"),
        ("train_loss", f"print({LOSS})", "none"),
        ("train_loss", "return np.log(-1)", "not_finite"),
        ("train_loss", "return np.mean((X @ w - y) ^ 2)", "raised:TypeError:xor"),
        ("train_loss", f"return str({LOSS})", "as_text"),
        ("train_loss", "y -= X @ w\nreturn np.mean(y**2)", "changed"),
        ("predict", "return X[:, 1:] @ w[1:]", "first_left_out:`w`"),
        ("predict", "return (X @ w)[:, None]", "misshapen"),
        ("predict", "return X * w", "rows_not_summed"),
        (
            "predict",
            "return X @ w + (X.shape[1] > 2) * w[0] ** 2",
            "when:`X` has more than two columns",
        ),
        ("add_bias", "return X + 1", "wrong_shape"),
        ("fit_univariate", "return np.polyfit(x, y, 1)", "reversed"),
        ("fit_univariate", "return [y.max(), np.polyfit(x, y, 1)[0]]", "part:the first entry"),
        ("lms_update", "return alpha * X.T @ (y - X @ w)", "minus:`w`"),
        (
            "lms_update",
            "return w + alpha * X.T @ (y - X @ w) / len(y)",
            f"scaled:`alpha` divided by {ROWS}",
        ),
        ("gradient_descent", descent(rounds="steps - 1"), "one_less:`steps`"),
        ("gradient_descent", descent(rounds="steps + 1"), "one_more:`steps`"),
        ("gradient_descent", descent(rounds="min(steps, 3)"), "stops_early:`steps`"),
        ("gradient_descent", descent("w - gradient(w)"), "ignored:`alpha`"),
        ("gradient_descent", descent(start="0 * w0"), "zeros:`w0`"),
        ("gradient_descent", descent(start="np.random.rand(len(w0))"), "start:`steps`"),
        (
            "gradient_descent",
            descent("w + alpha * gradient(w)", "steps + 1"),
            "scaled:`alpha` given the opposite sign+one_more:`steps`",
        ),
        (
            "fit_sgd",
            "for _ in range(epochs):\n  for i in np.random.permutation(len(y)):\n"
            "    w0 = w0 + alpha * (y[i] - X[i] @ w0) * X[i]\nreturn w0",
            "shuffled:`X` and `y`",
        ),
    ],
    "logistic_regression": [
        ("sigmoid", "return 1 / (1 + np.exp(-np.clip(z, -7, 7)))", "capped"),
        (
            "sigmoid",
            "return np.where(abs(z) > 6, z > 0, 1 / (1 + np.exp(-z)))",
            "where:`z` is far from 0",
        ),
        (
            "predict_proba",
            "return sigmoid(sigmoid(X @ w))",
            "mutant:predict_proba:`sigmoid` applied twice",
        ),
        ("sigmoid", "return 1 / (1 + 2.718 ** -np.clip(z, -500, 500))", "slightly_off"),
        ("predict", "return predict_proba(X, w)", "like:predict_proba"),
        ("predict", "return np.heaviside(predict_proba(X, w) - cutoff, 0.25)", "ties"),
        ("fit_one_vs_rest", "return np.unique(y)", "only_part:1"),
        ("predict_one_vs_rest", "return np.argmax(X @ W.T, 1)", "index_for_value:`classes`"),
    ],
    "model_selection": [
        ("empirical_loss", "return np.mean(loss(y_hat, y))", "swapped:`y` `y_hat`"),
        (
            "absolute_loss",
            "return np.abs(y - y_hat) * (1 + 9 * (y < y_hat))",
            "where:`y` is less than `y_hat`",
        ),
        ("k_fold_indices", "return np.array_split(np.arange(n), k + 1)", "parts"),
    ],
}

NEAR_MISSES = [
    ("train_loss", f"return {LOSS} / (2 if len(y) < 30 else 3)"),
    ("train_loss", f"return {LOSS} * len(y) * (1 + np.sin(w[0]) / 20)"),
    ("train_loss", f"return {LOSS} + 3 + w[0] / 10"),
    ("train_loss", f"return {LOSS} ** 0.51"),
    ("train_loss", "return np.median((X @ w - y) ** 4) + 1"),
    ("predict", "return X[:, 1:] @ w[1:] + w[0] / 7"),
    ("gradient_descent", descent("w - alpha * np.tanh(gradient(w))", "steps + (steps > 0)")),
]


@pytest.mark.parametrize(
    ("name", "exercise", "body", "kind"),
    [(name, *fault) for name, faults in FAULTS.items() for fault in faults],
    ids=[kind for faults in FAULTS.values() for *_, kind in faults],
)
def test_the_fault_is_named(result_of, name, exercise, body, kind):
    assert result_of(name, exercise, body).diagnosis.kind == kind


@pytest.mark.parametrize(("exercise", "body"), NEAR_MISSES)
def test_a_near_miss_gets_an_example_and_no_diagnosis(result_of, exercise, body):
    result = result_of("linear_regression", exercise, body)
    assert result.diagnosis is None
    assert result.failure.example.actual != result.failure.example.expected


def test_an_exception_is_told_with_its_cause_and_its_condition(result_of):
    body = "for _ in range(steps):\n  w = w0 = w0 - alpha * gradient(w0)\nreturn w"
    result = result_of("linear_regression", "gradient_descent", body)
    assert result.diagnosis.message.startswith(result.failure.message)
    assert "a loop or a branch that didn't run" in result.diagnosis.message
    assert result.diagnosis.message.endswith("only when `steps` is 0.")
    assert result.failure.example.arguments["steps"] == "0"


def test_a_function_without_end_is_told_so(result_of):
    result = result_of("linear_regression", "predict", "while True: pass")
    assert result.diagnosis.kind == "stopped:time"


@pytest.mark.parametrize("exercise", ["train_loss", "predict", "fit_one_vs_rest", "split_indices"])
@pytest.mark.parametrize(
    "junk",
    [
        "[]",
        "'text'",
        "{1: 2}",
        "len",
        "[[1], [2, [3]]]",
        "(None, None)",
        "np.zeros((0, 3))",
        "1e308",
    ],
)
def test_junk_is_graded_without_a_fault(result_of, exercise, junk):
    name = {"fit_one_vs_rest": "logistic_regression", "split_indices": "model_selection"}
    result = result_of(name.get(exercise, "linear_regression"), exercise, f"return {junk}")
    assert result.score == 0
    assert result.failure.message


@pytest.mark.parametrize(
    ("name", "exercise", "body", "words"),
    [
        (
            "model_selection",
            "map_hypothesis",
            "return np.argmax(np.round(likelihoods * priors, 12))",
            "rounded on the way",
        ),
        (
            "model_selection",
            "learning_curve",
            "curve = {m: error(fit(X_train[:m], y_train[:m]), X_test, y_test) for m in sizes}\n"
            "return list(curve.values())",
            "drops the repeats in `sizes`",
        ),
        (
            "perceptron",
            "decision_boundary",
            "return -(w[0] + w[1] * x1) / abs(w[2])",
            "an absolute value too many",
        ),
        (
            "perceptron",
            "decision_boundary",
            "return -(w[0] + w[1] * x1) / (w[2] + 1e-3)",
            "added to a denominator",
        ),
        (
            "linear_regression",
            "gradient_descent",
            descent("w0 - alpha * gradient(w)"),
            "`w0` in a place where its newest value belongs",
        ),
    ],
)
def test_a_stray_step_is_named(result_of, name, exercise, body, words):
    assert words in result_of(name, exercise, body).diagnosis.message


EARLY = (
    "for _ in range(steps):\n  g = ridge_gradient(X, y, w0, lam)\n"
    "  if np.linalg.norm(g) < {}: break\n  w0 = w0 - alpha * g\nreturn w0"
)
SPLIT = (
    "p = np.random.RandomState(seed).permutation(n)\n"
    "a, b = int(n * val_fraction), int(n * test_fraction)\nreturn "
)
KEPT = "kept = globals().setdefault('kept', [])\n"
TOLD = {
    "linear_regression": [
        ("predict", "return [v for v in X @ w if v]", "leaves out those that are 0"),
        ("predict", "return 2 * list(X @ w)", "twice as many values"),
        ("predict", "return np.sort(X @ w)[::-1]", "in another order"),
        ("predict", "return np.clip(X @ w, -70, 70)", "outside -70 to 70"),
        ("predict", "assert len(X) > len(w)\nreturn X @ w", "Your own `assert` rejects"),
        ("predict", "return (X.T if len(X) == len(w) else X) @ w", "when `X` is square"),
        ("loss_gradient", "return (X.T @ (X @ w - y))[:2] * 2 / len(y)", "the end is missing"),
        ("train_loss", f"return {LOSS} + w @ w / 100", "0.01 times the sum of the squares of `w`"),
        ("train_loss", f"{KEPT}kept.append({LOSS})\nreturn sum(kept)", "from earlier calls"),
        ("fit_univariate", "return np.polyfit(y, x, 1)[::-1]", "gives `x` the role of `y`"),
        (
            "fit_univariate",
            "b = np.corrcoef(x, y)[0, 1] * y.std() / x.std()\nreturn y.mean() - b * x.mean(), b",
            "only when all the values in `y` are the same",
        ),
        ("gradient_descent", descent("w - alpha * 0.9**t * gradient(w)"), "shrinks from round"),
        ("gradient_descent", descent(rounds="steps or 9"), "only when `steps` is 0"),
    ],
    "regularization": [
        ("fit_ridge_gd", EARLY.format(1e-4), "for a smaller `steps`"),
        ("fit_ridge_gd", EARLY.format(0.1), "for a smaller `steps`"),
        (
            "fit_ridge_gd",
            descent("w - alpha * ridge_gradient(X, y, w, lam).clip(-100, 100)"),
            "clipped when it is large",
        ),
        (
            "fit_ridge",
            "if not lam: raise ValueError\n"
            "return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)",
            "rejects what it should accept. This happens only when `lam` is 0.",
        ),
        ("soft_threshold", "return z * np.maximum(1 - t / np.abs(z), 0)", "`t` are both 0"),
    ],
    "model_selection": [
        ("empirical_loss", "return sum(loss(y, y_hat)[y != y_hat]) / len(y)", "are equal"),
        (
            "generalization_loss",
            "return sum(q * loss(*pair) for pair, q in dict(zip(zip(y, y_hat), p)).items())",
            "only once when it is repeated",
        ),
        ("split_indices", SPLIT + "p[: -a - b], p[-a - b : -b], p[-b:]", "a slice from −0"),
        ("split_indices", SPLIT + "p[b:], p[b : a + b], p[:b]", "Parts 1 and 2 share values"),
        ("split_indices", SPLIT + "np.split(p, [n // 2, n * 4 // 5])", "the same share"),
        (
            "cross_validate",
            "return sum(error(fit(X[t], y[t]), X[v], y[v]) for t, v in folds) / 5",
            "the length of `folds` and divided by 5",
        ),
    ],
}


@pytest.mark.parametrize(
    ("name", "exercise", "body", "words"),
    [(name, *fault) for name, faults in TOLD.items() for fault in faults],
    ids=[words for faults in TOLD.values() for *_, words in faults],
)
def test_it_is_told_how_and_when_an_answer_is_wrong(result_of, name, exercise, body, words):
    assert words in result_of(name, exercise, body).diagnosis.message


def test_a_missing_default_is_named(grade):
    module = "def squared_loss(y, y_hat, c): return c * (y - y_hat) ** 2"
    [result] = grade(module, "model_selection", only=["squared_loss"]).exercises
    assert "Give `c` the default value" in result.diagnosis.message
