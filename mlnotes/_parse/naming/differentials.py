"""The many spellings of a derivative, each as the signs ∂ and ∇ before a name."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import replace
from typing import TYPE_CHECKING

from ..._language.notation import key, notation_of
from ..lexing.tokens import Token, flat, inside
from .recognising import Found, bracketed
from .symbols import Symbol, gather, of_word

if TYPE_CHECKING:
    from .words import Words

# What people call the output, whatever the model does.
_LOSSES = ("L", "J", "E", "C", "l", "loss", "Loss", "cost")


class Differentials:
    def __init__(self, words: Words) -> None:
        self.words, self.scope = words, words.scope
        self._is_second = False  # a d² has been met, so dz2 may be dz²

    def take(self, token: Token) -> bool:
        """A sign that starts a derivative, if this is one."""
        words = self.words
        if token.is_sign("frac") and self.scope.mode != "model":
            self._mark_fraction()
        if not token.is_sign("∇", "∂"):
            return False
        words.take()
        power = self._power()
        variable: list[list[Token]] = []
        if words.sees("_") and words.peek(1):
            variable = [list(inside(words.take(1 + len(words.group(1)))[1:]))]
            power = power or self._power()
        if token.is_sign("∂") and not variable:
            words.done += [token, *power]
            return True
        words.done += [token.respelled("sign", "∇"), *power]
        words.put_back(bracketed(token, variable))
        return True

    def _power(self) -> list[Token]:
        words = self.words
        token = words.coming
        count = (
            1 + len(words.group(1))
            if words.sees("^")
            else int(bool(token and token.kind == "raised"))
        )
        typed = words.take(count)
        return [typed[0].respelled("raised", flat(typed).strip("^{}"))] if typed else []

    def _mark_fraction(self) -> None:
        r"""In ``\frac{dL}{dw}`` neither d is a name, even if the model has one."""
        words = self.words
        top = words.group(1)
        bottom = words.group(1 + len(top))
        if len(top) > 2 and len(bottom) > 2 and all(map(self._starts_with_d, (top, bottom))):
            is_fraction = len(bottom) == 3 and bottom[1].text == "d"
            if not is_fraction:
                frac = words.take(1 + len(top) + len(bottom))[0]
                words.put_back([frac, *_with_sign(top), *_with_sign(bottom)])

    def _starts_with_d(self, group: list[Token]) -> bool:
        word = group[1]
        is_letter = word.kind == "name" and word.text[0] == "d" and word.text[:2] != "d_"
        is_letter = is_letter and not group[2].is_sign("_") if word.text == "d" else is_letter
        is_command = word.is_word and word.text != "d" and word.span.text.startswith("\\d")
        is_command |= word.is_word and word.text in ("diag", "det", "dot")
        return is_letter and not is_command and (word.text == "d" or not self.scope.has(word.text))

    def take_word(self, symbol: Symbol) -> bool:
        """``dz``, ``dL_dz``, ``grad_z`` or z with a bar, if the word is one of these."""
        words, scope = self.words, self.scope
        if scope.mode == "model":
            return False
        sign = replace(symbol.word, kind="sign", text="∂", font="", accent="")
        if symbol.stem == "d" and not symbol.subscripts and self._is_before_name():
            words.put_back([sign, *symbol.as_power])
            return True
        is_on_top = words.follows("∂", "⟧") or flat(words.done[-2:-1]) == "∂"
        if is_on_top and (found := self._output(symbol)):
            words.emit(found)
            return True
        if re.match(r"d2\D", symbol.stem) and words.sees("/"):
            self._is_second = True
            return self._emit(
                [sign, sign.respelled("raised", "2")], self._top(symbol.with_stem(symbol.stem[2:]))
            )
        if self._is_second and symbol.stem[0] == "d" and (found := self._squared(symbol)):
            return self._emit([sign], found)
        is_product = (
            symbol.word.is_latex and scope.has("d") and not (words.sees("/") or words.follows("/"))
        )
        if (
            symbol.stem[0] == "d"
            and not is_product
            and self._emit([sign], self._top(symbol.with_stem(symbol.stem[1:])))
        ):
            return True
        return bool(scope.model.output) and self._emit([sign], self._variable(symbol))

    def take_shadowed(self, symbol: Symbol) -> bool:
        """Beside ``out`` a model may have a ``dout``. In dL/dout and dout/dx it is no name."""
        words, scope = self.words, self.scope
        if scope.mode == "model" or symbol.stem[:1] != "d" or not scope.matches(symbol):
            return False
        before = flat(words.done[-12:])
        is_below = not symbol.word.is_spaced and re.search(r"∂\d?\w+(⟦[^⟧]*⟧)?/$", before)
        ahead = len(words.group()) if words.sees("[") else 0
        slash, below = words.peek(ahead), words.peek(ahead + 1)
        is_above = (
            slash and below and slash.is_sign("/") and not (slash.is_spaced or below.is_spaced)
            and below.text[0] == "d" and scope.is_value(below.text[1:])
            and not scope.has(below.text)
        )  # fmt: skip
        found = (
            words.recogniser.known(symbol.with_stem(symbol.stem[1:])) if symbol.stem[1:] else None
        )
        sign = replace(symbol.word, kind="sign", text="∂", font="", accent="")
        return bool(is_below or is_above) and self._emit([sign], found)

    def _is_before_name(self) -> bool:
        token = self.words.coming
        return token is not None and (token.kind == "name" or token.is_sign("/", "("))

    def _emit(self, signs: list[Token], found: Found | None) -> bool:
        if found is None or not (
            self.scope.is_value(found.name) or self.scope.is_function(found.name)
        ):
            return False
        self.words.done += signs
        self.words.emit(
            found._replace(
                symbol=replace(found.symbol, word=replace(found.symbol.word, is_spaced=False))
            )
        )
        return True

    def _top(self, symbol: Symbol) -> Found | None:
        found = self.words.recogniser.known(symbol) if symbol.stem else None
        return found or (self._output(symbol) if self.words.sees("/") else None)

    def _squared(self, symbol: Symbol) -> Found | None:
        named = symbol.named()
        if named is None or not named[0].endswith("2") or not self.words.follows("/"):
            return None
        found = self.words.recogniser.known(of_word(replace(symbol.word, text=named[0][1:-1])))
        return found and found._replace(rest=[symbol.word.respelled("raised", "2")])

    def _output(self, symbol: Symbol) -> Found | None:
        """In ``dJ/dw``, a J that the model lacks can only be its output."""
        output = self.scope.model.output
        is_loss = output and (
            symbol.stem in _LOSSES or key(symbol.stem or "?")[0] in ("l", key(output)[0])
        )
        if (
            not is_loss
            or self.scope.mode != "answer"
            or symbol.subscripts
            or self.scope.shape(output)
        ):
            return None
        if symbol.stem != notation_of(output).stem:
            self.scope.note(f"`{symbol.stem}` is read as the output, `{output}`.")
        return Found(output, [], symbol.as_power, symbol.bare())

    def _variable(self, symbol: Symbol) -> Found | None:
        """z, for the names of its gradient that are no d before a name."""
        word, output = symbol.word, re.escape(self.scope.model.output)
        text = "_".join([symbol.stem, *map(flat, symbol.subscripts)])
        if "bar" in word.accent.split("_"):
            accent = "_".join(part for part in word.accent.split("_") if part != "bar")
            return self.words.recogniser.known(replace(symbol, word=replace(word, accent=accent)))
        marks = rf"^(?:grad_|d(?:{output}|{'|'.join(_LOSSES)})_?d)|_?bar(?=_|\d|$)|[\u0304\u0305]"
        bare = unicodedata.normalize(
            "NFC", re.sub(marks, "", unicodedata.normalize("NFD", text), count=1)
        )
        if bare == text or not bare:
            return None
        return self.words.recogniser.known(
            gather([replace(word, text=bare), *symbol.as_power], 0)[0]
        )


def _with_sign(group: list[Token]) -> list[Token]:
    opening, word, *rest = group
    name = [replace(word, text=word.text[1:], is_word=False)] if word.text[1:] else []
    return [opening, word.sign("∂"), *name, *rest]
