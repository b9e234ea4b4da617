"""Names for derivatives: the error signal δ = ∂E/∂z, or the bar of z̄.

A model holds only the forward pass, so such a name is replaced by its derivative wherever it is
used. Each line of a backward pass is then compared with the truth, and not with the line above.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from .._language.notation import key
from .._parse.lexing.tokens import Token, Tokens, after_group, flat, has_sign, inside
from .._parse.naming.symbols import Symbol, gather

_PLACEHOLDER = re.compile("[ijklmn]")  # an index, or the l of any layer
_QUOTIENT = re.compile(r"frac\{([∂d]).+\}\{\1")
_LONGEST = 400  # tokens, since one signal may be built from another


class Signal(NamedTuple):
    name: Symbol
    meaning: Tokens
    section: int

    @property
    def is_one_derivative(self) -> bool:
        """Then a formula for it is a claim. Otherwise it may be a new definition."""
        tokens = self.meaning[flat(self.meaning[:1]) == "-" :]
        if tokens and tokens[0].is_sign("frac"):
            is_whole = after_group(tokens, after_group(tokens, 1)) == len(tokens)
            return is_whole and bool(_QUOTIENT.match(flat(tokens)))
        signs = [token.text for token in tokens if token.is_sign("∂", "∇")]
        is_one = signs in (["∇"], ["∂", "∂"]) and tokens[0].text == signs[0]
        return is_one and not has_sign(tokens, *"+-*·×")

    @property
    def is_lasting(self) -> bool:
        """Other letters, such as g, are soon taken again."""
        return key(self.name.stem)[0] == "delta" or self.name.word.accent == "bar"


class Signals:
    def __init__(self, is_defined: Callable[[Tokens], bool]) -> None:
        self._is_defined = is_defined  # in the forward pass, which comes first
        self._known: list[Signal] = []
        self._barred: Signal | None = None  # with ∂L/∂ as its meaning, which any name completes

    def start_section(self) -> None:
        self._known = [signal for signal in self._known if signal.is_lasting]

    def learn(self, left: Tokens, right: Tokens, section: int) -> bool:
        """Whether this equation gives a name to something with a derivative in it."""
        name, meaning = _lone_symbol(left), self.spelled_out(right)
        if name is None or len(meaning) > _LONGEST:
            return False
        if top := self._differentiated(name, left, right):
            self._barred = Signal(name, _derivative(top, []), section)
            return True
        signal = Signal(name, meaning, section)
        has_derivative = bool(re.search("[∂∇]", flat(meaning)) or _QUOTIENT.search(flat(meaning)))
        is_signal = has_derivative and (signal.is_lasting or signal.is_one_derivative)
        self._known[:0] = [signal] * is_signal
        return is_signal

    def _differentiated(self, name: Symbol, left: Tokens, right: Tokens) -> Tokens:
        """The L of ``L̄ = 1`` or of ``z̄ = ∂L/∂z``, either of which says what every bar means."""
        if name.word.accent != "bar":
            return []
        plain = _without_bar(left)
        if flat(right) == "1" and self._is_defined(plain):
            return plain
        top = right[3 : after_group(right, 1) - 1]
        return top if top and flat(right) == flat(_derivative(top, plain)) else []

    def forget(self, left: Tokens) -> None:
        if name := _lone_symbol(left):
            self._known = [each for each in self._known if _parts(each.name) != _parts(name)]

    def named_by(self, tokens: Tokens) -> Signal | None:
        """With the meaning that it has at these indices."""
        use = _lone_symbol(tokens)
        return None if use is None or self._is_defined(tokens) else self._find(use, tokens)

    def _find(self, use: Symbol, tokens: Tokens) -> Signal | None:
        same_first = sorted(self._known, key=lambda each: _parts(each.name) != _parts(use))
        for signal in same_first:
            if meaning := _meaning_at(signal, use):
                return signal._replace(meaning=meaning)
        if self._barred and use.word.accent == "bar":
            *start, end = self._barred.meaning
            return self._barred._replace(meaning=[*start, *_without_bar(tokens), end])
        return None

    def spelled_out(self, tokens: Tokens) -> list[Token]:
        done: list[Token] = []
        for symbol, typed in _pieces(tokens):
            name, power = _without_power(symbol, typed) if symbol else ((), ())
            if symbol and (signal := self.named_by(name)):
                word = symbol.word
                meaning = [word.sign("("), *signal.meaning, word.sign(")")]
                meaning += _subscript(word, _extra_indices(signal, symbol))
                done += [*(replace(token, span=symbol.span) for token in meaning), *power]
            else:
                done += typed
        return done


def is_delta(tokens: Tokens) -> bool:
    """But not Kronecker's, which has two indices."""
    symbol = _lone_symbol(tokens)
    return symbol is not None and _parts(symbol)[0] == "delta" and len(_lower(symbol)) < 2


def _pieces(tokens: Tokens) -> Iterator[tuple[Symbol | None, Tokens]]:
    """Each symbol with its scripts, and each other token by itself."""
    place = 0
    while place < len(tokens):
        symbol, end = gather(tokens, place) if tokens[place].kind == "name" else (None, place + 1)
        yield symbol, tokens[place:end]
        place = end


def _lone_symbol(tokens: Tokens) -> Symbol | None:
    (symbol, _), *others = _pieces(tokens) if tokens else [(None, ())]
    is_name = symbol and not (others or symbol.after_tag or (symbol.as_power and not symbol.tag))
    return symbol if is_name else None


def _without_power(symbol: Symbol, typed: Tokens) -> tuple[Tokens, Tokens]:
    """δ⁽²⁾ and its transpose sign."""
    if symbol.after_tag:
        return _written(symbol.word, symbol.tag, _lower(symbol)), symbol.after_tag
    if symbol.as_power and not symbol.tag:
        return _written(symbol.word, (), _lower(symbol)), symbol.as_power
    return typed, ()


def _without_bar(tokens: Tokens) -> list[Token]:
    return [replace(tokens[0], accent=""), *tokens[1:]]


def _derivative(top: Tokens, by: Tokens) -> list[Token]:
    frac, opening, partial, closing = map(top[0].sign, ("frac", "{", "∂", "}"))
    return [frac, opening, partial, *top, closing, opening, partial, *by, closing]


def _upper(symbol: Symbol) -> str:
    return flat(inside(symbol.tag, "(["))


def _lower(symbol: Symbol) -> list[str]:
    """Its subscripts, with kj as two."""
    scripts = map(flat, symbol.subscripts)
    return [k for s in scripts for k in (s if all(map(_PLACEHOLDER.fullmatch, s)) else [s])]


def _parts(symbol: Symbol) -> list[str]:
    return [key(symbol.stem or "?")[0], symbol.word.accent, _upper(symbol), *_lower(symbol)]


def _extra_indices(signal: Signal, use: Symbol) -> list[str]:
    """The j of δ_j, where δ was defined whole. A bar takes its indices along instead."""
    return [] if use.word.accent == "bar" else _lower(use)[len(_lower(signal.name)) :]


def _meaning_at(signal: Signal, use: Symbol) -> Tokens:
    """From δ_j = ∂E/∂z_j, δ_k is ∂E/∂z_k and δ is ∂E/∂z. Nothing, if this is another name."""
    own, used = _parts(signal.name), _parts(use)
    extra, used = used[len(own) :], [*used, *[""] * len(own)][: len(own)]
    renamed = {old: new for old, new in zip(own, used, strict=True) if old != new}
    scripts = {k for s, _ in _pieces(signal.meaning) if s for k in (_upper(s), *_lower(s))}
    if own[:2] != used[:2] or (own[2] and not used[2]) or (extra and use.word.accent):
        return ()
    if not all(_PLACEHOLDER.fullmatch(k) for k in (*renamed, *extra)) or renamed.keys() - scripts:
        return ()
    # A sum in the meaning would capture a letter that it already runs over.
    if any(len(k) > 1 or (k.isalpha() and k in scripts - renamed.keys()) for k in renamed.values()):
        return ()
    pieces = _pieces(signal.meaning)
    return [t for s, typed in pieces for t in (_renamed(s, typed, renamed) if s else typed)]


def _renamed(symbol: Symbol, typed: Tokens, renamed: Mapping[str, str]) -> Tokens:
    if renamed.keys().isdisjoint([_upper(symbol), *_lower(symbol)]):
        return typed
    tag = [_script(t, renamed[t.text]) if t.text in renamed else t for t in symbol.tag]
    lower = [new for k in _lower(symbol) if (new := renamed.get(k, k))]
    return [*_written(symbol.word, tag, lower), *_without_power(symbol, typed)[1]]


def _written(word: Token, tag: Tokens, lower: list[str]) -> list[Token]:
    upper = [word.sign("^"), word.sign("{"), *tag, word.sign("}")] if tag else []
    return [word, *_subscript(word, lower), *upper]


def _subscript(word: Token, lower: list[str]) -> list[Token]:
    listed = [token for k in lower for token in (word.sign(","), _script(word, k))][1:]
    return [word.sign("_"), word.sign("{"), *listed, word.sign("}")] if lower else []


def _script(beside: Token, text: str) -> Token:
    return Token("number" if text.isdecimal() else "name", text, beside.span, is_latex=True)
