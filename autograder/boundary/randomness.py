"""The global random generators, which a check may seed for the student's code."""

import random
import sys
from typing import Any

import numpy as np


def is_seeded(mentions: frozenset[str]) -> bool:
    """Whether a check with these names in its code seeds them."""
    return not mentions.isdisjoint(("seed", "manual_seed"))


def global_states() -> list[Any]:
    torch = sys.modules.get("torch")
    numpy_state = np.random.get_state(legacy=False)
    return [random.getstate(), numpy_state, torch and torch.get_rng_state().numpy()]


def set_global_states(states: list[Any]) -> None:
    python_state, numpy_state, torch_state = states
    if not 0 <= numpy_state["state"]["pos"] <= 624:  # NumPy takes it on trust
        raise ValueError("no state of a generator")
    random.setstate(python_state)
    np.random.set_state(numpy_state)
    if (torch := sys.modules.get("torch")) and torch_state is not None:
        torch.set_rng_state(torch.from_numpy(torch_state))


def seed_globally(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(seed)
