"""A first look over a whole text, for what one statement needs to know of the others."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from ..._language.notation import Key, key
from ..._language.shapes import Size
from .. import spelling
from ..lexing.tokens import Kind, Token, Tokens, after_group, flat, inside, split
from .symbols import Symbol, gather, letters_of, of_word, symbols_in

SUM_WORDS = ("∑", "Σ", "Sigma", "sum")


@dataclass
class Survey:
    alone: set[Key] = field(default_factory=set)  # names that stand by themselves somewhere
    ranges: dict[str, Size | None] = field(default_factory=dict)  # of each letter that is an index
    sizes: dict[str, Symbol] = field(default_factory=dict)  # as the bounds of sums name them
    has_layers: bool = False  # it has a W^(1), so W^(2) is no square
    has_sigma: bool = False  # it declares a matrix Σ, so Σ_z is no sum

    def look_at(self, tokens: Tokens) -> None:
        """Take in a right-hand side, or an assumption."""
        for position, token in enumerate(tokens):
            before = flat(tokens[max(position - 2, 0) : position])
            is_turning = before.endswith("^") and token.text[0] == "T"  # as in w^Tx
            if token.kind == "name" and not (is_turning or before.endswith((".", "_", "_{"))):
                symbol, end = gather(tokens, position)
                is_called = flat(tokens[end : end + 1]) in ("(", "=")
                is_euler = symbol.stem == "e" and bool(symbol.as_power)
                named = symbol.bare().named()
                if named and not (is_called or is_euler or spelling.is_function(symbol.stem)):
                    self.alone.add(key(named[0]))
        for symbol in sums_in(tokens):
            if self.has_sigma and symbol.stem in ("Σ", "Sigma") and not symbol.superscript:
                continue
            is_from_one = flat(symbol.subscripts[-1]).partition("=")[2] in ("", "1")
            for letter in summed_letters(symbol):
                self.note_range(letter, symbol.superscript if is_from_one else ())

    def look_for_layers(self, tokens: Tokens) -> None:
        self.has_layers |= any(flat(s.tag) in ("(0)", "(1)") for s, _ in symbols_in(tokens))

    def note_range(self, letter: str, bound: Tokens) -> None:
        size = self.size(inside(bound, "{("))
        self.ranges[letter] = self.ranges.get(letter) or size

    def size(self, bound: Tokens) -> Size | None:
        if len(bound) == 1 and bound[0].kind == "number":
            return int(bound[0].text) if re.fullmatch("[1-9][0-9]{0,8}", bound[0].text) else None
        if bound and bound[0].kind == "name":
            symbol, end = gather(bound, 0)
            if end == len(bound) and (named := symbol.named()):
                self.sizes.setdefault(named[0], symbol)
                return named[0]
        return None


def sums_in(tokens: Tokens) -> Iterator[Symbol]:
    """Each sum that says what it runs over."""
    for start in (k for k, token in enumerate(tokens) if _may_be_sum(token)):
        symbol, end = gather(tokens, start)
        is_name = is_like_a_name(symbol, tokens[end] if end < len(tokens) else None)
        if symbol.stem in SUM_WORDS and symbol.subscripts and not is_name:
            yield with_plain_bounds(as_sum(symbol)[0])


def _may_be_sum(token: Token) -> bool:
    return token.kind == "name" and token.text.startswith(SUM_WORDS)


def is_like_a_name(symbol: Symbol, following: Token | None) -> bool:
    """In code, ``sum_x`` with nothing after it to add up is a name like any other."""
    is_operand = following is not None and (
        following.kind in ("name", "number") or following.opens > 0 or following.is_sign(*"|‖√∂")
    )
    return symbol.stem == "sum" and not (symbol.word.is_latex or symbol.superscript or is_operand)


def as_sum(symbol: Symbol) -> tuple[Symbol, list[Token]]:
    r"""The sum, and what only seems to belong to its scripts: x_i in ``\sum_ix_i``."""
    rest: list[Token] = []
    upper = symbol.as_power[-1] if symbol.as_power else None
    if upper and upper.kind == "raised":
        kind: Kind = "number" if upper.text.isdigit() else "name"
        symbol = replace(symbol, superscript=(upper.respelled(kind, upper.text),))
    elif upper and upper.is_latex and upper.kind == "name" and not upper.is_word and upper.text[1:]:
        symbol = replace(symbol, superscript=(replace(upper, text=upper.text[0]),))
        rest = [replace(upper, text=upper.text[1:], is_spaced=True)]
    first = symbol.subscripts[0] if symbol.subscripts else ()
    if (
        symbol.word.is_latex
        and len(first) == 1
        and first[0].span.source[first[0].span.start - 1] == "_"
    ):
        text = "_".join(map(flat, symbol.subscripts))
        if text[1:] and not first[0].is_word:
            symbol = replace(symbol, subscripts=((replace(first[0], text=text[0]),),))
            rest = [replace(first[0], text=text[1:], is_spaced=True)]
    return symbol, rest


def with_plain_bounds(symbol: Symbol, sizes: Collection[str] = ()) -> Symbol:
    """A sum up to |V|, or over i ∈ [N], i ∈ {1, …, N} or 1 ≤ i ≤ N, as one up to a size."""
    upper = inside(symbol.superscript, "{(")
    if re.fullmatch(r"\|\w+\|", flat(upper)):
        return replace(symbol, superscript=upper[1:-1])
    script = symbol.subscripts[-1] if symbol.subscripts else ()
    forms = r"\w+:\[(\w+)\]|\w+:\{1,(?:2,)?…,?(\w+)\}|1<=\w+<=(\w+)|\w+:(\w+)"
    if not upper and (found := re.fullmatch(forms, flat(script))) and found[4] in (None, *sizes):
        letter = script[2] if found[3] else script[0]
        bound = script[-1 - script[-1].is_sign("]", "}")]
        return replace(symbol, subscripts=(*symbol.subscripts[:-1], [letter]), superscript=[bound])
    return symbol


def summed_letters(symbol: Symbol) -> list[str]:
    """What stands first in each part of the subscript: i and j in ``i, j = 1`` or ``ij``."""
    heads = (split(script, "=", "!=", "<", "<=", ">", ">=", ":")[0] for script in symbol.subscripts)
    return [letter for head in heads for letter in letters_of(head)]


def calls_of(name: Key, statements: Sequence[Tokens]) -> Iterator[Tokens]:
    """What stands in the brackets after each use of a name."""
    for tokens in statements:
        for position, token in enumerate(tokens):
            if token.kind == "name" and key(of_word(token).stem)[0] == name[0]:
                symbol, end = gather(tokens, position)
                names = (each.named() for each in (symbol, symbol.bare()))
                while flat(tokens[end : end + 1]) == "'":
                    end += 1
                is_called = flat(tokens[end : end + 1]) in ("(", "[")
                if is_called and any(named and key(named[0]) == name for named in names):
                    yield tokens[end + 1 : after_group(tokens, end) - 1]
