"""Read a model's definitions into the algebra, and find safe spellings for its exponentials."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from .._algebra.algebra import Algebra
from .._algebra.lowering import Lowering
from .._algebra.raising import Raising
from .._algebra.search import Rewritten, Search
from .._algebra.terms import Atom, Poly, atoms_in
from .._language import tree
from .._language.errors import ModelError
from .._language.model import Input, Model
from .._language.pieces import TooManyAxesError
from .._language.shapes import axes_of
from .._language.tree import Expr


def lower(model: Model, unnamed: str = "") -> tuple[Lowering, dict[str, Expr]]:
    """Every value in index notation, and each definition in the form that code should compute.

    ``e / sum(e)`` with ``e = exp(z)`` overflows where ``softmax(z)`` does not. The
    definition ``unnamed`` is never recognised in a result.
    """
    values = Lowering(model, Algebra.new())
    safe: dict[str, Expr] = {}
    overflowing: set[str] = set()

    def risk(expr: Expr) -> int:
        nodes = tree.nodes(expr)
        return sum(n.op == "exp" or (n.op == "name" and n.name in overflowing) for n in nodes)

    for name, expr in model.definitions.items():
        is_size = isinstance(model.size_of(expr), str)  # C = H * E must cancel with H and E
        try:
            values.value(expr)
            safe[name] = min(expr, _respelled(values, expr), key=risk) if risk(expr) else expr
            values.define(name, is_recognised=name != unnamed and not is_size)
        except ZeroDivisionError:
            line = model.lines.get(name)
            raise ModelError(
                f"The definition of {name} divides by something that is always zero, or takes its "
                "logarithm or inverse. Check it for terms that cancel.",
                line,
                line and 1,
            ) from None
        if risk(safe[name]):
            overflowing.add(name)
    values.model = replace(
        model, definitions={n: _plainest(e, safe[n]) for n, e in model.definitions.items()}
    )
    return values, safe


def _plainest(written: Expr, safe: Expr) -> Expr:
    """A softmax that was spelled out is differentiated as a softmax.

    It must be one for any logits at all, since a fact such as t² = t holds for values only.
    """
    logits = next((node.args[0] for node in tree.nodes(written) if node.op == "exp"), None)
    if safe.op not in ("softmax", "log_softmax") or logits is None:
        return written
    anything = tree.name("logits", logits.shape)
    general = tree.rewrite(written, lambda node: anything if node is logits else node)
    if tree.names_in(general) != ["logits"] or "logits" in tree.names_in(written):
        return written
    values = Lowering(Model({"logits": Input(logits.shape)}, {}, ""), Algebra.new())
    found = _respelled(values, general)
    return (
        tree.with_args(found, [logits])
        if found.args == (anything,) and found.op == safe.op
        else written
    )


def _respelled(values: Lowering, expr: Expr) -> Expr:
    algebra = values.algebra
    raising = Raising(algebra)
    poly = algebra.facts.fold(values.value(expr))
    if {"exp", "sigmoid"} <= {atom.op for atom in _within(poly)}:
        # A ratio of sums of exponentials, as in a tanh, shows its sigmoids once multiplied out.
        poly = Search(algebra, raising).shortest(Rewritten(poly)).poly
        values.assume(expr, poly)
    with suppress(TooManyAxesError):
        return raising.write(poly, axes_of(expr.shape))
    return expr


def _within(poly: Poly) -> list[Atom]:
    atoms = atoms_in(poly)
    return [*atoms, *(part for atom in atoms if not atom.style.label for part in atom.parts())]
