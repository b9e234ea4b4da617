"""Whole numbers that pick entries, and masks that keep or drop them."""

from __future__ import annotations

from . import rearranging, tensors, tree
from .model import Model
from .shapes import axes_of, present
from .tree import Expr


def one_hot_of(model: Model, labels: Expr) -> Expr | None:
    """The labels with one more axis, for their class. None if they are not labels."""
    steps: list[Expr] = []
    while rearranging.is_view(labels) or labels.name in model.definitions:
        steps += [labels] * bool(labels.args)
        labels = labels.args[0] if labels.args else model.definitions[labels.name]
    given = model.inputs.get(labels.name) if labels.op == "name" else None
    if given is None or not given.kind.is_label:
        return None
    rows = tree.build("onehot", labels, tree.ones((given.classes,)))
    for step in reversed(steps):
        rows = _moved(rows, step)
    return rows


def _moved(rows: Expr, step: Expr) -> Expr:
    """What the step does to labels, done to their one-hot rows."""
    if step.op in tree.SELECTING:
        return tree.with_args(step, [rows])
    shape = (*step.shape, rows.shape[-1])
    if step.op not in ("T", "einsum"):
        return rearranging.reshaped(rows, shape)
    (classes,), (own,) = present(axes_of(shape[-1:], len(shape))), tree.signature(step).operands
    flat = rearranging.reshaped(rows, tuple(size for size in rows.shape if size != 1))
    turned = tensors.einsum(
        [(flat, (*present(own), classes))], (*present(axes_of(step.shape)), classes)
    )
    return rearranging.reshaped(turned, shape)


def is_mask(model: Model, node: Expr) -> bool:
    """Whether every entry is known to be 0 or 1."""
    if node.op == "name":
        if node.name in model.definitions:
            return is_mask(model, model.definitions[node.name])
        return node.name in model.inputs and model.inputs[node.name].kind.two_values == (0, 1)
    if node.op == "-":
        return node.args[0] is tree.number(1) and is_mask(model, node.args[1])
    if node.op in ("*", "entry") or rearranging.is_view(node):
        return all(is_mask(model, arg) for arg in node.args)
    return node.op in ("step", "tril", "==", "hardmax", "onehot", "ones", "eye", "delta")
