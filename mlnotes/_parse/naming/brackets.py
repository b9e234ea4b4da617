"""Square brackets group on paper, and pick entries in code. Tell which these do."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..._language import tree
from .. import spelling
from ..lexing.tokens import COMPARISONS, Token, Tokens, flat, has_sign, split
from .recognising import bracketed

if TYPE_CHECKING:
    from .words import Words


class SquareBrackets:
    def __init__(self, words: Words) -> None:
        self.words, self.scope = words, words.scope

    def take(self, bracket: Token) -> bool:
        """Whether they hold indices."""
        group = self.words.group()
        parts = split(group[1:-1], ",")
        if has_sign(group[1:-1], "=", *COMPARISONS) or not self._follows_array(bracket, parts):
            return False
        self.words.take(len(group))
        items = [self._item(part) or self._marked(part) for part in parts]
        if all(map(self._item, parts)):
            self.emit(group[-1], items, "[")
        else:  # the words of a slice or of a sum have yet to be settled
            opening, *rest = bracketed(group[-1], items)
            self.words.done += [opening, group[-1].sign("from0")]
            self.words.put_back(rest)
        return True

    def _follows_array(self, bracket: Token, parts: list[Tokens]) -> bool:
        done = self.words.done
        last = done[-1] if done else bracket
        is_attribute = len(done) > 1 and done[-2].is_sign(".")
        is_array = last.kind == "name" and bool(self.scope.shape(last.text))
        is_closed = last.kind == "raised" or (last.opens < 0 and not last.is_sign("}"))
        tokens = [token for part in parts for token in part]
        is_code = any(t.text in ("None", "newaxis", "arange", "range") for t in tokens) or any(
            has_sign(part, ":") or flat(part) == "…" for part in parts
        )
        is_named = last.kind == "name" and (is_code or not bracket.is_latex)
        if not (is_attribute or is_array or is_closed or is_named):
            return False
        is_in_code = not (bracket.is_spaced or bracket.is_latex)
        is_meant = (is_array or is_attribute or (is_closed and bool(parts[1:]))) and is_in_code
        is_letters = all(self._item(part) or self._is_place(part) for part in parts)
        words = [token.text for token in tokens if token.kind == "name"]
        is_meant |= is_closed and is_in_code and any(map(self.scope.has_labels, words))
        return is_code or is_meant or (is_letters and not bracket.is_spaced)

    def _item(self, part: Tokens) -> list[Token] | None:
        """A number, a letter or a label."""
        letters = self.words.letters
        if len(part) == 4 and part[1].is_sign("[") and self.scope.is_label(part[0].text):
            inner = self._item(part[2:3])
            return inner and [part[0], *bracketed(part[3], [inner])]
        if len(part) != 1 or part[0].kind not in ("name", "number"):
            return None
        (token,) = part
        if token.kind == "number" or (
            token.text not in letters and self.scope.has_labels(token.text)
        ):
            return [token]
        is_letter = token.text in letters or (len(token.text) == 1 and token.text.islower())
        is_value = token.is_latex and self.scope.is_value(token.text) and token.text not in letters
        return [token.respelled("index", token.text)] if is_letter and not is_value else None

    def _is_place(self, part: Tokens) -> bool:
        """Whether it is arithmetic on indices and sizes, such as ``2*i + k`` or ``N - 1``."""
        marked, size_of = self._marked(part), self.scope.model.size_of
        names = [token.text for token in marked if token.kind == "name"]
        if any(token.kind == "index" for token in marked):
            is_formula = any(t.is_sign("frac", "^", "_") for t in part) or any(
                spelling.is_function(name) or ("_" in name and not self.scope.has(name))
                for name in names
            )
            return not (is_formula or any(map(self.scope.shape, names)))
        is_whole = all(t.kind != "number" or t.text.isdecimal() for t in part) and not has_sign(
            part, "/", "frac", "^"
        )
        return (
            bool(part) and is_whole and all(isinstance(size_of(tree.name(n)), str) for n in names)
        )

    def _marked(self, part: Tokens) -> list[Token]:
        """With the letters that are indices marked so."""

        def is_index(token: Token) -> bool:
            is_new = self.scope.mode != "model" and len(token.text) == 1 and token.text.islower()
            is_letter = token.text in self.words.letters or (
                is_new and not self.scope.has(token.text)
            )
            return token.kind == "name" and is_letter and not has_sign(part, ":")

        return [
            token.respelled("index", token.text) if is_index(token) else token for token in part
        ]

    def emit(self, place: Token, items: list[list[Token]], style: str) -> None:
        """After ⟦, the sign ``from0`` says that numbers count as in NumPy."""
        words, (opening, *rest) = self.words, bracketed(place, items)
        array = words.done[-1] if words.done else place
        for item, size in zip(items, self.scope.shape(array.text), strict=False):
            self.scope.ranges.hints.setdefault(flat(item), size)
        words.letters.update(token.text for token in rest if token.kind == "index")
        words.done += [opening, *[place.sign("from0")] * (style == "["), *rest]
