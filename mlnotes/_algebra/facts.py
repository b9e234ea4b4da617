"""Make single terms lighter with what is known: the model's definitions, and sums such as Σt = 1.

Every rewrite here is an exact identity. Weights only decide which of them are worth making.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction

from .._language.shapes import Index, Indices
from .arithmetic import Arithmetic, Rewrite, terms_after
from .terms import (
    Atom,
    Exponent,
    Factor,
    Poly,
    Relation,
    Term,
    atoms_in,
    entry,
    exact,
    magnitude,
    only_term,
    renamed,
    summed,
    term_weight,
)

Placing = dict[Index, Index]  # from a relation's indices to a term's

_MOST_REWRITES = 50  # of one term; each makes it lighter, so this is only a backstop
_DEEPEST_TOTAL = 4  # how many definitions to look through for a sum that is a constant
_MOST_TERMS = 12
_LONGEST_RELATION = 10  # factors; a longer product hardly ever turns up again whole


class Facts:
    def __init__(self, ring: Arithmetic) -> None:
        self.ring = ring
        self.relations: dict[Atom, list[Relation]] = defaultdict(list)  # those that mention it
        self.totals: dict[Atom, dict[int, Fraction | None]] = defaultdict(dict)  # along each axis
        self.sums: dict[Atom, list[Atom]] = defaultdict(list)  # brackets that have it as a term
        self.complements: dict[Atom, Atom] = {}  # 1 minus it, for a sigmoid
        self.units: dict[Atom, Fraction] = {}  # for a unit vector, the place of its 1
        self._depth = 0

    def relate(self, left: Poly, right: Poly) -> None:
        """Remember that an entry equals a product."""
        if len(right) != 1 or len(only_term(right)[0]) > _LONGEST_RELATION:
            return
        ((factor,), _), (term, coefficient) = only_term(left), only_term(right)
        relation = Relation(factor, coefficient, term)
        # A sum is only ever folded up, and one of its factors is enough to find it by.
        holders = _under_sums(term)[-1:] or [factor, *term]
        for holder in holders if term else ():
            if relation not in self.relations[holder.atom]:
                self.relations[holder.atom].append(relation)

    def forget(self, atom: Atom) -> None:
        """Never fold anything into this atom."""
        for part in atom.parts():
            self.relations[part] = [
                known for known in self.relations[part] if known.left.atom is not atom
            ]

    def fold(self, poly: Poly) -> Poly:
        return self.ring.add(
            *(self._fold_term(term, coefficient) for term, coefficient in poly.items())
        )

    def _fold_term(self, term: Term, coefficient: Fraction) -> Poly:
        if self.units and self._vanishes(term):
            return {}
        poly = {term: coefficient}
        for _ in range(_MOST_REWRITES):
            lighter = self._use_total(term, coefficient)
            if lighter is None:
                lighter = self._use_relation(term, coefficient)
            if lighter is None:
                lighter = self._use_choice(term, coefficient)
            if lighter is None:
                break
            if not (poly := lighter):
                break
            term, coefficient = only_term(poly)
        return poly

    def _use_total(self, term: Term, coefficient: Fraction) -> Poly | None:
        sums = summed(term)
        for index in sums:
            holder, *others = (f for f in term for i in f.indices if i == index)
            if others or holder.exponent != 1:
                continue
            axis = holder.indices.index(index)
            if (total := self._total(holder.atom, axis)) is not None:
                self.ring.rewrites.append(Rewrite("total", holder.atom, axis))
                result: Poly = {}
                if total:
                    rest = [f for f in term if f != holder]
                    self.ring.put(
                        result, coefficient * total, rest, [i for i in sums if i != index]
                    )
                return result
        return None

    def _total(self, atom: Atom, axis: int) -> Fraction | None:
        """The sum along an axis if it is a number, as for a softmax or for ``x - mean(x)``."""
        if axis in self.totals[atom] or atom.body is None or atom.role == "signal":
            return self.totals[atom].get(axis)
        if self._depth >= _DEEPEST_TOTAL:
            return None
        self.totals[atom][axis] = None
        before, self._depth = len(self.ring.rewrites), self._depth + 1
        poly = self.fold(self.ring.total(atom.body, [atom.indices[axis]]))
        for _ in range(_DEEPEST_TOTAL):
            inner = [a for a in atoms_in(poly) if a.body is not None and a is not atom]
            newest = max(inner, key=lambda a: a.serial, default=None)
            if newest is None or terms_after(poly, newest, newest.body or {}) > _MOST_TERMS:
                break
            poly = self.fold(self.ring.substitute(poly, newest, newest.body or {}))
        self._depth -= 1
        del self.ring.rewrites[before:]
        if not any(poly):  # no term but the empty one
            self.totals[atom][axis] = poly.get((), Fraction(0))
        return self.totals[atom][axis]

    def _use_relation(self, term: Term, coefficient: Fraction) -> Poly | None:
        if not any(self.relations[factor.atom] for factor in term):
            return None
        best, lightest = None, _heaviness(term)
        here = {factor.atom for factor in term}
        for factor in term:
            for relation in self.relations[factor.atom]:
                left = relation.left.atom
                if not (left.style.label or left.call or left in here):
                    continue  # a nameless bracket is no gain unless it meets itself
                self.ring.work += len(term)
                for factors, gone, times in _rewrites(term, factor, relation):
                    if (weight := _heaviness(factors)) < lightest:
                        best, lightest = (relation, factors, gone, times), weight
        if best is None:
            return None
        relation, factors, gone, times = best
        left = relation.left.atom
        self.ring.rewrites.append(
            Rewrite("inverse") if left.role == "delta" else Rewrite("fold", left)
        )
        result: Poly = {}
        sums = [index for index in summed(term) if index not in gone]
        self.ring.put(result, coefficient / relation.coefficient**times, factors, sums)
        return result

    def _use_choice(self, term: Term, coefficient: Fraction) -> Poly | None:
        """Next to a one-hot ``t[k]``, the sum ``t @ y`` is ``y[k]``: elsewhere t[k] is 0."""
        for label in (f for f in term if f.exponent == 1 and self._is_onehot(f.atom)):
            for factor in term:
                if (chosen := _chosen(factor, label)) is None:
                    continue
                before = len(self.ring.rewrites)
                result: Poly = {}
                rest = [other for other in term if other != factor]
                self.ring.put(result, coefficient, [*rest, *chosen], summed(term))
                divisors = {f[:2] for f in term if f.exponent < 0}
                lighter = only_term(result)[0]
                if term_weight(lighter) < term_weight(term) and all(
                    f.exponent > 0 or f[:2] in divisors for f in lighter
                ):
                    self.ring.rewrites.append(Rewrite("choice", label.atom))
                    return result
                del self.ring.rewrites[before:]
        return None

    def _is_onehot(self, atom: Atom) -> bool:
        """Along its last axis."""
        is_binary = atom.is_input and atom.values == "binary" and not atom.selector
        return is_binary and self.totals[atom].get(len(atom.indices) - 1) == 1

    def _vanishes(self, term: Term) -> bool:
        """Two different unit vectors are never both 1 at the same index."""
        places: dict[Indices, Fraction] = {}
        units = (f for f in term if f.atom in self.units and f.exponent > 0)
        return any(
            places.setdefault(f.indices, self.units[f.atom]) != self.units[f.atom] for f in units
        )

    def define(self, atom: Atom, body: Poly) -> None:
        """Say what an atom equals, so that it can be opened and folded back."""
        atom.body = body
        self.relate(entry(atom), body)


def _chosen(factor: Factor, label: Factor) -> list[Factor] | None:
    """If a factor is a power of a sum that the label picks one term of, that term's power."""
    body = factor.atom.body
    if not body or list(body.values()) != [1] or factor.exponent.denominator != 1:
        return None
    term, _ = only_term(body)
    if len(sums := summed(term)) != 1:
        return None
    for picker in term:
        if picker.atom is label.atom and picker.exponent == 1 and picker.indices[-1] == sums[0]:
            place = dict(zip(factor.atom.indices, factor.indices, strict=True))
            place[sums[0]] = label.indices[-1]
            if renamed([picker], place) == [label] and picker.indices.count(sums[0]) == 1:
                rest = renamed((other for other in term if other != picker), place)
                return [f._replace(exponent=exact(f.exponent * factor.exponent)) for f in rest]
    return None


def _heaviness(term: Sequence[Factor]) -> tuple[int, Exponent]:
    return term_weight(term), sum(magnitude(factor.exponent) for factor in term)


def _under_sums(term: Term) -> list[Factor]:
    return [factor for factor in term if any(index.label < 0 for index in factor.indices)]


def _rewrites(
    term: Term, pivot: Factor, relation: Relation
) -> Iterator[tuple[list[Factor], list[Index], int]]:
    """Ways to multiply a term by ``(left / right)**times``, which is 1.

    Each comes with the summed indices that it uses up.
    """
    if inner := _under_sums(relation.right):
        outer = [factor for factor in relation.right if factor not in inner]
        for placing, rest in _match_sum(inner, term):
            gone = [placing[index] for index in summed(inner)]
            for whole in _complete(placing, [*outer, relation.left], rest):
                if (factors := _times(rest, relation.left, outer, whole, 1)) is not None:
                    yield factors, gone, 1
        return
    for pattern, sign in [*((f, 1) for f in relation.right), (relation.left, -1)]:
        if pattern.atom is not pivot.atom:
            continue
        times = Fraction(sign * pivot.exponent) / pattern.exponent
        if times.denominator != 1 or abs(times) > 8:
            continue
        for placing in _place(pattern, pivot, {}):
            for whole in _complete(placing, [*relation.right, relation.left], term):
                factors = _times(term, relation.left, relation.right, whole, int(times))
                if factors is not None:
                    yield factors, [], int(times)


def _place(pattern: Factor, factor: Factor, placing: Placing) -> Iterator[Placing]:
    if pattern.atom is not factor.atom:
        return
    for indices in (factor.indices, factor.indices[::-1])[: 1 + factor.atom.symmetric]:
        extended = dict(placing)
        pairs = zip(pattern.indices, indices, strict=True)
        if all(extended.setdefault(mine, theirs) == theirs for mine, theirs in pairs):
            yield extended


def _complete(
    placing: Placing, patterns: list[Factor], term: Sequence[Factor]
) -> Iterator[Placing]:
    """Find the relation's remaining indices from other factors of the term."""
    open_ones = [p for p in patterns if any(index not in placing for index in p.indices)]
    if not open_ones:
        yield placing
    for pattern in open_ones:
        for factor in term:
            for extended in _place(pattern, factor, placing):
                yield from _complete(extended, open_ones, term)


def _match_sum(patterns: list[Factor], term: Term) -> Iterator[tuple[Placing, list[Factor]]]:
    """Find a whole sum inside a term: the same factors, over indices that nothing else uses."""
    if not {pattern.atom for pattern in patterns} <= {factor.atom for factor in term}:
        return
    for placing, rest in _match(patterns, list(term), {}):
        inside = [new for old, new in placing.items() if old.label < 0]
        outside = {new for old, new in placing.items() if old.label >= 0}
        outside.update(index for factor in rest for index in factor.indices)
        if len(set(inside)) == len(inside) and all(
            i.label < 0 and i not in outside for i in inside
        ):
            yield placing, rest


def _match(
    patterns: list[Factor], factors: list[Factor], placing: Placing
) -> Iterator[tuple[Placing, list[Factor]]]:
    if not patterns:
        yield placing, factors
        return
    # Follow the indices already placed, or a long product would be tried in every order.
    pattern = max(patterns, key=lambda p: sum(index in placing for index in p.indices))
    for factor in factors:
        if factor.exponent == pattern.exponent:
            for extended in _place(pattern, factor, placing):
                yield from _match(
                    [p for p in patterns if p != pattern],
                    [f for f in factors if f != factor],
                    extended,
                )


def _times(
    term: Sequence[Factor], left: Factor, right: Sequence[Factor], placing: Placing, times: int
) -> list[Factor] | None:
    """The term times ``(left / right)**times``, or None if that could divide by a new zero."""
    powers: dict[tuple[Atom, Indices], Exponent] = {f[:2]: f.exponent for f in term}
    changes = [(left, times), *((factor, -times) for factor in right)]
    divides_right = all(f.exponent < 0 or _nonzero(f, placing, powers) for f in right)
    divides_left = _nonzero(left, placing, powers)
    for pattern, count in changes:
        # A product is zero just when one of its factors is.
        safe = divides_left or divides_right or pattern.exponent < 0
        safe = safe or _nonzero(pattern, placing, powers)
        key = _key(pattern, placing)
        if pattern.atom.op == "exp" and key not in powers and pattern is not left:
            return None  # y / (1 - y) stays as it is: an exponential could overflow
        powers[key] = exact(powers.get(key, 0) + count * pattern.exponent)
        if powers[key] < 0 and not safe:
            return None
    return [Factor(*key, exponent) for key, exponent in powers.items() if exponent]


def _key(pattern: Factor, placing: Placing) -> tuple[Atom, Indices]:
    ((atom, indices, _),) = renamed([pattern], placing)
    return atom, tuple(sorted(indices)) if atom.symmetric else indices


def _nonzero(
    pattern: Factor, placing: Placing, powers: dict[tuple[Atom, Indices], Exponent]
) -> bool:
    """Whether the term divides by this entry already.

    Being positive on paper is not enough, since a sigmoid or an exponential underflows to 0.
    """
    return powers.get(_key(pattern, placing), 0) < 0 or pattern.atom.style.rank == float("inf")
