"""The hidden checks of two rings."""

from pathlib import Path

from points import load

from autograder import check


@check("train", weight=4)
def test_unseen_points(student):
    """The model labels 95% of the unseen points rightly."""
    X, y = load(Path(__file__).parent / "hidden_data" / "test.csv")
    accuracy = (student.train()(X).argmax(dim=1) == y).float().mean()
    assert accuracy >= 0.95, f"It labels {accuracy:.0%} of them rightly."
