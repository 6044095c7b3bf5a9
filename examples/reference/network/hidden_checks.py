"""The hidden checks of the two-layer network. None of them looks inside a cache."""

from hypothesis import given, settings
from hypothesis import strategies as st

from autograder import assert_close, check
from autograder.strategies import numbers, sizes


@st.composite
def layers(draw):
    """`((x, w, b), dout)`."""
    n, d, m = (draw(sizes(1, 5)) for _ in range(3))
    return (draw(numbers(n, d)), draw(numbers(d, m)), draw(numbers(m))), draw(numbers(n, m))


@st.composite
def networks(draw):
    """`(params, X, Y)`."""
    n, d, h, m = (draw(sizes(1, 4)) for _ in range(4))
    shapes = {"w1": (d, h), "b1": (h,), "w2": (h, m), "b2": (m,)}
    params = {name: draw(numbers(*shape, low=-1, high=1)) for name, shape in shapes.items()}
    return params, draw(numbers(n, d, low=-1, high=1)), draw(numbers(n, m))


@check("affine_forward", weight=3)
@settings(max_examples=20)
@given(layer=layers())
def test_forwards(student, solution, layer):
    """The output is x w + b."""
    inputs, _ = layer
    assert_close(student.affine_forward(*inputs)[0], solution.affine_forward(*inputs)[0])


@check("affine_backward", weight=3)
@settings(max_examples=20)
@given(layer=layers())
def test_backwards(student, solution, layer):
    """The gradients are right, given your own cache."""
    inputs, dout = layer
    yours = student.affine_backward(dout, student.affine_forward(*inputs)[1])
    assert_close(yours, solution.affine_backward(dout, solution.affine_forward(*inputs)[1]))


@check("loss_and_gradients", weight=3)
@settings(max_examples=20)
@given(network=networks())
def test_backpropagation(student, solution, network):
    """The loss and all four gradients are right."""
    assert_close(student.loss_and_gradients(*network), solution.loss_and_gradients(*network))


@check("step", weight=3)
@settings(max_examples=20)
@given(network=networks(), rate=numbers(low=0.25, high=1))
def test_in_place(student, solution, network, rate):
    """Every entry of the caller's `params` moves."""
    params, gradients = network[0], solution.loss_and_gradients(*network)[1]
    moved = {name: params[name] - rate * gradients[name] for name in params}
    student.step(params, gradients, rate)
    assert_close(params, moved)
