"""A two-layer network: affine, tanh, affine. `params` is a dict of w1, b1, w2 and b2."""

import numpy as np
from layers import affine_backward, affine_forward


def loss_and_gradients(params, X, Y):
    """Return the sum of the squared errors, halved, and its gradients in a dict like `params`."""
    scores, first = affine_forward(X, params["w1"], params["b1"])
    hidden = np.tanh(scores)
    out, second = affine_forward(hidden, params["w2"], params["b2"])
    errors = out - Y
    dhidden, dw2, db2 = affine_backward(errors, second)
    _, dw1, db1 = affine_backward(dhidden * (1 - hidden**2), first)
    return np.sum(errors**2) / 2, {"w1": dw1, "b1": db1, "w2": dw2, "b2": db2}


def step(params, gradients, rate):
    """Move every entry of `params` against its gradient, in place. Return nothing."""
    for name in params:
        params[name] -= rate * gradients[name]
