"""The value of a tree, as NumPy computes it. Nothing here knows any derivative."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from . import rules, sizes, tree
from .operations import OPERATIONS
from .tree import Expr


def key(node: Expr) -> str:
    """Where a scope keeps what a node refers to: ``W``, ``grad(z)``, ``f``, ``f_prime``."""
    return f"grad({node.name})" if node.op == "grad" else node.name + "_prime" * node.order


def evaluate(root: Expr, scope: Mapping[str, Any]) -> Any:
    """``scope`` holds float arrays, sizes and unknown functions, each under its `key`."""
    values: dict[Expr, Any] = {}
    for node in tree.nodes(root):
        values[node] = apply(node, [values[arg] for arg in node.args], scope)
    return values[root]


def apply(node: Expr, operands: list[Any], scope: Mapping[str, Any]) -> Any:
    """The value of one node, given those of its operands."""
    match node.op:
        case "number":
            return np.float64(node.value)
        case "name" | "grad":
            return np.asarray(scope[key(node)], dtype=float)
        case "unknown":
            return scope[key(node)](*operands)
        case "pi":
            return np.float64(np.pi)
        case "ones" | "eye":
            shape = [sizes.value(size, scope) for size in node.shape]
            return np.ones(shape) if node.op == "ones" else np.eye(shape[0])
    operation = OPERATIONS[node.op]
    axis, keepdims, pattern, selection = node.options
    if selection:
        return operation.value(np.asarray(*operands), axis, selection.at(scope))
    if operation.rule is rules.reduce:
        return operation.value(*operands, axis=axis, keepdims=keepdims)
    if pattern:
        return operation.value(*operands, pattern=pattern)
    return operation.value(*operands) if axis is None else operation.value(*operands, axis=axis)
