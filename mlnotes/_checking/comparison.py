"""Compare an answer with the measured derivative at one point."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from .._language.tree import Expr
from .._numeric.branches import Branches
from .._numeric.cusps import leaves_a_domain, root_of_rounding, root_of_zero
from .._numeric.differences import FiniteDifferences
from .._numeric.point import Array, Point, largest
from .._numeric.rounding import Rounded, is_saturated

# "erratic" is a difference that rounding may explain; "unresolved", a derivative that it hides.
# At a "cusp" of the model, even a right answer may have no value.
Result = Literal["agrees", "zero", "differs", "undefined", "erratic", "unresolved", "cusp"]

_ROUNDING = 1e-4  # the most that we put down to the rounding of an answer
_DISTANCES = (1e-5, 1e-8, 1e-11, 0.0)  # to a point close by, as fractions
_REPEATS = 6


class NoValueError(Exception):
    """An answer gave no array of numbers. The message says what it did instead."""


@dataclass(frozen=True)
class Answer:
    """What someone says the derivative by ``name`` is.

    ``parts`` are its formula or, for code, the numbers that the code names. They say where an
    answer may change its behaviour, and so where to test it.
    """

    name: str
    value: Callable[[FiniteDifferences], Array]
    parts: tuple[Expr, ...] = ()
    order: int = 1
    tolerance: float = 0.0  # relative, if it is to be looser than usual


class Comparison:
    def __init__(self, answer: Answer, names: list[str], branches: Branches) -> None:
        self.answer, self.names = answer, names
        self.branches, self.sampler = branches, branches.sampler
        self.cusp: Expr | None = None  # the root that has kept a point from being judged

    def at(self, probe: FiniteDifferences) -> Result:
        name, order, point = self.answer.name, self.answer.order, probe.point
        got, measured = self.answer.value(probe), probe.measure(name, order)
        if not _has_shape(got, point.sizes(point.model.derivative_shape(name, order)), point):
            return "differs"
        if not measured.is_resolved:
            return "unresolved"
        if not np.isfinite(got).all():
            root = None if leaves_a_domain(self.answer.parts, point) else root_of_zero(probe)
            self.cusp = root or self.cusp
            return "cusp" if root else "undefined"
        residual = measured.view(got) - measured.value
        precision = float(np.finfo(got.dtype).eps)
        tolerance = max(point.region.tolerance, 8 * precision, self.answer.tolerance)
        if largest(residual) > measured.error + tolerance * measured.scale:
            if root := root_of_rounding(probe, np.random.default_rng(probe.seed)):
                self.cusp = root
                return "cusp"
            if point.region.is_far and is_saturated(point, logit=20 if precision < 1e-10 else 4):
                return "erratic"
            if point.region.is_far and largest(residual) < 4 * precision * largest(point[name]):
                return "erratic"  # as in the old weights minus the new ones
            if not _has_overflowed(point) and self._is_mistake(residual, probe, precision):
                return "differs"
            if largest(residual) > _ROUNDING * measured.scale:
                return "erratic"
        return "zero" if measured.is_zero else "agrees"

    def is_noisy(self, probe: FiniteDifferences) -> bool:
        """Whether a change in the inputs' last digits moves the answer by far more than that."""
        nearby = FiniteDifferences(self.sampler.near(probe.point, 1e-15), self.names, probe.seed)
        got, again = self.answer.value(probe), self.answer.value(nearby)
        return got.dtype == np.float64 and largest(got - again) > 1e-12 * largest(got)

    def _is_mistake(self, residual: Array, at: FiniteDifferences, precision: float) -> bool:
        """A mistake is much the same at points very close by, whereas rounding error is not."""
        name, order, size = self.answer.name, self.answer.order, largest(residual)
        here = at.measure(name, order)
        is_obvious = size > 0.01 * here.scale and not (
            at.point.region.words or is_saturated(at.point)
        )
        for _ in range(_REPEATS):
            if (nearby := self._close_to(at.point, precision)) is None:
                return False
            probe = FiniteDifferences(nearby, self.names, at.seed)
            got, measured = self.answer.value(probe), probe.measure(name, order)
            if is_obvious and largest(measured.value - here.value) < size / 10:
                return True  # however the answer wavers, the derivative does not
            if not largest(measured.view(got) - measured.value - residual) < size / 5:
                return False
        return True

    def _close_to(self, point: Point, precision: float) -> Point | None:
        """On the same branches, and rounded differently."""
        signs = self.branches.signs(point)
        for distance in _DISTANCES:
            if precision > 1e-10 and distance < 10 * precision:
                break  # float32 would round the same way again
            nearby = Rounded(self.sampler.near(point, distance), self.sampler.rng)
            if nearby.is_in_domain() and self.branches.signs(nearby) == signs:
                return nearby
        return None


def _has_shape(got: Array, shape: tuple[int, ...], point: Point) -> bool:
    """Where a size happens to be 1, ``squeeze`` drops an axis and does no harm."""
    if point.region.words and 1 in shape:
        return np.squeeze(got).shape == tuple(size for size in shape if size != 1)
    return got.shape == shape


def _has_overflowed(point: Point) -> bool:
    """``exp(z) / (1 + exp(z))**2`` is right, though at z = 400 it comes to 0."""
    return any(np.isinf(value).any() for value in point.values.values())
