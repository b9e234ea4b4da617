"""In code, labels are indices. A product with one-hot rows would be as large as a Jacobian."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._language import tree
from .._language.operations import Operation, define
from .._language.rules import Options, Signature
from .._language.shapes import Shape, axes_of, present
from .._language.tensors import einsum
from .._language.tree import Expr, build

_ADD_AT = '''
    def {add_at}(labels, classes, rows):
        """Add each row to that of its label. With +=, a repeated label would count once."""
        total = {np}.zeros((len(classes), *{np}.shape(rows)[{np}.ndim(labels) :]))
        {np}.add.at(total, labels, rows)
        return total
'''


def _add_at(labels: Any, classes: Any, rows: Any) -> Any:
    total = np.zeros((len(classes), *rows.shape[labels.ndim :]))
    np.add.at(total, labels.astype(int), rows)
    return total


def _taken(shapes: Sequence[Shape], options: Options) -> Signature:
    return Signature((*shapes[0], *shapes[1][1:]))


def _added(shapes: Sequence[Shape], options: Options) -> Signature:
    return Signature((*shapes[1], *shapes[2][len(shapes[0]) :]))


# Only a program has these.
define(
    Operation(
        "take_rows", lambda labels, table: table[labels.astype(int)], rule=_taken, arity=2,
        code="({1})[{0}]", is_function=False,
    ),
    Operation("add_at", _add_at, rule=_added, arity=3, helper=_ADD_AT, is_function=False),
)  # fmt: skip


def by_indexing(node: Expr) -> Expr | None:
    """``E[labels]`` for a product over the classes, and ``add_at`` for one over the labels."""
    if node.op not in ("@", "einsum") or len(node.args) != 2 or not tree.has(node, "onehot"):
        return None
    if any(1 in each.shape for each in (node, *node.args)):
        return None
    signature = tree.signature(node)
    result = present(axes_of(node.shape))
    operands = list(zip(node.args, map(present, signature.operands), strict=True))
    for (rows, own), (other, others) in (operands, operands[::-1]):
        rows, own = (rows.args[0], own[::-1]) if rows.op == "T" else (rows, own)
        if rows.op != "onehot" or rows.args[0].op != "name" or signature.equal:
            continue
        (labels, classes), summed = rows.args, set(signature.summed)
        rest = tuple(index for index in others if index not in own)
        if {*own} & {*others} == summed == {own[-1]}:
            taken = build("take_rows", labels, einsum([(other, others)], (own[-1], *rest)))
            return einsum([(taken, (*own[:-1], *rest))], result)
        if {*own} & {*others} == summed == {*own[:-1]} and summed:
            total = build("add_at", labels, classes, einsum([(other, others)], (*own[:-1], *rest)))
            return einsum([(total, (own[-1], *rest))], result)
    return None
