"""Points that chance would seldom draw: equal labels, extreme sizes, extreme values."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, product

import numpy as np

from .._language.limits import MASKED
from .._language.model import Input
from .point import FAR, Array, Point, Region
from .rounding import is_saturated
from .sampling import Sampler

_LARGE, _SMALL = 1e6, 1e-3
_MOST_INPUTS = 8  # that are scaled one by one


def corners(sampler: Sampler, longest: int, room: int) -> Iterator[Point]:
    """``longest`` and ``room`` bound the large sizes, as in `Sizes.extremes`."""
    if (base := sampler.draw() or sampler.draw()) is None:
        return
    points = chain(
        _equal_labels(base),
        _other_functions(base),
        _extreme_sizes(sampler, base, longest, room),
        _extreme_values(sampler, base),
    )
    yield from (point for point in points if point.is_in_domain())


def _equal_labels(base: Point) -> Iterator[Point]:
    domains = base.graph.domains
    names = [n for n in domains if domains[n].kind.is_discrete and n in base.graph.needed]
    region = Region("when all the labels are the same")
    every_way = list(islice(product((0, 1), repeat=len(names)), 7))
    for choices in dict.fromkeys([*every_way, (1,) * len(names)]) if names else ():
        pairs = zip(names, choices, strict=True)
        yield base.given(
            {n: _all_of(base, base.model.inputs[n], base[n], c) for n, c in pairs}, region
        )


def _all_of(base: Point, given: Input, like: Array, choice: int) -> Array:
    if not given.kind.sums_to_one:
        values = given.kind.two_values or (0, base.sizes((given.classes,))[0] - 1)
        return np.full_like(like, values[choice])
    rows = np.zeros_like(like)
    np.moveaxis(rows, given.kind.axis, 0)[-choice] = 1  # the first class, or the last
    return rows


def _other_functions(base: Point) -> Iterator[Point]:
    for name in base.model.functions:
        falling = Region(f"when {name} falls")
        yield base.given({name: base.inputs[name].times(-1)}, falling)
        for factor in (1000, -1000):
            steep = replace(FAR, words=f"when {name} is steep")
            yield base.given({name: base.inputs[name].times(factor)}, steep)


def _extreme_sizes(sampler: Sampler, base: Point, longest: int, room: int) -> Iterator[Point]:
    usual = {name: base.inputs[name] for name in sampler.sizes.names}
    for sizes, words in sampler.sizes.extremes(usual, longest, room):
        # Among many entries some are tiny, and there a guard such as + 1e-12 begins to show.
        region = Region(words, tolerance=1e-6)
        if point := sampler.draw_sized(sizes, region):
            yield _calmed(sampler, point)


def _calmed(sampler: Sampler, point: Point) -> Point:
    """A long inner product saturates whatever follows it, so its terms are made smaller."""
    for _ in range(3):
        smaller = sampler.vary(point, lambda x: x / 3) if is_saturated(point) else None
        if smaller is None or not smaller.is_in_domain():
            break
        point = smaller
    return point


def _extreme_values(sampler: Sampler, base: Point) -> Iterator[Point]:
    """All the inputs large, small or of one sign; then each by itself."""
    names = [name for name in sampler.continuous if name in base.graph.needed]
    numbers = [number for number in sampler.sizes.numbers if 1e-5 <= number < MASKED]
    large = min(max([_LARGE, *(100 * number for number in numbers)]), 1e100)
    small = min([_SMALL, *(number / 10 for number in numbers)])
    for sign, word in ((1, "positive"), (-1, "negative")):
        region = replace(FAR, words=f"when the inputs are all {word}")
        signed = base.moved({name: sign * np.abs(base[name]) for name in names}, region)
        yield signed
        yield _scaled(signed, names, large, f"when the inputs are large and {word}")
    yield _scaled(base, names, small, "when the inputs are small")
    for name in names[:_MOST_INPUTS] if names[1:] else ():
        yield _scaled(base, [name], small, f"when {name} is small")
        for start in (base, base.moved({name: -base[name]})):
            words = f"when {name} is large"
            yield _balanced(start, name, names, large, words) or _scaled(
                start, [name], large, words
            )


def _scaled(base: Point, names: list[str], factor: float, words: str) -> Point:
    """These inputs times the factor, or times as much of it as leaves the model unsaturated."""

    def at(share: float) -> Point:
        scaled = {name: base[name] * factor**share for name in names}
        return base.moved(scaled, replace(FAR, words=words))

    if _is_calm(whole := at(1)):
        return whole
    low, high = 0.0, 1.0
    while (high - low) * abs(math.log(factor)) > 0.2:
        middle = (low + high) / 2
        low, high = (middle, high) if _is_calm(at(middle)) else (low, middle)
    return at(low)


def _balanced(base: Point, name: str, names: list[str], factor: float, words: str) -> Point | None:
    """One input large and, if that saturates the model, another small: large data, small weights.

    A gradient can then be huge although every prediction is moderate.
    """
    large = base.moved({name: base[name] * factor}, replace(FAR, words=words))
    others = (large.moved({other: base[other] / factor}) for other in names if other != name)
    return next(filter(_is_calm, chain([large], islice(others, _MOST_INPUTS))), None)


def _is_calm(point: Point) -> bool:
    return point.is_in_domain() and not is_saturated(point)
