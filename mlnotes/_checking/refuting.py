"""Search far and wide for inputs at which an equation or an inequality fails."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import islice, product, takewhile

import numpy as np

from .._language import tree
from .._numeric.ascent import ascend
from .._numeric.branches import Branches, kinks, soft_kinks
from .._numeric.corners import corners
from .._numeric.point import Array, Point, Region
from .._numeric.sampling import Sampler
from .._numeric.work import TooLargeError
from .relations import Failure, Relation

_ROUNDS = 24  # of four points each
_GRID = (0.0, 1.0, -1.0, 2.0, 0.5, -2.0)
_LONGEST, _ROOM = 20_011, 100_000  # of a large axis, and the entries that it may add
_STARTS = 6  # of a search for the place where an inequality is tightest

# The work that each stage may take.
_SAMPLE_WORK, _CORNER_WORK, _BRANCH_WORK, _ASCENT_WORK = 30_000, 25_000, 20_000, 15_000


class Refuter:
    def __init__(self, relation: Relation, seed: int) -> None:
        self.relation, self.work = relation, relation.graph.work
        self.sampler = Sampler(relation.graph_with_sides(), seed, (relation.small, relation.large))
        self.rng = self.sampler.rng
        nodes = [*relation.graph.order, *tree.nodes(relation.small, relation.large)]
        self.branches = Branches(self.sampler, kinks(nodes), soft_kinks(nodes))
        self.round_numbers = [0.0, 0.0, 0.0, 1.0, 1.0, 0.5, 2.0, *self.sampler.sizes.numbers]
        self.tested = 0  # points at which the two sides could be compared
        self.tie: Failure | None = None  # round inputs that make the two sides equal
        self.is_tight = False  # the two sides came within rounding of each other, somewhere
        self._starts: list[Point] = []

    def search(self, effort: float = 1.0) -> Failure | None:
        """Round inputs come first, so that a counterexample is a simple one if it can be."""
        for points, work in (
            (self._samples(), _SAMPLE_WORK),
            (self._outside_the_sides(), _SAMPLE_WORK / 6),
            (self._grid(), _SAMPLE_WORK / 3),
            (self._corners(), _CORNER_WORK),
            (self._on_every_branch(), _BRANCH_WORK),
            (self._tightest(), 2 * _ASCENT_WORK),
        ):
            allowance = self.work.allow(effort * work)
            for point, is_round in points:
                if failure := self._test(point, is_round):
                    return failure if is_round else self._simplified(failure)
                if not allowance and self.tested >= 3:
                    break
            if not self.tested:
                break
        return None

    def _test(self, point: Point, is_round: bool) -> Failure | None:
        try:
            result, values = self.relation.at(point)
        except TooLargeError:
            if not self.tested:
                raise
            return None
        if result in ("holds", "tie"):
            self.tested += 1
            self.branches.note(values.point)
        if result == "tie" and is_round:
            self.tie = self.tie or values
        return values if result == "fails" else None

    def _simplified(self, failure: Failure) -> Failure:
        rounded = (self.sampler.rounded(failure.point, decimals) for decimals in (1, 2, 4))
        return next(filter(None, (self._test(point, False) for point in rounded)), failure)

    def _samples(self) -> Iterator[tuple[Point, bool]]:
        sampler, rng, failed = self.sampler, self.rng, 0
        for spread in (1.0, 1.0, 1.0, 3.0, 3.0, 10.0):
            if point := sampler.draw_simple(spread):
                self._starts.append(point)
                yield point, True
            elif (failed := failed + 1) >= 2 and not self.tested:
                break
        for turn in range(_ROUNDS):
            if (point := sampler.draw()) is None:
                if turn >= 2 and not self.tested:
                    return
                continue
            self._starts.append(point)
            scale = 10.0 ** np.round(np.sinh(5.5 * turn / _ROUNDS - 2), 1)  # from 1e-4 to 1e13
            yield point, False
            yield sampler.vary(point, self._round), True
            yield sampler.vary(point, partial(np.multiply, scale)), False
            yield sampler.vary(point, lambda x: x * rng.normal() * 10 ** rng.uniform(-2, 3)), False

    def _outside_the_sides(self) -> Iterator[tuple[Point, bool]]:
        """The other points are drawn where both sides have a value. At these, one may lack it."""
        if self.relation.sign == "=":
            sides = self.relation.small, self.relation.large
            sampler = Sampler(self.relation.graph, self.relation.seed, sides)
            yield from ((point, False) for _ in range(12) if (point := sampler.draw()))

    def _round(self, like: Array) -> Array:
        """Zeros, ties and the claim's own numbers: where corners and equalities are."""
        shape = like.shape if self.rng.random() < 0.6 else ()
        chosen = self.rng.choice(self.round_numbers, shape) * self.rng.choice([-1, 1, 1], shape)
        return np.asarray(chosen + np.zeros_like(like))

    def _grid(self) -> Iterator[tuple[Point, bool]]:
        """Every choice of a few round numbers: ``(x^a)^b`` is not ``x^(a*b)`` at -1, 2 and 1/2."""
        start, names = self._starts[0], self._movable()
        if len(names) <= 3:
            has_arrays = any(start[name].shape for name in names)
            for values in product(_GRID[:3] if has_arrays else _GRID, repeat=len(names)):
                pairs = zip(names, values, strict=True)
                yield start.moved({n: np.full_like(start[n], v) for n, v in pairs}), True

    def _corners(self) -> Iterator[tuple[Point, bool]]:
        for point in corners(self.sampler, _LONGEST, _ROOM):
            yield point, False
            if not point.region.is_far:
                self._starts.append(point)
                yield self.sampler.vary(point, np.ones_like), True
                yield self.sampler.vary(point, _spike), False
        for name, domain in self.sampler.graph.domains.items():
            if domain.is_simplex:  # which may hold zeros, though no draw does
                start = self._starts[0]
                yield start.given({name: np.round(_spike(start[name]))}), True

    def _on_every_branch(self) -> Iterator[tuple[Point, bool]]:
        for point in self.branches.points(self.work.allow(_BRANCH_WORK), every_cell=True):
            yield point, False

    def _tightest(self) -> Iterator[tuple[Point, bool]]:
        if self.relation.sign == "=":
            return
        allowance = self.work.allow(_ASCENT_WORK)
        for turn, start in takewhile(lambda _: allowance, enumerate(self._best_starts())):
            # Both sides may shrink to nothing, so every other search compares them as a ratio.
            excess = partial(self.relation.excess, is_relative=turn % 2 == 1)
            share = self.work.allow(_ASCENT_WORK / 3)
            end = ascend(start.given({}, Region()), excess, self._movable(), self.rng, share)
            if self.relation.sign == "<" and turn % 2 == 0:
                end = ascend(end, excess, self._movable(), self.rng, self.work.allow(1000), 1)
            yield end, False
            yield self.sampler.vary(end, _as_fractions), True
            yield self.sampler.rounded(end, 6), True
            self.is_tight |= self.relation.is_tight(start, end)

    def _best_starts(self) -> Iterator[Point]:
        """Two simple points, and then those where the inequality came nearest to failing."""
        small = [p for p in self._starts if all(p[n].size < 200 for n in self._movable())]
        yield from small[:2]
        nearness = partial(self.relation.excess, is_relative=True)
        yield from islice(sorted(small[2:], key=nearness, reverse=True), _STARTS - 2)

    def _movable(self) -> list[str]:
        return self.sampler.graph.movable(self.relation.small, self.relation.large)


def _spike(like: Array) -> Array:
    """One entry of each row is 1, and the others next to nothing."""
    spike = np.full_like(like, 1e-9)
    spike[(..., 0) if like.ndim else ()] = 1
    return spike


def _as_fractions(value: Array) -> Array:
    """The nearest simple fractions, since a tie such as x = 3/2 must be hit exactly."""
    if value.size > 200:
        return value
    simple = [float(Fraction(entry).limit_denominator(200)) for entry in value.flat]
    return np.reshape(simple, value.shape)
