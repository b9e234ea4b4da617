"""Find the name that a symbol is, and which of its scripts are indices."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ..._language.notation import GREEK, key
from ..lexing.tokens import Token, Tokens, flat, has_sign
from ..scope import Scope
from .symbols import Symbol, gather, with_lower_part

_LIKE_AN_INDEX = re.compile("[cijkn]|ij|ji|kj|jk")
_LAYER = re.compile(r"\d+|(?:[lLtikm]|ell)(?:[-+]\d)?")


class Found(NamedTuple):
    """A name with its indices, and the tokens of a power that is still to be read."""

    name: str
    indices: list[list[Token]]
    rest: Tokens
    symbol: Symbol  # the part that is the name
    has_example: bool = False

    def tokens(self) -> list[Token]:
        word = replace(self.symbol.word, text=self.name, span=self.symbol.span)
        return [word, *bracketed(word, self.indices)] if self.indices else [word]


def bracketed(place: Token, items: list[list[Token]]) -> list[Token]:
    joined = [token for item in items for token in (place.sign(","), *item)][1:]
    return [place.sign("⟦"), *joined, place.sign("⟧")]


class Recogniser:
    """``letters`` are those known to be indices in the statement so far."""

    def __init__(self, scope: Scope, letters: set[str]) -> None:
        self.scope, self.letters = scope, letters

    def known(self, symbol: Symbol) -> Found | None:
        """A declared name always wins over an entry of another."""
        readings = self._readings(symbol)
        for whole, example, rest in readings:
            names = [] if example else self._matches(whole)
            if names:
                return Found(names[0], [], rest, whole)
        readings += [(each, at, rest) for whole, at, rest in readings for each in _parted(whole)]
        return next(filter(None, (self._entry(*reading) for reading in readings)), None)

    def _readings(self, symbol: Symbol) -> list[tuple[Symbol, list[list[Token]], Tokens]]:
        """Each way to take the superscript: as part of the name, an example's index, or a power."""
        if not symbol.as_power:
            return [(symbol, [], ())]
        found: list[tuple[Symbol, list[list[Token]], Tokens]] = []
        for each in filter(None, (symbol, with_lower_part(symbol))):
            inner = each.tag[1:-1] if flat(each.tag[:1]) == "(" else each.tag
            if each.tag:
                found.append((each, [], each.after_tag))
            is_marked = len(inner) < len(each.tag) and self.is_label_of_layer(each)
            if (example := self._example(each, inner, is_marked)) is not None:
                found.append((each.bare(), example, each.after_tag))
            if each is not symbol and flat(inner) == "T":
                found.append((each.bare(), [], [inner[0].respelled("raised", "T")]))
        if not self.is_label_of_layer(symbol):
            found.append((symbol.bare(), [], symbol.as_power))
        return found

    def _example(self, symbol: Symbol, inner: Tokens, is_marked: bool) -> list[list[Token]] | None:
        if len(inner) != 1 or symbol.stem == "e":
            return None
        if inner[0].text in self.letters and not self.scope.is_value(inner[0].text):
            return [[inner[0].respelled("index", inner[0].text)]]
        names = self.scope.matches(replace(symbol.bare(), subscripts=()))
        is_usual = any(self.scope.vocabulary.notation(name).by_example for name in names)
        return self.indices(inner) if is_marked and (is_usual or flat(inner) in "in") else None

    def is_label_of_layer(self, symbol: Symbol) -> bool:
        """Whether the superscript is no power: as in ``W^{(2)}``, ``a^[l]`` or ``w^*``."""
        tag, inner = flat(symbol.tag), flat(symbol.tag[1:-1])
        if tag == "*" or symbol.stem == "e":
            return tag == "*"
        if tag[:1] not in ("(", "["):  # a letter that marks another name so, as t does in w^t
            is_letter = tag.isalpha() and not self.scope.has(tag) and tag not in self.letters
            return is_letter and (tag,) in self.scope.vocabulary.superscripts
        is_layer = bool(_LAYER.fullmatch(inner)) and not self.scope.is_value(
            inner.partition("-")[0]
        )
        is_braced = tag[0] == "[" or symbol.as_power[1].is_sign("{")
        is_plain_power = not (is_braced or self.scope.survey.has_layers or inner in ("i", "l"))
        return (is_layer and not is_plain_power) or (
            inner in self.letters and not self.scope.is_value(inner)
        )

    def _matches(self, symbol: Symbol) -> list[str]:
        """``x^2`` is a square even if there is an x2, unless that was itself written so."""
        names, tag = self.scope.matches(symbol), tuple(token.text for token in symbol.tag)
        if not tag or self.is_label_of_layer(symbol):
            return names
        is_clear = tag[0] == "(" and not self.scope.matches(symbol.bare())
        return [
            n for n in names if is_clear or self.scope.vocabulary.notation(n).superscript == tag
        ]

    def _entry(self, symbol: Symbol, example: list[list[Token]], rest: Tokens) -> Found | None:
        if (number := re.fullmatch(r"(\D+)(\d)", symbol.stem)) and re.search(
            "[₁-₉]", symbol.span.text
        ):
            digit = (replace(symbol.word, text=number[2]),)
            symbol = replace(symbol.with_stem(number[1]), subscripts=(digit, *symbol.subscripts))
        for kept in range(len(symbol.subscripts), -1, -1):
            head = replace(symbol, subscripts=symbol.subscripts[:kept])
            scripts = [self.indices(script) for script in symbol.subscripts[kept:]]
            if None in scripts:
                break
            indices = [*example, *(index for script in scripts for index in script or ())]
            for name in self._arrays(head, indices) if indices else ():
                fitting = _digits_apart(indices, len(self.scope.shape(name)))
                if all(self._is_index(name, head, index, fitting) for index in fitting):
                    return Found(name, fitting, rest, head, bool(example))
        return None

    def _arrays(self, symbol: Symbol, indices: list[list[Token]]) -> list[str]:
        """The arrays that this may be an entry of: W for w_kj. In bold it is a row of one."""
        stem, count, shape = symbol.stem, len(indices), self.scope.shape
        capital = symbol.with_stem(stem.capitalize() if stem in GREEK else stem.upper())
        names = dict.fromkeys([*self._matches(symbol), *self._matches(capital)])
        bound = self.scope.survey.ranges.get(indices[0][0].text)

        def unlikeliness(name: str) -> tuple[bool, bool]:
            return symbol.is_bold and len(shape(name)) == count, bound not in (None, *shape(name))

        return sorted((name for name in names if len(shape(name)) >= count), key=unlikeliness)

    def _is_index(
        self, name: str, symbol: Symbol, index: list[Token], all_: list[list[Token]]
    ) -> bool:
        """In a plain model, ``w_0`` and ``W_q`` may be names of their own beside w and W."""
        scope, first = self.scope, index[0]
        is_paper = symbol.word.is_latex or scope.mode == "answer"
        is_same_letter = name in self._matches(symbol)
        if first.kind == "number" and not index[1:]:
            is_meant = is_paper or key(name) not in scope.survey.alone
            is_meant |= all(isinstance(size, int) for size in scope.shape(name))
            is_row = len(all_) < len(scope.shape(name))
            return (
                first.text.strip("0") != ""
                and is_meant
                and (is_same_letter or symbol.is_bold or not is_row)
            )
        if first.kind != "index" or is_paper or any(each[0].text in self.letters for each in all_):
            return True
        return is_same_letter and bool(_LIKE_AN_INDEX.fullmatch("".join(map(flat, all_))))

    def indices(self, script: Tokens) -> list[list[Token]] | None:
        """What a script holds, if that is only index letters, numbers and labels."""
        if has_sign(script, "+", "-"):
            return self._arithmetic(script)
        found: list[list[Token]] = []
        position = 0
        while position < len(script):
            token, end = script[position], position + 1
            if token.is_sign("'") and found and found[-1][0].kind == "index":
                found[-1] = [replace(found[-1][0], text=found[-1][0].text + "'")]
            elif token.is_sign(":", "·", "*") and len(script) == 1:
                found.append([token.sign(":")])
            elif token.kind == "number" or token.text.isdecimal():
                found.append([token.respelled("number", token.text)])
            elif token.kind == "name":
                symbol, end = (
                    gather(script, position) if flat(script[end : end + 1]) != "'" else (None, end)
                )
                if (more := self._label(symbol) or self._letters(token, end - position)) is None:
                    return None
                found += more
            else:
                return None
            position = end
        return found or None

    def _arithmetic(self, script: Tokens) -> list[list[Token]] | None:
        """``i + k`` is a place in a window, but ``t - 1`` is more often a step in time."""
        tokens: list[Token] = []
        for token in script:
            is_joined = token.kind == "name" and token.is_latex and not self.scope.has(token.text)
            for text in token.text if is_joined and not token.is_word else [token.text]:
                is_index = token.kind == "name" and text in self.letters
                tokens.append(token.respelled("index" if is_index else token.kind, text))
        return [tokens] if len({t.text for t in tokens if t.kind == "index"}) > 1 else None

    def _label(self, symbol: Symbol | None) -> list[list[Token]] | None:
        if symbol is None or (symbol.stem in self.letters and not symbol.subscripts):
            return None
        found = self.known(symbol)
        if found and self.scope.is_label(found.name) and not found.rest:
            return [found.tokens()]
        # In `w_{j y_i}` or `jy_i`, the label follows an index.
        first = self._letters(replace(symbol.word, text=symbol.stem[:1], is_word=False), 1)
        rest = self._label(symbol.with_stem(symbol.stem[1:])) if 1 < len(symbol.stem) < 5 else None
        return first + rest if first and rest else None

    def _letters(self, token: Token, length: int) -> list[list[Token]] | None:
        is_whole = token.is_word or token.text in self.letters
        found = []
        for letter in [token.text] if is_whole else token.text:
            if letter.isdecimal():
                found.append([token.respelled("number", letter)])
            elif letter not in self.letters and self.scope.is_label(letter):
                found.append([token.respelled("name", letter)])
            elif letter in self.letters or (
                letter.islower() and (len(letter) == 1 or letter in GREEK)
            ):
                found.append([token.respelled("index", letter)])
            else:
                return None
        return found if length == 1 else None

    def new(self, symbol: Symbol) -> Found | None:
        """A name that has not been met, with the indices that a sum or the left side binds."""
        inner = symbol.tag[1:-1] if self.is_label_of_layer(symbol) else ()
        is_example = flat(inner) in self.letters
        indices = [[inner[0].respelled("index", inner[0].text)]] if is_example else []
        rest = symbol.after_tag if self.is_label_of_layer(symbol) else symbol.as_power
        head = symbol if self.is_label_of_layer(symbol) and not is_example else symbol.bare()
        while head.subscripts and (more := self.indices(head.subscripts[-1])):
            if not all(i[0].text in self.letters or i[0].kind == "name" for i in more):
                break
            indices[is_example:is_example] = more
            head = replace(head, subscripts=head.subscripts[:-1])
        named = head.named()
        return Found(named[0], indices, rest, head, is_example) if named else None


def _digits_apart(indices: list[list[Token]], axes: int) -> list[list[Token]]:
    """``A_12`` is row 1 and column 2 of a matrix."""
    first = indices[0][0]
    if (
        len(indices) == 1 == len(indices[0])
        and first.kind == "number"
        and len(first.text) == axes > 1
    ):
        return [[replace(first, text=digit)] for digit in first.text]
    return indices


def _parted(symbol: Symbol) -> Iterator[Symbol]:
    """``w_mi`` as entry i of a name ``w_m``."""
    if len(symbol.subscripts) == 1 == len(symbol.subscripts[0]):
        word = symbol.subscripts[0][0]
        for k in range(1, len(word.text) if len(word.text) < 5 and not word.is_word else 0):
            parts = (word.text[:k], word.text[k:])
            yield replace(symbol, subscripts=tuple((replace(word, text=part),) for part in parts))
