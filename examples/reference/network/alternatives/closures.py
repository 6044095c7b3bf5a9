"""All in one module. The cache is the backward pass itself."""

import numpy as np


def affine_forward(x, w, b):
    def backward(dout):
        return np.dot(dout, w.T), np.einsum("nd,nm->dm", x, dout), sum(dout)

    return np.dot(x, w) + b, backward


def affine_backward(dout, cache):
    return cache(dout)


def loss_and_gradients(params, X, Y):
    gradients = {}
    scores, first = affine_forward(X, params["w1"], params["b1"])
    out, second = affine_forward(np.tanh(scores), params["w2"], params["b2"])
    dhidden, gradients["w2"], gradients["b2"] = affine_backward(out - Y, second)
    _, gradients["w1"], gradients["b1"] = affine_backward(dhidden / np.cosh(scores) ** 2, first)
    return 0.5 * np.linalg.norm(out - Y) ** 2, gradients


def step(params, gradients, rate):
    params.update({name: params[name] - rate * gradients[name] for name in gradients})
