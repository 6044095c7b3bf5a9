"""Lists and loops, with no NumPy at all."""


def dot(a, b):
    return sum(p * q for p, q in zip(a, b, strict=True))


def add_bias(X):
    return [[1, *row] for row in X]


def predict(X, w):
    return [dot(row, w) for row in X]


def train_loss(X, y, w):
    total = 0
    for i in range(len(X)):
        total += (y[i] - dot(X[i], w)) ** 2
    return total / len(X)


def fit_univariate(x, y):
    mean_x, mean_y = sum(x) / len(x), sum(y) / len(y)
    centred = [value - mean_x for value in x]
    slope = dot(centred, y) / dot(centred, centred)
    return mean_y - slope * mean_x, slope


def normal_equation(X, y):
    columns = list(zip(*X, strict=True))
    rows = [[dot(a, b) for b in columns] + [dot(a, y)] for a in columns]
    for i in range(len(rows)):
        rows[i] = [value / rows[i][i] for value in rows[i]]
        for k in range(len(rows)):
            if k != i:
                rows[k] = [a - rows[k][i] * b for a, b in zip(rows[k], rows[i], strict=True)]
    return [row[-1] for row in rows]


def loss_gradient(X, y, w):
    scores = predict(X, w)
    return [
        2 * sum((scores[i] - y[i]) * X[i][j] for i in range(len(X))) / len(X) for j in range(len(w))
    ]


def gradient_descent(gradient, w0, alpha, steps):
    w = list(w0)
    while steps > 0:
        slope = gradient(w)
        w = [w[j] - alpha * slope[j] for j in range(len(w))]
        steps -= 1
    return w


def fit_gradient_descent(X, y, w0, alpha, steps):
    return gradient_descent(lambda w: loss_gradient(X, y, w), w0, alpha, steps)


def lms_update(X, y, w, alpha):
    errors = [y[i] - dot(X[i], w) for i in range(len(X))]
    return [w[j] + alpha * dot(errors, [row[j] for row in X]) for j in range(len(w))]


def fit_sgd(X, y, w0, alpha, epochs):
    w = list(w0)
    for _ in range(epochs):
        for i in range(len(X)):
            error = y[i] - dot(X[i], w)
            for j in range(len(w)):
                w[j] += alpha * error * X[i][j]
    return w
