"""Read a model: its declarations first, wherever they stand, then its definitions in order.

Assumptions come last, so that one may stand above the definition that it speaks of.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import sympy

from .._language import tree
from .._language.errors import ModelError
from .._language.limits import MASKED
from .._language.model import Assumption, Model
from .._language.notation import key
from .from_sympy import model_of
from .lexing.lexer import tokenize
from .lexing.macros import Macro
from .lexing.tokens import Tokens
from .meaning.library.calling import libraries_in
from .model.assumptions import read_assumptions
from .model.declaring import Places, declare
from .model.defining import Definer
from .model.outline import outline
from .model.upstream import with_upstream
from .naming import names, slips
from .requests import own_name, read_names
from .scope import Scope


def read_model(
    model: str | sympy.Expr | Model,
    *,
    of: str | None = None,
    upstream: str | None = None,
    needs_output: bool = True,
    macros: Mapping[str, Macro] | None = None,
) -> Model:
    """Read text or a scalar SymPy expression, or raise `ModelError`.

    The output is ``of``, or else the last definition. With ``needs_output=False`` a model may
    define nothing, as one that only serves a claim does, and its output is then ``""``.
    """
    if isinstance(model, str):
        result = _read_text(model, macros or {})
    elif isinstance(model, Model):
        result = model
    elif isinstance(model, sympy.Basic | sympy.MatrixBase):
        result = model_of(model)
    else:
        raise ModelError(
            'A model is text, such as "L = (w * x - t)**2", or a SymPy expression; '
            f"this is of type {type(model).__name__}."
        )
    if needs_output and not result.definitions:
        raise ModelError(
            "The model defines nothing to differentiate. End it with a line such as "
            "`L = (w * x - t)**2`."
        )
    if of is not None:
        chosen = read_names(result, of)
        if len(chosen) > 1 or chosen[0] not in result.definitions:
            raise ModelError(
                f"`of` must be one of the definitions: {names.listed(result.definitions)}."
            )
        result = replace(result, output=chosen[0])
    if upstream is not None and not isinstance(upstream, str):
        raise ModelError(
            'Give `upstream` as the name of an input, such as "dout", and not its value.'
        )
    return result if upstream is None else with_upstream(result, own_name(result, upstream))


def _read_text(text: str, known: Mapping[str, Macro]) -> Model:
    model = model_from(*tokenize(text, known))
    return replace(model, style=replace(model.style, libraries=libraries_in(text)))


def model_from(tokens: Tokens, macros: Mapping[str, Macro]) -> Model:
    """The tokens may have been gathered from several texts."""
    parts, scope = outline(tokens), Scope(Model({}, {}, ""), "model")
    scope.survey, places = parts.survey, Places(scope)
    declare(scope, parts, places)
    definer = Definer(scope, parts, places)
    definer.run()
    assumptions = _assume(scope, parts.assumptions)
    _refuse_root_of_a_name(scope)
    _refuse_bare_infinity(scope, places)
    model = scope.finish()
    lines = {name: span.line for name, span in (places.spans | scope.undeclared).items()}
    style = replace(model.style, macros=macros, as_typed=definer.as_typed)
    output = next(reversed(scope.definitions), "")
    return replace(
        model,
        output=output,
        lines=lines,
        assumptions=(*model.assumptions, *assumptions),
        style=style,
    )


def _assume(scope: Scope, conditions: list[Tokens]) -> tuple[Assumption, ...]:
    known = set(scope.undeclared)
    assumptions = tuple(link for each in conditions for link in read_assumptions(scope, each))
    # Beside a size N, a new name in `n >= 2` is a slip that would leave N unconstrained.
    new = {name: span for name, span in scope.undeclared.items() if name not in known}
    slips.refuse_slips(scope.model, new, any_case=True)
    return assumptions


def _refuse_root_of_a_name(scope: Scope) -> None:
    """``σ² = ...`` names a variance. A σ by itself would then be some other number."""
    squares = (n for n in scope.definitions if scope.vocabulary.notation(n).superscript == ("2",))
    roots = {key(name)[:-1] for name in squares}
    for name, span in scope.undeclared.items():
        if key(name) in roots:
            raise span.error(f"Only the square of `{name}` is defined. Write the root of that.")


def _refuse_bare_infinity(scope: Scope, places: Places) -> None:
    """A huge number stands for the -inf of a mask, which is the same only where it is dropped."""
    infinite = {tree.number(MASKED)}
    for name, expr in (
        scope.definitions.items()
        if tree.number(MASKED) in tree.nodes(*scope.definitions.values())
        else ()
    ):
        for node in tree.nodes(expr):
            drops = node.operation.saturates or node.op == "amax"
            infinite.update([node] * (not drops and not infinite.isdisjoint(node.args)))
        infinite.update([scope.model.node(name)] * (expr in infinite))
    last = next(reversed(scope.definitions), "")
    if last and scope.definitions[last] in infinite and "inf" in places.spans[last].source:
        raise places.spans[last].error(
            f"`{last}` would be infinite. A mask of -inf belongs before a softmax."
        )
