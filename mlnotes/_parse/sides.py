"""From the tokens of one side of a statement to a tree with no indices left in it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from .._language import pieces, tree
from .._language.entries import mixes_notations
from .._language.shapes import Index, Shape, axes_of, present
from .._language.tree import Expr
from .grammar.paper_syntax import PaperParser
from .grammar.syntax import Node
from .lexing.tokens import Token, Tokens, flat, inside, span_of, split
from .meaning.expressions import read, read_expression
from .meaning.library import parts_of
from .meaning.lowering import Lowering
from .meaning.open_sizes import is_open, with_shape
from .meaning.readings import Reading
from .naming.words import settle_words
from .scope import Scope


def parse_side(scope: Scope, tokens: Tokens, after: Token | None = None) -> Node:
    """``after`` is the sign that stands before the side, to point at if the side is empty."""
    if not tokens:
        assert after is not None
        raise after.span.error(f"Nothing follows `{after.span.text}`. Finish it, or remove it.")
    scope.is_latex = any(token.is_latex for token in tokens)
    words = settle_words(scope, tokens, scope.ranges.bound)
    return PaperParser(words or tokens, scope.definitions).whole()


def read_parts(
    scope: Scope, variables: Tokens, right: Tokens, sign: Token
) -> list[tuple[Token, Reading]]:
    """The value for each name in ``a, b = ...``, except for ``_``."""
    scope.ranges.start_statement()
    nodes = [parse_side(scope, part, sign) for part in split(inside(right, "("), ",")]
    found = (
        parts_of(scope, nodes[0], read)
        if not nodes[1:]
        else [read_expression(scope, n) for n in nodes]
    )
    if found is None:
        raise span_of(variables).error(
            "One name should stand before `=`. Define one name at a time."
        )
    if len(found) != len(variables):
        raise span_of(variables).error(
            f"There are {len(variables)} names here, for {len(found)} values."
        )
    pairs = [
        (variable, term)
        for variable, term in zip(variables, found, strict=True)
        if variable.text != "_"
    ]
    if unread := next((variable for variable, term in pairs if term is None), None):
        raise unread.span.error("The places of a maximum are not read. Write `_` for them.")
    return [
        (variable, replace(term, expr=lowered(scope, term))) for variable, term in pairs if term
    ]


def lowered(
    scope: Scope, term: Reading, indices: Sequence[Index] = (), shape: Shape | None = None
) -> Expr:
    """``shape`` is the one expected, which settles what paper leaves open."""
    expr = Lowering(scope).array(scope.fitted(term), indices, term.span)
    if shape is not None:
        expr = with_shape(expr, shape)
        expr = _with_axes_of_one(expr, shape) if scope.is_latex or indices else expr
    if tree.is_zero(expr) and any(map(is_open, expr.shape)):
        return tree.number(0)
    if any(is_open(size) for node in tree.nodes(expr) for size in node.shape):
        raise term.span.error(
            "Nothing gives the size of the I or the bold 1 in this. Write `I_D` or `1_N`. If I is "
            "a number, declare it: `I: ()`."
        )
    return expr


def as_typed(scope: Scope, term: Reading, expr: Expr) -> Expr:
    """What to typeset: the term with the writer's own indices if that can be, or else its value."""
    return expr if mixes_notations(scope.fitted(term)) else scope.fitted(term)


def _with_axes_of_one(expr: Expr, shape: Shape) -> Expr:
    """On paper a vector is a column, and a 1 × 1 matrix is a number."""
    wanted = axes_of(shape)
    sizes = [size for size in expr.shape if size != 1]
    is_turned = len(expr.shape) == len(shape) and len(sizes) < len(shape)
    if expr.shape == shape or sizes != [size for size in shape if size != 1] or is_turned:
        return expr
    remaining = iter(present(wanted))
    own = tuple(None if size == 1 else next(remaining) for size in expr.shape)
    return pieces.fitted(pieces.placed(expr, own), wanted)


def is_range(statement: Tokens) -> bool:
    """Whether it only says that an index takes all its values: "for k = 1, …, K", or "∀ k"."""
    is_for = statement[0].is_sign("for")
    text = flat(statement[is_for:])
    is_listed = re.fullmatch(r"[\w,]+[=:]\{?[01],?(?:\d,)*…,?\w+(?:-1)?\}?", text)
    is_whole = re.fullmatch(r"[\w,]+(?::\[?\w+\]?)?", text)
    return bool(is_whole or is_listed) if is_for else bool(is_listed and "=" in text[1:2])
