"""Carry out the selections in a product, as slices, reshaping and windows of its other factors.

In ``sum_p S[p, i, k] x[p]`` the long index is summed, so x is gathered. In ``sum_ik S[p, i, k]
g[i, k]`` the short ones are, so g is scattered. Only a Jacobian needs S itself.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from . import pieces, rearranging, tree
from .contraction import Contraction
from .pieces import Piece, TooManyAxesError
from .selections import Selection
from .shapes import Axes, Index, Indices, ShapeError, present
from .tree import Expr


class Selector(NamedTuple):
    """One entry of a selection's tensor."""

    selection: Selection
    long: Index | None
    short: Axes

    @property
    def indices(self) -> Indices:
        return present((self.long, *self.short))


def select(
    selectors: Sequence[Selector], factors: Sequence[Piece], sums: Sequence[Index]
) -> tuple[list[Piece], list[Index]]:
    """The same product with no selector left, and the indices that it is still summed over."""
    if not selectors:
        return list(factors), list(sums)
    product = _Product(list(selectors), list(factors), list(sums))
    product.sort_indices()
    try:
        while product.selectors:
            product.step()
    except ShapeError:
        raise TooManyAxesError from None
    return product.factors, product.sums


def tensor(selection: Selection) -> Expr:
    """S itself, with its long axis first."""
    return tree.build("gather", tree.eye(selection.length), axis=1, selection=selection)


@dataclass
class _Product:
    selectors: list[Selector]
    factors: list[Piece]
    sums: list[Index]

    def sort_indices(self) -> None:
        """Make a summed index sort where its free partner does, so that no axis has to move."""
        offsets, names = count(1), dict[Index, Index]()
        for _, long, short in self.selectors * len(self.selectors):
            placed = [
                names.get(i, i) for i in present((long, *short)) if i in names or i not in self.sums
            ]
            for index in present((long, *short)) if placed else ():
                if index in self.sums and index not in names:
                    # Two indices with one label would be one index.
                    taken = {each.label for each in names.values()}
                    labels = (placed[0].label - offset / 1000 for offset in offsets)
                    names[index] = index._replace(label=next(k for k in labels if k not in taken))

        def renamed(axes: Axes) -> Axes:
            return tuple(index and names.get(index, index) for index in axes)

        self.sums = list(present(renamed(tuple(self.sums))))
        self.factors = [p._replace(indices=present(renamed(p.indices))) for p in self.factors]
        self.selectors = [
            Selector(each.selection, renamed((each.long,))[0], renamed(each.short))
            for each in self.selectors
        ]

    def step(self) -> None:
        """Windows are taken before they are multiplied. A result is sliced or reshaped last."""
        gathering = [each for each in self.selectors if self._can_sum(each, (each.long,))]
        scattering = [each for each in self.selectors if self._can_sum(each, each.short)]
        scattering.sort(key=lambda each: each.long.label if each.long else 0)
        merging = [each for each in scattering if each.selection.kind == "reshape"]
        early = [each for each in gathering if self._is_used(each) and each not in merging]
        chosen = [*early, *scattering, *gathering, *self.selectors][0]
        self.selectors.remove(chosen)
        if chosen in early or (chosen in gathering and chosen not in scattering):
            self._gather(chosen, is_last=chosen not in early)
        elif chosen in scattering:
            self._scatter(chosen)
        else:
            self.factors.append(
                pieces.placed(tensor(chosen.selection), (chosen.long, *chosen.short))
            )

    def _can_sum(self, selector: Selector, axes: Axes) -> bool:
        others = [i for each in self.selectors if each is not selector for i in each.indices]
        is_plain = len(set(selector.indices)) == len(selector.indices)
        return is_plain and all(i in self.sums and i not in others for i in present(axes))

    def _is_used(self, selector: Selector) -> bool:
        """Whether anything else has its short indices."""
        used = {*self.sums, *(index for factor in self.factors for index in factor.indices)}
        used.update(i for each in self.selectors if each is not selector for i in each.indices)
        return not used.isdisjoint(selector.short)

    def _gather(self, selector: Selector, is_last: bool) -> None:
        piece = self._take(present((selector.long,)), selector, reaches_on=is_last)
        before, after = _around(piece, (selector.long,))
        array = pieces.fitted(piece, (*before, selector.long, *after))
        array = rearranging.gathered(array, len(before), selector.selection)
        self.factors.append(
            pieces.placed(array, (*before, *selector.short, *after))._replace(rank=piece.rank)
        )

    def _scatter(self, selector: Selector) -> None:
        piece = self._take(present(selector.short), selector, reaches_on=False)
        before, after = _around(piece, selector.short)
        array = pieces.fitted(piece, (*before, *selector.short, *after))
        array = rearranging.scattered(array, len(before), selector.selection)
        self.factors.append(
            pieces.placed(array, (*before, selector.long, *after))._replace(rank=piece.rank)
        )

    def _take(self, indices: Indices, selector: Selector, reaches_on: bool) -> Piece:
        """The product of the factors that have these indices, with their own sums done.

        If it ``reaches_on``, that takes in whatever shares a sum with them.
        """
        busy = {index for each in (selector, *self.selectors) for index in each.indices}
        taken = self._holders(indices)
        for _ in self.factors if reaches_on else ():
            shared = {
                i for piece in taken for i in piece.indices if i in self.sums and i not in busy
            }
            taken = self._holders({*indices, *shared})
        self.factors = [piece for piece in self.factors if piece not in taken]
        busy.update(index for piece in self.factors for index in piece.indices)
        own = [i for i in self.sums if i not in busy and any(i in p.indices for p in taken)]
        self.sums = [index for index in self.sums if index not in (*own, *indices)]
        work = Contraction(taken, Fraction(1), with_diag=False)
        work.run(own)
        return pieces.product(work.factors) if taken else Piece((), tree.number(1))

    def _holders(self, indices: Collection[Index]) -> list[Piece]:
        return [piece for piece in self.factors if any(i in indices for i in piece.indices)]


def _around(piece: Piece, axes: Axes) -> tuple[Indices, Indices]:
    """The piece's other indices: those that go before these axes, and those that go after."""
    own = present(axes)
    runs = (piece.indices[k : k + len(own)] for k in range(len(piece.indices)))
    is_as_it_stands = len(piece.indices) > 2 and own in runs
    order = piece.indices if is_as_it_stands else sorted({*piece.indices, *own}, reverse=True)
    cut = min(map(order.index, own), default=len(order))
    return tuple(order[:cut]), tuple(index for index in order[cut:] if index not in own)
