import re

from msgspec.structs import replace

from autograder.course.variants import stub_module
from autograder.reports.dashboard import Dashboard
from autograder.reports.groups import failure_groups

SUMS = ["return np.sum((X @ w - y) ** 2)", "r = y - X.dot(w)\nreturn r.dot(r)"]


def test_groups_follow_behaviour_with_the_commonest_first(book_of, module):
    bodies = {"s001": "return np.cos(y @ X @ w)", "s002": SUMS[0], "s003": SUMS[1]}
    book = book_of({student: module(train_loss=body) for student, body in bodies.items()})
    sums, odd = failure_groups(book.standings())
    assert (sums.exercise, sums.members, odd.members) == ("train_loss", ["s002", "s003"], ["s001"])


def test_a_heading_is_true_of_every_member(book_of, module):
    bodies = ["return ww", "return XX", "return np.mean((X @ w - y) ^ 2)", "return len(5)"]
    book = book_of({f"s{n}": module(train_loss=body) for n, body in enumerate(bodies)})
    for group in failure_groups(book.standings()):
        assert not re.search(r"\byour?\b", group.heading, re.IGNORECASE)
        assert len(group.members) == 1 or not re.search("ww|XX|len|xor", group.heading)
        assert not {"s2", "s3"} <= set(group.members)


def test_results_without_a_cause_get_a_heading_only_if_all_were_told_the_same(book_of, module):
    def uncaused(result):
        plain = (replace(e, cause=None, behaviour=e.behaviour and "same") for e in result.exercises)
        return replace(result, exercises=tuple(plain))

    book = book_of({"s1": module(predict="return ww"), "s2": module(predict="return XX")}, uncaused)
    assert "ww" in failure_groups([book.standing("s1")])[0].heading
    assert "ww" not in failure_groups(book.standings())[0].heading


def test_the_class_is_summed_up(book_of, module, linear):
    book = book_of(
        {
            "s001": module("It scales."),
            "s002": module(train_loss=SUMS[0]),
            "s003": module(train_loss=SUMS[1]),
            "s004": module(train_loss="return np.cos(y @ X @ w)"),
            "s005": stub_module(linear),
            "s006": stub_module(linear),
            "s007": {"work.ipynb": ""},
        }
    )
    board = Dashboard(book.outline, book.standings())
    assert [group.members for group in board.lessons] == [["s002", "s003"]]
    assert [group.members for group in board.undiagnosed] == [["s004"]]
    assert board.hardest[0].task.name == "train_loss"
    assert board.hardest[0].states == {"right": 1, "wrong": 3, "blank": 2}
    assert [bar for bar in board.spread if bar[1]] == [("0", 2), ("27", 3), ("30", 1)]
    assert (board.median, board.full_marks) == (27, 1)
    assert list(board.troubles) == ["s007"]
    assert board.unmarked.total() == 1
