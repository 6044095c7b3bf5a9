"""The public checks of two rings."""

from points import load

from autograder import check


@check("train")
def test_training_points(student):
    """The model labels 90% of the training points rightly."""
    X, y = load("data/train.csv")
    accuracy = (student.train()(X).argmax(dim=1) == y).float().mean()
    assert accuracy >= 0.9, f"It labels {accuracy:.0%} of them rightly."
