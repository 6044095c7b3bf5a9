"""Lists and loops, with no NumPy at all."""


def score(row, w):
    total = 0.0
    for j in reversed(range(len(w))):
        total += row[j] * w[j]
    return total


def threshold(z):
    try:
        return [threshold(value) for value in z]
    except TypeError:
        return 0 if z < 0 else 1


def classify(X, w):
    return [threshold(score(row, w)) for row in X]


def perceptron_update(x, y, w, alpha):
    error = y - threshold(score(x, w))
    return [w[j] + alpha * error * x[j] for j in range(len(w))]


def fit_perceptron(X, y, w0, alpha, max_epochs):
    w, updates, epoch, done = list(w0), 0, 0, False
    while epoch < max_epochs and not done:
        done = True
        for i in range(len(X)):
            new = perceptron_update(X[i], y[i], w, alpha)
            if new != w:
                w, updates, done = new, updates + 1, False
        epoch += 1
    return [w, updates]


def to_signed(y):
    return [{0: -1, 1: 1}[label] for label in y]


def classify_signed(X, w):
    return tuple(-1 if score(row, w) < 0 else 1 for row in X)


def margins(X, y_signed, w):
    return [score(X[i], w) * y_signed[i] for i in range(len(X))]


def decision_boundary(w, x1):
    slope, intercept = -w[1] / w[2], -w[0] / w[2]
    return [slope * value + intercept for value in x1]
