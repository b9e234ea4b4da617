"""Code changes its variables. Here ``x -= m`` and ``x[mask] = 0`` become plain assignments."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ..._language.limits import MAX_CHARACTERS
from ..lexing.tokens import COMPARISONS, UPDATE, Token, Tokens, after_group, has_sign, span_of
from ..source import too_deep

ASSIGNED = "[]="  # the function that gives an array with some of its entries replaced


def is_update(statement: Tokens) -> bool:
    """Whether it changes an array in place."""
    return _parts(statement) is not None


def _parts(statement: Tokens) -> tuple[Tokens, Token, str, Tokens] | None:
    """The index in its brackets, the equals sign, the operator before that, and the value."""
    if len(statement) < 4 or statement[0].kind != "name" or statement[0].is_latex:
        return None
    end = after_group(statement, 1) if statement[1].is_sign("[") else 1
    if end + 1 >= len(statement) or not statement[end].is_sign("="):
        return None
    index, first = statement[1:end], statement[end + 1]
    op = first.text.removeprefix(UPDATE) if first.text.startswith(UPDATE) else ""
    is_code = any(t.text in ("arange", "range") for t in index) or (
        has_sign(index[1:-1], ":", *COMPARISONS) and not any(_is_letter(t, index) for t in index)
    )
    value = statement[end + 1 + bool(op) :]
    return (index, statement[end], op, value) if value and (op or is_code) else None


def _is_letter(token: Token, index: Tokens) -> bool:
    """As k is in ``W[k, :] = ...``, which defines W row by row."""
    place = list(index).index(token)
    is_alone = 0 < place < len(index) - 1 and index[place - 1].is_sign("[", ",")
    return token.kind == "name" and is_alone and index[place + 1].is_sign("]", ",")


def as_assignment(statement: Tokens) -> list[Token]:
    if (parts := _parts(statement)) is None:
        return list(statement)
    (index, equals, op, value), name = parts, statement[0]
    value = _bracketed(value, value[0], value[-1])
    if not index:
        return [name, equals, name, equals.sign(op), *value]
    comma, close = equals.sign(","), value[-1].sign(")")
    if has_sign(index[1:-1], *COMPARISONS):
        new = [name, equals.sign(op), *value] if op else value
        call = [name.respelled("function", "where"), name.sign("(")]
        return [name, equals, *call, *index[1:-1], comma, *new, comma, name, close]
    call = [name.respelled("function", ASSIGNED), name.sign("(")]
    operator = equals.respelled("string", op)
    return [name, equals, *call, name, *index, comma, operator, comma, *value, close]


def _bracketed(tokens: Tokens, first: Token, last: Token) -> list[Token]:
    return [first.sign("("), *tokens, last.sign(")")]


def without_updates(statements: Sequence[Tokens], is_given: Callable[[str], bool]) -> list[Tokens]:
    """For an answer: a variable is judged when it is finished, and not on the way there.

    Until then its formula is put in wherever it is used. One that ``is_given`` by the model is
    never judged.
    """
    last = {each[0].text: k for k, each in enumerate(statements) if is_update(each)}
    held: dict[str, Tokens] = {}
    found = []
    for k, statement in enumerate(statements):
        name, *rest = as_assignment(statement)
        is_set = k <= last.get(name.text, -1) and bool(rest) and rest[0].is_sign("=")
        tokens = _put_in(rest[1:] if is_set else [name, *rest], held)
        if is_set and (k < last[name.text] or is_given(name.text)) and k + 1 < len(statements):
            held[name.text] = tokens
        else:
            held.pop(name.text if is_set else "", None)
            found.append([name, rest[0], *tokens] if is_set else tokens)
    return found


def _put_in(tokens: Tokens, held: dict[str, Tokens]) -> Tokens:
    done: list[Token] = []
    for token in tokens:
        is_held = (
            token.kind == "name" and token.text in held and not (done and done[-1].is_sign("."))
        )
        done += _bracketed(held[token.text], token, token) if is_held else [token]
        if len(done) > MAX_CHARACTERS:
            raise too_deep(span_of(tokens))
    return done
