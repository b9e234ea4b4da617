"""Turn LaTeX's commands, groups and environments into the tokens that plain text has."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from ..._language.errors import ModelError
from ..._language.notation import GREEK
from .. import spelling
from . import latex
from .macros import JOINT
from .prose import read_words
from .tokens import Token

if TYPE_CHECKING:
    from .lexer import Lexer

_BLANK = re.compile(rf"[\s{JOINT}]*")
_ATOM = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_SKIP = re.compile(r"\*?(?:\[\s*-?[\d.]+\s*(?:pt|ex|em|mm|cm|in)\s*\])?")  # as in \\[2pt]
_WIDE_SPACE = re.compile(r"\\hspace\*?\{\s*[.\d][^{}]*\}|(?:(?:~|\\[ ;]) *){2,}")
_TAKE_ARGUMENT = {*latex.FONTS, *latex.ACCENTS, *latex.WORD_FONTS}


class Commands:
    """Each method reads from ``start``, up to ``end`` at most, and returns where it stopped."""

    def __init__(self, lexer: Lexer) -> None:
        self.lexer, self.text = lexer, lexer.text
        self._environments: list[str] = []

    @property
    def is_in_environment(self) -> bool:
        return bool(self._environments)

    @property
    def _is_in_table(self) -> bool:
        return self.is_in_environment and self._environments[-1] in latex.TABLES

    def read(self, typed: str, start: int, end: int) -> int:
        lexer, after, name = self.lexer, start + len(typed), typed[1:]
        if typed == "{":
            return self._group(start, end)
        if typed == "&" and self._is_in_table:
            lexer.emit("sign", "&", start, after)
        elif typed != "&" and (wide := _WIDE_SPACE.match(self.text, start, end)):
            lexer.emit("sign", "gap", start, wide.end())
            lexer.is_spaced = True
            return wide.end()
        elif typed in "&~" or name in latex.SPACES:
            lexer.is_spaced = True
        elif typed == "$" or name in latex.SIGNS:
            lexer.emit("sign", latex.SIGNS.get(name, "gap"), start, after)
            lexer.is_spaced = lexer.tokens[-1].text == "gap"
        elif name in ("\\", "newline", "cr", "[", "]"):
            lexer.emit("sign" if self._is_in_table else "newline", "\\\\", start, after)
            return self._past(_SKIP, after, end)
        elif name == "lfloor":
            lexer.emit("function", "int", start, after)
            lexer.emit("sign", "(", start, after)
        elif name == "sqrt":
            return self._root(start, after, end)
        elif name == "sum" or GREEK.get(name) == name or spelling.is_function(name):
            word = {"sum": "∑", "lambda": "lam"}.get(name, name)
            lexer.emit("name", word, start, after, is_word=True)
        elif name in latex.LETTER_FORMS:
            lexer.emit("name", latex.LETTER_FORMS[name], start, after, is_word=True)
        elif name not in latex.IGNORED:
            return self._with_arguments(name, start, after, end)
        return after

    def _with_arguments(self, name: str, start: int, after: int, end: int) -> int:
        if name in latex.SIZED:
            at = self._past(_BLANK, after, end)
            return at + self.text.startswith(".", at)
        if name in latex.SWITCHES:
            self._styled(after, end, font=latex.SWITCHES[name], is_word=name == "rm")
            return end
        if name in ("small", "footnotesize", "scriptsize"):
            self.lexer.emit("prose", "", start, end)
            return end
        if name in latex.FRACTIONS:
            self.lexer.emit("sign", "frac", start, after)
            return self._braced(start, self._braced(start, after, end), end)
        if name not in (*_TAKE_ARGUMENT, *latex.IGNORED_WITH_ARGUMENT, *_OTHERS):
            raise self._unknown(name, start, after)
        first, last, after = self._argument(start, after + self.text.startswith("*", after), end)
        if name in ("begin", "end"):
            return self._environment(name, self.text[first:last].rstrip("*"), start, after, end)
        if name in ("underbrace", "overbrace"):
            self._enclosed(first, last)
            at = self._past(_BLANK, after, end)
            return (
                self._argument(at, at + 1, end)[2]
                if self.text[at : at + 1] in ("^", "_")
                else after
            )
        count = len(self.lexer.tokens)
        if name in latex.FONTS:
            self._styled(first, last, font=latex.FONTS[name])
        elif name in latex.ACCENTS:
            self._accented(latex.ACCENTS[name], start, first, last)
        elif name in latex.WORD_FONTS:
            read_words(self.lexer, first, last, latex.WORD_FONTS[name])
        if len(self.lexer.tokens) == count + 1:  # a message quotes the command with its argument
            token = self.lexer.tokens[-1]
            self.lexer.tokens[-1] = replace(token, span=self.lexer.expanded.span(start, after))
            _refuse_expectation(self.lexer.tokens[-1])
        return after

    def _argument(self, command: int, start: int, end: int) -> tuple[int, int, int]:
        """Where the next argument starts and ends, and the place after it."""
        last = first = self._past(_BLANK, start, end)
        while (atom := _ATOM.match(self.text, last, end)) and atom[0] != "}":
            if atom[0] == "{":
                closing = self._partner(last)
                return (
                    (last + 1, closing, closing + 1)
                    if last == first
                    else (first, closing + 1, closing + 1)
                )
            if atom[0][1:] not in _TAKE_ARGUMENT:  # as in \hat\mathbf{y}
                return first, atom.end(), atom.end()
            last = self._past(_BLANK, atom.end(), end)
        raise self._error(command, start, "This command lacks an argument. Give it in braces.")

    @cached_property
    def _partners(self) -> dict[int, int]:
        found, opened = {}, []
        for atom in re.finditer(r"\\.|[{}]", self.text):
            if atom[0] == "{":
                opened.append(atom.start())
            elif atom[0] == "}" and opened:
                found[opened.pop()] = atom.start()
        return found

    def _partner(self, opening: int) -> int:
        if opening not in self._partners:
            raise self._error(opening, opening + 1, "This bracket `{` is never closed. Add a `}`.")
        return self._partners[opening]

    def _group(self, start: int, end: int) -> int:
        """Braces cannot be seen, so they count as brackets only where TeX itself needs them."""
        tokens, closing = self.lexer.tokens, self._partner(start)
        before = tokens[-1] if tokens else None
        is_script = before is not None and before.is_sign("^", "_", "/", ":")
        is_argument = before is not None and spelling.is_function(before.text)
        at = self._past(_BLANK, closing + 1, end)
        if not (is_script or is_argument or self.text.startswith(("^", "_"), at, end)):
            self._contents(start + 1, closing)
            return closing + 1
        count = len(tokens)
        self._enclosed(start + 1, closing)
        if len(tokens) == count + 3 and not is_script:
            tokens[count:] = [replace(tokens[-2], is_spaced=tokens[count].is_spaced)]
        return closing + 1

    def _enclosed(self, first: int, last: int) -> None:
        self.lexer.emit("sign", "{", first - 1, first)
        self._contents(first, last)
        self.lexer.emit("sign", "}", last - 1, last + self.text.startswith("}", last))

    def _contents(self, first: int, last: int) -> None:
        r"""What a pair of braces holds, which is a fraction if ``\over`` stands in it."""
        position = first if self._has_over else last
        while (atom := _ATOM.match(self.text, position, last)) and atom[0] != r"\over":
            position = self._partner(position) if atom[0] == "{" else atom.end()
        if atom is None:
            self.lexer.run(first, last)
            return
        self.lexer.emit("sign", "frac", max(first - 1, 0), first)
        self._enclosed(first, atom.start())
        self._enclosed(atom.end(), last)

    @cached_property
    def _has_over(self) -> bool:
        return bool(re.search(r"\\over\b|\\over\d", self.text))

    def _braced(self, command: int, start: int, end: int) -> int:
        first, last, after = self._argument(command, start, end)
        self._enclosed(first, last)
        return after

    def _root(self, start: int, after: int, end: int) -> int:
        degree = re.compile(r"\s*\[([^\]]*)\]").match(self.text, after, end)
        self.lexer.emit("sign", "root" if degree else "sqrt", start, after)
        if degree:
            self._enclosed(*degree.span(1))
        return self._braced(start, degree.end() if degree else after, end)

    def _styled(self, first: int, last: int, font: str, is_word: bool = False) -> None:
        tokens, count = self.lexer.tokens, len(self.lexer.tokens)
        self.lexer.run(first, last)
        for k, token in enumerate(tokens[count:], count):
            is_script = k > count and tokens[k - 1].is_sign("^", "_")
            if token.kind in ("name", "number") and not is_script:
                is_word = is_word or token.is_word
                tokens[k] = replace(token, font=font or token.font, is_word=is_word)

    def _accented(self, accent: str, start: int, first: int, last: int) -> None:
        tokens, count = self.lexer.tokens, len(self.lexer.tokens)
        self.lexer.run(first, last)
        word, scripts = next(iter(tokens[count:]), None), tokens[count + 1 :]
        is_symbol = not scripts or scripts[0].is_sign("^", "_")
        if word is None or word.kind != "name" or not is_symbol:
            raise self._error(start, last, "An accent goes on one name. Give this a name first.")
        tokens[count] = replace(word, accent="_".join(filter(None, (word.accent, accent))))

    def _environment(self, verb: str, name: str, start: int, after: int, end: int) -> int:
        lexer = self.lexer
        if name not in latex.EQUATIONS and name not in latex.TABLES:
            known = "`align`, `equation`, `cases` and `bmatrix`"
            raise self._error(start, after, f"This environment is not read. {known} are.")
        if verb == "end" and self._environments[-1:] != [name]:
            raise self._error(start, after, rf"This ends no `\begin{{{name}}}`.")
        if verb == "end":
            self._environments.pop()
            lexer.emit(
                *(("sign", ")") if name in latex.TABLES else ("newline", "\n")), start, after
            )
            return after
        if name in ("array", "alignat", "alignedat"):
            after = self._argument(start, after, end)[2]  # the columns
        self._environments.append(name)
        if name in latex.EQUATIONS:
            lexer.emit("newline", "\n", start, after)
            return after
        is_cases = name == "array" and bool(lexer.tokens) and lexer.tokens[-1].is_sign("{")
        del lexer.tokens[len(lexer.tokens) - is_cases :]
        lexer.emit("sign", "cases" if is_cases else latex.TABLES[name], start, after)
        lexer.emit("sign", "(", start, after)
        return after

    def _past(self, pattern: re.Pattern[str], start: int, end: int) -> int:
        found = pattern.match(self.text, start, end)
        return found.end() if found else start

    def _unknown(self, name: str, start: int, after: int) -> ModelError:
        shown = f"`\\{name[:40]}`" if name.isprintable() else "This command"
        if advice := latex.REFUSED.get(name):
            return self._error(start, after, f"{shown} is not part of the language. {advice}")
        message = rf"{shown} is not known. If it is a macro, give its `\newcommand` too."
        return self._error(start, after, message)

    def _error(self, start: int, end: int, message: str) -> ModelError:
        return self.lexer.expanded.span(start, end).error(message)


_OTHERS = ("begin", "end", "underbrace", "overbrace")


def _refuse_expectation(token: Token) -> None:
    cause = {("bb", "E"): "expectation", ("bb", "P"): "probability"}.get((token.font, token.text))
    if cause:
        advice = spelling.OUTSIDE[cause]
        raise token.span.error(f"`{token.span.text}` is not part of the language. {advice}")
