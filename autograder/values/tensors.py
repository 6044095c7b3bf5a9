"""The codec for PyTorch's tensors. A gradient flows back to where a tensor was computed."""

from functools import partial
from typing import Any

import torch

from autograder.values.codecs import Codec, Spell

_DTYPES = {str(each): each for each in vars(torch).values() if isinstance(each, torch.dtype)}


def _entries(tensor: Any) -> Any:
    return (tensor.float() if tensor.dtype == torch.bfloat16 else tensor).numpy(force=True)


def _split(tensor: Any) -> tuple[Any, ...]:
    is_parameter = isinstance(tensor, torch.nn.Parameter)
    gradient = tensor.grad if tensor.is_leaf else partial(tensor.backward, retain_graph=True)
    return _entries(tensor), str(tensor.dtype), is_parameter, tensor.requires_grad, gradient


def _join(parts: list[Any]) -> Any:
    entries, dtype, is_parameter, requires_grad, gradient = parts
    tensor = torch.from_numpy(entries).to(_DTYPES[dtype])
    tensor = torch.nn.Parameter(tensor, False) if is_parameter else tensor
    tensor.requires_grad_(requires_grad)
    if gradient is None or type(gradient) is torch.Tensor:
        tensor.grad = gradient
        return tensor
    tensor.register_hook(lambda upstream: gradient(upstream))
    with torch.enable_grad():
        return tensor.clone()


def _overwrite(old: Any, new: Any) -> None:
    if not torch.equal(old, new):
        old.data = new.data
    if old.is_leaf:
        old.requires_grad_(new.requires_grad).grad = new.grad


def _from_array(array: Any, like: Any) -> Any:
    """Tensors of two precisions can't be compared, so the solution's counts."""
    tensor = torch.tensor(array)
    return (
        tensor.to(like.dtype) if tensor.is_floating_point() == like.is_floating_point() else tensor
    )


def _literal(tensor: Any, spell: Spell) -> str:
    is_inferred = tensor.numel() and tensor.dtype in (torch.float32, torch.int64, torch.bool)
    options = "" if is_inferred else f", dtype={tensor.dtype}"
    options += ", requires_grad=True" * tensor.requires_grad
    return f"torch.tensor({spell(tensor.tolist())}{options})"


CODECS = [
    Codec(
        "torch.Tensor",
        (torch.Tensor,),
        _split,
        _join,
        _literal,
        _overwrite,
        is_consumed=lambda tensor: tensor.requires_grad and tensor.is_leaf,
        content=lambda tensor: [_entries(tensor)],
        array=_entries,
        from_array=_from_array,
    ),
    Codec("torch.Size", (torch.Size,), list, torch.Size),
    Codec(
        "torch.dtype", (torch.dtype,), lambda value: [str(value)], lambda parts: _DTYPES[parts[0]]
    ),
    Codec("torch.device", (torch.device,), lambda value: [str(value)], lambda p: torch.device(*p)),
]
