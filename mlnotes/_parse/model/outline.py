"""Sort a model's statements by what they do, and put its definitions in the order of use."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from ..._language.limits import MAX_DEFINITIONS
from ..._language.notation import key
from .. import spelling
from ..grammar.statements import statements
from ..grammar.syntax import refuse_keyword
from ..grammar.updates import as_assignment, is_update
from ..lexing.tokens import Token, Tokens, flat, has_sign, inside, outside_brackets, span_of, split
from ..naming.survey import Survey
from ..naming.symbols import gather, symbols_in
from ..sides import is_range
from .assumptions import is_assumption


class Statement(NamedTuple):
    left: Tokens
    sign: Token
    right: Tokens


@dataclass
class Outline:
    declarations: list[Statement] = field(default_factory=list)
    definitions: list[Statement] = field(default_factory=list)
    assumptions: list[Tokens] = field(default_factory=list)
    facts: list[tuple[Tokens, str]] = field(default_factory=list)  # a name, and its kind
    in_place: set[int] = field(default_factory=set)  # where each update such as `x -= m` starts
    survey: Survey = field(default_factory=Survey)


def outline(tokens: Tokens) -> Outline:
    found, has_where = Outline(), False
    found.survey.has_sigma = any(
        each[0].text in ("Σ", "Sigma") and has_sign(each, ":") for each in statements(tokens)
    )
    for statement in map(_without_goal, statements(tokens)):
        if is_range(statement):
            _note_range(found.survey, statement)
            continue
        is_where = statement[0].is_sign("where")
        has_where |= is_where
        statement = statement[is_where or statement[0].is_sign("for") :]
        refuse_keyword(statement[0])
        found.survey.look_for_layers(statement)
        if is_update(statement):
            found.in_place.add(statement[0].span.start)
            statement = as_assignment(statement)
        if is_assumption(statement):
            found.assumptions.append(statement)
            found.survey.look_at(statement)
        else:
            _sort(found, _split(statement), is_where, has_where)
    _declare_by_shapes(found)
    if len(found.definitions) > MAX_DEFINITIONS:
        raise found.definitions[MAX_DEFINITIONS].sign.span.error(
            f"The model has too many definitions: the limit is {MAX_DEFINITIONS:,}."
        )
    for each in found.definitions:  # a name that is defined further on is no part of `by`
        named = gather(each.left, 0)[0].named() if each.left[0].kind == "name" else None
        found.survey.alone.discard(key(named[0]) if named else ())
    return found


def _declare_by_shapes(found: Outline) -> None:
    """``N, D = x.shape`` declares x, if nothing else does."""
    known = {token.text for each in found.declarations for token in each.left}
    for left, sign, right in found.definitions:
        is_shape = flat(right[1:]) in (".shape", ".size()") and has_sign(inside(left, "("), ",")
        if is_shape and right[0].text not in known and not any(token.text == "_" for token in left):
            found.declarations.append(Statement(right[:1], sign.sign(":"), left))
        known.update(token.text for token in (*left, *right[:is_shape]))


def _without_goal(statement: list[Token]) -> list[Token]:
    """In "minimise J = ...", J is defined all the same."""
    if not re.fullmatch(r"(min|max)(imi[sz]e)?(_\w+)?", statement[0].text):
        return statement
    rest = statement[gather(statement, 0)[1] :]
    return rest if rest and rest[0].kind == "name" and has_sign(rest, "=") else statement


def _sort(found: Outline, statement: Statement, is_where: bool, has_where: bool) -> None:
    left, sign, right = statement
    if sign.text == ":":
        found.declarations.append(statement)
    elif sign.text == "≻" and flat(right) == "0":
        found.facts.append((left, "spd"))
    elif flat(right) in (flat(left) + "T", flat(left) + "⊤") and right[-1].kind == "raised":
        found.facts.append((left, "symmetric"))
    elif sign.text == "=":
        if right[1:] and right[-1].kind == "prose" and right[-1].text.startswith("("):
            statement = statement._replace(right=right[:-1])  # a remark in brackets
        found.survey.look_at([*left[1:], *right])
        place = _first_use(found.definitions, left) if has_where else None
        last = len(found.definitions) - (is_where and bool(found.definitions))
        found.definitions.insert(last if place is None else place, statement)
    else:
        advice = (
            "A definition has a single `=`." if sign.text == "==" else spelling.REFUSED_SIGNS["⪰"]
        )
        raise sign.span.error(advice)


def _first_use(definitions: list[Statement], left: Tokens) -> int | None:
    """What follows "where" is needed by a line above it."""
    stem = key(left[0].text.partition("_")[0] or "?")[0], left[0].accent
    for place, (_, _, right) in enumerate(definitions):
        if any((key(s.stem or "?")[0], s.word.accent) == stem for s, _ in symbols_in(right)):
            return place
    return None


def _note_range(survey: Survey, statement: Tokens) -> None:
    letters, *_ = split(statement[statement[0].is_sign("for") :], "=", ":")
    dots = next((k for k, token in enumerate(statement) if token.is_sign("…")), len(statement))
    bound = [token for token in statement[dots + 1 :] if not token.is_sign(",")]
    is_set = any(token.is_sign(":") for token in statement)
    for letter in letters:
        if letter.kind == "name":
            survey.note_range(letter.text, bound[: len(bound) - is_set])


def _split(statement: Tokens) -> Statement:
    for position, token in outside_brackets(statement):
        is_in = position and token.kind == "name" and token.text == "in"
        if is_in or token.is_sign(":", "=", "==", "≻"):
            sign = token.respelled("sign", ":") if is_in else token
            if not position:
                raise sign.span.error(f"One name should stand before `{sign.span.text}`.")
            return Statement(statement[:position], sign, statement[position + 1 :])
    span = span_of(statement)
    advice = f"Give it a name, as in `L = {span.text}`, or start a comment with `#`."
    raise span.error(f"This is neither a definition nor a declaration. {advice}")
