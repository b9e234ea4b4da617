"""A word with its subscripts and superscript, before it is known which of them are indices."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from ..._language.notation import Notation, notation_of
from ..lexing.tokens import Token, Tokens, after_group, flat, inside, split
from ..source import Span

_SIGN_WORDS = {"-": "m", "+": "p", "*": "star", "'": "prime"}


@dataclass(frozen=True)
class Symbol:
    word: Token  # whose text is the stem, up to any underscore
    span: Span
    subscripts: tuple[Tokens, ...] = ()  # as commas and underscores part them
    superscript: Tokens = ()  # with any brackets that can be seen
    as_power: Tokens = ()  # the tokens of the superscript with its sign, for where it is a power

    @property
    def stem(self) -> str:
        return self.word.text

    @property
    def is_bold(self) -> bool:
        return self.word.font in ("bold", "arrow")

    @property
    def tag(self) -> Tokens:
        """The part of the superscript that could belong to the name: (2) in ``W^{(2)T}``."""
        if self.superscript and self.superscript[0].is_sign("(", "["):
            return self.superscript[: after_group(self.superscript, 0)]
        return self.superscript

    @property
    def after_tag(self) -> list[Token]:
        """The rest of the superscript, as a power or a transpose."""
        rest = self.superscript[len(self.tag) :]
        if flat(rest).lstrip("-,") in ("T", "⊤"):
            return [rest[-1].respelled("raised", flat(rest).lstrip(","))]
        return [rest[0].sign("^"), rest[0].sign("{"), *rest, rest[-1].sign("}")] if rest else []

    def bare(self) -> Symbol:
        """Without its superscript."""
        if not (self.superscript or self.as_power):
            return self
        span = self.span
        if self.as_power and span.start < self.as_power[0].span.start:
            is_last = self.as_power[-1].span.end >= span.end
            span = replace(span, end=self.as_power[0].span.start) if is_last else span
        return replace(self, span=span, superscript=(), as_power=())

    def with_stem(self, stem: str) -> Symbol:
        return replace(self, word=replace(self.word, text=stem))

    def named(self) -> tuple[str, Notation] | None:
        """The name that all of it would be, and how that is written, if it can be a name."""
        parts = [_word(script) for script in self.subscripts]
        tag = _word([token for token in self.tag if not token.opens])
        if None in parts or tag is None:
            return None
        lower = "_".join([self.stem, *filter(None, [self.word.accent]), *map(str, parts)])
        joint = "" if tag.isdigit() and lower.isalpha() else "_"
        font = self.word.font if self.word.is_latex else None
        notation = _notation(lower, font, tuple(token.text for token in self.tag))
        return lower + joint + tag if tag else lower, notation


@lru_cache(maxsize=5_000)
def _notation(name: str, font: str | None, superscript: tuple[str, ...]) -> Notation:
    return replace(notation_of(name), font=font, superscript=superscript)


def _word(script: Tokens) -> str | None:
    """The letters that stand for a script in a name: ``lm1`` for l - 1."""
    words = []
    for token in script:
        if token.kind in ("name", "number", "prose"):
            words.append(token.text.replace(" ", "_") + token.accent)
        elif not token.is_sign("{", "}", "_"):
            words.append(_SIGN_WORDS.get(token.text, "?"))
    return "".join(words) if re.fullmatch(r"\w*", "".join(words)) else None


def of_word(word: Token) -> Symbol:
    if "_" not in word.text:
        return Symbol(word, word.span)
    stem, *parts = word.text.split("_") if not word.text.startswith("_") else [word.text]
    subscripts = (Token("name", part, word.span, False, word.is_latex) for part in parts)
    return Symbol(replace(word, text=stem), word.span, tuple((each,) for each in subscripts))


def gather(tokens: Tokens, start: int) -> tuple[Symbol, int]:
    """The symbol whose word is at ``start``, and the position after it."""
    symbol, position = of_word(tokens[start]), start + 1
    while position < len(tokens):
        token = tokens[position]
        if token.is_sign("_") and position + 1 < len(tokens):
            end = after_group(tokens, position + 1)
            more = _subscripts(tokens[position + 1 : end])
            symbol = replace(symbol, subscripts=(*symbol.subscripts, *more))
        elif symbol.as_power:
            break
        elif token.kind == "raised" or token.is_sign("'"):
            end = position + 1
            script = [token.respelled("number", token.text)] * token.text.isdigit()
            script = [token] if token.kind == "sign" else script
            symbol = replace(symbol, superscript=script, as_power=[token])
        elif token.is_sign("^") and position + 1 < len(tokens):
            end = after_group(tokens, position + 1)
            if tokens[position + 1].is_sign("-", "+", "frac", "sqrt"):
                break
            script = list(inside(tokens[position + 1 : end]))
            symbol = replace(symbol, superscript=script, as_power=tokens[position:end])
        else:
            break
        span, position = symbol.span.to(tokens[end - 1].span), end
        symbol = Symbol(symbol.word, span, symbol.subscripts, symbol.superscript, symbol.as_power)
    if symbol.word.is_latex and symbol.stem != "e":  # TeX hangs the j of z^n_j on z
        symbol = with_lower_part(symbol) or symbol
    return symbol, position


def _subscripts(script: Tokens) -> list[Tokens]:
    if script[0].opens:
        return split(inside(script, "{(["), ",")
    return [(replace(script[0], text=part),) for part in script[0].text.split("_")]


def with_lower_part(symbol: Symbol) -> Symbol | None:
    """``a^l_j`` with j as the subscript of a, and not of l."""
    if len(symbol.as_power) != 2 or "_" not in symbol.as_power[1].text.strip("_"):
        return None
    upper = of_word(symbol.as_power[1])
    return replace(
        symbol,
        subscripts=(*symbol.subscripts, *upper.subscripts),
        superscript=(upper.word,),
        as_power=(symbol.as_power[0], upper.word),
    )


def symbols_in(tokens: Tokens) -> Iterator[tuple[Symbol, int]]:
    """Each symbol, those inside scripts too, with the position after it."""
    for position, token in enumerate(tokens):
        if token.kind == "name":
            yield gather(tokens, position)


def letters_of(script: Tokens) -> list[str]:
    """The indices that a script would be: k and j in ``kj``, or ``k'`` by itself."""
    letters: list[str] = []
    for token in script:
        if token.kind == "name":
            letters += [token.text] if token.is_word else token.text.replace("_", "")
        elif token.is_sign("'") and letters:
            letters[-1] += "'"
    return letters


def script_letters(symbol: Symbol) -> list[str]:
    symbol = with_lower_part(symbol) or symbol
    example = symbol.tag[1:-1] if flat(symbol.tag[:1]) == "(" else ()
    return [letter for script in (example, *symbol.subscripts) for letter in letters_of(script)]


def is_change(tokens: Tokens) -> bool:
    """Whether these are Δ and a name, which together may be a name."""
    return [t.kind for t in tokens] == ["name"] * 2 and tokens[0].text in ("Delta", "Δ")


def as_change(sign: Token, name: Token) -> Token:
    return replace(sign, text=f"Delta_{name.text}", span=sign.span.to(name.span))
