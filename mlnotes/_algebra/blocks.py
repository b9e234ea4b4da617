"""Find a concatenation in a sum: terms that each fill their own stretch of one axis."""

from __future__ import annotations

from typing import NamedTuple

from .._language import sizes
from .._language.selecting import Selector
from .._language.selections import Selection, block
from .._language.shapes import Index, Size
from .arithmetic import Arithmetic
from .terms import Factor, Poly, Term, renamed, summed


class Blocks(NamedTuple):
    long: Index
    parts: list[tuple[Index | None, Poly]]  # each with the index that it has in place of that
    stretch: Selection  # of the long axis, which they fill together
    whole: Poly  # the terms that they came from
    rest: Poly


def selector_of(factor: Factor) -> Selector | None:
    if (own := factor.atom.selector) is None:
        return None
    place = dict(zip(factor.atom.indices, factor.indices, strict=True))
    short = tuple(index and place[index] for index in own.short)
    return Selector(own.selection, own.long and place[own.long], short)


def blocks_in(ring: Arithmetic, poly: Poly) -> Blocks | None:
    """The longest run of two or more blocks that follow one another."""
    found: dict[Index, dict[Selection, dict[Term, Factor]]] = {}
    for term in poly if len(poly) > 1 else ():
        for factor in term:
            if (selector := selector_of(factor)) and selector.long and _fills(selector, term):
                found.setdefault(selector.long, {}).setdefault(selector.selection, {})[term] = (
                    factor
                )
    runs = [(long, _run(first, own)) for long, own in found.items() for first in own]
    long, run = max(runs, key=lambda each: len(each[1]), default=(None, []))
    if long is None or len(run) < 2:
        return None
    parts = [_part(ring, poly, found[long][selection], long, selection) for selection in run]
    whole = {term: poly[term] for selection in run for term in found[long][selection]}
    stretch = block(long.size, run[0].start, sizes.minus(run[-1].ends[1], run[0].start))
    return Blocks(long, parts, stretch, whole, {t: c for t, c in poly.items() if t not in whole})


def _fills(selector: Selector, term: Term) -> bool:
    """Whether the term is an array that is put in one stretch of a free axis."""
    (short, *_), long = selector.short, selector.long
    is_alone = sum(factor.indices.count(long) for factor in term) == 1
    is_free = long is not None and long.label >= 0
    return selector.selection.is_block and is_alone and is_free and (not short or short.label < 0)


def _run(first: Selection, others: dict[Selection, dict[Term, Factor]]) -> list[Selection]:
    starts: dict[Size, Selection] = {each.start: each for each in others}
    run = [first]
    while (following := starts.pop(run[-1].ends[1], None)) is not None:
        run.append(following)
    return run


def _part(
    ring: Arithmetic, poly: Poly, terms: dict[Term, Factor], long: Index, selection: Selection
) -> tuple[Index | None, Poly]:
    (count,) = selection.counts
    own, part = None if count == 1 else Index(long.label, count), Poly()
    for term, factor in terms.items():
        freed = {factor.indices[1]: own} if own else {}
        rest = renamed((other for other in term if other != factor), freed)
        ring.put(part, poly[term], rest, summed(rest))
    return own, part
