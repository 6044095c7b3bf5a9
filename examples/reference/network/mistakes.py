"""Wrong layers and steps that learners write."""

from autograder import mistake


@mistake("affine_backward", "The bias is added to every row, so its gradient is their sum.")
def mean_for_sum(dout, cache):
    x, w = cache
    return dout @ w.T, x.T @ dout, dout.mean(axis=0)


@mistake("step", "You build a new dict, and the caller's `params` stay as they were.")
def new_dict(params, gradients, rate):
    return {name: params[name] - rate * gradients[name] for name in params}
