"""An affine layer. `x` has shape (N, D), `w` has shape (D, M) and `b` has shape (M,)."""


def affine_forward(x, w, b):
    """Return `(out, cache)`: `out` is x w + b, and `cache` is whatever your backward pass needs."""
    return x @ w + b, (x, w)


def affine_backward(dout, cache):
    """Return `(dx, dw, db)`, given the gradient for `out` and your forward pass's `cache`."""
    x, w = cache
    return dout @ w.T, x.T @ dout, dout.sum(axis=0)
