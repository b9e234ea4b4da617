"""Look for one small slip that would explain a false equation.

An equation that is far from true is more often a condition, or about something that we could not
read, than a misprint. So only one that a slip explains is called wrong.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from .._language import tree
from .._language.model import Model
from .._language.shapes import ShapeError
from .._language.text import to_text
from .._language.tree import Expr

_LONGEST = 120  # the size of a side in which slips are still looked for


class Slip(NamedTuple):
    mended: Expr
    cause: Callable[[], str]  # put into words only for the one slip that fits
    is_slight: bool = True  # a sign, a number or a transpose; no term, factor or name


def slips(side: Expr, model: Model) -> Iterator[Slip]:
    """The plainest first."""
    if side.size > _LONGEST:
        return
    places = list(_places(side, lambda new: new))
    for edits in (_signs, _numbers, _transposes, _scales, _parts, _names):
        for node, put in places:
            for make, cause in edits(node, model):
                with suppress(ShapeError):
                    mended = put(make())
                    if mended.shape == side.shape:
                        is_slight = edits not in (_parts, _names)
                        yield Slip(mended, partial(_quoting, cause, node, model), is_slight)


def _quoting(cause: str, node: Expr, model: Model) -> str:
    def formula(name: re.Match[str]) -> str:
        """What stands under a derivative has been given a name that the author never saw."""
        return f"({to_text(model.definitions[model.definitions[name[0]].name], model.names)})"

    text = re.sub(r"formula·\d+", formula, to_text(node, model.names))
    return cause.format(f"`{text}`" if len(text) < 60 else f"`{text[:35]} ... {text[-15:]}`")


Put = Callable[[Expr], Expr]
Edits = Iterator[tuple[Callable[[], Expr], str]]


def _places(node: Expr, put: Put) -> Iterator[tuple[Expr, Put]]:
    yield node, put
    for k, arg in enumerate(node.args if node.op != "onehot" else ()):

        def put_arg(new: Expr, k: int = k) -> Expr:
            return put(tree.with_args(node, (*node.args[:k], new, *node.args[k + 1 :])))

        yield from _places(arg, put_arg)


def _edit(cause: str, op: str, *args: Expr) -> tuple[Callable[[], Expr], str]:
    """It is built later, where a `ShapeError` is expected."""
    return lambda: tree.build(op, *args) if op else args[0], cause


def _signs(node: Expr, model: Model) -> Edits:
    if node.op in ("+", "-"):
        yield _edit("A sign is wrong in {}.", "-" if node.op == "+" else "+", *node.args)
    yield _edit("{} has the wrong sign.", "neg", node)


def _numbers(node: Expr, model: Model) -> Edits:
    if node.op == "number":
        value = node.value
        near = (Fraction(1), value - 1, value + 1, 2 * value, value / 2, value + 2, value - 2)
        for other in dict.fromkeys(near):
            if other > 0 and other != value:
                yield _edit(f"A {other} belongs where {{}} stands.", "", tree.number(other))


def _transposes(node: Expr, model: Model) -> Edits:
    if len(node.shape) == 2:
        yield _edit("A transpose is wrong at {}.", "T", node)
    if node.op in ("@", "outer"):
        yield _edit("The factors of {} are in the wrong order.", node.op, *node.args[::-1])


def _scales(node: Expr, model: Model) -> Edits:
    for factor in (*map(tree.number, (2, 3)), *map(tree.name, model.sizes)):
        yield _edit(f"{{}} lacks a factor of {to_text(factor)}.", "*", factor, node)
        yield _edit(f"{{}} is too large by a factor of {to_text(factor)}.", "/", node, factor)
    yield _edit("{} lacks a square.", "**", node, tree.number(2))
    yield _edit("{} lacks a square root.", "sqrt", node)
    for name in sorted(two_valued(model) - {*tree.names_in(node)}):
        yield _edit(f"{{}} lacks the exponent `{name}`.", "**", node, model.node(name))


def two_valued(model: Model) -> set[str]:
    return {name for name, given in model.inputs.items() if given.kind.two_values}


def _parts(node: Expr, model: Model) -> Edits:
    if node.op in ("+", "-", "*", "/", "**"):
        for kept in node.args:
            yield _edit("{} has a term or a factor too many.", "", kept)
    if node.op in ("*", "/"):
        yield _edit("{} has * and / mixed up.", "/" if node.op == "*" else "*", *node.args)


def _names(node: Expr, model: Model) -> Edits:
    for name in (*model.definitions, *model.inputs):
        if name.isidentifier() and name != node.name and not _is_label(name, model):
            if node.op == "name":
                yield _edit(f"`{name}` belongs where {{}} stands.", "", model.node(name))
            yield _edit(f"{{}} lacks the factor `{name}`.", "*", node, model.node(name))


def _is_label(name: str, model: Model) -> bool:
    return name in model.inputs and model.inputs[name].kind.is_label
