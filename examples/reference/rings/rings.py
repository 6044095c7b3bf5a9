"""Two rings, which no straight line separates."""

import torch
from points import load


def train() -> torch.nn.Module:
    """A model that maps points of shape (N, 2) to scores of shape (N, 2), one for each label.

    It must give the right label the higher score for 95% of some points that you can't see.
    """
    X, y = load("data/train.csv")
    # BEGIN SOLUTION
    model = torch.nn.Sequential(torch.nn.Linear(2, 16), torch.nn.Tanh(), torch.nn.Linear(16, 2))
    optimizer = torch.optim.Adam(model.parameters(), lr=0.1)
    for _ in range(60):
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(model(X), y).backward()
        optimizer.step()
    return model
    # END SOLUTION
