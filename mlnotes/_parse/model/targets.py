"""What stands on the left of a definition or a declaration: ``W``, ``z_k``, ``L(w, b)``."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace

from ..._language.notation import GREEK, Notation
from .. import spelling
from ..grammar.syntax import refuse_keyword
from ..lexing.tokens import Tokens, after_group, flat, inside, span_of, split
from ..naming.recognising import Recogniser
from ..naming.survey import SUM_WORDS, summed_letters, sums_in
from ..naming.symbols import (
    Symbol,
    as_change,
    gather,
    is_change,
    letters_of,
    script_letters,
    symbols_in,
    with_lower_part,
)
from ..scope import Scope
from ..source import Span


@dataclass(frozen=True)
class Target:
    name: str
    notation: Notation
    span: Span
    letters: tuple[str, ...] = ()  # its indices, in the order of its axes
    parameters: tuple[str, ...] | None = None


def read_target(tokens: Tokens, indices: Collection[str]) -> Target | None:
    """A letter in a script is part of the name, unless it is one of ``indices``."""
    tokens = [*inside(tokens[: after_group(tokens, 0)]), *tokens[after_group(tokens, 0) :]]
    tokens = [as_change(*tokens[:2]), *tokens[2:]] if is_change(tokens[:2]) else tokens
    if not tokens or tokens[0].kind != "name" or tokens[0].text == "∑":
        return None
    refuse_keyword(tokens[0])
    symbol, end = gather(tokens, 0)
    symbol = with_lower_part(symbol) or symbol
    if symbol.after_tag or (symbol.as_power and not symbol.tag):
        return None
    head, letters = _without_indices(symbol, indices)
    parameters, rest = None, tokens[end:]
    if rest and rest[0].is_sign("("):
        count = after_group(rest, 0)
        parts = split(rest[1 : count - 1], ",", ";")
        names = [each for part in parts if (each := read_target(part, indices))]
        has_dots = any(token.is_sign("…") for token in rest[:count])
        if len(names) < len(parts) and not has_dots:
            return None
        # softmax(x_i) is one entry of a value, and L(w_1, ..., w_n) all of one.
        own = [k for each in names for k in each.letters if k not in letters and not has_dots]
        letters += dict.fromkeys(own)
        parameters = None if own or has_dots else tuple(each.name for each in names)
        rest = rest[count:]
    if rest:
        script = inside(rest[1:]) if rest[0].is_sign("_") else inside(rest, "[")
        if script is rest or not all(t.kind == "name" or t.is_sign(",", "'") for t in script):
            return None
        if len(script) == 1 and (len(script[0].text) > 3 or not script[0].text.islower()):
            head = replace(head, subscripts=(*head.subscripts, script))  # as in J(w)_ridge
        else:
            letters += letters_of(script)
    if (named := head.named()) is None or len(set(letters)) < len(letters):
        return None
    notation = replace(named[1], by_example=bool(symbol.tag) and not head.tag)
    return Target(named[0], notation, span_of(tokens), tuple(letters), parameters)


def _without_indices(symbol: Symbol, indices: Collection[str]) -> tuple[Symbol, list[str]]:
    example = flat(inside(symbol.tag, "("))
    head, letters = (symbol.bare(), [example]) if example in indices else (symbol, [])
    lower: list[str] = []
    while head.subscripts:
        script = head.subscripts[-1]
        own = letters_of(script)
        if "".join(own) != flat(script) or not own or any(k not in indices for k in own):
            break
        head, lower = replace(head, subscripts=head.subscripts[:-1]), [*own, *lower]
    return head, [*letters, *lower]


def indices_in(scope: Scope, left: Tokens, right: Tokens) -> set[str]:
    """The letters that the right side uses as indices, so that they are indices on the left."""
    summed = {letter for each in sums_in(right) for letter in summed_letters(each)}
    upper = [symbol for symbol, _ in symbols_in(left)]
    own = {
        k
        for each in upper
        for k in script_letters(each)
        if k[0].islower() and (len(k) < 3 or k in GREEK)
    }
    recogniser, used = Recogniser(scope, summed | own), set[str]()
    symbols = [symbol for symbol, _ in symbols_in(right)] if own else []
    arrays = {symbol.stem for symbol in symbols if summed & {*script_letters(symbol)}}
    for symbol in symbols:
        letters = script_letters(symbol)
        if found := recogniser.known(symbol):
            used.update(t.text for index in found.indices for t in index if t.kind == "index")
        elif symbol.stem not in SUM_WORDS and not spelling.is_function(symbol.stem):
            is_indexed = any(k in summed or k in scope.survey.ranges for k in letters)
            is_indexed |= symbol.stem in arrays  # as z_i is beside a sum of z_k
            used.update(letters if is_indexed or GREEK.get(symbol.stem) == "delta" else ())
    for position, token in enumerate(right):
        follows_bracket = token.is_sign("_") and right[position - 1].opens < 0
        if follows_bracket or (
            token.is_sign("[") and not right[position - 1].is_sign("{", "_", "^")
        ):
            start = position + follows_bracket
            script = right[start : after_group(right, start)]
            if all(t.kind == "name" or t.opens or t.is_sign(",") for t in script):
                used.update(k for k in letters_of(script) if not scope.is_value(k))
    return used & own
