"""The public checks of the two-layer network."""

import numpy as np

from autograder import assert_close, check

X, W, B = np.array([[1.0, 2.0]]), np.array([[1.0], [3.0]]), np.array([1.0])


@check("affine_forward")
def test_one_row_forwards(student):
    """1·1 + 2·3 + 1 is 8."""
    out, _ = student.affine_forward(X, W, B)
    assert_close(out, [[8]])


@check("affine_backward")
def test_one_row_backwards(student):
    """A gradient of 2 flows back to the inputs, the weights and the bias."""
    _, cache = student.affine_forward(X, W, B)
    assert_close(student.affine_backward(np.array([[2.0]]), cache), ([[2, 6]], [[2], [4]], [2]))


@check("loss_and_gradients")
def test_only_a_bias(student):
    """With no weights, the network answers with its last bias."""
    params = {"w1": 0 * W, "b1": 0 * B, "w2": np.zeros((1, 1)), "b2": 4 * B}
    loss, gradients = student.loss_and_gradients(params, X, np.array([[1.0]]))
    assert_close(loss, 4.5)
    assert_close(gradients["b2"], [3])


@check("step")
def test_one_weight(student):
    """A weight of 1 with a gradient of 2 becomes 0.5, at a rate of 0.25."""
    params = {"w": np.array([1.0])}
    student.step(params, {"w": np.array([2.0])}, rate=0.25)
    assert_close(params["w"], [0.5])
