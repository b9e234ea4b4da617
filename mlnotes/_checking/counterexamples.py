"""Show a mistake at inputs that a reader can try by hand."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from .._language.sizes import names_in
from .._numeric.differences import FiniteDifferences, Measurement
from .._numeric.point import Array, Point
from .._numeric.work import TooLargeError
from .comparison import Answer, Comparison, NoValueError
from .judge import SPREADS, Judge
from .report import Counterexample

_WORK = 20_000


def counterexample(judge: Judge, answer: Answer, witness: FiniteDifferences) -> Counterexample:
    """The mistake at small, round inputs if it shows there, or else where it was found."""
    comparison, allowance = judge.comparison(answer), judge.graph.work.allow(_WORK)
    if witness.measure(answer.name, answer.order).directions is None:
        for point in _simpler(judge, witness.point):
            if not allowance:
                break
            if point and point.is_in_domain() and _shows(comparison, probe := judge.probe(point)):
                return _describe(probe, answer)
    return _describe(witness, answer)


def _simpler(judge: Judge, witness: Point) -> Iterator[Point | None]:
    if not witness.region.words:
        yield from map(judge.sampler.draw_simple, SPREADS[:12])
    for decimals in (1, 2, 3, 5, 7):
        yield judge.sampler.rounded(witness, decimals)


def _shows(comparison: Comparison, probe: FiniteDifferences) -> bool:
    if not probe.measure(comparison.answer.name, comparison.answer.order).is_resolved:
        return False
    try:
        return comparison.at(probe) in ("differs", "undefined")
    except NoValueError:
        return True
    except TooLargeError:
        return False


def shown_inputs(point: Point, names: Iterable[str]) -> dict[str, Any]:
    """The inputs that these names depend on, with the sizes and the unknown functions."""
    used = point.model.upstream(names)
    arrays = [given for name, given in point.model.inputs.items() if name in used]
    used.update(
        point.model.functions, names_in(*(size for given in arrays for size in given.shape))
    )
    return {name: value for name, value in point.inputs.items() if name in used}


def _describe(probe: FiniteDifferences, answer: Answer) -> Counterexample:
    name, order = answer.name, answer.order
    point, measured = probe.point, probe.measure(name, order)
    inputs = shown_inputs(point, point.graph.needed)
    shape = point.sizes(point.model.derivative_shape(name, order))
    try:
        got = answer.value(probe)
    except NoValueError:
        got = None
    if measured.directions is None:
        expected = np.where(np.abs(measured.value) > measured.error, measured.value, 0.0)
        return Counterexample(inputs, got, expected.reshape(shape))
    if got is None or got.shape != shape:
        return Counterexample(inputs, got, None)
    if order == 2:
        labels = ("your value along random directions", "true value along them")
        return Counterexample(inputs, measured.view(got), measured.value, labels)
    entry, found = _wrong_entry(probe, name, got)
    place = ", ".join(map(str, np.unravel_index(entry, point[name].shape)))
    labels = (f"your value for {name}[{place}]", "true value")
    return Counterexample(inputs, found.view(got).squeeze(), found.value.squeeze(), labels)


def _wrong_entry(probe: FiniteDifferences, name: str, got: Array) -> tuple[int, Measurement]:
    """Find one wrong entry of a gradient too large to measure whole, by halving."""
    entries = np.arange(probe.point[name].size)
    weights = np.random.default_rng(probe.seed).uniform(1, 2, len(entries))
    low, high = 0, len(entries)
    while high - low > 1:
        middle = (low + high) // 2
        halves = [(low <= entries) & (entries < middle), (middle <= entries) & (entries < high)]
        found = probe.along(name, np.array(halves) * weights)
        gaps = np.abs(found.view(got) - found.value).max(axis=0)
        low, high = (middle, high) if gaps[1] > gaps[0] else (low, middle)
    return low, probe.along(name, np.array([entries == low], dtype=float))
