"""Read a list of sizes: ``(K, D)``, ``K x D`` or ``K \\times d_{model}``."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from ..._language.errors import ModelError
from ..._language.kinds import KINDS
from ..._language.limits import MAX_AXES, MAX_SIZE
from ..._language.shapes import Shape, ShapeError, Size
from ..._language.sizes import is_negative, minus, plus, quotient, times
from ..grammar.paper_syntax import PaperParser
from ..grammar.syntax import Node
from ..lexing.tokens import Token, Tokens, after_group, has_sign, inside, outside_brackets
from ..naming.symbols import Symbol, gather
from ..source import Span

EXAMPLES = "Write `x: (D,)`, `W: (K, D)`, `b: ()`, `t: onehot(K)` or `f: function`."
SCALARS = ("scalar", "float", "real", "number", "R")
_VAGUE = ("vector", "matrix", "array", "tensor", "int", "bool", "none", "fn", "constant", "one_hot")

_ARITHMETIC: dict[str, Callable[..., Size]] = {
    "+": plus, "-": minus, "*": times, "·": times, "": times, "/": quotient, "//": quotient,
}  # fmt: skip

NameSize = Callable[[Symbol], str]


def read_sizes(tokens: Tokens, span: Span, name_size: NameSize, is_one_size: bool = False) -> Shape:
    """Sizes with `,` or `x` between them, in any brackets or none.

    ``is_one_size`` says that a product by itself can only be one size.
    """
    tokens = [part for token in inside(tokens, "([{") for part in _parts(token)]
    parts: list[list[Token]] = [[]]
    for position, token in outside_brackets(tokens):
        if (
            parts[-1]
            and token.text in (",", "x", "×", "by")
            and not parts[-1][-1].is_sign(*"+-*/_")
        ):
            parts.append([])
        else:
            parts[-1] += tokens[position : after_group(tokens, position)]
    if tokens and not parts[-1] and tokens[-1].text != ",":
        raise span.error(f"A size is missing at the end. {EXAMPLES}")
    if (
        len(parts) == 1
        and not is_one_size
        and any(_is_between_names(parts[0], k) for k in range(len(parts[0])))
    ):
        raise span.error(
            f"`{span.text}` is ambiguous. Write `(K, D)` for a matrix, or `(K*D,)` for one long "
            "vector."
        )
    sizes = [_size(part, span, name_size) for part in parts if part]
    if len(sizes) > MAX_AXES:
        raise span.error(
            f"This has more than {MAX_AXES} axes, which is the limit. "
            "Write the model for one example, or flatten axes into one."
        )
    return tuple(sizes)


def _is_between_names(tokens: Tokens, position: int) -> bool:
    """A product of two sizes by itself may be meant as a matrix, but hardly ``4*H``."""
    is_factor = tokens[0].kind == "number" and tokens[-1].kind != "number"
    return tokens[position].is_sign("*", "·") and not is_factor and not has_sign(tokens, "+", "-")


def _size(tokens: Tokens, span: Span, name_size: NameSize) -> Size:
    if len(tokens) == 1 and tokens[0].kind in ("number", "raised") and tokens[0].text != "T":
        return literal_size(tokens[0].text, tokens[0].span)
    words, position = list[Token](), 0
    while position < len(tokens):
        token, end = tokens[position], position + 1
        if token.kind == "name" or token.text == "T":
            symbol, end = gather(
                [*tokens[:position], token.respelled("name", token.text), *tokens[end:]], position
            )
            token = token.respelled("name", _named(symbol, name_size))
        words.append(token)
        position = end
    try:
        size = _arithmetic(PaperParser(words).whole())
    except (ModelError, ShapeError):
        size = None
    if size is None or size == 0 or is_negative(size):
        raise span.error(
            f"`{span.text}` is not a shape: each size is a name, a whole number, or arithmetic on "
            f"those, such as `D + H`. {EXAMPLES}"
        )
    return size


def _arithmetic(node: Node) -> Size | None:
    """A quotient is rounded down, as for the output of a convolution."""
    if node.kind == "number":
        return 0 if node.text == "0" else literal_size(node.text, node.span)
    if node.kind == "name":
        return node.text
    if node.kind == "call" and node.args[0].text == "int" and len(node.args) == 2:
        return _arithmetic(node.args[1])
    is_apart = (
        node.text == ""
        and node.kind == "infix"
        and node.args[0].kind == "name"
        and not node.is_tight
    )
    operation = _ARITHMETIC.get(node.text) if node.kind == "infix" and not is_apart else None
    operands = [_arithmetic(arg) for arg in node.args] if operation else [None]
    return operation(*operands) if operation and None not in operands else None


def _parts(token: Token) -> list[Token]:
    """``KxD`` and ``3x4`` have lost their spaces."""
    if token.kind == "name" and re.fullmatch(r"[A-Z]?(x([A-Z]|\d+))+|[a-wyz]x[a-wyz]", token.text):
        words = filter(None, re.split("(x)", token.text))
        return [replace(token, kind="number" if w.isdigit() else "name", text=w) for w in words]
    return [token]


def _named(symbol: Symbol, name_size: NameSize) -> str:
    word = (symbol.named() or [""])[0].lower()
    if not word or word in (*KINDS, *SCALARS, *_VAGUE) or word.startswith("fun"):
        raise symbol.span.error(f"`{symbol.span.text}` does not give a size. {EXAMPLES}")
    return name_size(symbol)


def literal_size(digits: str, span: Span) -> int:
    digits = digits.replace("_", "")
    if digits.isdecimal() and (len(digits) > 20 or int(digits) > MAX_SIZE):
        raise span.error(f"This size is too large: the limit is {MAX_SIZE:,}. Use a name for it.")
    if not digits.isdecimal() or int(digits) == 0:
        raise span.error(f"A size is a name or a whole number from 1 up, and not `{span.text}`.")
    return int(digits)
