"""Put a plain name in place of each term that is not understood.

A step that only rearranges ``P(y|x)`` or ``∂E/∂z`` can be judged without knowing what they are.
"""

from __future__ import annotations

from dataclasses import replace

from .._parse import spelling
from .._parse.lexing.tokens import Token, Tokens, after_group, flat, has_sign, span_of
from .._parse.naming.survey import SUM_WORDS, summed_letters, sums_in
from .._parse.naming.symbols import gather, script_letters, symbols_in


def with_stand_ins(tokens: Tokens) -> tuple[list[Token], dict[str, str]]:
    """The tokens with such names, and what each name stands for. Nothing, if that is unsafe."""
    summed = {letter for each in sums_in(tokens) for letter in summed_letters(each)}
    names: dict[tuple[tuple[str, str], ...], str] = {}
    done, meanings, place = list[Token](), {}, 0
    while place < len(tokens):
        if term := tokens[place : max(_derivative_end(tokens, place), _call_end(tokens, place))]:
            spelled = tuple((t.text, t.accent) for t in term if not t.is_sign("{", "}"))
            name = names.setdefault(spelled, f"term{len(names)}")
            meanings[name] = span_of(term).text
            done += _with_indices(name, term, summed)
        else:
            done.append(tokens[place])
        place += len(term) or 1
    # A name would be a constant under a derivative, and would commute though a matrix does not.
    is_unsafe = any(map(_is_differential, done)) or any(map(_shows_an_array, tokens))
    return ([], {}) if is_unsafe or not meanings else (done, meanings)


def _with_indices(name: str, term: Tokens, summed: set[str]) -> list[Token]:
    letters = {k for symbol, _ in symbols_in(term) for k in script_letters(symbol)} & summed
    word = Token("name", name, span_of(term), is_spaced=True, is_latex=True, is_word=True)
    indices = replace(word, text="".join(sorted(letters)), is_spaced=False, is_word=False)
    script = [word.sign("_"), word.sign("{"), indices, word.sign("}")]
    return [word, *script] if letters else [word]


def _derivative_end(tokens: Tokens, start: int) -> int:
    """Of a fraction with one name after the ∂ on top, or 0."""
    if not tokens[start].is_sign("frac"):
        return 0
    middle = after_group(tokens, start + 1)
    top = tokens[start + 2 : middle - 1]
    is_derivative = len(top) > 1 and top[0].is_sign("∂") and top[1].kind == "name"
    is_of_a_name = is_derivative and len(top) in (gather(top, 1)[1], _call_end(top, 1))
    return after_group(tokens, middle) if is_of_a_name else 0


def _call_end(tokens: Tokens, start: int) -> int:
    """Of a name with brackets after it that is no known function and no factor, or 0."""
    word = tokens[start]
    if word.kind != "name" or (start and tokens[start - 1].is_sign("^", "_")):
        return 0
    symbol, end = gather(tokens, start)
    if flat(tokens[end : end + 1]) != "(" or symbol.stem in (*SUM_WORDS, "e"):
        return 0
    is_known = spelling.is_callable(symbol.stem) or not (word.is_word or len(symbol.stem) == 1)
    operand = tokens[end + 1 : after_group(tokens, end) - 1]
    is_factor = has_sign(operand, "+", "-") and not has_sign(operand, ",", ";", "|")
    return 0 if is_known or is_factor else after_group(tokens, end)


def _is_differential(token: Token) -> bool:
    return token.is_sign("∂", "∇") or (
        token.kind == "name" and token.text[0] == "d" and not token.is_word
    )


def _shows_an_array(token: Token) -> bool:
    return token.font in ("bold", "arrow") or (token.kind == "raised" and token.text in "T⊤")
