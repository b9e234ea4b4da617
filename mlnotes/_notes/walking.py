"""Go through a document in order, learning from each equation and judging it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from .._language.errors import ModelError
from .._parse import Macro, ShapeMismatch, macros_in
from .._parse.grammar.statements import statements
from .._parse.grammar.syntax import RELATIONS
from .._parse.lexing.lexer import tokenize
from .._parse.lexing.tokens import Token, Tokens, flat, has_sign, outside_brackets, split
from . import mentions
from .blaming import may_be_of_rows
from .contexts import Fact, letters_in
from .judging import Equation, judge
from .knowledge import Knowledge, subject_of
from .passages import Passage
from .rows import USUAL_MACROS, Case, Row, case_in, rows
from .verdicts import HOLDS, Judgement, Status, skipped, unread

# Words before an equation that make it an approximation, or a mistake on purpose.
_HEDGES = re.compile(
    r"\b(ignor\w+|drop\w*|omit\w*|absorb\w*|up to|proportional|approximat\w+|"
    r"wrong\w*|incorrect\w*|mistake\w*|false|tempt\w+)\b"
)
# These make it a condition, unless it works out a derivative.
_CONDITIONS = re.compile(
    r"\b(set(ting)?|solv(e|ing)|equat(e|ing)|at the (min|max|opt)\w+|stationar\w+|condition|"
    r"suppose|assum\w+|such that|satisf\w+|requir\w+|want)\b"
)
# These make a definition a repetition of an earlier one.
_RESTATING = re.compile(
    r"\b(recall\w*|remember\w*|as before|rewrit\w+|re-writ\w+|substitut\w+|plug\w*|equivalent\w*|"
    r"(matrix|vector) (form|notation))\b"
)
_UPDATE = "It is an update, and no equation."


class Result(NamedTuple):
    line: int
    status: Status
    message: str


def check_notes(passages: Iterable[Passage]) -> list[Result]:
    with np.errstate(all="ignore"):
        return sorted(_Walk(list(passages)).results(), key=lambda result: result.line)


class _Walk:
    def __init__(self, passages: list[Passage]) -> None:
        self.passages, self.knowledge = passages, Knowledge()
        self.macros: dict[str, Macro] = macros_in(USUAL_MACROS)
        for passage in passages:
            if passage.kind in ("macros", "inline", "display"):
                self.macros |= macros_in(passage.text)
        self._done: set[int] = set()  # what has been read ahead of its place
        self._chain: list[Tokens] = []  # the last side, and before it the last one that was right
        self._was_wrong = False  # the last link
        self._is_skipping = False
        self._lead = ""  # the sentence that leads to the equation in hand
        self._case: Case = ""  # for which indices the chain holds
        self._is_of_a_derivative = False  # whether the chain started with one
        self._place = 0

    def results(self) -> Iterator[Result]:
        for place, passage in enumerate(self.passages):
            self._place = place
            if passage.kind == "heading":
                self.knowledge.section += 1
            elif passage.kind == "comment":
                yield from self._comment(passage)
            elif passage.kind == "inline" and place not in self._done:
                yield from self._inline(place)
            elif passage.kind == "display":
                yield from self._read_ahead(place)
                yield from self._display(place)

    def _comment(self, passage: Passage) -> Iterator[Result]:
        """``mlnotes: skip``, or ``mlnotes: x: (D,)``."""
        if not (found := re.fullmatch(r"\s*mlnotes:(.*)", passage.text, re.DOTALL | re.IGNORECASE)):
            return
        if found[1].strip().lower() == "skip":
            self._is_skipping = True
            return
        try:
            for statement in statements(tokenize(found[1], self.macros)[0]):
                self.knowledge.state(statement)
        except ModelError as error:
            yield Result(
                passage.line, "skipped", f"This comment is not read. {skipped(error).message}"
            )

    def _read_ahead(self, place: int) -> Iterator[Result]:
        """A name may be declared, or defined after a "where", just below its equation."""
        is_where = re.match(
            r"[\s,.]*(where|with|here)\b", mentions.words_after(self.passages, place)
        )
        is_same_sentence = True
        for ahead in range(place + 1, min(place + 60, len(self.passages))):
            passage = self.passages[ahead]
            if passage.kind in ("display", "heading"):
                break
            if passage.kind == "inline" and is_where and is_same_sentence:
                self._done.add(ahead)
                yield from self._inline(ahead)
            elif passage.kind == "inline":
                self._learn_from(ahead, replaces=False)
            is_same_sentence &= not (
                passage.kind == "prose" and re.search(r"\w\.(\s|$)", passage.text)
            )

    def _learn_from(self, place: int, replaces: bool) -> list[list[Token]]:
        """Take in what an inline formula declares, and give back its other statements."""
        text = mentions.shape_in_words(self.passages, place) or self.passages[place].text
        others = []
        with suppress(ModelError):
            for statement in Row(text, 1).statements(self.macros):
                is_positive = re.fullmatch(r"\w+>=?0|0<\w+<1", flat(statement))
                if has_sign(statement, ":") or (
                    is_positive and replaces and self._is_setting(place)
                ):
                    self.knowledge.declare(statement, replaces)
                elif has_sign(statement, "="):
                    others.append(statement)
                subject = subject_of(split(statement, ":")[0])
                if replaces and mentions.is_called_square(self.passages, place):
                    self.knowledge.make_square(subject)
                if kind := mentions.kind_beside(self.passages, place):
                    self.knowledge.kinds[subject] = kind
        return others

    def _is_setting(self, place: int) -> bool:
        """In "if x > 0" the author is only looking at one case."""
        return not re.search(
            r"\b(if|when|whenever|for)\s*$", mentions.words_before(self.passages, place)
        )

    def _inline(self, place: int) -> Iterator[Result]:
        """Most are examples or settings, so only a definition or an identity counts."""
        passage = self.passages[place]
        for statement in self._learn_from(place, replaces=True):
            left, right, *_ = split(statement, "=")
            subject = subject_of(left)
            is_known = self.knowledge.find(subject, True) or self.knowledge.find(subject, False)
            is_formula = len(right) > 2 and bool(letters_in(right))
            if is_formula and not (is_known and flat(left[-1:]) != ")") and self._is_setting(place):
                self._lead, self._chain, self._case = self._sentence_before(place), [], ""
                results = self._statement(Row(passage.text, passage.line), statement)
                yield from (r for r in list(results) if r.status in (*HOLDS, "wrong"))

    def _sentence_before(self, place: int) -> str:
        before = self.passages[max(place - 16, 0) : place]
        start = max(
            (k for k, p in enumerate(before) if p.kind in ("display", "heading")), default=-1
        )
        words = "".join(p.text if p.kind == "prose" else "x" for p in before[start + 1 :]).lower()
        return re.split(r"[.?!]\s", words.strip(" \n.:"))[-1]

    def _display(self, place: int) -> Iterator[Result]:
        passage = self.passages[place]
        is_skipped = self._is_skipping or re.search(r"%\s*mlnotes:\s*skip", passage.text)
        self._is_skipping, self._lead = False, self._sentence_before(place)
        if mentions.words_before(self.passages, place).strip():
            self._chain = []
        announced = case_in(mentions.formula_before(self.passages, place))
        for row in rows(passage.text, passage.line):
            self._case = row.case or (self._case if row.goes_on else announced)
            if is_skipped:
                yield Result(row.line, "skipped", "A comment says to skip it.")
            elif row.is_update:
                self._chain = []
                yield Result(row.line, "skipped", _UPDATE)
            else:
                yield from self._row(row)

    def _row(self, row: Row) -> Iterator[Result]:
        try:
            found = row.statements(self.macros)
        except ModelError as error:
            self._forget_left_of(row)
            yield Result(row.line, "skipped", skipped(error).message)
            return
        for statement in found:
            statement = statement[statement[0].is_sign("where") :]
            if has_sign(statement, ":") and not has_sign(statement, "="):
                self.knowledge.declare(statement)
            elif any(each[0].is_sign("for") for each in found):
                self._forget_left_of(row)
                yield Result(row.line, "skipped", "It holds only under a condition.")
                return
            else:
                yield from self._statement(
                    row, statement, len(found) == 1 and not row.is_consequence
                )

    def _forget_left_of(self, row: Row) -> None:
        """Whatever it defines is now something that we do not know."""
        self._chain = []
        left, sign, _ = row.text.replace(r"\triangleq", "=").partition("=")
        with suppress(ModelError):
            for statement in Row(left.rstrip(":"), 1).statements(self.macros)[:1] if sign else ():
                if subject := subject_of(statement):
                    self.knowledge.forget(subject, statement)

    def _statement(self, row: Row, statement: Tokens, is_alone: bool = True) -> Iterator[Result]:
        signs = [t for _, t in outside_brackets(statement) if t.is_sign("=", "!=", *RELATIONS)]
        first, *sides = split(statement, "=", "!=", *RELATIONS)
        if not signs:  # no equation, though the next row may go on from it
            self._chain, self._is_of_a_derivative = [first], _is_derivative(first)
            return
        if not all(sides) or not (first or self._chain):
            reason = "A side is missing." if first else "It goes on from a side that was not read."
            self._chain = []
            yield Result(row.line, "skipped", reason)
            return
        if first:
            self._chain, self._is_of_a_derivative = [first], _is_derivative(first)
        for count, (sign, side) in enumerate(zip(signs, sides, strict=True)):
            is_first = bool(first) and not count
            judgement = self._first_link(first, sign, side) if is_first else self._step(sign, side)
            if judgement.status == "wrong" and self._is_excused(is_first, is_alone):
                judgement = skipped(
                    "It does not hold as it stands, but its context makes it a condition."
                )
            self._was_wrong = judgement.status == "wrong"
            is_passed_over = judgement.status in ("wrong", "skipped") and sign.text == "="
            self._chain = [side, *(self._chain[-1:] if is_passed_over else ())]
            line = row.line_of(side[0] if count or not first else sign)
            yield Result(line, judgement.status, judgement.message)

    def _is_excused(self, is_first: bool, is_alone: bool) -> bool:
        """A condition is stated by the first link of a chain. The others only work on it."""
        is_condition = is_first and (not is_alone or bool(_CONDITIONS.search(self._lead)))
        return bool(_HEDGES.search(self._lead)) or (is_condition and not self._is_of_a_derivative)

    def _judge(self, left: Tokens, sign: Token, right: Tokens, is_step: bool) -> Judgement:
        if reason := _why_unread([*left, *right]):
            return unread(reason)
        if sign.text == "!=":
            return skipped("It does not say that its sides are equal.")
        tokens = [*left, sign, *right]
        judgement = judge(self.knowledge, Equation(tokens, is_step, self._case))
        if judgement.status != "wrong":
            return judgement
        behind = [token for fact in self.knowledge.relevant(tokens) for token in fact.tokens]
        has_rows = mentions.speaks_of_row_vectors(self.passages, self._place)
        if has_rows and may_be_of_rows(judgement.message, [*behind, *tokens]):
            return skipped("Its vectors may be rows. A comment can declare one as (1, D).")
        return judgement

    def _step(self, sign: Token, side: Tokens) -> Judgement:
        """A line that goes back to what was right above a misprint is no second mistake.

        Likewise, a side that cannot be read does not keep its neighbours from being compared.
        """
        before, *right_one = self._chain
        judgement = self._judge(before, sign, side, is_step=True)
        if judgement.status in HOLDS or not right_one:
            return judgement
        again = self._judge(right_one[0], sign, side, is_step=True)
        if again.status in HOLDS or (again.status == "wrong" and judgement.is_unread):
            return again
        if self._was_wrong and judgement.status == "wrong" and again.status != "wrong":
            return skipped("It differs from the side before, which is itself wrong.")
        return judgement

    def _restates(self, old: Fact, right: Tokens) -> bool:
        """Whether this is meant as another form of a definition, and not as a new one."""
        is_reworded = len(split(old.tokens, "=")[-1]) != len(right)
        is_near = is_reworded and old.section == self.knowledge.section
        return is_near or bool(_RESTATING.search(self._lead))

    def _first_link(self, left: Tokens, sign: Token, right: Tokens) -> Judgement:
        is_name = sign.text == "=" and not (_is_derivative(left) or _is_standard(left))
        subject = subject_of(left) if is_name else ()
        if not subject:
            return self._judge(left, sign, right, is_step=False)
        if reason := _why_unread(right):
            self.knowledge.forget(subject, left)
            return unread(reason)
        if not letters_in(right) and re.search(r"\b(if|when|whenever|for)\W*$", self._lead):
            return skipped("It picks out a case.")
        if _is_update(left, right):
            return skipped(_UPDATE)
        if old := self.knowledge.find(subject, True):
            again = self._judge(left, sign, right, is_step=False)
            if again.status in HOLDS or (_is_of_a_sign(again) and self._restates(old, right)):
                return again
        try:
            self.knowledge.define_afresh([*left, sign, *right], subject)
        except ShapeMismatch as error:
            is_sure = "Did you mean" in str(error) and self.knowledge.is_recent(right)
            return Judgement("wrong", skipped(error).message) if is_sure else skipped(error)
        except ModelError as error:
            return skipped(error)
        return Judgement("definition")


def _is_of_a_sign(judgement: Judgement) -> bool:
    """One inside the formula. Authors do turn a whole one round, to minimise it."""
    return judgement.message.startswith("A sign is wrong")


def _why_unread(tokens: Tokens) -> str:
    return next((token.text for token in tokens if token.kind == "string"), "")


def _is_derivative(left: Tokens) -> bool:
    return any(token.is_sign("∂", "∇", "'") for token in left) or flat(left[:3]).startswith(
        "frac{d"
    )


def _is_update(left: Tokens, right: Tokens) -> bool:
    """``w = w - ...``, or ``w_{t+1} = w_t - ...``."""
    old = split(right, "+", "-")[0]
    is_repeated = flat(old) == flat(left) or flat(right[: len(left) + 1]) in (
        f"{flat(left)}+",
        f"{flat(left)}-",
    )
    is_next = left[0].text == right[0].text and any(t.is_sign("+", "-") for t in (*left, *old))
    return (is_repeated or is_next) and has_sign(right, "+", "-")


def _is_standard(left: Tokens) -> bool:
    """``log(x) = ...`` says something of the logarithm, and does not define it."""
    return left[0].text in ("log", "ln", "exp", "sin", "cos", "det", "tr", "sqrt")
