"""Arrange tokens by the order of operations, which is Python's with that of paper added."""

from __future__ import annotations

import keyword
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from math import inf
from typing import Literal

from ..._language.errors import ModelError
from ..._language.limits import MAX_DEPTH
from .. import spelling
from ..lexing.tokens import BRACKETS, COMPARISONS, Token, Tokens, after_group, has_sign
from ..source import Span, too_deep

LOGIC, COMPARISON, SUM, PRODUCT, NEGATION, POWER = range(6)
RELATIONS = ("<", "<=", ">", ">=", "==")
_LEVELS = {
    **dict.fromkeys(("and", "or"), LOGIC),
    **dict.fromkeys(("=", *COMPARISONS), COMPARISON),
    **dict.fromkeys("+-", SUM),
    **dict.fromkeys((*"*/@·×⊗", "//"), PRODUCT),
    **dict.fromkeys(("**", "^"), POWER),
}
_STARTS = (*"([{⟨√∂∇", "frac", "sqrt", "root", "sum", "over", "cases", "matrix")

Kind = Literal[
    "name", "number", "string", "index",
    "prefix",  # text is -, ~ or √
    "infix",  # text is the sign, or "" for operands side by side
    "bars",  # text is | or ‖, then any subscript
    "raised", "prime", "attribute",  # text is what follows args[0]
    "call",  # args[0], then its operands; text may say "rows" or "cols"
    "entry",  # args[0], then its indices; text is "[" if numbers count from 0
    "table",  # [a_ij]_ij: args[0], then the indices
    "sum",  # the summand, a tuple of what it runs over, and a tuple with any upper bound
    "over",  # args[0], then its indices; text is max, min or hardmax
    "derivative",  # of args[0] by the others; text is the order
    "cases", "matrix",  # a tuple for each row
    "option",  # text=args[0]
    "colon",  # a whole axis, or a slice: its start, stop and step, each of which may be None
    "tuple", "dots",
]  # fmt: skip


@dataclass(frozen=True)
class Node:
    kind: Kind
    text: str
    args: tuple[Node, ...]
    span: Span
    depth: int
    brackets: int = 0  # how many pairs enclose it
    is_tight: bool = False  # no space stands after its first operand

    def is_infix(self, *signs: str) -> bool:
        """Whether it is such an operation, with no brackets round it."""
        return self.kind == "infix" and self.text in signs and not self.brackets


def node(kind: Kind, text: str, span: Span, *args: Node) -> Node:
    depth = 1 + max((arg.depth for arg in args), default=0)
    if depth > MAX_DEPTH:
        raise too_deep(span)
    return Node(kind, text, args, span, depth)


class Parser:
    """Precedence climbing over one statement, which has at least one token.

    ``defined`` are the names of the model's definitions. `PaperParser` adds sums, derivatives,
    tables and functions without brackets.
    """

    def __init__(self, tokens: Tokens, defined: Collection[str] = ()) -> None:
        last = tokens[-1].span
        self.tokens = [*tokens, Token("end", "", Span(last.source, last.end, last.end))]
        self.position = 0
        self.nesting = 0
        self._open_bar = ""
        self.defined = defined

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    @property
    def last(self) -> Token:
        return self.tokens[max(self.position - 1, 0)]

    def peek(self, ahead: int) -> Token:
        return self.tokens[min(self.position + ahead, len(self.tokens) - 1)]

    def take(self) -> Token:
        self.position += 1
        return self.last

    def accept(self, *signs: str) -> Token | None:
        return self.take() if self.next.is_sign(*signs) else None

    def expect(self, sign: str) -> Token:
        if not self.next.is_sign(sign):
            raise self.unexpected()
        return self.take()

    def whole(self) -> Node:
        """The rest of the statement, as one expression."""
        found = self.expression()
        self.finish()
        return found

    def finish(self) -> None:
        if self.next.kind != "end":
            raise self.unexpected()

    def expression(self, loosest: int = COMPARISON, reach: float = inf) -> Node:
        """Operands joined by operators that bind at least as tightly as ``loosest``.

        No new term or factor starts past the position ``reach``.
        """
        self.nesting += 1
        if self.nesting > MAX_DEPTH:
            raise too_deep(self.next.span)
        left = self.operand()
        while (sign := self._operator()) is not None:
            level, is_tight = _LEVELS.get(sign, PRODUCT), not self.next.is_spaced
            if level < loosest or (level < POWER and self.position > reach):
                break
            self.position += bool(sign)
            right = self.expression(NEGATION if level == POWER else level + 1)
            # Side by side binds more tightly than a sign: a ⊙ W x.
            while sign and sign in "*@·×⊗" and self.starts_operand() and self.position <= reach:
                right = self.beside(right)
            left = replace(
                node("infix", sign, left.span.to(right.span), left, right), is_tight=is_tight
            )
        self.nesting -= 1
        return left

    def beside(self, left: Node) -> Node:
        """The product with the factor that comes next."""
        is_tight, right = not self.next.is_spaced, self.expression(NEGATION)
        return replace(node("infix", "", left.span.to(right.span), left, right), is_tight=is_tight)

    def starts_operand(self) -> bool:
        token = self.next
        if token.is_sign("|", "‖"):
            return token.text != self._open_bar
        return token.kind in ("name", "number", "function", "index") or token.is_sign(*_STARTS)

    def _operator(self) -> str | None:
        if self.starts_operand():
            return ""
        return self.next.text if self.next.is_sign(*_LEVELS) else None

    def operand(self) -> Node:
        first, start = self.next, self.position
        if self.accept("+"):
            return self.expression(NEGATION)
        if self.accept("-", "√", "~"):
            inner = self.expression(NEGATION)
            return node("prefix", first.text, first.span.to(inner.span), inner)
        if first.opens > 0:
            found = self.group()
        elif self.accept("|", "‖"):
            found = self._bars(first)
        else:
            found = self.primary()
        while (longer := self._postfix(found, start)) is not found:
            found = longer
        return found

    def primary(self) -> Node:
        return self.word()

    def _postfix(self, base: Node, start: int) -> Node:
        token = self.next
        if (
            base.kind in ("attribute", "prime")
            and base.text not in ("T", "mT")
            and not base.brackets
        ) and token.is_sign("("):
            return self.call(base)
        if self.accept("⟦"):
            inner = (
                {t.text for t in self.tokens[start : self.position] if t.kind == "index"}
                if self.tokens[start].is_sign("[") and base.brackets
                else set()
            )
            style, items = "[" * bool(self.accept("from0")), self.items("⟧")
            is_table = not style and any(
                item.text in inner for item in items if item.kind == "index"
            )
            return node(
                "table" if is_table else "entry", style, base.span.to(self.last.span), base, *items
            )
        if token.kind == "raised" or token.is_sign("'"):
            kind: Kind = "raised" if token.kind == "raised" else "prime"
            return node(kind, token.text, base.span.to(self.take().span), base)
        if token.is_sign(".") and self.peek(1).kind == "name":
            self.take()
            return node("attribute", self.take().text, base.span.to(self.last.span), base)
        return base

    def call(self, callee: Node, along: str = "") -> Node:
        items = self.items(BRACKETS[self.take().text], has_options=True)
        return node("call", along, callee.span.to(self.last.span), callee, *items)

    def word(self) -> Node:
        token = self.next
        if token.kind not in ("name", "function", "number", "string", "index"):
            raise self._missing_operand()
        if token.text not in ("None", "True", "False"):
            refuse_keyword(token)
        kinds: dict[str, Kind] = {"number": "number", "string": "string", "index": "index"}
        return node(kinds.get(token.kind, "name"), token.text, self.take().span)

    def group(self) -> Node:
        if self.next.text not in BRACKETS:
            raise self.next.span.error("An opening bracket or brace belongs here.")
        opening = self.take()
        content = self.tokens[self.position : after_group(self.tokens, self.position - 1) - 1]
        if opening.text == "[" and has_sign(content, ";") and not has_sign(content, ","):
            items = self.items("]", has_options=True)  # one above another
            return node("tuple", "[;", opening.span.to(self.last.span), *items)
        items = self.items(BRACKETS[opening.text])
        span = opening.span.to(self.last.span)
        if (
            len(items) == 1
            and opening.text != "⟨"
            and not self.tokens[self.position - 2].is_sign(",")
        ):
            return replace(items[0], span=span, brackets=items[0].brackets + 1)
        return node("tuple", opening.text, span, *items)

    def _bars(self, opening: Token) -> Node:
        outer, self._open_bar = self._open_bar, opening.text
        inner = self.expression(SUM)
        self._open_bar = outer
        if not self.accept(opening.text):
            raise opening.span.error(
                "This bar has no partner. Write `abs(x)` or `norm(x)`. A conditional probability "
                "needs a name of its own."
            )
        has_order = self.next.kind == "sign" and self.next.text.startswith("_")
        order = self.take().text[1:] if has_order else ""
        return node("bars", opening.text + order, opening.span.to(self.last.span), inner)

    def items(self, closing: str, has_options: bool = False) -> list[Node]:
        """What stands between brackets, up to and past the closing one."""
        items, outer, self._open_bar = [], self._open_bar, ""
        while not self.accept(closing):
            first = self.next
            if closing == "⟧":
                items.append(self._index_item())
            elif has_options and first.kind == "name" and self.peek(1).is_sign("="):
                self.position += 2
                value = self.expression()
                items.append(node("option", first.text, first.span.to(value.span), value))
            else:
                items.append(self.expression(LOGIC))
            if not self.accept(",", ";" * has_options) and not self.next.is_sign(closing):
                raise self.unexpected()
        self._open_bar = outer
        return items

    def _index_item(self) -> Node:
        first = self.next
        if self.accept("…"):
            return node("dots", "", first.span)
        bounds = [self._bound()]
        while len(bounds) < 3 and self.accept(":"):
            bounds.append(self._bound())
        if not bounds[1:]:
            return bounds[0] or self.word()
        span = first.span.to(self.last.span)
        parts = (bound or node("name", "None", span) for bound in (*bounds, None)[:3])
        return node("colon", "", span, *parts if any(bounds) else ())

    def _bound(self) -> Node | None:
        return None if self.next.is_sign(":", ",", "⟧") else self.expression(LOGIC)

    def _missing_operand(self) -> ModelError:
        if self.next.kind == "end":
            return self.last.span.error(
                f"Nothing follows `{self.last.span.text}`. Finish the expression, or remove it."
            )
        if self.next.is_sign("…"):
            return self.unexpected()
        return self.next.span.error(
            f"A name, a number or a bracket should come before `{self.next.span.text}`. "
            "Add what is missing, or remove the sign."
        )

    def unexpected(self) -> ModelError:
        """The error for a token that cannot follow a finished expression."""
        token = self.next
        if token.kind == "end":
            return self._missing_operand()
        advice = {
            ",": comma_advice(token.span) or "Put `;` or a new line between statements.",
            "=": "A statement has one `=`; put `;` or a new line between statements.",
            ":": "A declaration such as `x: (D,)` stands on a line of its own.",
            ".": "Multiply with `*` or `@`, and leave out full stops.",
            "|": "Write `abs(x)`, with an operator or a function's brackets before it.",
            "!=": "It belongs in an assumption, on a line of its own. Elsewhere the relations "
            "are `=`, `<`, `<=`, `>` and `>=`.",
            ";": "Close the brackets before the next statement.",
            "…": spelling.OUTSIDE["dots"],
            "±": "Write the two cases one at a time.",
            "if": "Write a formula with conditions as `cases`, or with a mask such as `(z > 0)`.",
        }.get(token.text, "An operator such as `*` may be missing before it.")
        return token.span.error(f"`{token.span.text}` cannot stand here. {advice}")


def comma_advice(span: Span) -> str:
    """Advice on a comma between digits in or at this span, if there is one."""
    found = re.search(r"\d,\d", span.source[max(span.start - 1, 0) : span.end + 1])
    return "Write decimals with a point (`0.5`), and thousands without a comma." if found else ""


def refuse_keyword(token: Token) -> None:
    """Names become parameters of generated code, so Python's own words cannot be names."""
    if token.kind in ("name", "function") and keyword.iskeyword(token.text):
        advice = spelling.REFUSED_WORDS.get(token.text, "Choose another name.")
        raise token.span.error(f"`{token.text}` is a word that Python keeps for itself. {advice}")
