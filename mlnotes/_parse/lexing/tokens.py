"""Names, numbers and signs, each of which remembers where it was typed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ..source import Span

# No one types ⟦ ⟧. They hold what has been found to be indices, however these were written.
BRACKETS = {"(": ")", "[": "]", "{": "}", "⟨": "⟩", "⟦": "⟧"}
UPDATE = "↻"  # `x -= 1` is cut into x, =, ↻- and 1
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")

Kind = Literal[
    "name", "number", "string", "sign", "newline", "end",
    "raised",  # a superscript that can only be a power or a transpose
    "prose",  # words beside the mathematics
    "function", "index",  # what `words` finds some names to be
]  # fmt: skip


@dataclass(frozen=True)
class Token:
    kind: Kind
    text: str  # in its plain spelling
    span: Span
    is_spaced: bool = False  # from the token before it
    is_latex: bool = False  # so its letters are separate names, unless it `is_word`
    is_word: bool = False
    font: str = ""
    accent: str = ""

    def is_sign(self, *signs: str) -> bool:
        return self.kind == "sign" and self.text in signs

    @property
    def opens(self) -> int:
        """1 for a left bracket, -1 for a right one, and otherwise 0."""
        return _DEPTHS.get(self.text, 0) if self.kind == "sign" else 0

    def sign(self, text: str) -> Token:
        """A sign that stands at the same place."""
        return Token("sign", text, self.span, False, self.is_latex)

    def respelled(self, kind: Kind, text: str) -> Token:
        return replace(self, kind=kind, text=text)


_DEPTHS = dict.fromkeys(BRACKETS, 1) | dict.fromkeys(BRACKETS.values(), -1)
Tokens = Sequence[Token]


def span_of(tokens: Tokens) -> Span:
    return tokens[0].span.to(tokens[-1].span)


def flat(tokens: Tokens) -> str:
    return "".join(token.text for token in tokens)


def after_group(tokens: Tokens, start: int) -> int:
    """The position after one token or, if that opens a bracket, after the bracket's partner."""
    depth = 0
    for position in range(start, len(tokens)):
        if (depth := depth + tokens[position].opens) <= 0:
            return position + 1
    return len(tokens)


def outside_brackets(tokens: Tokens) -> Iterator[tuple[int, Token]]:
    position = 0
    while position < len(tokens):
        yield position, tokens[position]
        position = after_group(tokens, position)


def has_sign(tokens: Tokens, *signs: str) -> bool:
    """Whether one of these stands outside brackets."""
    return any(token.is_sign(*signs) for _, token in outside_brackets(tokens))


def split(tokens: Tokens, *signs: str) -> list[Tokens]:
    """The stretches between these signs, where they stand outside brackets."""
    cuts = [position for position, token in outside_brackets(tokens) if token.is_sign(*signs)]
    return [tokens[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, len(tokens)], strict=True)]


def inside(tokens: Tokens, brackets: str = "{") -> Tokens:
    """Without such brackets round the whole."""
    while tokens and tokens[0].is_sign(*brackets) and after_group(tokens, 0) == len(tokens):
        tokens = tokens[1:-1]
    return tokens
