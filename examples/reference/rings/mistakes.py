"""Wrong models that learners train."""

import torch
from points import load

from autograder import mistake


@mistake("train", "Without a non-linearity, any number of layers draws one straight line.")
def linear_layers():
    X, y = load("data/train.csv")
    model = torch.nn.Sequential(torch.nn.Linear(2, 16), torch.nn.Linear(16, 2))
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    for _ in range(30):
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(model(X), y).backward()
        optimizer.step()
    return model
