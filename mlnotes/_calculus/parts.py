"""Name the parts of a long line or of a library's layer, so that the derivation has steps."""

from __future__ import annotations

from dataclasses import replace
from itertools import count

from .._language import tree
from .._language.model import Model
from .._language.notation import key
from .._language.tree import Expr

_LONG = 10  # symbols, from which one line is split
_MOST_PARTS = 6
_LETTERS = "uvsrqpabc"


def with_named_parts(model: Model, wrt: tuple[str, ...]) -> Model:
    """Each operand of a curved function gets a name. Any other model comes back as it is."""
    moving = model.downstream(wrt)
    on_path = [name for name in model.upstream([model.output]) & moving if name not in wrt]
    root = model.definitions.get(model.output)
    if root is None or on_path != [model.output] or root.size < _LONG:
        return model
    parts = dict.fromkeys(
        _innermost(operand)
        for node in tree.nodes(root)
        for position, operand in enumerate(node.args)
        if position not in node.operation.linear_in
        and not moving.isdisjoint(tree.names_in(operand))
    )
    wanted = [part for part in parts if part.size >= 3]
    if not 0 < len(wanted) <= _MOST_PARTS:
        return model
    taken = {name.lower() for name in model.names}
    names = (
        letter
        for letter in (*_LETTERS, *(f"u{k}" for k in range(len(taken) + _MOST_PARTS)))
        if letter not in taken
    )
    chosen = {part: next(names) for part in tree.nodes(root) if part in wanted}
    chosen = {part: name.upper() if len(part.shape) > 1 else name for part, name in chosen.items()}
    return _with_names(model, [model.output], chosen)


def with_parts_of_layers(model: Model, wrt: tuple[str, ...]) -> Model:
    """Such as the mean and the variance inside a layer norm, which a course would name too."""
    moving = model.downstream(wrt)
    lines = (
        [name for name in model.definitions if name in moving & model.upstream([model.output])]
        if model.style.parts
        else []
    )
    roots = [model.definitions[name] for name in lines]
    taken, chosen = set(map(key, model.names)), dict[Expr, str]()
    for node in tree.nodes(*roots):
        if (stem := model.style.parts.get(node)) and node not in roots:
            chosen[node] = next(
                n for k in count(1) if key(n := f"{stem}{k if k > 1 else ''}") not in taken
            )
            taken.add(key(chosen[node]))
    return _with_names(model, lines, chosen) if chosen else model


def _with_names(model: Model, lines: list[str], names: dict[Expr, str]) -> Model:
    """Each of these parts becomes a definition, above the first of these lines that has it."""
    done: dict[Expr, Expr] = {}
    definitions: dict[str, Expr] = {}
    for name, root in model.definitions.items():
        for node in (node for node in tree.nodes(root) if node not in done and name in lines):
            done[node] = tree.with_args(node, (done[arg] for arg in node.args))
            if node in names:
                definitions[names[node]], done[node] = (
                    done[node],
                    tree.name(names[node], node.shape),
                )
        definitions[name] = done[root] if name in lines else root
    return replace(model, definitions=definitions)


def _innermost(node: Expr) -> Expr:
    """In ``log(1 + exp(u))`` only u deserves a name, since the rest is read as one function."""
    while node.op in ("neg", "exp", "norm") or (
        node.op in ("+", "-") and tree.constant(node.args[0]) == 1
    ):
        node = node.args[-1]
    return node
