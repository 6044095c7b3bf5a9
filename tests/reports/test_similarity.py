import random

import pytest

from autograder.course.variants import stub_module
from autograder.reports.similarity import matches_of, rank_class
from tests.reports.disguises import as_notebook, partly, renamed, reordered

ONE_LINERS = {
    "add_bias": ["np.hstack((np.ones((X.shape[0], 1)), X))", "np.c_[np.ones(len(X)), X]"],
    "predict": ["np.dot(X, w)", "X.dot(w)"],
    "train_loss": ["np.sum((np.dot(X, w) - y) ** 2) / len(y)", "((X @ w - y) ** 2).mean()"],
    "fit_univariate": ["np.polyfit(x, y, 1)[::-1]"],
    "normal_equation": ["np.linalg.inv(X.T @ X) @ X.T @ y", "np.linalg.pinv(X) @ y"],
    "loss_gradient": ["2 / X.shape[0] * np.dot(X.T, np.dot(X, w) - y)", "2*(X@w - y) @ X / len(X)"],
    "lms_update": ["w + alpha * np.dot(X.T, y - np.dot(X, w))", "w + alpha * (y - X @ w) @ X"],
}
DESCENT = "w = w0.copy()\nfor _ in range(steps):\n    w -= alpha * {}\nreturn w"
LOOPS = {
    "gradient_descent": DESCENT.format("gradient(w)"),
    "fit_gradient_descent": DESCENT.format("loss_gradient(X, y, w)"),
}


@pytest.fixture
def textbook(module):
    """Students 0 and 1 happen to choose the same line for every exercise."""

    def textbook(number):
        choose = random.Random(max(number, 1)).choice
        lines = {name: f"return {choose(ways)}" for name, ways in ONE_LINERS.items()}
        return module(**(lines | LOOPS))

    return textbook


def names(ranking):
    return [(pair.first, pair.second) for pair in ranking.pairs]


@pytest.mark.parametrize("size", [2, 5, 12])
def test_textbook_answers_and_stubs_are_not_flagged(book_of, textbook, linear, size):
    works = {f"s{n:03}": textbook(n) for n in range(size)}
    works |= dict.fromkeys(["stub1", "stub2"], stub_module(linear))
    works |= dict.fromkeys(["lecture1", "lecture2"], linear.source)
    assert rank_class(book_of(works)).pairs == []


def test_disguises_change_nothing(book_of, textbook, linear):
    source = linear.alternatives["plain_loops"]
    hidden = reordered(renamed(source, linear.names))
    works = {"s001": source, "s002": source, "s003": hidden, "s004": as_notebook(hidden)}
    ranking = rank_class(book_of(works | {f"t{n}": textbook(n) for n in range(10)}))
    assert [circle.students for circle in ranking.striking] == [list(works)]
    assert len(ranking.pairs) == 6
    assert len({pair.similarity for pair in ranking.pairs}) == 1


def test_a_partial_copy_is_found_among_other_styles(book_of, textbook, linear):
    source, taken = linear.alternatives["plain_loops"], ["normal_equation", "fit_sgd"]
    copy = renamed(partly(textbook(0), source, taken, linear.names), linear.names)
    book = book_of({**linear.alternatives, "s001": copy, "s002": textbook(1)})
    ranking = rank_class(book)
    assert names(ranking) == [("plain_loops", "s001")]
    matches = matches_of(ranking.pairs[0], ranking, book)
    assert {match.name for match in matches[:2]} == set(taken)
    assert all(side.marked for match in matches for side in match.sides)


def test_several_who_share_one_function_are_one_circle_that_chance_may_explain(
    book_of, textbook, linear
):
    source = linear.alternatives["plain_loops"]
    readers = {
        f"s{n}": partly(textbook(n), source, ["normal_equation"], linear.names) for n in (2, 3, 4)
    }
    book = book_of(readers | {f"t{n}": linear.source for n in range(14)})
    ranking = rank_class(book)
    [circle] = ranking.ordinary
    assert (ranking.striking, circle.students, ranking.size) == ([], list(readers), 17)
    holders = {match.name: match.holders for match in matches_of(circle.pairs[0], ranking, book)}
    assert holders["normal_equation"] == 3


def test_what_much_of_the_class_has_is_no_evidence(book_of, linear):
    works = {f"s{n:03}": linear.alternatives["plain_loops"] for n in range(6)}
    assert rank_class(book_of(works)).pairs == []


def test_unusual_wrong_answers_count_and_typical_ones_do_not(book_of, module, linear):
    typical = {"train_loss": "return np.sum((X @ w - y) ** 2)", "predict": "return X * w"}
    works = {
        "s001": module(predict="return np.cos(X @ w)", train_loss="return np.cos(y @ X @ w)"),
        "s002": module(
            predict="z = X @ w\nreturn np.cos(z)", train_loss="z = y @ X\nreturn np.cos(z @ w)"
        ),
        "s003": module(**typical),
        "s004": module(**typical),
        **dict.fromkeys(["s005", "s006"], module(**dict.fromkeys(linear.names, "print(1)"))),
    }
    book = book_of(works)
    ranking = rank_class(book)
    assert names(ranking) == [("s001", "s002")]
    matches = matches_of(ranking.pairs[0], ranking, book)
    wrong = {m.example.function: m.holders for m in matches if m.is_wrong_answer}
    assert wrong == {"predict": 2, "train_loss": 2}
