"""Give shapes to the vectors and matrices that the notes never declare.

Bold type or a transpose shows that a name is an array, but not how large. An identity holds at any
sizes that fit, so any that fit will do to test it.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice, product
from typing import NamedTuple

from .._language.errors import ModelError
from .._language.model import Model
from .._language.notation import Key, key
from .._language.shapes import Shape, Size
from .._parse import spelling
from .._parse.grammar.syntax import RELATIONS
from .._parse.lexing.tokens import Token, Tokens, after_group, flat, outside_brackets, split
from .._parse.naming.survey import Survey, sums_in
from .._parse.naming.words import settle_words
from .._parse.scope import Scope

_ANY_SIZE = "dim"
_MOST_TRIED = 10
_MATRIX_LETTERS = "ABQUVWX"  # beside a transpose or a trace, these are never numbers
_MARKED = "marked"  # stands for bold type, which is not read before the shape is known


class Use(NamedTuple):
    """One appearance of a name."""

    name: str
    indices: tuple[str, ...]
    is_array: bool  # even with those indices
    is_argument: bool  # of one of the author's functions

    @property
    def rank(self) -> int:
        is_matrix = _is_capital(self.name) and not self.indices
        return len(self.indices) + self.is_array * (1 + is_matrix)


def guesses(
    lines: Sequence[Tokens], known: Collection[Key], sizes: Collection[Size]
) -> Iterator[dict[str, Shape]]:
    """Shapes for the arrays in these lines whose names are not known, the likeliest first."""
    survey = Survey()
    for line in lines:
        if any(sums_in(line)):
            survey.look_at(line)
    uses = [use for line in lines for use in _uses(tuple(line), frozenset(survey.ranges))]
    uses += _examples(uses)
    taken = {*known, *(key(str(size)) for size in (*sizes, *survey.sizes))}
    axes = {
        name: [_range(name, axis, uses, survey) for axis in range(rank)]
        for name, rank in _ranks(uses, taken).items()
    }
    choices = list(dict.fromkeys([_ANY_SIZE, *sizes, *filter(None, survey.ranges.values())]))
    count = sum(each.count(None) for each in axes.values())
    alike = ((size,) * count for size in choices)
    every = islice(chain(alike, product(choices[1:], repeat=count)), _MOST_TRIED)
    for chosen in map(iter, dict.fromkeys(every)):
        yield {name: tuple(size or next(chosen) for size in each) for name, each in axes.items()}


def _examples(uses: list[Use]) -> list[Use]:
    """In ``h(x_i)``, x_i is a vector if the formula of h uses x as one."""
    return [
        use._replace(is_array=True)
        for use in uses
        if use.is_argument and use.indices
        if any(
            other.name == use.name and other.rank == 1 and other.indices != use.indices
            for other in uses
        )
    ]


def _ranks(uses: list[Use], taken: set[Key]) -> dict[str, int]:
    arrays = {key(use.name) for use in uses if use.is_array}
    ranks: dict[str, int] = {}
    for use in uses:
        is_row = bool(use.indices) and key(use.name.capitalize()) in (arrays | taken)
        is_row &= not _is_capital(use.name)
        if key(use.name) in arrays - taken and not is_row:
            ranks[use.name] = max(use.rank, ranks.get(use.name, 0))
    return {name: rank for name, rank in ranks.items() if rank}


def _range(name: str, axis: int, uses: list[Use], survey: Survey) -> Size | None:
    """What the bounds of a sum along this axis say."""
    own = [use for use in uses if name in (use.name, use.name.capitalize())]
    own = [use for use in own if use.rank == max(each.rank for each in own)]
    letters = (use.indices[axis] for use in own if axis < len(use.indices))
    return next(filter(None, map(survey.ranges.get, letters)), None)


@lru_cache(maxsize=2_000)
def _uses(line: Tokens, letters: frozenset[str]) -> list[Use]:
    sides = []
    for side in split(line, "=", *RELATIONS):
        marked = [replace(t, font=_MARKED) if t.font in ("bold", "arrow") else t for t in side]
        with suppress(ModelError):
            sides.append(settle_words(Scope(Model({}, {}, ""), "claim"), marked, letters))
    has_arrays = any(
        _is_transpose(word) or _takes_a_matrix(word) for side in sides for word in side
    )
    return [use for side in sides for use in _uses_in(side, has_arrays)]


def _uses_in(words: list[Token], has_arrays: bool) -> list[Use]:
    """What is bold or transposed is an array, and so is what a row or a matrix multiplies."""
    uses: list[Use] = []
    last_end, terms = -1, set(_transposed_terms(words))
    for place, word in enumerate(words):
        is_name = word.kind == "name" or (word.kind == "function" and word.font == _MARKED)
        if not is_name or word.text in ("I", "e") or not word.text.isidentifier():
            continue
        has_indices = flat(words[place + 1 : place + 2]) == "⟦"
        end = after_group(words, place + 1) if has_indices else place + 1
        indices = tuple(token.text for token in words[place:end] if token.kind == "index")
        after = [token for token in words[end : end + 2] if not token.is_sign("}")]
        is_after_matrix = last_end == place and uses[-1].is_array and _is_capital(uses[-1].name)
        is_array = (
            word.font == _MARKED
            or any(map(_is_transpose, [*after[:1], *words[:place][-1:]]))
            or is_after_matrix
            or place in terms
            or (has_arrays and word.text[0] in _MATRIX_LETTERS and not indices)
        )
        callee = words[max(place - 2, 0)]
        is_argument = callee.kind == "function" and not spelling.is_callable(callee.text)
        uses.append(Use(word.text, indices, is_array, is_argument))
        last_end = end
    return uses


def _transposed_terms(words: list[Token]) -> Iterator[int]:
    """Where a and b stand in ``(a - b)^T``, and in ``(Xw - b)^T`` where b does."""
    for start in (place for place, word in enumerate(words) if word.is_sign("(")):
        end = after_group(words, start)
        if any(map(_is_transpose, words[end : end + 1])):
            for place, _ in outside_brackets(words[start + 1 : end - 1]):
                before, _, after = words[start + place : start + place + 3]
                if before.is_sign("(", "+", "-") and after.is_sign(")", "+", "-"):
                    yield start + place + 1


def _is_transpose(token: Token) -> bool:
    return token.kind == "raised" and token.text in ("T", "⊤")


def _takes_a_matrix(token: Token) -> bool:
    return token.kind == "function" and spelling.function(token.text) in ("trace", "det")


def _is_capital(name: str) -> bool:
    return name[0].isupper()
