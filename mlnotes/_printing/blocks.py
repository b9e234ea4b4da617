"""Parts of a vector or a matrix on paper: slices as in code, and concatenations as blocks."""

from __future__ import annotations

from collections.abc import Sequence

from .._language import sizes, text
from .._language.shapes import Shape, Size
from .._language.tree import Expr
from .boxes import PAGE_WIDTH, Box, between, bracket, gap, glyph, grid, join, script
from .products import Binding, Product, single
from .symbols import Symbols

_WIDEST = 0.7 * PAGE_WIDTH  # a matrix of blocks cannot break across lines


def sliced(symbols: Symbols, node: Expr, array: Product) -> Product:
    """The node is a slice, or a sum that drops the axis of a slice of one entry."""
    inner = node if node.op == "gather" else node.args[0]
    selection = inner.selection
    first, last = (_bound(symbols, bound) for bound in text.bounds(selection))
    own = (
        join(first, glyph(":", 0.8), last)
        if inner is node
        else _bound(symbols, text.bounds(selection)[0] or 0)
    )
    items = between(glyph(", "), [*[glyph(":", 0.8)] * (inner.axis == 1), own])
    base = array.box if array.kind in (Binding.ATOM, Binding.WORD) else bracket(array.box)
    return single(join(base, glyph(bracket(items, "[", "]").tex)), Binding.TIGHT, bool(node.shape))


def _bound(symbols: Symbols, bound: Size | None) -> Box:
    return glyph("") if bound is None else symbols.size(bound)


def joined(symbols: Symbols, node: Expr, operands: Sequence[Product]) -> Product:
    """A concatenation, or one block with zeros round it."""
    parts, is_across = [operand.box for operand in operands], node.axis == 1
    if node.op == "scatter":
        selection = node.selection
        before, after = (
            [_zeros(symbols, (node.shape[0], count) if is_across else (count, *node.shape[1:]))]
            * bool(count)
            for count in (selection.start, sizes.minus(selection.length, selection.ends[1]))
        )
        parts = [*before, *parts, *after]
    matrix = grid([parts] if is_across else [[part] for part in parts])
    if matrix.width <= _WIDEST:
        return single(matrix, is_array=True)
    name = symbols.function("vstack" if len(node.shape) == 2 and not is_across else "hstack")
    listed = bracket(between(gap(", ", 0.45, -2, ", "), parts), "[", "]")
    return single(join(name, bracket(listed)), is_array=True)


def _zeros(symbols: Symbols, shape: Shape) -> Box:
    return script(glyph(r"\mathbf{0}"), "_", symbols.sizes(shape))
