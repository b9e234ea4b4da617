"""The head of a sum, however it is written, as ``sum ⟦what it runs over⟧ ⟦upper bound⟧``."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING

from .. import spelling
from ..lexing.tokens import COMPARISONS, Token, Tokens, flat, has_sign, inside, split
from .recognising import bracketed
from .survey import SUM_WORDS, as_sum, is_like_a_name, with_plain_bounds
from .symbols import Symbol, letters_of, script_letters, symbols_in, with_lower_part

if TYPE_CHECKING:
    from .words import Words

_RELATIONS = ("=", ":", *COMPARISONS)


class Summation:
    def __init__(self, words: Words) -> None:
        self.words, self.scope = words, words.scope
        self._explicit = set(words.letters)  # not for a sum without a subscript to take

    def take(self, symbol: Symbol) -> bool:
        """Whether this is a sum. ``sum(x)`` and ``Σ(x)`` of a whole array are left as calls."""
        words, stem = self.words, symbol.stem
        if stem in ("max", "min", "hardmax"):
            return self._extremum(symbol)
        if stem not in SUM_WORDS or self.scope.matches(symbol.bare()) or self._is_matrix(symbol):
            return False
        if is_like_a_name(symbol, words.coming):
            return False
        symbol, rest = as_sum(with_lower_part(symbol) or symbol)
        symbol = with_plain_bounds(symbol, self.scope.model.sizes)
        heads = [self._head(script, symbol) for script in symbol.subscripts]
        if None in heads:
            return False
        words.put_back(rest)
        items = [item for head in heads for item in head or ()] or self._implied(symbol.word)
        is_call = words.sees("(") and not (symbol.word.is_latex and stem == "∑")
        starts_operand = (token := words.coming) is not None and (
            token.kind in ("name", "number")
            or token.opens > 0
            or token.is_sign("|", "‖", "frac", "-" * (stem == "∑"))
        )
        if not items and (is_call or not starts_operand or symbol.as_power):
            return False
        words.letters.update(item[0].text for item in items)
        place = replace(symbol.word, span=symbol.span)
        words.done.append(replace(place, kind="sign", text="sum"))
        upper = [list(inside(symbol.superscript, "{("))] if symbol.superscript else []
        words.put_back([*bracketed(place, items), *bracketed(place, upper)])
        return True

    def _extremum(self, symbol: Symbol) -> bool:
        """``max_k``, as ``over max ⟦k⟧``. That over a variable, as in min_w L, is not read."""
        words, (head, rest) = self.words, as_sum(symbol)
        # In 0 <= k < K, the index and its bound are kept.
        scripts = [
            s[2:] if flat(s[:2]) == "0<=" and flat(s[3:4]) == "<" else s for s in head.subscripts
        ]
        letters = [flat(split(script, "<")[0]) for script in scripts]
        is_index = all(
            k in words.letters or (re.fullmatch(r"[a-z]'*", k) and not self.scope.is_value(k))
            for k in letters
        )
        is_index &= all(
            s is not typed or not has_sign(s, "<")
            for s, typed in zip(scripts, head.subscripts, strict=True)
        )
        if not (letters and is_index and (rest or words.coming)) or self.scope.matches(symbol):
            return False
        place = replace(symbol.word, span=symbol.span)
        words.letters.update(letters)
        words.done += [replace(place, kind="sign", text="over"), place.sign(symbol.stem)]
        words.put_back(
            [
                *bracketed(
                    place,
                    [
                        [place.respelled("index", k), *s[1:] * has_sign(s, "<")]
                        for k, s in zip(letters, map(list, scripts), strict=True)
                    ],
                ),
                *rest,
            ]
        )
        return True

    def _is_matrix(self, symbol: Symbol) -> bool:
        """A model may have a covariance Σ as well as sums."""
        whole = replace(symbol.bare(), subscripts=())
        has_bounds = any(token.is_sign("=") for script in symbol.subscripts for token in script)
        is_named = symbol.stem != "sum" and bool(self.scope.matches(whole))
        return symbol.is_bold or (is_named and not has_bounds)

    def _head(self, script: Tokens, symbol: Symbol) -> list[list[Token]] | None:
        """An item for each index. A bound or an exception goes with the last."""
        first = split(script, *_RELATIONS)[0]
        letters = letters_of(first)
        if (
            len(script) > 2
            and script[0].kind == "number"
            and script[1].is_sign("<=")
            and script[-2].is_sign("<=")
        ):
            raise symbol.span.error("Write the bounds of a sum as in `sum_{i=1}^N`.")
        is_word = symbol.stem == "sum" and len(letters) > 2 and not symbol.word.is_latex
        if not letters or is_word or any(t.kind != "name" and not t.is_sign("'") for t in first):
            if symbol.stem == "∑":
                raise symbol.span.error("A sum runs over an index, as in `sum_i` or `sum_{i=1}^N`.")
            return None
        items = [[first[0].respelled("index", letter)] for letter in letters]
        if flat(script[len(first) : len(first) + 1]) == ":":
            raise symbol.span.error(
                "A sum over a set is not read. It runs over a whole axis, as `sum_{i=1}^N` does."
            )
        return [*items[:-1], [*items[-1], *script[len(first) :]]]

    def _implied(self, word: Token) -> list[list[Token]]:
        """In Σ w_i x_i, the indices of the first term that nothing else binds."""
        letters: dict[str, None] = {}
        for symbol, _ in symbols_in(self._first_term()):
            found = self.words.recogniser.known(symbol)
            if found:
                letters |= {i[0].text: None for i in found.indices if i[0].kind == "index"}
            elif word.is_latex or word.text != "sum":
                is_name = symbol.stem in SUM_WORDS or spelling.is_function(symbol.stem)
                letters |= {k: None for k in script_letters(symbol) if k in "ijkn" and not is_name}
        return [[word.respelled("index", k)] for k in letters if k not in self._explicit]

    def _first_term(self) -> list[Token]:
        term, depth = [], 0
        for ahead in count():
            token = self.words.peek(ahead)
            depth += token.opens if token else 0
            ends = (
                token is None
                or depth < 0
                or (ahead and not depth and token.is_sign("+", "-", ",", *_RELATIONS))
            )
            if ends or token is None or ahead > 200:
                break
            term.append(token)
        return term
