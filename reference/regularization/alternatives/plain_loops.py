"""Lists and loops, with no NumPy at all."""


def dot(a, b):
    return sum(p * q for p, q in zip(a, b, strict=True))


def complexity(w, p):
    total = 0
    for weight in w:
        total += abs(weight) ** p
    return total


def regularized_cost(X, y, w, lam, p):
    return sum((y[i] - dot(X[i], w)) ** 2 for i in range(len(X))) + lam * complexity(w, p)


def fit_ridge(X, y, lam):
    columns = list(zip(*X, strict=True))
    rows = [[dot(a, b) for b in columns] + [dot(a, y)] for a in columns]
    for i in range(len(rows)):
        rows[i][i] += lam
    for i in range(len(rows)):
        rows[i] = [value / rows[i][i] for value in rows[i]]
        for k in range(len(rows)):
            if k != i:
                rows[k] = [a - rows[k][i] * b for a, b in zip(rows[k], rows[i], strict=True)]
    return [row[-1] for row in rows]


def ridge_gradient(X, y, w, lam):
    gradient = [2 * lam * weight for weight in w]
    for i in range(len(X)):
        error = dot(X[i], w) - y[i]
        for j in range(len(w)):
            gradient[j] += 2 * error * X[i][j]
    return gradient


def fit_ridge_gd(X, y, lam, w0, alpha, steps):
    w = list(w0)
    for _ in range(steps):
        gradient = ridge_gradient(X, y, w, lam)
        for j in range(len(w)):
            w[j] -= alpha * gradient[j]
    return w


def soft_threshold(z, t):
    if not isinstance(z, int | float):
        return [soft_threshold(value, t) for value in z]
    if z > t:
        return z - t
    if z < -t:
        return z + t
    return 0


def fit_lasso(X, y, lam):
    w = [0] * len(X[0])
    for _ in range(200):
        for j in range(len(w)):
            w[j] = 0
            pull = sum(X[i][j] * (y[i] - dot(X[i], w)) for i in range(len(X)))
            w[j] = soft_threshold(pull, lam / 2) / sum(row[j] ** 2 for row in X)
    return w
