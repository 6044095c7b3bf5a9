"""Made-up points in the plane, on an inner ring (label 0) and an outer ring (label 1)."""

import numpy as np
import torch


def load(path):
    """`(X, y)`: floats of shape (N, 2), and labels of shape (N,)."""
    table = torch.tensor(np.loadtxt(path, delimiter=",", skiprows=1), dtype=torch.float32)
    return table[:, :2], table[:, 2].long()
