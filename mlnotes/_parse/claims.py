"""Read a claim: an equation, an inequality, or a chain of them."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import partial

from .._language.errors import ModelError
from .._language.model import Model
from .._language.tree import Expr
from .grammar.statements import statements
from .grammar.syntax import RELATIONS, Node
from .lexing.lexer import tokenize
from .lexing.tokens import Token, Tokens, flat, has_sign, outside_brackets, span_of, split
from .meaning.expressions import read_expression
from .meaning.identity import is_identity
from .meaning.lowering import Lowering
from .meaning.open_sizes import is_open
from .meaning.readings import Reading
from .model.declaring import Places, declare_bounds
from .naming.survey import SUM_WORDS, summed_letters, sums_in
from .naming.symbols import script_letters, symbols_in
from .scope import Scope
from .sides import as_typed, is_range, lowered, parse_side


@dataclass(frozen=True)
class Claim:
    sides: tuple[Expr, ...]
    relations: tuple[str, ...]  # between neighbouring sides, each one of = < <= > >=
    model: Model  # with the claim's own names among its inputs
    notes: tuple[str, ...]
    as_typed: tuple[Expr, ...]  # the sides for typesetting, with their indices and calls


def statements_of(scope: Scope, text: str, what: str) -> list[list[Token]]:
    """Those of an answer or a claim, which may use the model's macros and remarks in words."""
    if not isinstance(text, str):
        raise ModelError(f"The {what} should be text, and it is of type {type(text).__name__}.")
    tokens, _ = tokenize(text, scope.model.style.macros)
    found = [each for each in statements(tokens, drops_remarks=True) if not is_range(each)]
    if not found:
        raise ModelError(f"The {what} is empty.", 1, 1)
    for statement in found:
        if statement[0].is_sign("for"):
            raise span_of(statement).error(
                "A line holds for all values of its indices. Write a formula with conditions as "
                "`cases`, or with `δ_ij`."
            )
        scope.survey.look_for_layers(statement)
    return found


def read_claim(model: Model, text: str) -> Claim:
    scope = Scope(model, "claim")
    tokens, *others = statements_of(scope, text, "claim")
    for other in others:
        if has_sign(tokens, "=", *RELATIONS) and has_sign(other, "=", *RELATIONS):
            raise span_of(other).error("A claim is one chain. Make this a claim of its own.")
        tokens += other
    return _claim(scope, tokens)


def read_claims(model: Model, text: str) -> list[Claim]:
    """A claim for each statement of the text."""
    scope = Scope(model, "claim")
    return [_claim(scope, tokens) for tokens in statements_of(scope, text, "claim")]


def claim_from(model: Model, tokens: Tokens) -> Claim:
    scope = Scope(model, "claim")
    scope.survey.look_for_layers(tokens)
    return _claim(scope, tokens)


def _claim(scope: Scope, tokens: Tokens) -> Claim:
    scope.ranges.start_statement()
    scope.survey.look_at(tokens)
    declare_bounds(scope, Places(scope))
    signs = [token for _, token in outside_brackets(tokens) if token.is_sign("=", "!=", *RELATIONS)]
    if not signs or signs[0] is tokens[0] or any(sign.text == "!=" for sign in signs):
        raise span_of(tokens).error(
            "A claim needs two sides. The relations between them are `=`, `<`, `<=`, `>` and `>=`."
        )
    parts = split(tokens, "=", *RELATIONS)
    early = _free_beside_sums(scope, tokens)
    for letter, summed in early.items():
        scope.ranges.make_free(letter)
        scope.survey.ranges[letter] = scope.survey.ranges.get(summed)
    terms = _sides(scope, list(zip(parts, [None, *signs], strict=True)))
    if early:  # the axes still go in the order in which their letters are written
        written = [k for symbol, _ in symbols_in(tokens) for k in script_letters(symbol)]
        scope.ranges.free.sort(key=lambda index: [*written, index.letter].index(index.letter))
    shapes = (t.shape for t in terms if t.shape and not any(map(is_open, t.shape)))
    free, shape = scope.ranges.free, next(shapes, None)
    exprs = tuple(
        lowered(scope, term, free)
        if free and _varies(scope, term)
        else lowered(scope, term, (), shape)
        for term in terms
    )
    relations = tuple(sign.text.replace("==", "=") for sign in signs)
    model = scope.finish()
    return Claim(
        exprs,
        relations,
        # The formula under a derivative has become a definition, and may be the only one.
        replace(model, output=model.output or next(reversed(scope.definitions), "")),
        tuple(scope.notes),
        tuple(map(partial(as_typed, scope), terms, exprs)),
    )


def _free_beside_sums(scope: Scope, tokens: Tokens) -> dict[str, str]:
    """The i of a sum over k ≠ i, and that of an ``a_i`` beside a sum of ``a_k``, each with its k.

    Such a letter may be met before anything has shown that it is an index.
    """
    sums = list(sums_in(tokens))
    summed = {letter for each in sums for letter in summed_letters(each)}
    entries = [
        (symbol.stem, flat(symbol.subscripts[0]))
        for symbol, _ in symbols_in(tokens if sums else ())
        if len(symbol.subscripts) == 1
        and symbol.stem not in (*SUM_WORDS, "max", "min", "hardmax")
        and not (scope.matches(symbol.bare()) or scope.has(symbol.stem))
    ]
    along = {stem: script for stem, script in entries if script in summed}
    found = {k: along[stem] for stem, k in entries if stem in along and k in tuple("ijklmn")}
    for each in sums:
        if left_out := re.fullmatch(r"(\w)(?:=1,?\w)?!=([a-z])", flat(each.subscripts[-1])):
            found[left_out[2]] = left_out[1]
    return {i: k for i, k in found.items() if i not in summed and not scope.has(i)}


def _varies(scope: Scope, term: Reading) -> bool:
    """Whether it is more than one number, the same at every index."""
    return bool(term.shape or Lowering(scope).free(scope.fitted(term)))


def _sides(scope: Scope, parts: list[tuple[Tokens, Token | None]]) -> list[Reading]:
    """In ``inv(A) @ A = I`` the identity takes its size from the other side."""
    found: list[Reading | Node] = []
    scope.ranges.is_open = True
    for part, sign in parts:
        node = parse_side(scope, part, sign)
        found.append(node if is_identity(scope, node) else read_expression(scope, node))
        # The first side that is more than a number brings in all the free indices.
        scope.ranges.is_open &= isinstance(found[-1], Reading) and not found[-1].magnitude.has_names
    terms = [each for each in found if isinstance(each, Reading)]
    size = next((term.shape[0] for term in terms if term.shape and term.is_square), None)
    return [e if isinstance(e, Reading) else read_expression(scope, e, size) for e in found]
