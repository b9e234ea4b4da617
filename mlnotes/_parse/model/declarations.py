"""Read what follows the colon in ``W: (K, D)``, or the ∈ in ``t ∈ {0, 1}^N``."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from ..._language.kinds import KINDS, REAL, Kind
from ..._language.model import Input
from ..._language.shapes import Shape
from ..lexing.tokens import Token, Tokens, after_group, flat, has_sign, inside, span_of, split
from ..naming.names import listed, suggestion
from ..source import Span
from .sizes import EXAMPLES, SCALARS, NameSize, read_sizes

_KINDS = {word: kind for kind in KINDS.values() for word in (kind.name, *kind.spellings)}
_SETS = {
    r"\{(0,1|1,0)\}": "binary",
    r"\{(-1,\+?1|\+?1,-1|±1)\}": "signs",
    r"R_(\{(\+\+?|>=?0)\}|\+)": "positive",
    r"S_\{\+\+\}": "spd",
    "S": "symmetric",
    "Delta|Δ": "simplex",
    "R": "real",
}
_REMARKS = {
    "one-?hot": "onehot",
    "positive.definite": "spd",
    "symmetric": "symmetric",
    "sums? to (1|one)|probabilit(y vector|ies)": "simplex",
    "positive": "positive",
}


@dataclass(frozen=True)
class Declaration:
    value: Input | None  # None for a function
    bounds: tuple[Tokens, Tokens] | None = None  # for an interval: `0 <` and `< 1`


def read_declaration(colon: Token, tokens: Tokens, name_size: NameSize) -> Declaration:
    if not tokens:
        raise colon.span.error(f"A shape should follow. {EXAMPLES}")
    span = span_of(tokens)
    if by_columns := _by_columns(tokens, name_size):
        return by_columns
    if has_sign(tokens, "="):
        raise span.error(
            "A name is either declared or defined. A definition gets its shape by itself, and "
            "statements need a `;` or a new line between them."
        )
    if again := next((token for token in tokens if token.is_sign(":")), None):
        raise again.span.error("Put `;` or a new line between declarations.")
    if flat(tokens) == "function" or has_sign(tokens, "→"):
        return Declaration(None)
    is_member = colon.span.text != ":" or tokens[0].font == "bb"
    if span.text == "R" and not is_member:
        raise span.error("`R` is ambiguous. Write `()` for a real number, or `(R,)` for a vector.")
    tokens, remarked = _without_remark(tokens)
    found = _of_set(tokens, is_member, name_size)
    if not found and is_member:
        _refuse_other_sets(tokens, colon.is_latex)
    found = found or _of_kind(tokens, name_size)
    assert found.value is not None
    given = replace(found.value, kind=remarked) if remarked else found.value
    return replace(found, value=replace(given, shape=_shape_of_kind(given.kind, given.shape, span)))


def _by_columns(tokens: Tokens, name_size: NameSize) -> Declaration | None:
    """``onehot(K, N, axis=0)`` and ``onehot(N, K).T`` have a column for each example."""
    kind, rest = _KINDS.get(tokens[0].text, REAL), tokens[1:]
    found = (
        re.search(r"(,(?:axis|dim)=(0|1|-1)\)|\)\.T)$", flat(rest)) if kind.sums_to_one else None
    )
    if not found:
        return None
    cut = len(rest) - (5 + (found[2] == "-1") if found[2] else 3)
    shape = read_sizes(rest[1:cut], span_of(tokens), name_size)
    is_turned = found[2] in ("0", None) and len(shape) > 1
    if (is_turned and len(shape) > 2) or (found[2] == "1" and len(shape) != 2):
        raise span_of(tokens).error(
            f"The classes come last, or first in a matrix: `{kind.name}(K, N, axis=0)`."
        )
    shape = shape if found[2] else shape[::-1]
    _require_classes(kind, shape[::-1] if is_turned else shape, span_of(tokens))
    columns = replace(kind, axis=0, requirement=kind.requirement.replace("rows", "columns"))
    return Declaration(Input(shape, columns if is_turned else kind))


def _without_remark(tokens: Tokens) -> tuple[Tokens, Kind | None]:
    """Words after the shape may name a kind: "(one-hot)"."""
    last = tokens[-1]
    if len(tokens) < 2 or not (
        last.kind == "prose" or (last.is_word and last.is_spaced and last.text in _KINDS)
    ):
        return tokens, None
    words = last.text.lower().replace("_", "-")
    kinds = (KINDS[kind] for pattern, kind in _REMARKS.items() if re.search(pattern, words))
    kind = None if re.search(r"semi|non|not\b", words) else next(kinds, None)
    return tokens[: -1 - tokens[-2].is_sign(",")], kind


def _of_set(tokens: Tokens, is_member: bool, name_size: NameSize) -> Declaration | None:
    members, power = _members_and_power(tokens)
    text, span = flat(members), span_of(tokens)
    if not members or not (is_member or power or text[0] == "{"):
        return None
    if text == "R" and flat(power) == "+":
        return Declaration(Input((), KINDS["positive"]))
    kind = next((KINDS[k] for pattern, k in _SETS.items() if re.fullmatch(pattern, text)), None)
    if kind and kind.sums_to_one and flat(power).endswith("-1"):
        power = power[:-2]  # the simplex of K numbers has K - 1 dimensions
    if kind and (text != "S" or members[0].font == "bb"):
        return Declaration(Input(read_sizes(power, span, name_size), kind))
    items = split(members[1:-1], ",")
    if re.fullmatch(r"\{[01],(\d,)*…,?.+\}|\{1,2,3(,\d)*\}", text):
        last = split(items[-1], "…")[-1]
        if text[1] == "0" and flat(last[-2:]) != "-1" and not flat(last).isdecimal():
            raise span.error("Classes run from 1 to K, or from 0 to K - 1.")
        classes = read_sizes(last[:-2] if flat(last[-2:]) == "-1" else last, span, name_size)[0]
        classes = classes + 1 if text[1] == "0" and isinstance(classes, int) else classes
        return Declaration(
            Input(read_sizes(power, span, name_size), KINDS["label"], classes=classes)
        )
    if is_member and re.fullmatch(r"[(\[](0\.?\d*|-[\d.]+),[\d.]+[)\]]", text):
        low, high = (members[k].sign("<=" if members[k].text in "[]" else "<") for k in (0, -1))
        bounds = [*items[0], low], [high, *items[1]]
        return Declaration(Input(read_sizes(power, span, name_size)), bounds)
    if members[0].font == "bb":
        raise span.error(f"`{span.text}` is not read: values are real numbers. {EXAMPLES}")
    return None


def _refuse_other_sets(tokens: Tokens, is_latex: bool) -> None:
    """After ∈, plain text may give a shape. In LaTeX, Θ is a set and (a, b) may be an interval."""
    span, (first, *rest) = span_of(tokens), tokens
    is_lone = first.kind == "name" and first.text not in _KINDS and not has_sign(rest, "×", "(")
    if first.font == "cal" or (is_latex and is_lone):
        raise span.error(
            f"`{span.text}` is a set whose members are not known. Give their shape, as in "
            r"`x \in \mathbb{R}^D`."
        )
    ends = re.fullmatch(r"[(\[]([a-z]|\d+),([a-z]|\d+)[)\]]", flat(tokens)) if is_latex else None
    if ends and not (ends[1].isdecimal() and ends[2].isdecimal() and int(ends[1]) >= int(ends[2])):
        raise span.error(
            f"`{span.text}` is ambiguous. Write `{ends[1]} < x < {ends[2]}` for an interval, or "
            f"`x: ({ends[1]}, {ends[2]})` for a matrix."
        )


def _members_and_power(tokens: Tokens) -> tuple[Tokens, Tokens]:
    """ℝ₊ and N, for the set of N positive numbers."""
    for position, token in enumerate(tokens):
        if position and token.kind == "raised":
            return [*tokens[:position], *tokens[position + 1 :]], [token]
        if position and token.is_sign("^"):
            end = after_group(tokens, position + 1)
            if flat(tokens[end : end + 2]) not in ("_+", "_{") or flat(
                tokens[end + 2 : end + 3]
            ) not in ("", "+", ">", ">="):
                end = len(tokens)
            return [*tokens[:position], *tokens[end:]], inside(tokens[position + 1 : end])
    return tokens, ()


def _of_kind(tokens: Tokens, name_size: NameSize) -> Declaration:
    span = span_of(tokens)
    if flat(tokens) in SCALARS:
        return Declaration(Input(()))
    kind, sizes = _kind(tokens)
    shape = read_sizes(
        sizes, span, name_size, is_one_size=kind.is_symmetric or kind.sums_to_one or kind.is_label
    )
    if kind.is_label:
        _require_classes(kind, shape, span)
        return Declaration(Input(shape[:-1], kind, classes=shape[-1]))
    return Declaration(Input(shape, kind))


def _kind(tokens: Tokens) -> tuple[Kind, Tokens]:
    """The kind of value, and the tokens that give its sizes."""
    first, *rest = tokens
    if first.text == "one" and [token.text for token in rest[:2]] == ["-", "hot"]:
        return KINDS["onehot"], rest[2:]
    if first.text in _KINDS:
        return _KINDS[first.text], rest
    if rest and first.text in ("vector", "matrix"):
        return REAL, rest
    if rest and first.kind == "name" and rest[0].is_sign("("):
        advice = suggestion(first.text, _KINDS) or f" The kinds are {listed(list(KINDS)[1:])}."
        raise first.span.error(f"`{first.span.text}` is not a kind of value.{advice}")
    return REAL, tokens


def _shape_of_kind(kind: Kind, shape: Shape, span: Span) -> Shape:
    if kind.is_symmetric:
        if len(set(shape)) != 1 or len(shape) > 2:
            raise span.error(f"A {kind.name} matrix is square, so give one size: `{kind.name}(D)`.")
        return (shape[0], shape[0])
    if kind.sums_to_one:
        _require_classes(kind, shape, span)
    return shape


def _require_classes(kind: Kind, shape: Shape, span: Span) -> None:
    if not shape or shape[-1] == 1:
        raise span.error(
            f"Give the number of classes last: `{kind.name}(K)`, or `{kind.name}(N, K)` for rows."
        )
