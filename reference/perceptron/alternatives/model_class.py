"""A class with a separate bias, float labels, extra arguments and printing."""

import numpy as np


class Perceptron:
    def __init__(self, weights, rate=1.0):
        self.bias, self.weights, self.rate = float(weights[0]), weights[1:].copy(), rate
        self.mistakes = []

    def activation(self, inputs):
        return inputs[..., 1:] @ self.weights + self.bias

    def learn(self, x, label):
        error = label - threshold(self.activation(x))
        self.weights += self.rate * error * x[1:]
        self.bias += self.rate * error
        return abs(error)

    def vector(self):
        return np.r_[self.bias, self.weights]


def threshold(z, at_zero=1.0):
    return np.heaviside(z, at_zero)


def classify(X, w):
    return threshold(Perceptron(w).activation(X))


def perceptron_update(x, y, w, alpha=1.0):
    model = Perceptron(w, alpha)
    model.learn(x, y)
    return model.vector()


def fit_perceptron(X, y, w0, alpha=1.0, max_epochs=100):
    model = Perceptron(w0, alpha)
    for epoch in range(max_epochs):
        model.mistakes.append(sum(map(model.learn, X, y)))
        print(f"epoch {epoch}: {model.mistakes[-1]} mistakes")
        if not model.mistakes[-1]:
            break
    return model.vector(), sum(model.mistakes)


def to_signed(y):
    return np.array([-1.0, 1.0])[np.asarray(y, dtype=int)]


def classify_signed(X, w):
    return to_signed(classify(X, w))


def margins(X, y_signed, w):
    return np.multiply(y_signed, Perceptron(w).activation(X))


def decision_boundary(w, x1):
    bias, first, second = w
    return (-bias - first * np.asarray(x1)) / second
