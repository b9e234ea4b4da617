"""Index notation: sums of products of array entries.

``W @ x + b`` is held as ``W[k, j] x[j] + b[k]``. An index with a negative label is summed over
within its term; the others are free. Broadcasting needs no rule: an entry simply lacks an index.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

from .._language.selecting import Selector
from .._language.shapes import Axes, Index, Indices
from .._language.tree import Expr

FIRST = 1e9  # the rank of constants, which are written before anything else

Exponent = int | Fraction


class Factor(NamedTuple):
    atom: Atom
    indices: Indices
    exponent: Exponent = 1


Term = tuple[Factor, ...]
Poly = dict[Term, Fraction]  # each term with its coefficient, never 0
Frozen = frozenset[tuple[Term, Fraction]]


class Call(NamedTuple):
    """How to write an atom as a function of other things, in the atom's own indices."""

    op: str
    operands: tuple[Poly, ...]
    along: Indices = ()  # the indices that softmax, logsumexp, inv or det run over
    name: str = ""  # of an unknown function
    order: int = 0  # of its derivative


class Relation(NamedTuple):
    """A known equation ``left = coefficient * right``, such as ``y[k] = e[k] / s``."""

    left: Factor
    coefficient: Fraction
    right: Term


@dataclass(slots=True)
class Style:
    """How an atom is written. This decides only which of several equal forms is chosen."""

    label: tuple[Expr, Axes] | None = None  # its name in the model
    weight: int = 1  # about how long it is to write
    rank: float = 0  # how near the output it is: the chain rule is written from there backwards


@dataclass(eq=False, repr=False, slots=True)
class Atom:
    """An array that the algebra treats as a symbol. How it relates to others is in `Facts`."""

    serial: int  # an atom is only ever made from older ones
    indices: Indices
    role: Literal["value", "signal", "delta"] = "value"
    call: Call | None = None  # the function that gives it, if one does
    body: Poly | None = None  # what it equals, where that is a polynomial in other atoms
    values: Literal["any", "positive", "binary", "signs"] = "any"
    symmetric: bool = False
    selector: Selector | None = None  # if it is the tensor of a selection, in its own indices
    style: Style = field(default_factory=Style)

    @property
    def is_input(self) -> bool:
        return self.body is None and self.call is None

    @property
    def op(self) -> str:
        return self.call.op if self.call else ""

    def parts(self) -> Iterator[Atom]:
        """The atoms that this one is written with."""
        for poly in (*(self.call.operands if self.call else ()), self.body or {}):
            yield from atoms_in(poly)


def constant(value: Fraction | int) -> Poly:
    return {(): Fraction(value)} if value else {}


def entry(atom: Atom, indices: Indices | None = None) -> Poly:
    indices = atom.indices if indices is None else indices
    return {(Factor(atom, tuple(sorted(indices)) if atom.symmetric else indices),): Fraction(1)}


def scale(poly: Poly, factor: Fraction | int) -> Poly:
    return {term: coefficient * factor for term, coefficient in poly.items()} if factor else {}


def own_indices(indices: Indices) -> Indices:
    """The labels that an atom with these sizes gives its own axes."""
    return tuple(Index(len(indices) - 1 - k, index.size) for k, index in enumerate(indices))


def content(poly: Poly) -> Fraction:
    """The number that a person would take out of the bracket."""
    magnitudes = {abs(coefficient) for coefficient in poly.values()}
    number = magnitudes.pop() if len(magnitudes) == 1 else Fraction(1)
    return number if any(coefficient > 0 for coefficient in poly.values()) else -number


def freeze(poly: Poly) -> Frozen:
    return frozenset(poly.items())


def only_term(poly: Poly) -> tuple[Term, Fraction]:
    (item,) = poly.items()
    return item


def is_entry(term: Term) -> bool:
    """Whether a term is one entry, with no power and no sum."""
    return len(term) == 1 and term[0].exponent == 1 and not summed(term)


def as_entry(poly: Poly) -> tuple[Factor, Fraction] | None:
    """The entry and its coefficient, if the polynomial is no more than that."""
    if len(poly) != 1:
        return None
    term, coefficient = only_term(poly)
    return (term[0], coefficient) if is_entry(term) else None


def atoms_in(poly: Poly) -> list[Atom]:
    return list(dict.fromkeys(factor.atom for term in poly for factor in term))


def summed(term: Iterable[Factor]) -> list[Index]:
    return list({i: None for factor in term for i in factor.indices if i.label < 0})


def connected(term: Term) -> list[list[Factor]]:
    """Split a product into the parts that share no summed index."""
    parts: list[list[Factor]] = []
    for factor in term:
        joined = [part for part in parts if set(summed(part)) & set(factor.indices)]
        parts = [part for part in parts if part not in joined]
        parts.append([*(other for part in joined for other in part), factor])
    return parts


def free(*polys: Poly) -> Indices:
    """The free indices, rows before columns."""
    found = {i for poly in polys for term in poly for f in term for i in f.indices if i.label >= 0}
    return tuple(sorted(found, reverse=True))


def renamed(term: Iterable[Factor], names: dict[Index, Index]) -> list[Factor]:
    return [Factor(a, tuple([names.get(i, i) for i in indices]), e) for a, indices, e in term]


def exact(exponent: Exponent) -> Exponent:
    """Whole exponents are kept as ints, which hash much faster."""
    return exponent.numerator if exponent.denominator == 1 else exponent


def magnitude(exponent: Exponent) -> Exponent:
    return exponent if exponent > 0 else -exponent


def term_weight(term: Sequence[Factor]) -> int:
    return sum(f.atom.style.weight + _power_weight(f) for f in term) + len(summed(term))


def _power_weight(factor: Factor) -> int:
    if factor.exponent in (1, -1):
        return 1
    if factor.exponent.denominator == 2 and abs(factor.exponent.numerator) == 1:
        return 2 if factor.atom.style.label else 1  # sqrt(a + b) needs no brackets but its own
    return 3


def weight(poly: Poly) -> int:
    """An estimate of the written size, cheap enough to steer by."""
    return max(1, sum(term_weight(t) + 2 * (not t or abs(c) != 1) for t, c in poly.items()) - 1)


def sort_key(factor: Factor) -> tuple[int, Indices, Exponent]:
    return factor.atom.serial, factor.indices, factor.exponent


def canonical(factors: list[Factor], sums: list[Index]) -> Term:
    """Number the summed indices by the part they play, so that equal terms become identical."""
    names: dict[Index, Index] = {}
    left = list(sums)
    while left:
        chosen = (
            left[0] if len(left) == 1 else min(left, key=lambda i: _part(i, factors, names, sums))
        )
        left.remove(chosen)
        names[chosen] = Index(-1 - len(names), chosen.size)
    if names:
        factors = renamed(factors, names)
    for k, (atom, indices, exponent) in enumerate(factors):
        if atom.symmetric and indices[0] > indices[1]:
            factors[k] = Factor(atom, indices[::-1], exponent)
    return tuple(sorted(factors, key=sort_key))


def _part(
    index: Index, factors: list[Factor], names: dict[Index, Index], sums: list[Index]
) -> list[tuple[int, Exponent, list[float]]]:
    """Where an index occurs and next to what, told without the labels still to be chosen."""
    itself, undecided = 1000, 1001
    places = []
    for atom, indices, exponent in factors:
        if index in indices:
            labels = [
                itself if i == index else names[i].label if i in names
                else undecided if i in sums else i.label
                for i in indices
            ]  # fmt: skip
            places.append((atom.serial, exponent, sorted(labels) if atom.symmetric else labels))
    return sorted(places)
