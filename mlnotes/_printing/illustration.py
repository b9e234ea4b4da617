"""Choose the typical entry that is shown beside a step."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from .._language import tree
from .._language.entries import Entries
from .._language.shapes import present
from .._language.steps import Equation, Line
from .._language.tree import Expr

_SHORT_ENTRY = 14  # about 60 characters
_LONGEST_LINE = 100  # nobody could follow an entry of a larger one


class Printed(NamedTuple):
    """Text or LaTeX, and the sides of each equation in it, for a check to read it back."""

    text: str
    equations: Sequence[Sequence[Expr]]


def illustration(step: Equation, entries: Entries) -> tuple[Expr, Expr] | None:
    """Both sides, from the last line where that is short, or else from the shortest.

    There is none when it would say nothing new, as with ``dL/dy[d] = g[d]``.
    """
    exprs = [line.expr for line in reversed(step.lines) if line.expr.size <= _LONGEST_LINE]
    if not exprs:
        return None
    expr, (at, entry) = min(
        ((expr, entries.typical(expr)) for expr in exprs),
        key=lambda found: max(found[1][1].size, _SHORT_ENTRY),
    )
    if tree.is_zero(expr) or expr.op in ("name", "grad", "array", "concatenate", "scatter"):
        return None
    return tree.entry(step.left, at), entry


def by_entries(equation: Equation, entries: Entries) -> Equation:
    """The equation between typical entries."""
    at = entries.free_indices(equation.left.shape)
    lines = (
        Line(entries.entry(each.expr, at, present(at)), each.reason) for each in equation.lines
    )
    return Equation(tree.entry(equation.left, at), tuple(lines))
