"""Write a polynomial in entries as one expression over whole arrays."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from fractions import Fraction
from itertools import chain
from math import inf

from .._language import pieces, rearranging, tree
from .._language.contraction import Contraction
from .._language.entries import has_many_axes
from .._language.pieces import Piece, TooManyAxesError, fitted, indices_of, matrix, product
from .._language.selecting import select
from .._language.shapes import Axes, Index, Indices, Shape, present
from .._language.text import is_decimal
from .._language.tree import Expr, build
from .algebra import Algebra
from .blocks import Blocks, blocks_in, selector_of
from .factoring import Factoring
from .terms import FIRST, Atom, Call, Exponent, Factor, Poly, Term, free, magnitude, scale, summed

_LONGEST_LIST = 8  # entries of a vector that is written out one by one
_BUILT = 40  # the cost of a selection's tensor, which is as large as a Jacobian
# What reads worse, or better, than its length says.
_HANDICAPS = {
    "column": 1,
    "**": 0.625,
    "neg": -0.5,
    "mean": -1,
    "eye": 1,
    "ones": 1,
    "einsum": 6,
    "expand": 2,
}


class Raising:
    def __init__(
        self, algebra: Algebra, with_diag: bool = False, shapes: Collection[Shape] = ()
    ) -> None:
        """``with_diag`` scales rows and columns by ``diag(v) @``, as is usual in a Jacobian.

        No bracket larger than all these ``shapes`` is made for the sake of a shorter formula.
        """
        self.widest = max([2, *map(len, shapes)])
        self.signal_costs: dict[str, float] = {}  # what each grad(z) would take to write out
        self._algebra = algebra
        self._with_diag = with_diag
        self._factoring = Factoring(algebra, self._cost_as_it_stands, shapes)
        self._atoms: dict[tuple[Atom, Exponent], Piece | None] = {}
        self._terms: dict[tuple[Term, Fraction, bool], Piece] = {}
        # The chain rule is written from the output backwards, but the model's values forwards.
        self._last_value = algebra.ring.count
        self._forwards = False
        self._costs: dict[Expr, float] = {}

    def write(self, poly: Poly, axes: Axes) -> Expr:
        """The polynomial as an array with these axes; may raise `TooManyAxesError`."""
        if axes and axes[0] and (parts := self._listed(poly, axes[0])):
            listed = build("array", *(self.write(part, axes[1:]) for part in parts))
            # A row that only indices can express cannot stand in a matrix on paper.
            if len(axes) == 1 or not has_many_axes(listed):
                return listed
        return fitted(self._piece(poly), axes)

    def _listed(self, poly: Poly, index: Index) -> list[Poly]:
        """The polynomial at each value of an index that only unit vectors carry, as in (2x, 3y)."""
        units = self._algebra.facts.units
        carriers = [[f for f in term if index in f.indices] for term in poly]
        is_short = isinstance(index.size, int) and index.size <= _LONGEST_LIST
        if not (
            is_short and poly and all(len(own) == 1 and own[0].atom in units for own in carriers)
        ):
            return []
        parts: list[Poly] = [{} for _ in range(int(index.size))]
        for (term, coefficient), (unit,) in zip(poly.items(), carriers, strict=True):
            rest = [factor for factor in term if factor != unit]
            self._algebra.ring.put(parts[int(units[unit.atom])], coefficient, rest, summed(rest))
        return parts

    def cost(self, poly: Poly) -> float:
        """The size when written in the best way found; infinite if there is none."""
        return self._cost_as_it_stands(self._factoring.best(poly))

    def _cost_as_it_stands(self, poly: Poly) -> float:
        try:
            piece = self._sum(poly)
        except TooManyAxesError:
            return inf
        return self._cost(piece.at(indices_of([piece])))

    def _cost(self, root: Expr) -> float:
        stack = [root]
        while stack:
            node = stack[-1]
            if waiting := [arg for arg in node.args if arg not in self._costs]:
                stack += waiting
                continue
            own = self.signal_costs.get(node.name, 1) if node.op == "grad" else 1
            own += (node.axis is not None) + _HANDICAPS.get(node.op, 0)
            own += _BUILT * (node.op == "gather" and node.args[0].op == "eye")
            self._costs[stack.pop()] = own + sum(self._costs[arg] for arg in node.args)
        return self._costs[root]

    def _piece(self, poly: Poly) -> Piece:
        return self._sum(self._factoring.best(poly))

    def _sum(self, poly: Poly) -> Piece:
        if not poly:
            return Piece((), tree.number(0))
        if blocks := blocks_in(self._algebra.ring, poly):
            return self._concatenated(blocks)
        # Start with a term that needs no minus sign, then put the other positive ones.
        terms = list(poly.items())
        positive = (item for item in terms if item[1] > 0 or self._can_lead(item[0], poly))
        turned = (item for item in terms if self._sign_taker(item[0]))
        lead = next(chain(positive, turned), terms[0])
        terms.sort(key=lambda item: (item is not lead, item[1] < 0))
        parts = [self._term(*terms[0]), *(self._term(term, abs(c)) for term, c in terms[1:])]
        if len(parts) == 1:
            return parts[0]

        def added(exprs: list[Expr]) -> Expr:
            total, *others = exprs
            for (_, coefficient), expr in zip(terms[1:], others, strict=True):
                total = _plus(total, expr) if coefficient > 0 else build("-", total, expr)
            return total

        return pieces.entrywise(parts, added)

    def _concatenated(self, blocks: Blocks) -> Piece:
        at = free(blocks.whole)
        axis = at.index(blocks.long)
        parts = [
            fitted(self._piece(poly), (*at[:axis], short, *at[axis + 1 :]))
            for short, poly in blocks.parts
        ]
        array = rearranging.scattered(rearranging.joined(parts, axis), axis, blocks.stretch)
        joined = pieces.placed(array, at)
        if not blocks.rest:
            return joined
        return pieces.entrywise([joined, self._piece(blocks.rest)], lambda args: _plus(*args))

    def _can_lead(self, term: Term, poly: Poly) -> bool:
        """Xᵀ(y - t) + λw keeps the model's order, where λw - Xᵀ(t - y) would not."""
        taker = self._sign_taker(term)
        is_models_own = taker is not None and taker.atom.serial <= self._last_value
        return is_models_own and free({term: Fraction(1)}) == free(poly)

    def _sign_taker(self, term: Term) -> Factor | None:
        """A difference that can be turned round: -(t - y) * x reads better as (y - t) * x."""
        for factor in sorted(term, key=lambda factor: -factor.atom.style.rank):
            atom = factor.atom
            if atom.style.label or atom.call or not atom.body or factor.exponent != 1:
                continue
            if min(atom.body.values()) < 0 and (() not in atom.body or len(term) == 1):
                return factor
        return None

    def _term(self, term: Term, coefficient: Fraction) -> Piece:
        key = term, coefficient, self._forwards
        if key not in self._terms:
            self._terms[key] = self._write_term(term, coefficient)
        return self._terms[key]

    def _write_term(self, term: Term, coefficient: Fraction) -> Piece:
        taker = self._sign_taker(term) if coefficient < 0 else None
        deltas = [f for f in term if f.atom.role == "delta" and f.exponent == 1]
        selectors = {f: selector for f in term if (selector := selector_of(f))}
        parts = [self._factor(f, f is taker) for f in term if f not in (*deltas, *selectors)]
        parts, sums = select(list(selectors.values()), parts, summed(term))
        work = Contraction(parts, abs(coefficient), self._with_diag)
        work.run(sums)
        parts = work.factors
        for delta in deltas:
            parts = _on_diagonal(parts, delta.indices)
        above, below = _numbers(work.coefficient)
        if above != 1 or not parts:
            parts.append(Piece((), tree.number(above), rank=inf))
        if below != 1:
            parts.insert(0, Piece((), tree.number(below), divides=True, rank=inf))
        parts.sort(key=lambda piece: piece.expr.op != "number")
        piece = product(parts, self._with_diag)
        if coefficient > 0 or taker:
            return piece
        return piece._replace(
            expr=build("neg", piece.expr), flipped=piece.flipped and build("neg", piece.flipped)
        )

    def _factor(self, factor: Factor, negated: bool) -> Piece:
        atom, indices, exponent = factor
        if negated:
            with self._inside(atom):
                piece = self._piece(scale(atom.body or {}, -1))
        elif atom.op == "exp" and not atom.style.label:  # exp(-z), not 1 / exp(z)
            piece, exponent = self._atom(atom, exponent), 1
        else:
            piece = self._atom(atom)
        place = dict(zip(atom.indices, indices, strict=True))
        placed = tuple(place[index] for index in piece.indices)
        if len(set(placed)) < len(placed):
            piece = pieces.placed(piece.expr, placed)
            placed = piece.indices
        expr = _power(piece.expr, magnitude(exponent))
        flipped = piece.flipped and _power(piece.flipped, magnitude(exponent))
        rank = atom.style.rank
        if self._forwards and rank < FIRST:  # V * h: inputs, then what was computed
            rank = -rank if atom.is_input else -rank - FIRST
        return Piece(placed, expr, flipped, exponent < 0, rank)

    def _atom(self, root: Atom, exponent: Exponent = 1) -> Piece:
        if (root, exponent) not in self._atoms:
            # Oldest first, so that deep nesting in the model is no deep recursion here.
            for atom in [*self._unwritten(root), root]:
                power = exponent if atom is root else 1
                try:
                    with self._inside(atom):
                        self._atoms[atom, power] = self._write_atom(atom, power)
                except TooManyAxesError:
                    self._atoms[atom, power] = None
        if (piece := self._atoms[root, exponent]) is None:
            raise TooManyAxesError
        return piece

    @contextmanager
    def _inside(self, atom: Atom) -> Iterator[None]:
        outside = self._forwards
        self._forwards = atom.call is not None or atom.serial <= self._last_value
        try:
            yield
        finally:
            self._forwards = outside

    def _unwritten(self, root: Atom) -> list[Atom]:
        found: dict[Atom, None] = {}
        stack = [root]
        while stack:
            atom = stack.pop()
            for part in () if atom.style.label else atom.parts():
                if part not in found and (part, 1) not in self._atoms:
                    found[part] = None
                    stack.append(part)
        return sorted(found, key=lambda atom: atom.serial)

    def _write_atom(self, atom: Atom, exponent: Exponent) -> Piece:
        if atom.style.label:
            expr, axes = atom.style.label
            piece = pieces.placed(expr, axes) if len(axes) > 2 else Piece(present(axes), expr)
        elif atom.op == "exp" and atom.call:
            piece = self._call(Call("exp", (scale(atom.call.operands[0], exponent),)))
        elif atom.call:
            piece = self._call(atom.call)
            complement = self._algebra.facts.complements.get(atom)
            if complement and complement.style.label:
                piece = self._sum(atom.body or {})  # 1 - y
        else:
            piece = self._piece(atom.body or {})
        if set(piece.indices) != set(atom.indices):
            piece = Piece(atom.indices, fitted(piece, atom.indices))
        if len(piece.indices) == 2 and (atom.symmetric or not piece.flipped):
            return matrix(piece.indices, piece.expr, piece.expr if atom.symmetric else None)
        return piece

    def _call(self, call: Call) -> Piece:
        operands = [self._piece(operand) for operand in call.operands]
        first, indices = operands[0], indices_of(operands)
        match call.op:
            case "logsumexp":
                return pieces.reduced("logsumexp", first, call.along)
            case "det" | "logdet":
                return Piece((), build(call.op, fitted(first, call.along)))
            case "inv":
                order = min(indices, indices[::-1], key=lambda order: first.at(order).size)
                return matrix(order, build("inv", first.at(order)))
            case "softmax":
                return _softmax(first, call.along)

        def applied(args: list[Expr]) -> Expr:
            if call.op == "unknown":
                return tree.unknown(call.name, call.order, args[0])
            if call.op == "log" and args[0].op == "softmax":
                return build("log_softmax", *args[0].args, axis=args[0].axis)
            return build(call.op, *args)

        return pieces.entrywise(operands, applied)


def _softmax(logits: Piece, along: Indices) -> Piece:
    if len(logits.indices) > 2:
        axes = tuple(logits.indices.index(index) for index in along)
        if len(along) == 1:
            return Piece(logits.indices, build("softmax", logits.expr, axis=axes[0]))
        total = build("logsumexp", logits.expr, axis=axes, keepdims=True)
        return Piece(logits.indices, build("exp", build("-", logits.expr, total)))
    if len(along) == 2:
        shifted = build("-", logits.expr, build("logsumexp", logits.expr))
        return matrix(logits.indices, build("exp", shifted))
    if len(logits.indices) == 1:
        axis = 0 if logits.expr.shape[-1] == 1 else -1
        return Piece(along, build("softmax", logits.expr, axis=axis))
    order = (*(index for index in logits.indices if index not in along), *along)
    by_rows = build("softmax", logits.at(order))
    return matrix(order, by_rows, build("softmax", logits.at(order[::-1]), axis=0))


def _plus(left: Expr, right: Expr) -> Expr:
    if left.op == "T" and left.args[0] is right:
        return build("+", right, left)
    if right.op in ("+", "-"):
        return build(right.op, _plus(left, right.args[0]), right.args[1])
    return build("+", left, right)


def _power(base: Expr, exponent: Exponent) -> Expr:
    if exponent == 1:
        return base
    if exponent.denominator == 2 and (length := _norm(base)):
        return _power(length, exponent.numerator)
    if exponent == Fraction(1, 2):
        return build("sqrt", base)
    if is_decimal(Fraction(exponent)):
        return build("**", base, tree.number(exponent))
    fraction = build("/", tree.number(exponent.numerator), tree.number(exponent.denominator))
    return build("**", base, fraction)


def _norm(square: Expr) -> Expr | None:
    """The norm whose square this is, if it is one."""
    if square.op == "@" and square.args[0] is square.args[1] and not square.shape:
        return build("norm", square.args[0])
    if square.op == "sum" and not square.shape and square.args[0].op == "**":
        base, exponent = square.args[0].args
        return build("norm", base) if exponent is tree.number(2) else None
    return None


def _numbers(coefficient: Fraction) -> tuple[Fraction, int]:
    """What to multiply and to divide by: ``x / 2`` and ``3 * x / 4``, but ``0.01 * x``."""
    above, below = coefficient.as_integer_ratio()
    if is_decimal(coefficient) and below % 5 == 0 and (above > 1 or str(below).strip("0") == "1"):
        return coefficient, 1
    return Fraction(above), below


def _on_diagonal(parts: list[Piece], indices: tuple[Index, ...]) -> list[Piece]:
    """Multiply by a Kronecker delta: a vector becomes a diagonal matrix."""
    vectors = [piece for piece in parts if len(piece.indices) == 1 and piece.indices[0] in indices]
    along = [piece._replace(indices=indices[:1]) for piece in vectors]
    expr = pieces.diagonal(product(along)) if vectors else tree.eye(indices[0].size)
    return [*(piece for piece in parts if piece not in vectors), matrix(indices, expr, expr)]
