from autograder.course.variants import stub_module
from autograder.reports.dashboard import Dashboard
from autograder.reports.groups import failure_groups

SUMS = ["return np.sum((X @ w - y) ** 2)", "r = y - X.dot(w)\nreturn r.dot(r)"]


def test_groups_follow_behaviour_with_the_commonest_first(book_of, module):
    bodies = {"s001": "return np.cos(y @ X @ w)", "s002": SUMS[0], "s003": SUMS[1]}
    book = book_of({student: module(train_loss=body) for student, body in bodies.items()})
    sums, odd = failure_groups(book.standings())
    assert (sums.exercise, sums.members, odd.members) == ("train_loss", ("s002", "s003"), ("s001",))
    assert sums.key == sums.diagnosis.kind
    assert sums.example.function == "train_loss"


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
    assert [group.members for group in board.lessons] == [("s002", "s003")]
    assert [group.members for group in board.undiagnosed] == [("s004",)]
    assert board.hardest[0].task.name == "train_loss"
    assert board.hardest[0].states == {"right": 1, "wrong": 3, "blank": 2}
    assert [bar for bar in board.spread if bar[1]] == [("0", 2), ("27", 3), ("30", 1)]
    assert (board.median, board.full_marks) == (27, 1)
    assert list(board.troubles) == ["s007"]
    assert board.unmarked.total() == 1
