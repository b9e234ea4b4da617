"""Cut the text into tokens. `commands` does the part of it that is LaTeX."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..._language.errors import ModelError
from ..._language.limits import MAX_CHARACTERS, MAX_DEPTH
from .. import spelling
from ..source import LINE_ENDS, Span, too_deep
from .commands import Commands
from .macros import Expanded, Macro, expand
from .tokens import BRACKETS, UPDATE, Kind, Token

_INVISIBLE = "\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufe0f\ufeff"
_RAISED_DIGITS = "⁰¹²³⁴-⁹"
# Unicode counts these as letters or digits, but to a reader they are no part of a name.
_MARKS = "ª²³¹º¼-¾\u02b0-\u02ff\u1d2c-\u1d61\u1d78\u1d9b-\u1dbf\u2070-\u207f\u2150-\u218f"
_LETTER = rf"[^\W{_MARKS}]"
_SIGNS = sorted(spelling.SIGNS | spelling.REFUSED_SIGNS | spelling.UPDATES, key=len, reverse=True)
_TOKEN = re.compile(
    rf"""
      (?P<newline>  [{LINE_ENDS}] )
    | (?P<space>    [^\S{LINE_ENDS}]+ | \#[^{LINE_ENDS}]*
                    | \\ [ \t]* (?: \r\n | [{LINE_ENDS}] | \Z )  # the line goes on
                    | ```\w*[ \t]*(?=[{LINE_ENDS}]) | `  )  # copied out of Markdown
    | (?P<nothing>  [\u2061-\u2064{_INVISIBLE}]+ )
    | (?P<logic>    ~(?=[\w(]) | &(?=[ ]*[\w(~]) )
    | (?P<command>  \\[A-Za-z]+ | \\. | [$&~] )
    | (?P<number>   (?: \d+(?:_\d+)*(?:\.(?!\.)\d*)? | (?<!\.)\.\d+ ) (?:[eE][-+−]?\d+)? )
    | (?P<fraction> [¼-¾⅐-⅞] )
    | (?P<reals>    ℝ[{_RAISED_DIGITS}ᴬ-ᵂᵈᵏᵐᵖⁿˣ]+ )
    | (?P<layer>    ⁽[{_RAISED_DIGITS}ᴬ-ᵂᵃ-ᵛⁱⁿʲˡ]+⁾ )
    | (?P<raised>   [⁻⁺]? (?: [{_RAISED_DIGITS}]+ | [ᵀ⊤] ) )
    | (?P<name>     (?: ∑ | {_LETTER} ) (?: {_LETTER} | [\u0300-\u036f{_INVISIBLE}] )*
                    | ['"]fro['"] )
    | (?P<string>   "[a-zA-Z,>. -]*(?:->|,)[a-zA-Z,>. -]*" | (?<=\()'[a-zA-Z,>. -]*'
                    | (?<=einsum\()"[a-zA-Z.]*"
                    | (?: (?<=[=(,]) | (?<=[=,][ ]) ) (?: '[a-z_-]{{3,}}' | "[a-z_-]{{3,}}" ) )
    | (?P<sign>     {"|".join(map(re.escape, _SIGNS))} | . )
    """,
    re.VERBOSE | re.DOTALL,
)
_POWER_WITH_SUBSCRIPT = re.compile(r"\d+(?=_\d{1,2}(?!\d))")
_LATEX = re.compile(rf"^[^#{LINE_ENDS}]*?(?:\\[^\s]|\$)", re.MULTILINE)
_CODE = re.compile(r"(?<![\^{])[*@]|np\.")
_LINE = re.compile(f"[^{LINE_ENDS}]*[{LINE_ENDS}]?")


def plain_name(typed: str) -> str:
    """``W₁`` is ``W1``; the rest is Python's own rule for names."""
    if typed.isascii() and typed.isidentifier():
        return typed
    typed = re.sub(rf"['\"{_INVISIBLE}]", "", typed)
    typed = re.sub("(?<!_)[ₐ-ₜᵢ-ᵪⱼ]+", r"_\g<0>", typed)  # or xᵢ would be the Greek letter xi
    return unicodedata.normalize("NFKC", typed)


def tokenize(text: str, macros: Mapping[str, Macro]) -> tuple[list[Token], Mapping[str, Macro]]:
    """The tokens, with their brackets known to match, and the macros that are now defined."""
    if len(text) > MAX_CHARACTERS:
        raise ModelError(
            f"The text is too long: it has {len(text):,} characters, "
            f"and the limit is {MAX_CHARACTERS:,}.",
            Span(text, MAX_CHARACTERS, MAX_CHARACTERS).line,
            1,
        )
    has_latex = bool(_LATEX.search(text))
    lexer = Lexer(expand(text, macros) if has_latex else Expanded(text, text, macros), has_latex)
    lexer.run(0, len(lexer.text))
    return _with_transposes(_matched(lexer.tokens)), lexer.expanded.macros


class Lexer:
    def __init__(self, expanded: Expanded, has_latex: bool) -> None:
        self.expanded, self.text = expanded, expanded.text
        self.tokens: list[Token] = []
        self.is_spaced = False
        self._depth = 0
        self._commands = Commands(self)
        # Among lines of LaTeX, one with the signs of a program and no command is still code.
        self._is_latex = bytearray()
        for line in _LINE.findall(self.text):
            is_latex = has_latex and ("\\" in line or not _CODE.search(line))
            self._is_latex += bytes([is_latex]) * len(line)

    def emit(self, kind: Kind, text: str, start: int, end: int, **more: Any) -> None:
        is_latex = bool(self._is_latex[min(start, len(self.text) - 1)])
        span = self.expanded.span(start, end)
        self.tokens.append(Token(kind, text, span, self.is_spaced, is_latex, **more))
        self.is_spaced = False

    def run(self, position: int, end: int) -> None:
        """Cut this stretch, which may be the argument of a command."""
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise too_deep(self.expanded.span(position, position + 1))
        while match := self._next_match(position, end):
            is_group = match[0] == "{" and self._is_latex[position]
            if match.lastgroup == "logic" and self._takes_logic(match[0]):
                self.emit("sign", "~" if match[0] == "~" else "*", *match.span())
                position = match.end()
            elif match.lastgroup in ("command", "logic") or is_group:
                position = self._commands.read(match[0], position, end)
            else:
                self._plain(str(match.lastgroup), match[0], *match.span())
                position = match.end()
        self._depth -= 1

    def _takes_logic(self, sign: str) -> bool:
        """Between masks in code, & is "and" and ~ is "not". In LaTeX both are only spacing."""
        last = self.tokens[-1] if self.tokens else None
        follows_operand = last is not None and (last.kind in ("name", "number") or last.opens < 0)
        return not any(self._is_latex) and follows_operand == (sign == "&")

    def _next_match(self, position: int, end: int) -> re.Match[str] | None:
        """Python reads ``2_2`` as 22, but in ``‖w‖^2_2`` the underscore starts a subscript."""
        signs = [token.text for token in self.tokens[-2:] if token.text != "-"]
        is_power = signs[-1:] in (["^"], ["**"])
        if is_power and (digits := _POWER_WITH_SUBSCRIPT.match(self.text, position, end)):
            end = digits.end()
        return _TOKEN.match(self.text, position, end)

    def _plain(self, group: str, typed: str, start: int, end: int) -> None:
        plain = unicodedata.normalize("NFKC", typed).replace("−", "-")
        parts: list[str] = []
        match group:
            case "newline" if not self._commands.is_in_environment:
                self.emit("newline", "\n", start, end)
            case "space" | "newline":
                self.is_spaced = True
            case "number":
                self.emit("number", plain, start, end)
            case "string":
                self.emit("string", typed[1:-1].replace(" ", ""), start, end)
            case "fraction":
                top, bottom = plain.split("⁄")
                parts = ["(", top, "/", bottom, ")"]
            case "reals":
                parts = ["R", "^", plain[1:]]
            case "layer":
                parts = ["^", "(", plain[1:-1], ")"]
            case "raised":
                self.emit("raised", plain.strip("+").replace("⊤", "T"), start, end)
            case "name":
                self._name(typed, start, end)
            case "sign" if typed in spelling.UPDATES:
                parts = ["=", UPDATE + spelling.UPDATES[typed]]
            case "sign":
                sign = spelling.SIGNS.get(typed) or spelling.SIGNS.get(plain)  # or a full-width one
                if sign is None:
                    raise _unreadable(typed, self.expanded.span(start, end))
                parts = list(sign) if sign == "''" else [sign]
        for part in parts:
            kind: Kind = "number" if part.isdigit() else "name" if part.isalnum() else "sign"
            self.emit(kind, part, start, end)

    def _name(self, typed: str, start: int, end: int) -> None:
        """An underscore is part of a name, except where it joins a subscript to something else."""
        word = plain_name(typed)
        follows = bool(self.tokens) and _takes_subscript(self.tokens[-1], self.is_spaced)
        if follows and (word[0] == "_" or word[0].isdigit()):
            self.emit("sign", "_", start, start + 1)
            word, start = word.removeprefix("_"), start + (typed[0] == "_")
        is_open = word.endswith("_") and re.match(r" *[{\\\u2063]|[(\[+]", self.text[end : end + 9])
        word, last = (word[:-1], end - 1) if is_open else (word, end)
        if word:
            self.emit("number" if word.isdigit() else "name", _RENAMED.get(word, word), start, last)
        if is_open:
            self.emit("sign", "_", last, end)


_RENAMED = {"lambda": "lam"}  # Python keeps the word for itself


def _takes_subscript(token: Token, is_spaced: bool) -> bool:
    is_operand = token.kind in ("name", "number", "raised") or token.opens < 0
    is_near = token.is_latex or not is_spaced
    return is_near and (is_operand or token.is_sign("'", "|", "‖", "∂", "∇", "*"))


def _unreadable(typed: str, span: Span) -> ModelError:
    if advice := spelling.REFUSED_SIGNS.get(typed):
        return span.error(f"`{typed}` is not part of the language. {advice}")
    name = unicodedata.name(typed, "no name").lower()
    advice = "Use `+ - * / ** @`, brackets, names and numbers."
    if "superscript" in name or "modifier letter" in name:
        advice = "Write a power as `a**b`, and an exponential as `exp(z)`."
    shown = f"`{typed}` " if typed.isprintable() else ""
    return span.error(f"The character {shown}(U+{ord(typed):04X}, {name}) is not read. {advice}")


def _matched(tokens: list[Token]) -> list[Token]:
    """Check the brackets, and drop the breaks inside them."""
    kept: list[Token] = []
    opened: list[tuple[Token, bool]] = []  # each with whether it may start an interval: [0, 1)
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        if opened and opened[-1][0].text == "[" and _parts_blocks(kept[-1], token, following):
            raise token.span.error(
                "A wide space in square brackets may part entries or factors. Write `,` between "
                "entries, and nothing between factors."
            )
        if token.opens > 0:
            opened.append((token, bool(kept) and kept[-1].is_sign(":")))
            if len(opened) > MAX_DEPTH:
                raise too_deep(token.span)
        elif token.opens < 0:
            if not opened:
                message = f"This `{token.text}` closes no bracket. Remove it, or open one."
                raise token.span.error(message)
            opening, is_interval = opened.pop()
            if BRACKETS[opening.text] != token.text and not is_interval:
                raise _never_closed(opening)
        if not (opened and (token.kind == "newline" or token.is_sign("gap"))):
            kept.append(token)
    if opened:
        raise _never_closed(opened[-1][0])
    return kept


def _parts_blocks(before: Token, token: Token, after: Token | None) -> bool:
    ends_operand = before.kind in ("name", "number") or before.opens < 0 or before.text == "⊤"
    starts_operand = after is not None and after.kind in ("name", "number")
    return token.is_sign("gap") and ends_operand and starts_operand


def _never_closed(opening: Token) -> ModelError:
    closing = BRACKETS[opening.text]
    return opening.span.error(f"This bracket `{opening.text}` is never closed. Add a `{closing}`.")


def _with_transposes(tokens: list[Token]) -> list[Token]:
    """``^T``, ``^{-T}`` and the like become one token, and a raised prime a plain one."""
    done: list[Token] = []
    for token in tokens:
        done.append(token)
        is_last = token.text in ("T", "⊤", "}", ")", "'")
        marks = "".join(each.text if len(each.text) == 1 else "?" for each in done[-5:] * is_last)
        if found := re.search(r"\^(?:-?[T⊤]|\{-?[T⊤]\}|\(-?[T⊤]\))$", marks):
            first = done[-len(found[0])]
            span = first.span.to(token.span)
            done[-len(found[0]) :] = [
                replace(first, kind="raised", text=found[0].strip("^{}()"), span=span)
            ]
        elif found := re.search(r"\^(?:'|\{''?\})$", marks):
            done[-len(found[0]) :] = [token.sign("'")] * found[0].count("'")
    return done
