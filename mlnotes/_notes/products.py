"""Write a product over an index as exp(Σ log), which serves for a likelihood."""

from __future__ import annotations

from .._parse.grammar.syntax import RELATIONS
from .._parse.lexing.tokens import Token, Tokens, outside_brackets
from .._parse.naming.survey import summed_letters, sums_in
from .._parse.naming.symbols import gather, script_letters, symbols_in

_MARK = "productover"
MACRO = rf"\newcommand{{\prod}}{{\mathrm{{{_MARK}}}\sum}}"
_UNCLEAR = "It is unclear how far this product reaches."
_ENDS = ("+", "-", "=", "!=", ",", ";", ".", "gap", *RELATIONS)


def as_sums(tokens: list[Token]) -> list[Token]:
    """The innermost first. A side with a product that is not understood is marked as unread."""
    for start in reversed([k for k, token in enumerate(tokens) if token.text == _MARK]):
        mark, first = tokens[start], gather(tokens, start + 1)[1]
        sign, factors = tokens[start + 1 : first], _factors(tokens[first:])
        if not _is_all_inside(sign, factors):
            tokens = [*tokens[:start], mark.respelled("string", _UNCLEAR), *tokens[start + 1 :]]
            continue
        exp, log = (mark.respelled("name", word) for word in ("exp", "log"))
        opening, closing = mark.sign("("), factors[-1].sign(")")
        product = [exp, opening, *sign, log, opening, *factors, closing, closing]
        tokens = [*tokens[:start], *product, *tokens[first + len(factors) :]]
    return tokens


def _factors(rest: Tokens) -> Tokens:
    for place, token in outside_brackets(rest):
        if token.opens < 0 or token.is_sign(*_ENDS) or token.kind in ("newline", "end", "prose"):
            return rest[:place]
    return rest


def _is_all_inside(sign: Tokens, factors: Tokens) -> bool:
    """A factor after the last use of the index may well be meant to stand outside."""
    letters, inner = ({k for s in sums_in(t) for k in summed_letters(s)} for t in (sign, factors))
    uses = [end for symbol, end in symbols_in(factors) if letters & {*script_letters(symbol)}]
    after = (t for place, t in outside_brackets(factors) if uses and place >= max(uses))
    is_followed = any(t.kind == "name" or t.is_sign("(", "[", "frac", "/") for t in after)
    return bool(uses) and not is_followed and letters.isdisjoint(inner)
