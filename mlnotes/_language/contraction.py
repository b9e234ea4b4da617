"""Carry out a term's sums one index at a time, each as ``@``, ``sum`` or ``einsum``."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from . import pieces, sizes, tree
from .pieces import Piece, product, reduced
from .shapes import Index, Indices
from .tree import build


@dataclass
class Contraction:
    factors: list[Piece]
    coefficient: Fraction
    with_diag: bool

    def run(self, sums: list[Index]) -> None:
        sums = list(sums)
        while sums:
            # Vectors go first, which is cheapest, and from the output back, as in the chain rule.
            index = min(sums, key=self._urgency)
            touching = [piece for piece in self.factors if index in piece.indices]
            self.factors = [piece for piece in self.factors if index not in piece.indices]
            sums.remove(index)
            match _neighbours(index, touching):
                case _ if any(len(piece.indices) > 2 for piece in touching):
                    result = self._tensor(touching, index, sums)
                case []:
                    result = self._all_of(touching, (index,))
                case [other] if other in sums and self._ends_here(other, touching):
                    sums.remove(other)
                    result = self._all_of(touching, (index, other))
                case [_]:
                    result = self._to_vector(touching, index)
                case [row, _]:
                    result = self._to_matrix(touching, index, row)
                case _:
                    result = self._tensor(touching, index, sums)
            self.factors.append(result)

    def _urgency(self, index: Index) -> tuple[int, float]:
        touching = [piece for piece in self.factors if index in piece.indices]
        return len(_neighbours(index, touching)), -max(piece.rank for piece in touching)

    def _ends_here(self, other: Index, touching: list[Piece]) -> bool:
        alone = not any(other in piece.indices for piece in self.factors)
        return alone and all(len(piece.indices) == 2 for piece in touching)

    def _all_of(self, touching: list[Piece], over: Indices) -> Piece:
        everything = product(touching)
        if self._take_count(over):
            return reduced("mean", everything, over)
        options = [reduced("sum", everything, over)]
        first, *others = sorted(touching, key=lambda piece: (piece.divides, -piece.rank))
        if others and not others[0].divides:
            if len(over) == 1 and (dot := pieces.dot(first, product(others))):
                options.insert(0, dot)
            if len(over) == 2:
                square = pieces.matmul(first.at(over), product(others).at(over[::-1]))
                options.append(Piece((), build("trace", square), rank=first.rank))
        elif len(over) == 1 and _is_square(first) and not others:
            base = first._replace(expr=first.expr.args[0])
            if base.expr.size == 1 and (dot := pieces.dot(base, base)):
                options.insert(0, dot)
        return min(options, key=lambda piece: piece.expr.size)

    def _to_vector(self, touching: list[Piece], index: Index) -> Piece:
        vectors = [piece for piece in touching if len(piece.indices) == 1]
        matrices = [piece for piece in touching if len(piece.indices) == 2]
        if any(not p.divides for p in vectors) and any(not p.divides for p in matrices):
            return pieces.matrix_times_vector(product(matrices), product(vectors))
        return reduced("mean" if self._take_count((index,)) else "sum", product(touching), (index,))

    def _to_matrix(self, touching: list[Piece], index: Index, row: Index) -> Piece:
        vectors = [piece for piece in touching if len(piece.indices) == 1]
        left = [piece for piece in touching if row in piece.indices]
        right = [piece for piece in touching if piece not in vectors and piece not in left]
        # Vectors join the side that came first in the chain rule: together they are its signal.
        signal, other = sorted((left, right), key=lambda side: -max(piece.rank for piece in side))
        (own,) = _neighbours(index, signal)
        last = min(piece.rank for piece in signal)
        if vectors and not self.with_diag:
            vectors += [p for p in self.factors if p.indices == (own,) and p.rank > last]
            self.factors = [piece for piece in self.factors if piece not in vectors]
        signal = [*signal, *vectors]
        return pieces.matrix_times_matrix(product(signal, self.with_diag), product(other), index)

    def _tensor(self, touching: list[Piece], index: Index, sums: list[Index]) -> Piece:
        """Sum over the index, and over any other that no piece but these has."""
        elsewhere = {other for piece in self.factors for other in piece.indices}
        neighbours = _neighbours(index, touching)
        over = (index, *(i for i in neighbours if i in sums and i not in elsewhere))
        for other in over[1:]:
            sums.remove(other)
        if any(len(piece.indices) > len(neighbours) for piece in touching):
            return reduced("mean" if self._take_count(over) else "sum", product(touching), over)
        # New indices take the place of the summed ones, as they do in a product of matrices.
        widest = max(touching, key=lambda piece: (len(piece.indices), piece.rank)).indices
        new = [other for other in neighbours if other not in (*widest, *over)]
        cut = min(map(widest.index, filter(widest.__contains__, over)))
        kept = [other for other in (*widest[:cut], *new, *widest[cut:]) if other not in over]
        return pieces.contracted(touching, tuple(kept))

    def _take_count(self, over: Indices) -> bool:
        """If the term divides by the number of entries summed, use that up for a mean."""
        factors, coefficient = list(self.factors), self.coefficient
        for index in over:
            (names, number), *more = sizes.terms_of(index.size).items()
            parts, number = ([index.size], 1) if more else (list(map(sizes.times, names)), number)
            if coefficient.denominator % number:
                return False
            coefficient *= number
            for expr in map(tree.size_number, parts):
                if (
                    count := next((p for p in factors if p.divides and p.expr is expr), None)
                ) is None:
                    return False
                factors.remove(count)
        self.factors, self.coefficient = factors, coefficient
        return True


def _neighbours(index: Index, touching: list[Piece]) -> list[Index]:
    return list({other: None for piece in touching for other in piece.indices if other != index})


def _is_square(piece: Piece) -> bool:
    return not piece.divides and piece.expr.op == "**" and piece.expr.args[1] is tree.number(2)
