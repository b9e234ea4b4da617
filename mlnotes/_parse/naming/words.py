"""Settle what each word of a statement is, since the grammar depends on it.

``y(1 - y)`` is a product and ``f(1 - y)`` a call; ``w_kj`` may be a name, or an entry of W. After
this pass every name is in its one spelling, and indices stand in ⟦ ⟧ however they were written.
"""

from __future__ import annotations

import keyword
from collections.abc import Iterable
from dataclasses import replace

from ..._language.notation import GREEK, key
from .. import spelling
from ..lexing.tokens import (
    COMPARISONS,
    Token,
    Tokens,
    after_group,
    flat,
    has_sign,
    inside,
    span_of,
    split,
)
from ..scope import ONES, ZEROS, Scope
from .brackets import SquareBrackets
from .differentials import Differentials
from .recognising import Found, Recogniser
from .splitting import split_word
from .summation import Summation
from .survey import summed_letters, sums_in
from .symbols import Symbol, as_change, gather, is_change

_COEFFICIENTS = {"lambda", "alpha", "beta", "eta", "gamma", "epsilon"}
_ALONG = {"rows": "rows", "row": "rows", "cols": "cols", "col": "cols", "all": "all", "*": ""}
_GRAMMAR = {"if": "if", "else": "otherwise", "otherwise": "otherwise", "and": "and", "or": "or"}


def settle_words(scope: Scope, tokens: Tokens, letters: Iterable[str] = ()) -> list[Token]:
    """``letters`` are the indices of the left side."""
    words = Words(scope, tokens, letters)
    while words.coming:
        words.step()
    return words.done


class Words:
    def __init__(self, scope: Scope, tokens: Tokens, letters: Iterable[str]) -> None:
        self.scope, self.done = scope, list[Token]()
        self._tokens, self._position = _glued(tokens), 0
        self.letters = {*letters, *(k for s in sums_in(tokens) for k in summed_letters(s))}
        self.recogniser = Recogniser(scope, self.letters)
        self._summation, self._differentials = Summation(self), Differentials(self)
        self._brackets = SquareBrackets(self)

    # The stream of tokens

    @property
    def coming(self) -> Token | None:
        return self.peek(0)

    def peek(self, ahead: int) -> Token | None:
        place = self._position + ahead
        return self._tokens[place] if place < len(self._tokens) else None

    def sees(self, *signs: str, ahead: int = 0) -> bool:
        token = self.peek(ahead)
        return token is not None and token.is_sign(*signs)

    def group(self, ahead: int = 0) -> list[Token]:
        start = self._position + ahead
        return self._tokens[start : after_group(self._tokens, start)]

    def take(self, count: int = 1) -> list[Token]:
        self._position += count
        return self._tokens[self._position - count : self._position]

    def put_back(self, tokens: Tokens) -> None:
        self._tokens[self._position : self._position] = tokens

    def take_symbol(self) -> tuple[Symbol, list[Token]]:
        symbol, end = gather(self._tokens, self._position)
        return symbol, self.take(end - self._position)

    def follows(self, *signs: str) -> bool:
        return bool(self.done) and self.done[-1].is_sign(*signs)

    # One token or one symbol at a time

    def step(self) -> None:
        token = self._tokens[self._position]
        if token.kind == "prose":
            raise token.span.error(
                "Words are not read. Leave them out, or start a comment with `#`."
            )
        if self._is_indicator(token):
            self.take(1 + self.sees("_", ahead=1))
        elif self._differentials.take(token):
            return
        elif token.kind == "name" and not self._is_code_word(token):
            self._symbol()
        elif token.kind == "number" and self._is_array_of_ones(token):
            self._ones(token)
        elif token.is_sign("_"):
            self._subscript(token)
        elif token.is_sign("[") and self._brackets.take(token):
            return
        elif token.is_sign("^") and self.sees("{", ahead=1) and self.sees("*", ahead=2):
            self.done += [token.sign("**"), self.take(3)[1]]  # as in x^{⊙ 2}
        else:
            self.done += self.take()
            if token.is_sign("‖"):
                self._norm_subscript()

    def _is_code_word(self, token: Token) -> bool:
        is_option = (
            self.sees("=", ahead=1) and self.follows(",", "(") and token.text not in self.letters
        )
        if is_option and token.text in spelling.KEYWORDS:
            return True
        is_option = is_option and (len(token.text) > 1 or (token.text == "p" and self.follows(",")))
        is_library = token.text in spelling.PREFIXES and self.sees(".", ahead=1)
        is_keyword = keyword.iskeyword(token.text) and not token.is_latex
        is_constant = token.text in ("None", "True", "False", "fro")
        return (
            is_keyword
            or is_constant
            or is_library
            or self.follows(".")
            or (is_option and not self.scope.has(token.text) and "_" not in token.text)
        )

    def _symbol(self) -> None:
        pair = self._tokens[self._position : self._position + 2]
        if is_change(pair) and self.scope.has(as_change(*pair).text):
            self.put_back([as_change(*self.take(2))])
        symbol, typed = self.take_symbol()
        word = typed[0]
        if word.is_latex and word.text in _GRAMMAR:
            self.done.append(word.sign(_GRAMMAR[word.text]))
        elif word.text in self.letters and not symbol.subscripts and self._is_bare_index(word):
            letter = word.text + "'" * (flat(symbol.as_power) == "'")
            self.done.append(word.respelled("index", letter))
            self.put_back(symbol.as_power if letter == word.text else ())
        elif (
            self._summation.take(symbol)
            or self._delta(symbol)
            or self._differentials.take_shadowed(symbol)
        ):
            return
        elif word.text == "grad" and self.sees("(") and not self.scope.is_function("grad"):
            self.done.append(word.respelled("function", "grad"))  # even beside a value of that name
        elif (found := self.recogniser.known(symbol)) and not self._is_run_together(found, typed):
            self.emit(found)
        elif self._is_identity_with_size(symbol):
            self.done.append(replace(word, kind="function", text="eye", span=symbol.span))
            size = symbol.subscripts[0]
            self.put_back([word.sign("("), *size, size[-1].sign(")"), *symbol.as_power])
        elif not (
            self._function(symbol) or self._differentials.take_word(symbol) or self._split(typed)
        ):
            self._new(symbol)

    def _is_identity_with_size(self, symbol: Symbol) -> bool:
        """As in ``I_{D + H}``. With a plain size, ``I_D`` is a name."""
        script = symbol.subscripts[0] if len(symbol.subscripts) == 1 else ()
        names = [token.text for token in script if token.kind == "name"]
        is_size = bool(names) and all(name in self.scope.model.sizes for name in names)
        return symbol.stem == "I" and len(script) > 1 and is_size

    def _is_bare_index(self, word: Token) -> bool:
        is_compared = self.sees("=", "==", "!=") or self.follows("=", "==", "!=")
        return not self.scope.has(word.text) or (is_compared and not self.scope.is_value(word.text))

    def _is_run_together(self, found: Found, typed: list[Token]) -> bool:
        """``Wx`` may be another spelling of W_x, but not beside a W and an x."""
        word = typed[0]
        if found.name == word.text or not word.text.isalpha() or word.text in GREEK:
            return False
        return (
            found.name.replace("_", "") == word.text
            and len(split_word(self.recogniser, word, typed[1:], self.sees("("))) > 1
        )

    def emit(self, found: Found) -> None:
        scope, name = self.scope, found.name
        word, *indices = found.tokens()
        is_called = self.sees("(", "'") or flat(found.rest) == "'"
        if scope.is_function(name) and (is_called or not scope.is_value(name)):
            word = word.respelled("function", name)
        elif self.sees("(") and not found.rest:
            self._refuse_call(name, word)
        self._learn(found)
        self.letters.update(token.text for token in indices if token.kind == "index")
        self.done += [word, *indices]
        self.put_back(found.rest)

    def _learn(self, found: Found) -> None:
        """Note how the author writes the name, and what its indices run over."""
        scope, name, symbol = self.scope, found.name, found.symbol
        for index, size in zip(found.indices, scope.shape(name), strict=False):
            scope.ranges.hints.setdefault(flat(index), size)
        if scope.mode != "model" or name not in scope.vocabulary:
            return
        notation = scope.vocabulary.notation(name)
        if found.has_example and not notation.superscript:
            scope.vocabulary.learn(name, by_example=True)
        if found.indices and not scope.matches(symbol) and not notation.subscripts:
            scope.vocabulary.learn(name, entry_stem=symbol.stem)
        if symbol.is_bold and not notation.font and scope.shape(name) and not found.indices:
            scope.vocabulary.learn(name, font=symbol.word.font)

    def _refuse_call(self, name: str, word: Token) -> None:
        """A value before a bracket multiplies it, unless it looks just like a call."""
        group = self.group()
        text, rest = word.span.text, span_of(group).text
        op = spelling.function(name)
        if group[0].is_spaced and not (word.is_latex and len(group) == 3):
            return
        if spelling.is_function(name) or (op == "sigmoid" and word.text not in flat(group)):
            raise word.span.error(
                f"`{text}` is a value here, and not a function. For a product write "
                f"`{text} * {rest}`. For the function of that name write `np.{op}{rest}`."
            )
        parts = split(group[1:-1], ",", ";")
        words = [part[0].text for part in parts if len(part) == 1 and part[0].kind == "name"]
        is_list = sum(len(w) == 1 or w in GREEK or self.scope.has(w) for w in words) == len(parts)
        if is_list:
            raise word.span.error(
                f"`{text}{rest}` is ambiguous. Write `{text}` for its value, or `{text} * {rest}` "
                "for a product."
            )

    def _function(self, symbol: Symbol) -> bool:
        along = _ALONG.get(flat(symbol.subscripts[-1])) if symbol.subscripts else None
        head = replace(symbol, subscripts=symbol.subscripts[: -1 if along is not None else None])
        word, _ = head.bare().named() or ("", None)
        is_called = self.sees("(", "'") or flat(symbol.as_power) == "'"
        if spelling.function(word) == "sigmoid" and not spelling.is_function(word):
            is_called = (is_called or self.sees("[", "{")) and flat(symbol.as_power) in ("", "'")
        elif symbol.stem in ("max", "min", "argmax", "argmin") and head.subscripts:
            if self.sees("(") and len(flat(symbol.subscripts[0])) > 3:
                return False  # such as max_pool2d
            raise symbol.span.error(
                f"`{symbol.span.text}` is not in the language. A maximum runs over an index, as in "
                "`max_k z_k`, or compares two values, as in `max(a, b)`."
            )
        if not (spelling.is_function(word) or (is_called and spelling.is_callable(word))):
            return False
        self.done.append(replace(symbol.word, kind="function", text=word, span=symbol.span))
        self.done += [symbol.word.sign(along)] if along else []
        self.put_back(symbol.as_power)
        return True

    def _split(self, typed: list[Token]) -> bool:
        pieces = split_word(self.recogniser, typed[0], typed[1:], self.sees("("))
        is_transpose = (
            self.follows("^") and typed[0].text[0] == "T" and typed[0].text[1:2].isalpha()
        )
        if is_transpose and (rest := self._after_transpose(typed)):
            self.done[-1] = self.done[-1].respelled("raised", "T")
            self.put_back(rest)
            return True
        self.put_back([*pieces, *typed[1:]] if pieces else [])
        return bool(pieces)

    def _after_transpose(self, typed: list[Token]) -> list[Token]:
        """x in ``w^Tx``."""
        word = replace(typed[0], text=typed[0].text[1:], is_spaced=True)
        is_known = self.recogniser.known(gather([word, *typed[1:]], 0)[0])
        is_short = word.is_latex or len(word.text) == 1 or spelling.is_function(word.text)
        is_name = is_known or is_short or split_word(self.recogniser, word, typed[1:], False)
        return [word, *typed[1:]] if is_name else []

    def _new(self, symbol: Symbol) -> None:
        scope, found = self.scope, self.recogniser.new(symbol)
        if found is None or self._has_arithmetic(symbol):
            raise symbol.span.error(
                f"The scripts of `{symbol.span.text}` are not read. An index is one letter, a "
                "number, a label, or a sum of indices such as `i + k`. For a recurrence, unroll "
                "two or three steps, each with names of its own."
            )
        name, word = found.name, found.tokens()[0]
        is_identity = bool(spelling.IDENTITY.fullmatch(name) or scope.size_of_identity(name))
        is_constant = is_identity or name == "e" or spelling.function(name) == "pi"
        is_factor = is_constant or key(name) in scope.survey.alone or key(name)[0] in _COEFFICIENTS
        is_factor |= [t.kind for t in self.done[-1:]] == ["number"] and flat(
            self.done[-2:-1]
        ) == "/"
        is_called = (self.sees("(") and not found.rest) or flat(found.rest) == "'"
        if is_called and not (is_factor or found.indices):
            self.done.append(word.respelled("function", name))
            self.put_back(found.rest)
            return
        if symbol.is_bold and not is_constant and scope.mode != "answer":
            raise symbol.span.error(
                f"`{symbol.span.text}` is set as a vector or a matrix, so declare its shape: "
                f"`{name} \\in \\mathbb{{R}}^D`."
            )
        if (
            (named := found.symbol.named())
            and scope.mode != "answer"
            and (found.indices or not is_constant)
        ):
            scope.vocabulary.add(*named)
        if found.indices and self.sees("("):
            self._refuse_call(name, word)
        self._learn(found)
        self.done += found.tokens()
        self.put_back(found.rest)

    def _has_arithmetic(self, symbol: Symbol) -> bool:
        """``h_{t-1}`` may be a name, but not where t is an index or h an array."""
        scripts = [script for script in symbol.subscripts if has_sign(script, "+", "-")]
        has_index = any(token.text in self.letters for script in scripts for token in script)
        whole = self.scope.matches(replace(symbol.bare(), subscripts=()))
        return bool(scripts) and (has_index or any(map(self.scope.shape, whole)))

    # Signs that look like something else

    def _delta(self, symbol: Symbol) -> bool:
        """Kronecker's, unless the model has a matrix of that name."""
        if (
            GREEK.get(symbol.stem) != "delta"
            or symbol.word.accent
            or (symbol.tag[:1] and symbol.tag[0].opens)
        ):
            return False
        scripts = symbol.subscripts
        is_call = not scripts and self.sees("(") and not self.scope.matches(symbol)
        scripts = tuple(split(self.group()[1:-1], ",")) if is_call else scripts
        indices = [index for script in scripts for index in self.recogniser.indices(script) or [[]]]
        whole = self.scope.matches(replace(symbol.bare(), subscripts=()))
        is_taken = any(len(self.scope.shape(name)) > 1 for name in whole)
        is_paper = symbol.word.is_latex or self.scope.mode != "model" or self.letters
        has_index = any(index and index[0].kind != "number" for index in indices)
        if (
            len(indices) != 2
            or not all(indices)
            or is_taken
            or not (is_paper and has_index)
            or self.scope.matches(symbol.bare())
        ):
            return False
        self.take(len(self.group()) if is_call else 0)
        place = replace(symbol.word, span=symbol.span)
        opening = replace(place.sign("("), is_spaced=place.is_spaced)
        self.done += [opening, *indices[0], place.sign("="), *indices[1], place.sign(")")]
        self.letters.update(index[0].text for index in indices if index[0].kind == "index")
        self.put_back(symbol.as_power)
        return True

    def _is_indicator(self, token: Token) -> bool:
        """In 1[k = c] the bracket says it all."""
        is_word = token.text in ("I", "δ", "delta", "ind", "indicator", "χ", "chi")
        if not (token.text == "1" or (is_word and not self.scope.has(token.text))):
            return False
        group = self.group(1 + self.sees("_", ahead=1))
        is_condition = len(group) > 1 and has_sign(inside(group, "([{"), "=", *COMPARISONS)
        return is_condition and not self.follows("^", "**", "/")

    def _is_array_of_ones(self, token: Token) -> bool:
        following = self.peek(1)
        is_turned = (
            following is not None and following.text in ("T", "⊤") and following.kind == "raised"
        )
        is_marked = bool(token.font) or (
            token.text == "1" and (is_turned or self.sees("_", ahead=1))
        )
        return token.text in ("0", "1") and is_marked and not self.follows("^", "**")

    def _ones(self, token: Token) -> None:
        self.take()
        if not self.sees("_"):
            self.done.append(token.respelled("name", ONES if token.text == "1" else ZEROS))
            return
        script = self.take(1 + len(self.group(1)))[1:]
        sizes = [each.sign(",") if each.is_sign("×") else each for each in inside(script)]
        zero = [token.respelled("number", "0")] * (token.text == "0")
        self.done += [*zero, replace(token, kind="function", text="ones")]
        self.put_back([token.sign("("), *sizes, script[-1].sign(")")])

    def _norm_subscript(self) -> None:
        """It may stand after a power, as in ``‖w‖^2_1``."""
        raised = self.peek(0)
        power = 1 if raised and raised.kind == "raised" else 0
        power = 1 + len(self.group(1)) if self.sees("^", "**") else power
        if self.sees("_", ahead=power) and self.peek(power + 1):
            before, script = self.take(power), self.take(1 + len(self.group(1)))
            order = script[0].sign("_" + flat(inside(script[1:])))
            self.done.append(replace(order, span=span_of(script)))
            self.put_back(before)

    def _subscript(self, mark: Token) -> None:
        """On a bracket or a call, as in ``softmax(z)_k``."""
        script = self.take(1 + len(self.group(1)))[1:]
        parts = [self.recogniser.indices(part) for part in split(inside(script, "{("), ",")]
        if not script or None in parts:
            raise mark.span.error("After a bracket, a subscript is an index, a number or a label.")
        self._brackets.emit(script[-1], [index for part in parts for index in part or ()], "⟦")


def _glued(tokens: Tokens) -> list[Token]:
    r"""In ``\mathbf{x}_iy_i`` the subscript's word runs on, just as it does in ``x_iy_i``."""
    done: list[Token] = []
    for token in tokens:
        is_bare = token.kind == "name" and not token.is_word and len(done) > 1
        if is_bare and done[-1].is_sign("_") and done[-2].kind == "name" and done[-2].text != "∑":
            word, text = done[-2], f"{done[-2].text}_{token.text}"
            done[-2:] = [
                replace(
                    word,
                    text=text,
                    span=word.span.to(token.span),
                    is_word=word.is_word and "_" not in token.text,
                )
            ]
        elif is_bare and token.is_latex and done[-1].is_sign("^") and _runs_on(token.text):
            first = replace(token, text=token.text[0])  # TeX raises one letter
            done += [first, replace(token, text=token.text[1:], is_spaced=True)]
        else:
            done.append(token)
    return done


def _runs_on(exponent: str) -> bool:
    return exponent[0] != "T" and exponent[1:2].isalpha()
