"""A class, the tightest clipping that the task suggests, float labels and printing."""

import numpy as np

EPSILON = 1e-5


class Classifier:
    def __init__(self, weights):
        self.weights = np.array(weights, dtype=float)
        self.history = []

    def fit(self, X, y, rate, steps):
        while len(self.history) < steps:
            self.weights -= rate * cross_entropy_gradient(X, y, self.weights)
            self.history.append(cross_entropy(X, y, self.weights))
        print("losses:", self.history[-3:])
        return self


def sigmoid(z, limit=20):
    return 1.0 / (1.0 + np.e ** -np.clip(z, -limit, limit))


def sigmoid_derivative(z):
    g = sigmoid(z)
    return g - g**2


def predict_proba(X, w):
    return sigmoid(w[0] + np.sum(X[:, 1:] * w[1:], axis=1))


def predict(X, w, cutoff=0.5):
    labels = np.zeros(len(X))
    labels[predict_proba(X, w) >= cutoff] = 1
    return labels


def risk_cutoff(cost_fp, cost_fn):
    return 1 - cost_fn / (cost_fn + cost_fp)


def squared_loss_update(X, y, w, alpha):
    h = predict_proba(X, w)
    return w + alpha * (y - h) @ np.diag(h * (1 - h)) @ X


def cross_entropy(X, y, w):
    h = np.clip(predict_proba(X, w), EPSILON, 1 - EPSILON)
    return float(-(y @ np.log(h) + (1 - y) @ np.log(1 - h)) / len(y))


def cross_entropy_gradient(X, y, w):
    return (predict_proba(X, w) - y) @ X / X.shape[0]


def fit_logistic(X, y, w0, alpha=0.1, steps=1000):
    return Classifier(w0).fit(X, y, alpha, steps).weights


def fit_one_vs_rest(X, y, alpha=0.1, steps=1000):
    start = np.zeros(X.shape[1])
    models = {float(c): fit_logistic(X, y == c, start, alpha, steps) for c in sorted(set(y))}
    return tuple(models), list(models.values())


def predict_one_vs_rest(X, classes, W):
    labels, best = np.zeros(len(X)), np.zeros(len(X))
    for label, w in zip(classes, W, strict=True):
        h = predict_proba(X, w)
        labels[h > best] = label
        best = np.maximum(best, h)
    return labels
