"""Formulas, models and claims as LaTeX, broken into lines that fit the page."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Protocol

from .._language import tree
from .._language.entries import has_many_axes
from .._language.model import Input, Model
from .._language.tree import Expr
from .boxes import (
    PAGE_WIDTH,
    RELATION_WIDTH,
    Box,
    aligned,
    between,
    equation_rows,
    gap,
    glyph,
    join,
    lines,
)
from .names import words_latex
from .paper import Paper
from .symbols import Symbols

_RELATIONS = {"=": "=", "<": "<", ">": ">", "<=": r"\le", ">=": r"\ge", "!=": r"\ne"}


class Chain(Protocol):
    """What a printer needs of a claim."""

    @property
    def as_typed(self) -> tuple[Expr, ...]: ...
    @property
    def relations(self) -> tuple[str, ...]: ...


def to_latex(expr: Expr, model: Model) -> str:
    return _fitted(Paper(model).box(expr))


def entry_latex(expr: Expr, model: Model) -> str:
    """One entry of the array, at the letters that `name_indices` gives."""
    paper = Paper(model)
    return _fitted(paper.box(paper.entries.typical(expr)[1]))


def _fitted(box: Box) -> str:
    broken = lines(box, PAGE_WIDTH)
    return broken[0] if len(broken) == 1 else aligned(f"&{line}" for line in broken)


def claim_latex(claim: Chain, model: Model) -> str:
    """Sides, terms and factors stay in the author's order. A long chain takes a line a link."""
    paper = Paper(model, as_written=True)
    first, *others = (paper.box(side) for side in claim.as_typed)
    links = list(zip((_RELATIONS[sign] for sign in claim.relations), others, strict=True))
    width = PAGE_WIDTH - 3  # the equation's number stands beside it
    if first.width + sum(RELATION_WIDTH + side.width for side in others) <= width:
        return " ".join([first.tex, *(f"{sign} {side.tex}" for sign, side in links)])
    beside = first.width < max(width / 3, width - RELATION_WIDTH - max(s.width for s in others))
    rows = [] if beside else [f"&{line}" for line in lines(first, width)]
    room = width - RELATION_WIDTH - (first.width if beside else 0)
    for sign, side in links:
        rows += equation_rows(None if rows else first, sign, side, room)
    return aligned(rows)


def model_latex(
    model: Model, names: Collection[str] | None = None, *, with_shapes: bool = False
) -> str:
    """The declarations, and under them the definitions: of every name, or of those given."""
    paper = Paper(model)
    shown = model.names | {*model.style.functions} if names is None else names
    declarations = _declarations(paper.symbols, shown) + _assumptions(model, shown)
    functions = (name for name in model.style.as_typed if name not in model.definitions)
    defined = (name for name in (*functions, *model.definitions) if name in shown)
    equations = [_definition(paper, name, with_shapes) for name in defined]
    if not equations:
        return aligned(f"&{line}" for line in declarations)
    room = PAGE_WIDTH - RELATION_WIDTH - max(left.width for left, _ in equations)
    rows = (row for left, right in equations for row in equation_rows(left, "=", right, room))
    return under_heading(declarations, aligned(rows))


def _definition(paper: Paper, name: str, with_shape: bool) -> tuple[Box, Box]:
    model = paper.model
    if name in model.style.as_typed:
        left, right = map(Paper(model, as_written=True).box, model.style.as_typed[name])
    elif has_many_axes(model.definitions[name]):
        at, entry = paper.entries.typical(model.definitions[name])
        left, right = (
            paper.box(tree.entry(model.node(name), at) if at else model.node(name)),
            paper.box(entry),
        )
    else:
        left, right = paper.box(model.node(name)), paper.box(model.definitions[name])
    if with_shape and name in model.definitions and model.shape(name):
        size = paper.symbols.sizes(model.shape(name))
        right = join(
            right, gap(r" \quad ", 1, 0, ""), glyph(rf"{{\small ({size.tex})}}", size.width)
        )
    return left, right


def working_latex(model: Model, chains: Sequence[Sequence[Expr]]) -> str:
    """Lines of working, each a left side and what it is said to equal."""
    paper, rows = Paper(model, as_written=True), []
    for left, *sides in chains:
        rows += [] if sides else [f"&{line}" for line in lines(paper.box(left), PAGE_WIDTH)]
        for count, side in enumerate(sides):
            first = None if count else paper.box(left)
            rows += equation_rows(first, "=", paper.box(side), 0.75 * PAGE_WIDTH)
    return aligned([" \\\\[1ex]\n".join(rows)])  # room between lines of fractions


def under_heading(heading: list[str], body: str) -> str:
    if not heading:
        return body
    top = " \\\\\n".join(heading)
    return f"\\begin{{gathered}}\n{top} \\\\[1ex]\n{body}\n\\end{{gathered}}"


def _declarations(symbols: Symbols, shown: Collection[str]) -> list[str]:
    model = symbols.model
    inputs = [name for name in model.inputs if name in shown]
    comma = gap(", ", 0.45, 6, "")
    groups = [
        join(between(comma, (symbols.name(n, like.shape) for n in names)), _domain(like, symbols))
        for like, names in groupby(inputs, lambda name: _declared(model.inputs[name]))
    ]
    if functions := [name for name in model.functions if name in shown]:
        names = between(comma, map(symbols.name, functions))
        groups.append(join(names, glyph(r" \colon \mathbb{R} \to \mathbb{R}", 3.7)))
    if not groups:
        return []
    return lines(between(gap(r", \quad ", 1.45, 0, ""), groups), PAGE_WIDTH)


def _assumptions(model: Model, shown: Collection[str]) -> list[str]:
    """The assumptions about the names shown. Links that share a side are one chain again."""
    paper = Paper(model, as_written=True)
    chains: list[Box] = []
    last = None
    for link in model.assumptions:
        about = {*tree.names_in(link.left), *tree.names_in(link.right)}
        if not about <= {*shown, *model.sizes}:
            continue
        left, sign, right = link.left, link.relation, link.right
        goes_on = last is not None and (last.line, last.right) == (link.line, left)
        if goes_on and tree.names_in(left):
            chains[-1] = join(chains[-1], _relation(sign), paper.box(right))
        else:
            chains.append(join(paper.box(left), _relation(sign), paper.box(right)))
        last = link
    return lines(between(gap(r", \quad ", 1.45, 0, ""), chains), PAGE_WIDTH) if chains else []


def _relation(sign: str) -> Box:
    return glyph(f" {_RELATIONS[sign]} ", RELATION_WIDTH)


def _declared(given: Input) -> Input:
    return replace(given, declared=True)


def _domain(given: Input, symbols: Symbols) -> Box:
    entries = given.kind.entries
    if given.kind.is_label:
        entries = rf"\{{1, \dots, {symbols.size(given.classes).tex}\}}"
    space = symbols.space(given.shape, entries)
    domain = join(glyph(r" \in ", 1.25), space)
    words = given.kind.words
    if words and len(given.shape) > 1 and given.kind.sums_to_one:
        words += " in each row" if given.kind.axis else " in each column"
    return join(domain, glyph(words_latex(f" ({words})"))) if words else domain
