"""From a typical entry back to the whole array: in matrix notation if it has one, else by einsum.

This is also how an expression with indices gets its value.
"""

from __future__ import annotations

from fractions import Fraction

from . import pieces, tree
from .contraction import Contraction
from .entries import Entries, factors_of
from .pieces import Piece
from .selecting import Selector, select
from .shapes import Axes, Indices, present
from .tree import Expr


def as_array(entry: Expr, at: Axes) -> Expr:
    """The array whose entry at these indices is this scalar."""
    return pieces.fitted(_piece(entry), at)


def in_matrix_form(root: Expr) -> Expr:
    """The same array, with ``sum(W * x, axis=1)`` written as ``W @ x``."""
    at, entry = Entries().typical(root)
    return as_array(entry, at)


def _piece(node: Expr) -> Piece:
    match node.op:
        case "entry":
            (array,) = node.args
            if array.op not in ("onehot", "tril"):
                array = tree.with_args(array, map(in_matrix_form, array.args))
            return pieces.placed(array, node.indices)
        case "delta":
            identity = tree.eye(present(node.indices)[0].size)
            return pieces.matrix(present(node.indices), identity, identity)
        case "sum_over":
            return _sum(node.args[0], present(node.indices))
        case "over":
            return _over(node)
        case "selects":
            return _sum(node, ())
    operands = [_piece(arg) for arg in node.args]
    if node.op == "*" and all(len(o.indices) == 1 for o in operands):
        return pieces.product([operands[0]._replace(rank=1), operands[1]])  # perhaps an outer one
    return pieces.entrywise(operands, lambda args: tree.with_args(node, args))


def _over(node: Expr) -> Piece:
    body, own = _piece(node.args[0]), present(node.indices)
    at = (*body.indices, *(index for index in own if index not in body.indices))
    if node.name == "hardmax":  # the first entry wins a tie, so its axes keep their order
        in_order = iter(own)
        at = tuple(next(in_order) if index in own else index for index in at)
    array = tree.build(node.name, pieces.fitted(body, at), axis=tuple(map(at.index, own)))
    return pieces.placed(array, tuple(i for i in at if i not in own or node.name == "hardmax"))


def _sum(body: Expr, indices: Indices) -> Piece:
    # The short indices of a selection are summed together, or it would have to be built.
    while body.op == "sum_over" and tree.has(body, "selects"):
        body, indices = body.args[0], indices + present(body.indices)
    parts = factors_of(body)
    selectors = [
        Selector(p.selection, p.indices[0], p.indices[1:]) for p in parts if p.op == "selects"
    ]
    # A factor's rank says how far to the left it stands.
    factors = [_piece(p)._replace(rank=-k) for k, p in enumerate(parts) if p.op != "selects"]
    factors, sums = select(selectors, factors, indices)
    used = {index for factor in factors for index in factor.indices}
    # Summing what does not depend on the index counts it that many times.
    counts = [Piece((), tree.size_number(i.size)) for i in sums if i not in used]
    work = Contraction([*counts, *factors], Fraction(1), with_diag=False)
    work.run([index for index in sums if index in used])
    return pieces.product(work.factors)
