"""Take common factors out of a sum, through summation signs too: Xᵀy - Xᵀt is Xᵀ(y - t)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from .._language.shapes import Index, Shape, Size
from .algebra import Algebra
from .polynomials import factorised
from .terms import (
    Atom,
    Factor,
    Frozen,
    Poly,
    Term,
    atoms_in,
    canonical,
    connected,
    constant,
    exact,
    free,
    freeze,
    is_entry,
    magnitude,
    only_term,
    renamed,
    summed,
)

# The work for one expression after which only the best guess is followed, and then none.
_BUDGET = 2_000, 12_000


class _Common(NamedTuple):
    """What some terms share: an entry, with its summed indices told by position, or just a sum."""

    atom: Atom | None
    indices: tuple[Index | tuple[str, int, Size], ...]
    divides: bool = False


class Factoring:
    def __init__(
        self, algebra: Algebra, cost: Callable[[Poly], float], shapes: Collection[Shape]
    ) -> None:
        self._shapes = [Counter(shape) for shape in shapes if len(shape) > 2]
        self._algebra = algebra
        self._cost = cost
        self._done: dict[Frozen, Poly] = {}
        self._started = 0
        self._depth = 0

    def may_bracket(self, poly: Poly) -> bool:
        """With more than two axes, only if the model has an array as large."""
        own = [index.size for index in free(poly)]
        return len(own) <= 2 or any(Counter(own) <= shape for shape in self._shapes)

    def best(self, poly: Poly) -> Poly:
        if len(poly) < 2:
            return poly
        key = freeze(poly)
        if key not in self._done:
            if not self._depth:
                self._started = self._algebra.ring.work
            self._depth += 1
            collected = self._collected(poly)
            plain = [poly] if collected is None else [self.best(collected), poly]
            self._done[key] = min([*plain, *self._options(poly)], key=self._cost)
            self._depth -= 1
        return self._done[key]

    def _options(self, poly: Poly) -> Iterator[Poly]:
        algebra = self._algebra
        named = algebra.facts.fold(algebra.atoms.known_bracket(poly) or {})
        if named and all(atom.style.label for atom in atoms_in(named)):
            yield named
            return
        magnitudes = {abs(coefficient) for coefficient in poly.values()}
        if len(magnitudes) == 1 and magnitudes != {1}:
            (number,) = magnitudes
            inner = self.best({term: c / number for term, c in poly.items()})
            if self.may_bracket(inner):
                yield {term: c * number for term, c in algebra.atoms.one_term(inner).items()}
            return
        spent = algebra.ring.work - self._started
        if spent + sum(map(len, poly)) * len(poly) > _BUDGET[1]:
            return
        if (sandwich := self._pull_both_sides(poly)) is not None:
            yield sandwich
            return
        if (pulled := self._pull_sum(poly)) is not None:
            yield self.best(pulled)
        if self.may_bracket(poly) and (found := factorised(poly)):
            powers = (
                algebra.exponentials.power(algebra.atoms.one_term(part), power)
                for part, power in found[1]
            )
            yield reduce(algebra.ring.multiply, powers, constant(found[0]))
        tries = 1 if spent > _BUDGET[0] or len(poly) > 8 else 3
        for common, places in _shared(poly):
            if (pulled := self._pull(poly, common, places)) is None:
                continue
            yield self.best(pulled)
            tries -= 1
            if not tries or (len(places) == len(poly) and _is_plain(common)):
                return

    def _collected(self, poly: Poly) -> Poly | None:
        """Drop a bracket that is a term by itself if like terms then meet, as in (1 - y) - y."""
        for term in filter(is_entry, poly):
            atom = term[0].atom
            if (
                atom.body
                and not atom.style.label
                and (atom in self._algebra.facts.complements or not atom.call)
            ):
                rest = {other: c for other, c in poly.items() if other != term}
                opened = self._algebra.ring.substitute({term: poly[term]}, atom, atom.body)
                if len(total := self._algebra.ring.add(opened, rest)) < len(rest) + len(opened):
                    return total
        return None

    def _pull_sum(self, poly: Poly) -> Poly | None:
        """Take out a whole sum, such as ``g @ y``, that several terms are multiplied by."""
        algebra = self._algebra
        found: dict[Term, dict[Term, list[Factor]]] = {}
        for term in poly:
            for part in connected(term) if summed(term) else ():
                if sums := summed(part):
                    rest = [factor for factor in term if factor not in part]
                    found.setdefault(canonical(part, sums), {}).setdefault(term, rest)
        common = max(found, key=lambda part: len(found[part]), default=None)
        if common is None or len(found[common]) < 2:
            return None
        inside: Poly = {}
        for term, rest in found[common].items():
            algebra.ring.put(inside, poly[term], rest, summed(rest))
        if not self.may_bracket(inside):
            return None
        return self._replaced(poly, found[common], common, inside, ())

    def _pull_both_sides(self, poly: Poly) -> Poly | None:
        """Aᵀ (...) B, where a term with one summed index leaves a diagonal in the middle."""
        algebra, ends = self._algebra, free(poly)
        inside: Poly = {}
        outsides = set()
        for term, coefficient in poly.items():
            sides = [[factor for factor in term if end in factor.indices] for end in ends]
            if len(ends) != 2 or any(len(side) != 1 or len(summed(side)) != 1 for side in sides):
                return None
            (left,), (right,) = sides
            if left == right:  # an array of three axes, which must not be taken out twice
                return None
            (k,), (m,) = map(summed, sides)
            row, column = Index(ends[0].label + 2, k.size), Index(ends[0].label + 1, m.size)
            outsides.add((*renamed([left], {k: row}), *renamed([right], {m: column})))
            rest = renamed((f for f in term if f not in (left, right)), {m: column} | {k: row})
            rest += only_term(algebra.ring.delta(row, column))[0] if k == m else ()
            algebra.ring.put(inside, coefficient, rest, summed(rest))
        if len(outsides) > 1:
            return None
        return self._replaced(poly, poly, outsides.pop(), inside, (row, column))

    def _replaced(
        self,
        poly: Poly,
        terms: Collection[Term],
        outside: Term,
        inside: Poly,
        over: Iterable[Index],
    ) -> Poly:
        """The sum with one product, outside times inside, in place of the given terms."""
        algebra, leader = self._algebra, next(iter(terms))
        pulled = algebra.ring.multiply(
            {outside: Fraction(1)}, self._bracket(self.best(inside)), over
        )
        return algebra.ring.add(
            *(
                algebra.facts.fold(pulled) if term == leader else {term: coefficient}
                for term, coefficient in poly.items()
                if term == leader or term not in terms
            )
        )

    def _pull(self, poly: Poly, common: _Common, places: dict[Term, Factor]) -> Poly | None:
        algebra = self._algebra
        first = max((index.label for index in free(poly)), default=0) + 1
        exponent = min((factor.exponent for factor in places.values()), key=magnitude)
        inside: Poly = {}
        for term, factor in places.items():
            freed = {i: Index(first + k, i.size) for k, i in enumerate(summed([factor]))}
            rest = [f for f in term if f != factor]
            if common.atom and factor.exponent != exponent:
                rest.append(factor._replace(exponent=exact(factor.exponent - exponent)))
            if not common.atom:
                rest = list(term)
            sums = [index for index in summed(term) if index not in freed]
            algebra.ring.put(inside, poly[term], renamed(rest, freed), sums)
        outside = renamed([factor._replace(exponent=exponent)], freed) if common.atom else []
        if not self.may_bracket(inside) or _builds_a_matrix(inside, common, bool(freed), places):
            return None
        return self._replaced(poly, places, tuple(outside), inside, freed.values())

    def _bracket(self, poly: Poly) -> Poly:
        newest = self._algebra.ring.count
        result = self._algebra.atoms.one_term(poly)
        for atom in atoms_in(result):
            if atom.serial > newest and (len(poly) > 2 or atom.style.weight > 3):
                atom.style.rank = -1  # y * (a long bracket), not the other way round
        return result


def _builds_a_matrix(inside: Poly, common: _Common, is_summed: bool, terms: Iterable[Term]) -> bool:
    """Taking a vector out can leave a matrix that nobody would write: (1 + outer(x, x)) @ g."""
    if len(free(inside)) < 2:
        return False
    if len(common.indices) != 1:  # W @ (outer(W @ u, v) + ...) multiplies matrices for nothing
        return is_summed and any(summed(term) and _is_outer(term) for term in inside)
    if is_summed:
        return any(_is_outer(t) or any(len(f.indices) == 1 for f in t) for t in inside)
    before = sum(len(free({term: Fraction(1)})) for term in terms)
    after = sum(len(free({term: Fraction(1)})) for term in inside)
    return after < before or any(atom.role == "delta" for atom in atoms_in(inside))


def _is_outer(term: Term) -> bool:
    """Whether no part of the term has both a row and a column."""
    return all(len(free({tuple(part): Fraction(1)})) < 2 for part in connected(term))


def _is_plain(common: _Common) -> bool:
    """Taking such a factor out of every term cannot spoil another choice."""
    return common.atom is not None and all(isinstance(index, Index) for index in common.indices)


def _shared(poly: Poly) -> list[tuple[_Common, dict[Term, Factor]]]:
    """What two or more terms have in common, most promising first."""
    found: dict[_Common, dict[Term, Factor]] = {}
    for term in poly:
        for factor in term:
            sums = summed([factor])
            indices = tuple(
                ("sum", sums.index(i), i.size) if i in sums else i for i in factor.indices
            )
            common = _Common(factor.atom, indices, factor.exponent < 0)
            found.setdefault(common, {}).setdefault(term, factor)
        for index in summed(term):
            bare = Factor(term[0].atom, (index,), 0)
            found.setdefault(_Common(None, (("sum", 0, index.size),)), {}).setdefault(term, bare)

    def promise(item: tuple[_Common, dict[Term, Factor]]) -> tuple[bool, int, bool]:
        common, places = item
        saving = (len(places) - 1) * (common.atom.style.weight + 1 if common.atom else 0)
        everywhere = len(places) == len(poly) and _is_plain(common)
        return everywhere, saving, _is_plain(common)

    return sorted((item for item in found.items() if len(item[1]) > 1), key=promise, reverse=True)
