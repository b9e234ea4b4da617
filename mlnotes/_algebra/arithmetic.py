"""Adding, multiplying, summing and substituting, with every term kept in one normal form."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from typing import Literal, NamedTuple

from .._language import sizes, tree
from .._language.shapes import Index, Indices, Size
from .terms import (
    Atom,
    Exponent,
    Factor,
    Poly,
    Term,
    canonical,
    constant,
    entry,
    exact,
    renamed,
    summed,
)


class Rewrite(NamedTuple):
    """Something that made an expression shorter. Steps give these as their reasons."""

    kind: Literal["cancel", "collect", "square", "total", "fold", "inverse", "choice"]
    atom: Atom | None = None
    axis: int = 0


class Arithmetic:
    def __init__(self) -> None:
        self.rewrites: list[Rewrite] = []
        self.count = 0  # of atoms
        self.work = 0  # factors handled so far: searches budget by this, never by the clock
        self._sizes: dict[str, Atom] = {}
        self._deltas: dict[Size, Atom] = {}

    def new_atom(self, indices: Indices) -> Atom:
        self.count += 1
        return Atom(self.count, indices)

    def size(self, size: Size, exponent: int = 1) -> Poly:
        """A size used as a number."""
        if isinstance(size, int):
            return constant(Fraction(size) ** exponent)
        (monomial, count), *others = sizes.terms_of(size).items()
        if not others and (count != 1 or len(monomial) > 1):
            factors = (self.size(sizes.times(factor), exponent) for factor in monomial)
            return reduce(self.multiply, factors, self.size(count, exponent))
        if size not in self._sizes:
            atom = self._sizes[size] = self.new_atom(())
            atom.style.label, atom.values, atom.style.rank = (
                (tree.size_number(size), ()),
                "positive",
                float("inf"),
            )
        return {(Factor(self._sizes[size], (), exponent),): Fraction(1)}

    def delta(self, row: Index | None, column: Index | None) -> Poly:
        """An entry of the identity matrix."""
        if row is None or column is None:
            return constant(1)
        if row.size not in self._deltas:
            atom = self._deltas[row.size] = self.new_atom((Index(1, row.size), Index(0, row.size)))
            atom.role, atom.symmetric = "delta", True
            atom.style.label = (tree.eye(row.size), atom.indices)
        return entry(self._deltas[row.size], (row, column))

    def put(
        self, poly: Poly, coefficient: Fraction, factors: list[Factor], sums: list[Index]
    ) -> None:
        """Add one product, summed over ``sums``, to ``poly`` in place."""
        self.work += len(factors) * (1 + len(sums))
        if any(factor.atom.role == "delta" for factor in factors):
            factors, sums = _use_deltas(factors, sums)
        factors = self._merge(factors)
        used = {index for factor in factors for index in factor.indices}
        if idle := [index for index in sums if index not in used]:
            # Summing what does not depend on the index counts it that many times.
            for index in idle:
                ((size, count),) = self.size(index.size).items()
                factors, coefficient = [*factors, *size], coefficient * count
            factors, sums = self._merge(factors), [index for index in sums if index in used]
        self._accumulate(poly, canonical(factors, sums), coefficient)

    def _accumulate(self, poly: Poly, term: Term, coefficient: Fraction) -> None:
        if term not in poly:
            poly[term] = coefficient
            return
        self.rewrites.append(Rewrite("collect"))
        poly[term] += coefficient
        if not poly[term]:
            del poly[term]

    def _merge(self, factors: list[Factor]) -> list[Factor]:
        powers: dict[tuple[Atom, Indices], Exponent] = {}
        for atom, indices, exponent in factors:
            key = atom, tuple(sorted(indices)) if atom.symmetric else indices
            if key in powers:
                self.rewrites.append(
                    Rewrite("cancel" if powers[key] * exponent < 0 else "collect", atom)
                )
                exponent = exact(exponent + powers[key])
            powers[key] = exponent
        merged = []
        for (atom, indices), exponent in powers.items():
            if exponent != 1 and (lower := _lowest_power(atom, exponent)) != exponent:
                self.rewrites.append(Rewrite("square", atom))
                exponent = lower
            if exponent:
                merged.append(Factor(atom, indices, exponent))
        return merged

    def add(self, *polys: Poly) -> Poly:
        result: Poly = {}
        for poly in polys:
            for term, coefficient in poly.items():
                self._accumulate(result, term, coefficient)
        return result

    def multiply(self, left: Poly, right: Poly, over: Iterable[Index] = ()) -> Poly:
        """The product, multiplied out, and summed over the free indices ``over``."""
        result: Poly = {}
        over = list(over)
        for first, a in left.items():
            first_sums = summed(first)
            for second, b in right.items():
                apart = _apart(summed(second), len(first_sums))
                factors = [*first, *(renamed(second, apart) if apart else second)]
                self.put(result, a * b, factors, [*first_sums, *apart.values(), *over])
        return result

    def total(self, poly: Poly, over: Iterable[Index]) -> Poly:
        over = list(over)
        return self.multiply(poly, constant(1), over) if over else poly

    def rename(self, poly: Poly, old: Iterable[Index], new: Iterable[Index]) -> Poly:
        names = {a: b for a, b in zip(old, new, strict=True) if a != b}
        if not names:
            return poly
        result: Poly = {}
        for term, coefficient in poly.items():
            self.put(result, coefficient, renamed(term, names), summed(term))
        return result

    def substitute(self, poly: Poly, atom: Atom, value: Poly) -> Poly:
        """Write ``value``, which is in the atom's own indices, for its small whole powers."""
        result: Poly = {}
        for term, coefficient in poly.items():
            chosen = [f for f in term if f.atom is atom and can_open(f)]
            if not chosen:
                self._accumulate(result, term, coefficient)
                continue
            products = [(coefficient, [f for f in term if f not in chosen], summed(term))]
            for factor in chosen:
                place = dict(zip(atom.indices, factor.indices, strict=True))
                for _ in range(int(factor.exponent)):
                    products = [
                        (a * b, [*factors, *renamed(part, place | apart)], [*sums, *apart.values()])
                        for a, factors, sums in products
                        for part, b in value.items()
                        for apart in [_apart(summed(part), len(sums))]
                    ]
            for product in products:
                self.put(result, *product)
        return result


def can_open(factor: Factor) -> bool:
    """Higher powers of a sum are never shorter multiplied out."""
    return factor.exponent in (1, 2, 3)


def terms_after(poly: Poly, atom: Atom, value: Poly) -> int:
    """How many products `Arithmetic.substitute` would make, known before it makes them."""
    times = (sum(int(f.exponent) for f in term if f.atom is atom and can_open(f)) for term in poly)
    return sum(len(value) ** count for count in times)


def _apart(sums: list[Index], taken: int) -> dict[Index, Index]:
    return {index: Index(index.label - taken, index.size) for index in sums}


def _lowest_power(atom: Atom, exponent: Exponent) -> Exponent:
    if atom.values == "binary" and exponent > 0:
        return 1
    if atom.values == "signs" and isinstance(exponent, int):
        return exponent % 2
    return exponent


def _use_deltas(factors: list[Factor], sums: list[Index]) -> tuple[list[Factor], list[Index]]:
    """Where ``delta[i, j]`` is not zero, j is i: a sum over j keeps that one term."""
    factors, sums = list(factors), list(sums)
    kept: dict[Factor, None] = {}
    while delta := next((f for f in factors if f.atom.role == "delta" and f.exponent > 0), None):
        factors.remove(delta)
        stays, goes = sorted(delta.indices, key=lambda index: (index in sums, -index.label))
        if stays == goes:
            continue
        if goes in sums:
            sums.remove(goes)
        else:
            kept[Factor(delta.atom, (goes, stays))] = None
        factors = renamed(factors, {goes: stays})
    return [*factors, *kept], sums
