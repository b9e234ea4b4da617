"""Show a selection by arithmetic on indices: ``sum_p (p == i + k) * x[p]`` as ``x[i + k]``.

This is for printing only. The letter of such an index is a `Compound` of letters and sizes.
"""

from __future__ import annotations

from collections.abc import Collection
from functools import reduce

from . import sizes, tree
from .entries import factors_of, is_unit_vector, times
from .selections import Selection
from .shapes import Axes, Index, Indices, Size, present
from .sizes import Compound
from .tree import Expr


def place(selection: Selection, short: Axes) -> Compound:
    """The place on the long axis, such as ``2*i + k - 1``."""
    pairs = zip(selection.steps, short, strict=True)
    moves = [sizes.times(step, index.letter) for step, index in pairs if index]
    return _in_order(sizes.plus(selection.start, *moves), short)


def _in_order(form: Size, indices: Axes) -> Compound:
    """An offset such as H first, a number last, and between them the indices as they come."""
    letters = sizes.names_in(*(index.letter for index in present(indices)))
    terms = sizes.terms_of(form)

    def position(monomial: tuple[str, ...]) -> tuple[bool, bool, int]:
        own = (letters.index(factor) for factor in monomial if factor in letters)
        return not monomial, terms[monomial] < 0, max(own, default=-1)

    # A letter by itself would run over the whole of the long axis.
    offset: sizes.Terms = {(): 0} if form == 0 or form in letters else {}
    return sizes.written(offset | {m: terms[m] for m in sorted(terms, key=position)})


def is_computed(index: Index | None) -> bool:
    return index is not None and isinstance(index.letter, Compound)


def has_arithmetic(root: Expr) -> bool:
    """Whether it has a computed place, even a fixed one such as the 3 of ``x[j, 3]``."""
    moving = (n for n in tree.nodes(root) if n.op != "selects" or any(n.indices[1:]))
    return any(n.op == "selects" or any(map(is_computed, n.indices)) for n in moving)


def is_fixed(mark: Expr, size_names: Collection[str]) -> bool:
    """Whether a selection compares an index with a place that no index moves."""
    long, *short = mark.indices
    return bool(long) and {*sizes.names_in(place(mark.selection, tuple(short)))} <= {*size_names}


def counts_from_zero(root: Expr, size_names: Collection[str]) -> bool:
    """Whether any index moves a place here. The 3 of ``x[j, 3]`` is not moved."""
    nodes = tree.nodes(root)
    places = (i.letter for node in nodes for i in present(node.indices) if is_computed(i))
    is_moved = not {*sizes.names_in(*places)} <= {*size_names}
    return is_moved or any(n.op == "selects" and not is_fixed(n, size_names) for n in nodes)


def with_arithmetic(root: Expr) -> Expr:
    if not tree.has(root, "selects"):
        return root
    return tree.rewrite(tree.rewrite(root, _as_selection), _shortened)


def _as_selection(node: Expr) -> Expr:
    """An entry of a unit vector marks a fixed place, which can then be put in for its index."""
    if node.op != "entry" or not is_unit_vector(node.args[0]) or not node.indices[-1]:
        return node
    (length,), start = node.args[0].shape, int(node.args[0].args[0].value)
    return tree.selects(Selection("slice", length, (1,), (1,), start), (node.indices[-1], None))


def _shortened(node: Expr) -> Expr:
    if node.op != "sum_over" or not tree.has(node, "selects"):
        return node
    summed, factors = _merged(present(node.indices), factors_of(node.args[0]))
    while found := next(filter(None, (_without(f, factors, summed) for f in factors)), None):
        gone, factors = found
        summed = tuple(index for index in summed if index != gone)
    summed = tuple(sorted(summed, key=lambda index: index.letter))
    factors.sort(key=lambda factor: factor.op == "selects")
    return tree.sum_over(summed, reduce(times, factors, tree.number(1)))


def _merged(summed: Indices, factors: list[Expr]) -> tuple[Indices, list[Expr]]:
    """One sum in place of several, where the inner ones have letters of their own."""
    for k, factor in enumerate(factors):
        others = [*factors[:k], *factors[k + 1 :]]
        letters = {i.letter for node in tree.nodes(*others) for i in present(node.indices)}
        own = present(factor.indices)
        if factor.op == "sum_over" and letters.isdisjoint(index.letter for index in own):
            inner = factors_of(factor.args[0])
            return _merged(summed + own, [*factors[:k], *inner, *factors[k + 1 :]])
    return summed, factors


def _without(factor: Expr, factors: list[Expr], summed: Indices) -> tuple[Index, list[Expr]] | None:
    """If the factor leaves one term of a sum: that sum's index, and the other factors there."""
    if factor.op != "selects" or len(set(present(factor.indices))) < len(present(factor.indices)):
        return None
    selection, (long, *short) = factor.selection, factor.indices
    others = [other for other in factors if other is not factor]
    form = place(selection, tuple(short))
    # A fixed place must not go into p - 1, where -1 would read as the last entry.
    is_nested = any(
        is_computed(i) and long and _uses(i, long) for n in tree.nodes(*others) for i in n.indices
    )
    options = [(long, form, selection.is_inside)] * (any(short) or not is_nested)
    for index, step in zip(short, selection.steps, strict=True):
        if index and long and step in (1, -1) and selection.kind != "reshape":
            rest = sizes.minus(form, sizes.times(step, index.letter))
            solved = sizes.times(step, sizes.minus(long.letter, rest))
            options.append((index, _in_order(solved, factor.indices), False))
    for index, value, is_inside in options:
        if index and index in summed and _can_replace(index, others, is_inside):
            return index, [_replaced(other, index, value) for other in others]
    return None


def _can_replace(index: Index, factors: list[Expr], is_inside: bool) -> bool:
    """Past the end of an array its entry is 0, which removes a product but not ``exp(x[p])``."""
    holders = [node for node in tree.nodes(*factors) if any(_uses(i, index) for i in node.indices)]
    if not holders or not all(_takes_arithmetic(node, index) for node in holders):
        return False
    users = [f for f in factors if not {*tree.nodes(f)}.isdisjoint(holders)]
    is_plain = all(f.op in ("entry", "sum_over") and f in holders for f in users)
    return is_inside or (is_plain and any(index in factor.indices for factor in users))


def _uses(other: Index | None, index: Index) -> bool:
    return other is not None and index.letter in sizes.names_in(other.letter)


def _takes_arithmetic(node: Expr, index: Index) -> bool:
    if node.op == "selects":
        return not _uses(node.indices[0], index)
    return node.op == "entry" and node.args[0].op != "onehot"


def _replaced(root: Expr, index: Index, value: Compound) -> Expr:
    def moved(other: Index | None) -> Index | None:
        if other is None or not _uses(other, index):
            return other
        form = sizes.substituted(other.letter, {index.letter: value})
        order = (index._replace(letter=value), other)
        return other._replace(letter=value if other == index else _in_order(form, order))

    def change(node: Expr) -> Expr:
        at = tuple(map(moved, node.indices))
        if at == node.indices:
            return node
        return tree.entry(node.args[0], at) if node.args else tree.selects(node.selection, at)

    return tree.rewrite(root, change)
