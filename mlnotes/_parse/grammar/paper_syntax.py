"""The forms of paper that have no brackets to say how far they reach, and those set in a table."""

from __future__ import annotations

import itertools
from dataclasses import replace
from math import inf

from ..lexing.tokens import COMPARISONS, Token, after_group, flat, split
from .syntax import LOGIC, NEGATION, PRODUCT, SUM, Node, Parser, node

_ENDS = (",", "=", "&", "\\\\", "if", "for", "otherwise", *COMPARISONS)


class PaperParser(Parser):
    def primary(self) -> Node:
        token = self.next
        if token.kind == "function":
            return self._function()
        readers = {
            "frac": self._fraction, "sqrt": self._root, "root": self._root, "sum": self._sum,
            "∂": self._differential, "∇": self._nabla, "cases": self._cases, "matrix": self._matrix,
            "over": self._over,
        }  # fmt: skip
        return readers[token.text](self.take()) if token.is_sign(*readers) else self.word()

    # Functions

    def _function(self) -> Node:
        """``log(y)``, ``log y``, ``tanh^2 x`` or ``f'(z)``. With no operand it is a name."""
        callee, start = self.word(), self.position
        along = self.accept("rows", "cols", "all")
        while prime := self.accept("'"):
            callee = node("prime", "'", callee.span.to(prime.span), callee)
        power = self._power_of_function()
        if self.next.is_sign("(", "[", "{"):
            is_spaced = self.next.is_spaced and self.next.is_latex
            call = self.call(callee, along.text if along else "")
            if is_spaced and callee.text in ("log", "ln") and self._is_at_power():
                raise call.span.error(
                    f"It is unclear whether this power is inside the logarithm. Put the power "
                    f"inside the brackets, or write `({call.span.text})` with brackets round it."
                )
        elif self.starts_operand() or (self.next.is_sign("-") and callee.text == "exp"):
            call = self._without_brackets(callee, along.text if along else "")
        else:
            self.position = start
            while callee.kind == "prime":
                callee = callee.args[0]
            return callee
        if power is None:
            return call
        if power.span.text.strip("^*{}()").replace("−", "-") in ("-1", "⁻¹"):
            raise call.span.error(
                f"The inverse of `{callee.span.text}` is not in the language, so write "
                f"it out. For the reciprocal write `1 / {callee.text}({call.args[1].span.text})`."
            )
        return replace(node("infix", "**", call.span, call, power), brackets=1)

    def _is_at_power(self) -> bool:
        return self.next.is_sign("^") or (self.next.kind == "raised" and self.next.text.isdigit())

    def _power_of_function(self) -> Node | None:
        if self.next.kind == "raised" and self.next.text.lstrip("-").isdigit():
            return node("number", self.next.text, self.take().span)
        if self.next.is_sign("^", "**") and self.peek(1).is_sign("-"):
            sign, digits = self.peek(1), self.peek(2)
            self.position += 3 if digits.kind == "number" else 0
            return (
                node("number", f"-{digits.text}", sign.span.to(digits.span))
                if digits.kind == "number"
                else None
            )
        if self.accept("^", "**"):
            return self.group() if self.next.opens > 0 else self.word()
        return None

    def _without_brackets(self, callee: Node, along: str) -> Node:
        """The operand is one factor, or letters and numbers with no space between: log 2πσ²."""
        operand = self.factor()
        is_scaled = operand.kind == "number" and not operand.brackets
        while self.next.kind in ("name", "number") and (is_scaled or not self.next.is_spaced):
            operand = self.beside(operand)
        call = node("call", along, callee.span.to(operand.span), callee, operand)
        is_next_call = self.next.kind == "function" or self.next.is_sign("sum", "over", "∂", "∇")
        is_divided = self.next.is_sign("/") and not self.next.is_spaced
        if operand.kind != "call" and (is_divided or (self.starts_operand() and not is_next_call)):
            sign = "/" if self.accept("/") else "*"
            rest = self.factor().span
            name, inner = callee.span.text, operand.span.text
            raise call.span.to(rest).error(
                f"It is unclear how far `{name}` reaches. "
                f"Write `{name}({inner}) {sign} {rest.text}` "
                f"or `{name}({inner} {'/ ' * (sign == '/')}{rest.text})`."
            )
        return call

    def factor(self) -> Node:
        return self.expression(NEGATION)

    # Fractions and roots

    def _fraction(self, sign: Token) -> Node:
        if self.peek(1).is_sign("∂") and self.tokens[
            after_group(self.tokens, self.position) + 1
        ].is_sign("∂"):
            self.position += 2
            order = self._order()
            top = None if self.next.is_sign("}") else self.expression(SUM)
            self.expect("}")
            self.take()
            return self._derivative(sign, order, top, self._variables("}"))
        top, bottom = self.group(), self.group()
        return replace(node("infix", "/", sign.span.to(bottom.span), top, bottom), brackets=1)

    def _root(self, sign: Token) -> Node:
        first = self.group()
        if sign.text == "sqrt":
            return replace(node("prefix", "√", sign.span.to(first.span), first), brackets=1)
        base = self.group()
        power = replace(
            node("infix", "/", first.span, node("number", "1", first.span), first), brackets=1
        )
        return replace(node("infix", "**", sign.span.to(base.span), base, power), brackets=1)

    # Sums

    def _sum(self, sign: Token) -> Node:
        is_enclosed = self.tokens[self.position - 2].kind == "function" or self.tokens[
            self.position - 2
        ].is_sign("/", "^")
        over, upper = (self._listed() for _ in range(2))
        letters = {(item.args[0] if item.args else item).text for item in over.args}
        reach = self._last_use(letters, is_enclosed)
        if self._has_count():
            summand = self.group()
        else:
            summand = self.expression(PRODUCT) if reach is None else self.expression(SUM, reach)
        if summand.kind == "tuple" and len(summand.args) == 2 and summand.args[1].is_infix("<"):
            summand, bound = summand.args  # as we print it: sum_k(x, k < K)
            upper = node("tuple", "", bound.span, bound.args[1])
        self._refuse_power_after(sign, summand)
        return node("sum", "", sign.span.to(self.last.span), summand, over, upper)

    def _over(self, sign: Token) -> Node:
        """A maximum reaches as a sum does, unless brackets follow it."""
        word, over = self.take(), self._listed()
        reach = self._last_use(
            {(item.args[0] if item.args else item).text for item in over.args}, is_one_term=True
        )
        if self.next.opens > 0:
            operand = self.group()
        else:
            operand = self.expression(PRODUCT, inf if reach is None else reach)
        span = sign.span.to(self.last.span)
        return replace(node("over", word.text, span, operand, *over.args), brackets=1)

    def _has_count(self) -> bool:
        group = self.tokens[self.position : after_group(self.tokens, self.position)]
        _, *more = split(group[1:-1], ",")
        return self.next.is_sign("(") and len(more) == 1 and flat(more[0][1:2]) == "<"

    def _listed(self) -> Node:
        if not (opening := self.accept("⟦")):
            raise self.unexpected()
        return node("tuple", "", opening.span, *self.items("⟧"))

    def _last_use(self, letters: set[str], is_one_term: bool) -> int | None:
        """The position of the last token, in this bracket, that is one of these indices."""
        last, depth, position = None, 0, self.position
        hidden: dict[str, int] = {}  # by another sum, down to this depth
        while (token := self.tokens[position]).kind != "end" and depth + token.opens >= 0:
            ends_term = token.is_sign("+", "-") and position > self.position
            if not depth and (token.is_sign(*_ENDS) or (is_one_term and ends_term)):
                break
            if self._hides(position, letters):
                position = after_group(self.tokens, after_group(self.tokens, position))
                continue
            depth += token.opens
            hidden = {letter: at for letter, at in hidden.items() if at <= depth}
            if token.is_sign("sum", "max", "min"):
                head = self.tokens[position + 1 : after_group(self.tokens, position + 1)]
                own = (b.text for a, b in itertools.pairwise(head) if a.is_sign("⟦", ","))
                hidden = dict.fromkeys(own, depth) | hidden
            elif token.kind == "index" and token.text in letters and token.text not in hidden:
                last = position
            position += 1
        return last

    def _hides(self, start: int, letters: set[str]) -> bool:
        """Whether a matrix given by its entry, ``[a_i b_j]_ij``, starts here with its own i."""
        if not self.tokens[start].is_sign("["):
            return False
        end = after_group(self.tokens, start)
        if not self.tokens[end].is_sign("⟦"):
            return False
        inner, own = (
            {token.text for token in self.tokens[a:b] if token.kind == "index"}
            for a, b in ((start, end), (end, after_group(self.tokens, end)))
        )
        return own <= inner and inner & letters <= own

    def _refuse_power_after(self, sign: Token, summand: Node) -> None:
        """``sum_i(x[i])**2`` looks like a call, but on paper the square is inside the sum."""
        is_power = summand.is_infix("**", "^") or summand.kind == "raised"
        base = summand.args[0] if is_power else summand
        is_call = (
            is_power and base.brackets and base.span.start == sign.span.end and not sign.is_latex
        )
        is_grouping = base.kind == "infix" and base.text in "+-" and summand.text != "**"
        if is_call and not is_grouping and summand.text not in ("T", "⊤"):
            head, inner = sign.span.text, base.span.text
            power = summand.span.text[len(inner) :]
            raise summand.span.error(
                f"It is unclear whether this power is inside the sum. Write "
                f"`{head}({inner}{power})` or `({head}{inner}){power}`."
            )

    # Derivatives

    def _differential(self, sign: Token) -> Node:
        """``∂L/∂z``, ``∂/∂z (...)``, or a lone ``∂z`` that stands for the gradient by z."""
        order = self._order()
        top = None if self.next.is_sign("/") else self._variable()
        if self.next.is_sign("/") and self.peek(1).is_sign("∂"):
            self.take()
            return self._derivative(sign, order, top, self._variables("", order))
        if self.next.is_sign("/") and self.peek(1).is_sign("(") and self.peek(2).is_sign("∂"):
            self.position += 2
            return self._derivative(sign, order, top, self._variables(")"))
        if top is None:
            raise self.unexpected()
        return self._derivative(sign, order, node("name", "", sign.span), [top])

    def _nabla(self, sign: Token) -> Node:
        order, variables = self._order(), self._listed().args
        top = None if self.starts_operand() else node("name", "", sign.span)
        return self._derivative(sign, order, top, list(variables))

    def _order(self) -> str:
        return self.take().text if self.next.kind == "raised" else "1"

    def _variable(self) -> Node:
        if self.next.opens > 0:
            return self.group()
        if self.next.kind == "function":
            return self._function()
        name = self.word()
        end = after_group(self.tokens, self.position)
        items = self.tokens[self.position : end]
        is_code = any(t.is_sign(":", "…") or t.text in ("None", "arange", "range") for t in items)
        if self.next.is_sign("⟦") and not is_code:
            self.take()
            style, indices = "[" * bool(self.accept("from0")), self.items("⟧")
            return node("entry", style, name.span.to(self.last.span), name, *indices)
        return name

    def _variables(self, closing: str, order: str = "2") -> list[Node]:
        """What stands under the bar: ∂z, ∂z², or ∂z ∂zᵀ."""
        found: list[Node] = []
        while (closing or not found) and self.accept("∂"):
            found.append(self._variable())
            if closing and self.next.kind == "raised" and self.next.text in "T⊤":
                found[-1] = node("raised", self.take().text, found[-1].span, found[-1])
            elif order == "2" and self._is_at_power():
                self._power_of_function()
        if closing:
            self.expect(closing)
        return found

    def _derivative(self, sign: Token, order: str, top: Node | None, variables: list[Node]) -> Node:
        if top is None:  # the operator stands before what it acts on
            top = self.factor()
            callee = top.args[0] if top.kind in ("call", "entry") else top
            is_named = callee.kind == "name" and callee.text in self.defined
            while not is_named and self.starts_operand() and not self._is_at_derivative():
                top = self.beside(top)
        return node("derivative", order, sign.span.to(self.last.span), top, *variables)

    def _is_at_derivative(self) -> bool:
        return self.next.is_sign("∂", "∇") or (
            self.next.is_sign("frac") and self.peek(2).is_sign("∂")
        )

    # Tables

    def _cases(self, sign: Token) -> Node:
        self.take()
        rows = []
        while not self.accept(")"):
            cells = [self.expression(SUM)]
            while self.accept(",", "&", "if", "for"):
                pass
            if not self.accept("otherwise"):
                cells.append(self.expression(LOGIC))
            rows.append(node("tuple", "", cells[0].span.to(self.last.span), *cells))
            self.accept(",", ".", ";")
            if not self.next.is_sign(")"):
                self.expect("\\\\")
        return replace(node("cases", "", sign.span.to(self.last.span), *rows), brackets=1)

    def _matrix(self, sign: Token) -> Node:
        self.take()
        rows = []
        while not self.accept(")"):
            cells = [self.expression(SUM)]
            while self.accept("&", ","):
                cells.append(self.expression(SUM))
            rows.append(node("tuple", "", cells[0].span.to(self.last.span), *cells))
            if not self.next.is_sign(")"):
                self.expect("\\\\")
        return replace(node("matrix", "", sign.span.to(self.last.span), *rows), brackets=1)
