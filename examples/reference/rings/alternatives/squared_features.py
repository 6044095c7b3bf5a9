"""A module of one's own, on squared features, trained by L-BFGS."""

import torch
from points import load
from torch import nn


class Quadratic(nn.Module):
    def __init__(self):
        super().__init__()
        self.linear = nn.Linear(2, 2)

    def forward(self, X):
        return self.linear(X**2)


def train():
    X, y = load("data/train.csv")
    model = Quadratic()
    optimizer = torch.optim.LBFGS(model.parameters(), line_search_fn="strong_wolfe")

    def loss():
        optimizer.zero_grad()
        value = nn.CrossEntropyLoss()(model(X), y)
        value.backward()
        return value

    optimizer.step(loss)
    return model.eval()
