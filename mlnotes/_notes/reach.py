"""How far a sign reaches. In a product, d/dx may take all of it or only the first factor."""

from __future__ import annotations

from .._parse.lexing.tokens import Token, Tokens, after_group, flat
from .._parse.naming.symbols import gather

_HALVES = ("frac{", "}{")


def with_short_reach(tokens: Tokens) -> list[Token]:
    """``d/dx[2] x²`` as ``(d/dx[2]) x²``. Nothing, if no factor follows any first one."""
    done = list(tokens)
    for start in reversed(range(len(tokens))):
        operand = _after_operator(done, start)
        if operand and (end := _after_factor(done, operand)) < len(done) and _is_factor(done[end]):
            opening, closing = done[start].sign("("), done[end - 1].sign(")")
            done[start:end] = [opening, *done[start:end], closing]
    return done if len(done) > len(tokens) else []


def _after_operator(tokens: Tokens, start: int) -> int:
    """Where the operand of a derivative's sign starts, or 0."""
    if tokens[start].is_sign("frac"):
        middle = after_group(tokens, start + 1)
        return after_group(tokens, middle) * (flat(tokens[start + 1 : middle]) in ("{d}", "{∂}"))
    is_nabla = tokens[start].is_sign("∇") and flat(tokens[start + 1 : start + 2]) == "_"
    return after_group(tokens, start + 2) * is_nabla


def _after_factor(tokens: Tokens, start: int) -> int:
    """A bracket, or a name with its argument, and any power."""
    if start >= len(tokens) or not (tokens[start].kind == "name" or tokens[start].opens > 0):
        return len(tokens)
    end = after_group(tokens, start) if tokens[start].opens else gather(tokens, start)[1]
    if tokens[start].kind == "name" and flat(tokens[end : end + 1]) == "(":
        end = after_group(tokens, end)
    if flat(tokens[end : end + 1]) == "^":
        return after_group(tokens, end + 1)
    return end + any(token.kind == "raised" for token in tokens[end : end + 1])


def _is_factor(token: Token) -> bool:
    return token.kind in ("name", "number") or token.is_sign("(", "[", "·", "×", "*", "frac")


def has_differential(tokens: Tokens) -> bool:
    """A d before a term, as in d(Ax) = A dx, that starts neither half of a fraction."""
    for place, token in enumerate(tokens[:-1]):
        is_d = token.kind == "name" and token.text == "d"
        is_before_term = tokens[place + 1].kind == "name" or tokens[place + 1].is_sign("(", "{")
        if is_d and is_before_term and flat(tokens[max(place - 2, 0) : place]) not in _HALVES:
            return True
    return False


def has_product_after_slash(tokens: Tokens) -> bool:
    """Some mean a / 2 · b as a / (2b)."""
    operands = (place + 1 for place, token in enumerate(tokens[:-1]) if token.is_sign("/"))
    ends = (max(_after_factor(tokens, k) % len(tokens), k + 1) for k in operands)
    return any(flat(tokens[end : end + 1]) in ("·", "×") for end in ends)
