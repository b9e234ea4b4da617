"""Arrays whose axes carry indices, and the ways to combine them in matrix notation.

A *piece* is an expression together with the indices of its axes. A matrix piece holds its
transpose too, so that ``(A @ B).T`` and ``B.T @ A.T`` can compete until the last moment. With more
than two indices there is no matrix notation, and `tensors` takes over.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple

from . import tensors, tree
from .limits import MAX_AXES
from .shapes import Axes, Index, Indices, present, shape_of
from .tree import Expr, build


class TooManyAxesError(Exception):
    """Writing this needs an array with more axes than the limit."""


class Piece(NamedTuple):
    indices: Indices
    expr: Expr  # a vector may be (N,), (N, 1) or (1, N); a scalar may be (1, 1)
    flipped: Expr | None = None
    divides: bool = False  # the piece stands for 1 / expr
    rank: float = 0  # in a product, the higher stands further left

    def at(self, indices: Indices) -> Expr:
        """The array with its axes in this order."""
        if len(self.indices) > 2:
            return tensors.einsum([(self.expr, self.indices)], indices)
        return self.flipped if self.flipped and indices != self.indices else self.expr

    def labelled(self) -> tensors.Labelled:
        """With exactly one axis for each index."""
        if len(self.indices) == 1:
            return as_flat(self.expr), self.indices
        return self.expr, self.indices


def placed(array: Expr, axes: Axes) -> Piece:
    """The piece for an array with these indices on its axes. One that repeats takes a diagonal."""
    indices = present(axes)
    distinct = tuple(dict.fromkeys(indices))
    if len(axes) > 2 and None in axes:
        array = build("sum", array, axis=tuple(k for k, index in enumerate(axes) if not index))
    if distinct != indices:
        array = (
            build("diag", array)
            if len(indices) == 2
            else tensors.einsum([(array, indices)], distinct)
        )
    return matrix(distinct, array) if len(distinct) == 2 else Piece(distinct, array)


def entrywise(operands: Sequence[Piece], apply: Callable[[list[Expr]], Expr]) -> Piece:
    """Line the operands up by their indices, and apply something to them entry by entry."""
    indices = indices_of(operands)
    straight = apply(aligned(operands, indices))
    if len(indices) == 2:
        return matrix(indices, straight, apply(aligned(operands, indices[::-1])))
    return Piece(indices, straight)


def transpose(expr: Expr) -> Expr:
    return expr.args[0] if expr.op == "T" else build("T", expr)


def matrix(indices: Indices, straight: Expr, flipped: Expr | None = None) -> Piece:
    flipped = flipped or transpose(straight)
    return Piece(indices, _shorter(straight, flipped), _shorter(flipped, straight))


def _shorter(direct: Expr, other: Expr) -> Expr:
    """One transpose round an entrywise product reads better than one inside it."""
    turned = transpose(other)
    is_entrywise = other.op == "*" and all(len(arg.shape) == 2 for arg in other.args)
    leeway = is_entrywise and other.size < direct.size
    return turned if turned.size < direct.size + leeway else direct


def _is_reduced_matrix(vector: Expr) -> bool:
    return vector.op in ("sum", "mean", "logsumexp") and len(vector.args[0].shape) == 2


def as_column(vector: Expr) -> Expr:
    if len(vector.shape) == 2:
        return vector if vector.shape[1] == 1 else transpose(vector)
    if _is_reduced_matrix(vector) and vector.axis == 1:
        return build(vector.op, *vector.args, axis=1, keepdims=True)
    return build("column", vector)


def as_row(vector: Expr) -> Expr:
    """In a shape that broadcasts along the rows of a matrix, as a plain vector does."""
    return transpose(vector) if vector.shape[-1] == 1 else vector


def as_flat(vector: Expr) -> Expr:
    if len(vector.shape) == 1:
        return vector
    if vector.op in ("column", "row"):
        return vector.args[0]
    if _is_reduced_matrix(vector) and vector.keepdims and 1 not in vector.args[0].shape:
        return build(vector.op, *vector.args, axis=vector.axis)
    return build("sum", vector, axis=vector.shape.index(1))


def aligned(pieces: Sequence[Piece], indices: Indices) -> list[Expr]:
    """Each piece in a shape that broadcasts to an array with these indices."""
    if len(indices) > 2:
        return [_spread(piece, indices) for piece in pieces]
    if len(indices) == 2:
        return [
            piece.at(indices) if len(piece.indices) != 1
            else as_column(piece.expr) if piece.indices[0] == indices[0]
            else as_row(piece.expr)
            for piece in pieces
        ]  # fmt: skip
    columns = any(piece.indices and piece.expr.shape[-1] == 1 for piece in pieces)
    return [as_column(p.expr) if columns and p.indices else p.expr for p in pieces]


def _spread(piece: Piece, axes: Axes) -> Expr:
    order = tuple(index for index in axes if index and index in piece.indices)
    expr = as_flat(piece.expr) if len(order) == 1 else piece.at(order)
    return tensors.expanded(expr, [index in order for index in axes]) if order else expr


def indices_of(pieces: Sequence[Piece]) -> Indices:
    indices = tuple(sorted({index for piece in pieces for index in piece.indices}, reverse=True))
    if len(indices) > MAX_AXES:
        raise TooManyAxesError
    # Moving the axes of an array takes a call, except in the result of an einsum.
    whole = (piece for piece in pieces if len(piece.indices) == len(indices) > 2)
    fixed = min(whole, key=lambda piece: piece.expr.op == "einsum", default=None)
    return fixed.indices if fixed else indices


def times(exprs: Sequence[Expr]) -> Expr:
    return reduce(_times, exprs) if exprs else tree.number(1)


def _times(left: Expr, right: Expr) -> Expr:
    if right.op in ("*", "/"):  # a * b * c needs no brackets
        return build(right.op, _times(left, right.args[0]), right.args[1])
    if left.op == "/":  # divisions go last
        return build("/", _times(left.args[0], right), left.args[1])
    return build("*", left, right)


def quotient(above: Sequence[Expr], below: Sequence[Expr]) -> Expr:
    top = times(above)
    if below and top.op == "/":
        top, below = top.args[0], [top.args[1], *below]
    return build("/", top, times(below)) if below else top


def product(pieces: Sequence[Piece], with_diag: bool = False) -> Piece:
    """The entry-by-entry product."""
    if len(pieces) == 1 and not pieces[0].divides:
        return pieces[0]
    indices = indices_of(pieces)
    pieces = sorted(pieces, key=lambda piece: (bool(piece.indices), -piece.rank))
    if len(indices) == 2:
        forms = (_matrix_product(pieces, order, with_diag) for order in (indices, indices[::-1]))
        result = matrix(indices, *forms)
    elif len(indices) > 2 and all(len(piece.indices) < len(indices) for piece in pieces):
        scalars = [piece for piece in pieces if not piece.indices]
        outer = contracted([piece for piece in pieces if piece.indices], indices)
        result = Piece(indices, _fraction([*scalars, outer], indices))
    else:
        result = Piece(indices, _fraction(pieces, indices))
    return result._replace(rank=max(piece.rank for piece in pieces))


def contracted(pieces: Sequence[Piece], kept: Indices) -> Piece:
    """The product as one einsum, summed over every index but those kept."""
    groups: dict[frozenset[Index], list[Piece]] = {}
    for piece in sorted(pieces, key=lambda piece: -len(piece.indices)):
        own = frozenset(piece.indices)
        wider = (key for key in groups if own == key or (piece.divides and own < key))
        groups.setdefault(next(wider, own), []).append(piece)
    factors = sorted(map(product, groups.values()), key=lambda piece: -piece.rank)
    operands = [factor.labelled() for factor in factors]
    expr = tensors.einsum(operands, kept)
    flipped = tensors.einsum(operands, kept[::-1]) if len(kept) == 2 else None
    return Piece(kept, expr, flipped, rank=factors[0].rank)


def _fraction(pieces: Sequence[Piece], indices: Indices) -> Expr:
    pairs = list(zip(pieces, aligned(pieces, indices), strict=True))
    return quotient([e for p, e in pairs if not p.divides], [e for p, e in pairs if p.divides])


def _matrix_product(pieces: Sequence[Piece], indices: Indices, with_diag: bool) -> Expr:
    scalars = [piece for piece in pieces if not piece.indices]
    matrices = [piece for piece in pieces if len(piece.indices) == 2]
    rows, columns = ([p for p in pieces if p.indices == (index,)] for index in indices)
    if all(any(not p.divides for p in side) for side in (rows, columns)) and not (
        with_diag and matrices
    ):
        left, right = product(rows), product(columns)
        outer = Piece(indices, _outer(left.expr, right.expr), rank=max(left.rank, right.rank))
        matrices, rows, columns = [outer, *matrices], [], []
    elif with_diag and matrices and (rows or columns):
        expr = _fraction(matrices, indices)
        if rows:
            expr = matmul(diagonal(product(rows)), expr)
        if columns:
            expr = build("@", expr, diagonal(product(columns)))
        matrices, rows, columns = [Piece(indices, expr)], [], []
    elif len(rows) > 1 and not all(piece.divides for piece in rows):
        rows = [product(rows)]
    arrays = sorted([*matrices, *rows, *columns], key=lambda piece: -piece.rank)
    return _fraction([*scalars, *arrays], indices)


def _outer(left: Expr, right: Expr) -> Expr:
    if len(left.shape) == len(right.shape) == 1:
        return build("outer", left, right)
    if len(right.shape) == 1:
        return build("*", as_column(left), right)
    return build("@", as_column(left), as_row(right))


def diagonal(vector: Piece) -> Expr:
    return build("diag", as_flat(vector.expr))


def reduced(op: str, piece: Piece, over: Indices) -> Piece:
    """``sum``, ``mean`` or ``logsumexp`` over some of a piece's indices."""
    kept = tuple(index for index in piece.indices if index not in over)
    if kept and len(piece.indices) > 2:
        axis = tuple(piece.indices.index(index) for index in over)
        return placed(build(op, piece.expr, axis=axis), kept)._replace(rank=piece.rank)
    if kept:
        forms = (
            build(op, piece.at((*over, *kept)), axis=0),
            build(op, piece.at(kept + over), axis=1),
        )
        return Piece(kept, min(forms, key=lambda expr: expr.size), rank=piece.rank)
    expr = min(piece.expr, piece.flipped or piece.expr, key=lambda expr: expr.size)
    if op == "sum" and expr.op == "diag" and len(expr.shape) == 1:
        return Piece((), build("trace", expr.args[0]), rank=piece.rank)
    return Piece((), build(op, expr), rank=piece.rank)


def matmul(left: Expr, right: Expr) -> Expr:
    if right.op == "@" and len(right.shape) == 2 == len(left.shape) and 1 not in right.shape:
        return build("@", matmul(left, right.args[0]), right.args[1])  # A @ B @ C
    return build("@", left, right)


def dot(left: Piece, right: Piece) -> Piece | None:
    if left.expr.op == "grad" and right.expr.op == "name":
        left, right = right, left  # y @ grad(y) reads as a weighted mean
    if len(left.expr.shape) == len(right.expr.shape) == 1:
        return Piece((), build("@", left.expr, right.expr), rank=max(left.rank, right.rank))
    return None


def matrix_times_vector(array: Piece, vector: Piece) -> Piece:
    (inner,) = vector.indices
    (kept,) = (index for index in array.indices if index != inner)
    if vector.expr.shape[0] == 1:
        expr = build("@", vector.expr, array.at((inner, kept)))
    else:
        expr = build("@", array.at((kept, inner)), vector.expr)
    return Piece((kept,), expr, rank=max(array.rank, vector.rank))


def matrix_times_matrix(left: Piece, right: Piece, inner: Index) -> Piece:
    (row,), (column,) = ([i for i in piece.indices if i != inner] for piece in (left, right))
    straight = matmul(left.at((row, inner)), right.at((inner, column)))
    flipped = matmul(right.at((column, inner)), left.at((inner, row)))
    return matrix((row, column), straight, flipped)._replace(rank=max(left.rank, right.rank))


def fitted(piece: Piece, axes: Axes) -> Expr:
    """The piece as an array with exactly these axes, repeated along any that it lacks."""
    return tensors.with_matmul(_fitted(piece, axes))


def _fitted(piece: Piece, axes: Axes) -> Expr:
    shape, indices = shape_of(axes), present(axes)
    if len(axes) > 2 and piece.indices:
        expr = _spread(piece, axes)
        if len(piece.indices) < len(indices):
            return build("*", expr, tree.ones(shape))
        lead = len(shape) - len(expr.shape)
        return build("expand", expr, pattern="+" * lead + ":" * len(expr.shape)) if lead else expr
    if missing := [index for index in indices if index not in piece.indices]:
        if not piece.indices:
            return _repeat(fitted(piece, ()), tree.ones(shape))
        piece = product([piece, Piece((missing[0],), tree.ones((missing[0].size,)))])
    if len(indices) == 2:
        return piece.at(indices)
    expr = piece.expr
    if expr.shape == shape:
        return expr
    if not indices and len(shape) == 2 == len(_whole_of(expr).shape):
        return build(expr.op, *expr.args, keepdims=True)
    if not indices:
        return _repeat(build("sum", expr) if expr.shape else expr, tree.ones(shape))
    if len(shape) == 1:
        return as_flat(expr)
    if shape[1] == 1:
        return as_column(expr)
    return build("row", expr) if len(expr.shape) == 1 else transpose(expr)


def _whole_of(scalar: Expr) -> Expr:
    """What a sum or a mean of every entry is taken of."""
    return scalar.args[0] if scalar.op in ("sum", "mean") and not scalar.shape else tree.number(0)


def _repeat(scalar: Expr, ones: Expr) -> Expr:
    if not ones.shape:
        return scalar
    value = tree.constant(scalar)
    return ones if value == 1 else build("neg", ones) if value == -1 else times([scalar, ones])
