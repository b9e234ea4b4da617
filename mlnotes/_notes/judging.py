"""Decide on one link of a chain. A false alarm is the worst outcome, so doubt means "skipped"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from .._language import tree
from .._language.errors import ModelError
from .._language.model import Model
from .._language.notation import key
from .._language.shapes import Shape
from .._language.tree import Expr
from .._numeric.work import TooLargeError
from .._parse import ShapeMismatch
from .._parse.lexing.tokens import Token, Tokens
from .blaming import blamed, lacks_a_transpose
from .contexts import Context, Fact, contexts
from .knowledge import Knowledge
from .layouts import layout_of
from .reach import has_differential, has_product_after_slash, with_short_reach
from .readings import Link, assumptions, conventions, in_case, inputs_of, links_in, with_means
from .rows import Case
from .second_guesses import fits_only_entrywise, matrix_read_as_number, undeclared_bias, vanishes
from .stand_ins import with_stand_ins
from .verdicts import HOLDS, Judgement, skipped, unread

_NO_PATH = "Nothing that could be read says how this depends on"
_RESTS_ON = "It rests on"
_TRANSPOSE = "The right side has a transpose too few or too many."
_NO_FIT = "No shapes were found at which its matrix products fit. A comment can declare them."
_EFFORT = 0.15  # of the search that one claim gets, since a chapter has a hundred


class Equation(NamedTuple):
    tokens: Tokens  # two sides, and the sign between them
    is_step: bool  # the author has derived the right side from the left
    case: Case = ""


def judge(knowledge: Knowledge, equation: Equation) -> Judgement:
    """With all that the notes have said or, where that cannot be read, with less."""
    if has_differential(equation.tokens):
        return unread("Differentials are not read, only derivatives.")
    try:
        verdict = _best(knowledge, equation)
        if verdict.status == "wrong" and has_product_after_slash(equation.tokens):
            return skipped("It is unclear how far its / reaches.")
        if verdict.status not in HOLDS and (tokens := with_short_reach(equation.tokens)):
            other = _best(knowledge, equation._replace(tokens=tokens))
            return other if other.status in HOLDS or verdict.status == "skipped" else verdict
        return verdict
    except TooLargeError as error:
        return skipped(str(error))


def _best(knowledge: Knowledge, equation: Equation) -> Judgement:
    verdicts = _attempts(knowledge, equation)
    first = next(verdicts)
    if first.status == "wrong":
        return _by_itself(knowledge, equation) or first
    others = (each for each in verdicts if each.status != "skipped")
    return next(others, first) if first.is_unread else first


def _by_itself(knowledge: Knowledge, equation: Equation) -> Judgement | None:
    """∂(yᵀAx)/∂x = Aᵀy is a true rule, even if an earlier example had y depend on x."""
    declared = [fact for fact in knowledge.relevant(equation.tokens) if not fact.is_definition]
    verdict = _judge(knowledge, declared, equation, is_sure=False)
    return verdict if verdict.status in HOLDS and "It holds if" not in verdict.message else None


def _attempts(knowledge: Knowledge, equation: Equation) -> Iterator[Judgement]:
    messages: list[str] = []
    for facts in knowledge.views(equation.tokens):
        # It was read and is false. With its matrices as numbers, AB = BA would be proved.
        if not facts and any(message.startswith(_RESTS_ON) for message in messages):
            continue
        yield (verdict := _judge(knowledge, facts, equation, is_sure=not messages))
        # Fewer facts supply no path, and a fault that stays without any lies in the equation.
        if verdict.message.startswith(_NO_PATH) or messages == [verdict.message]:
            break
        messages.append(verdict.message)
    tokens, meanings = with_stand_ins(equation.tokens)
    for facts in knowledge.views(tokens) if meanings and equation.is_step else ():
        verdict = _judge(knowledge, facts, equation._replace(tokens=tokens), is_sure=False)
        message = re.sub(r"term\d+", lambda name: meanings[name[0]], verdict.message)
        yield verdict._replace(message=message)


def _judge(knowledge: Knowledge, facts: list[Fact], equation: Equation, is_sure: bool) -> Judgement:
    """``is_sure`` says that nothing of the notes or of the equation has been set aside."""
    errors, tried = [], []
    try:
        for context in contexts(facts, equation.tokens, knowledge.kinds):
            tried.append(context)
            try:
                links = list(links_in(context.model, equation.tokens))
            except ShapeMismatch as error:
                errors.append(error)
                continue
            if fits_only_entrywise(links[0], context, [*equation.tokens, *_all_of(facts)]):
                errors.append(ShapeMismatch(_NO_FIT))
                continue
            if bias := undeclared_bias(links[0]):
                return _with_bias(knowledge, [bias, *facts], equation, is_sure)
            if equation.case:
                links = [_in_case(link, equation.case) for link in links]
            links = [with_means(link) for link in links]
            return _decided(knowledge, context, links, equation, is_sure)
    except ModelError as error:
        return skipped([*errors, error][0])
    # Where shapes are guessed, only a side that the author has derived is suspected.
    is_suspect = equation.is_step or (is_sure and not tried[0].guessed)
    if is_suspect and any(lacks_a_transpose(each.model, equation.tokens) for each in tried[:2]):
        return Judgement("wrong", _TRANSPOSE if tried[0].guessed else skipped(errors[0]).message)
    return skipped(errors[0])


def _all_of(facts: list[Fact]) -> list[Token]:
    return [token for fact in facts for token in fact.tokens]


def _with_bias(
    knowledge: Knowledge, facts: list[Fact], equation: Equation, is_sure: bool
) -> Judgement:
    """The first fact is our own guess, so it is named, and nothing is proved."""
    verdict = _judge(knowledge, facts, equation, is_sure)
    if verdict.status not in HOLDS:
        return verdict
    guess = f"With no shape given, this takes {facts[0].tokens[0].text} as a vector."
    return Judgement("checked", f"{verdict.message} {guess}".strip())


def _in_case(link: Link, case: Case) -> Link:
    return link if link.seems_true() else in_case(link, is_diagonal=case == "i = j")


def _where_defined(link: Link) -> Link:
    """Notes seldom say that what stands under a logarithm is positive."""
    if not any(node.operation.domain for node in tree.nodes(link.left, link.right)):
        return link
    positive = (each for each in assumptions(link) if not each.is_restricted)
    return next((each for each in positive if each.probes), link)


def _decided(
    knowledge: Knowledge, context: Context, links: list[Link], equation: Equation, is_sure: bool
) -> Judgement:
    links = links if links[0].probes else [_where_defined(link) for link in links]
    first, guessed = links[0], {n: s for n, s in context.guessed.items() if n in links[0].inputs}
    if not first.probes:
        return unread("No inputs were found at which both sides have a value.")
    if reason := _unconnected(first, context.model):
        return unread(reason)
    if guessed and vanishes(first):
        return _no_shape(min(guessed))
    turned = (each for link in links for each in conventions(link))
    if link := next((link for link in chain(links, turned) if link.seems_true()), None):
        verdict = _confirmed(link, guessed)
        is_telling = verdict.status in HOLDS and not guessed
        return verdict._replace(layout=layout_of(link, equation.tokens)) if is_telling else verdict
    if doubt := _doubt(first, equation.is_step):
        return doubt
    assumed = (_confirmed(each, guessed) for each in assumptions(first) if each.seems_true())
    if found := next((each for each in assumed if each.status in HOLDS), None):
        return found
    is_derived = equation.is_step or bool(_derivatives(first))
    lost = [n for n in first.inputs if (key(n)[0].lower(), key(n)[1]) in knowledge.doubtful]
    # A term or a factor may be hidden in what was not read. A sign or a number will not be.
    is_bold = is_derived and is_sure and not (lost or guessed or _substitutes(first))
    verdict = blamed(first, context.model, is_bold)
    if (
        verdict.status != "wrong"
        and is_derived
        and lacks_a_transpose(context.model, equation.tokens)
    ):
        verdict = Judgement("wrong", _TRANSPOSE)
    if lost and (verdict.status != "wrong" or not (is_derived or _is_plain(verdict, first))):
        return unread(f"{_RESTS_ON} {min(lost)}, whose definition could not be read.")
    if guessed and verdict.status != "wrong":
        return _no_shape(min(guessed))
    return verdict


def _is_plain(verdict: Judgement, link: Link) -> bool:
    """A special matrix may let a transpose move, but hardly puts one sign of a rule wrong."""
    is_long = min(link.left.size, link.right.size) >= 3
    return is_long and bool(re.match(r"A sign is wrong|A [\d/]+ belongs", verdict.message))


def _no_shape(name: str) -> Judgement:
    return unread(f"The shape of {name} is not given. A comment can declare it.")


def _confirmed(link: Link, guessed: Mapping[str, Shape]) -> Judgement:
    """It holds at a few points. Now for the corners, and a proof."""
    for each in chain([link], assumptions(link) if not link.proviso else ()):
        statement = each.statement()
        if each is not link and not each.seems_true():
            continue
        if (fault := statement.fault(seed=0, effort=_EFFORT)) is None:
            shapes = ", ".join(f"{name} as {_in_words(shape)}" for name, shape in guessed.items())
            message = f"It holds if {each.proviso}. " * bool(each.proviso)
            message = (
                message + f"With no shape given, this takes {shapes}." * bool(shapes)
            ).strip()
            is_proved = not guessed and statement.is_proved
            return Judgement("proved" if is_proved else "checked", message)
        if fault.status != "incorrect" or each.proviso.endswith("sums to 1"):
            break
    return skipped("It holds at ordinary inputs, and could not be confirmed at others.")


def _in_words(shape: Shape) -> str:
    if len(shape) == 2:
        return "a square matrix" if shape[0] == shape[1] else "a matrix"
    return "a vector" if len(shape) == 1 else "an array"


def _derivatives(link: Link) -> list[Expr]:
    return [node for node in tree.nodes(link.left, link.right) if node.op == "grad"]


def _substitutes(link: Link) -> bool:
    """Whether a step brings in a defined name, which may have been given a new meaning since."""
    left, right = (link.model.upstream(tree.names_in(side)) for side in (link.left, link.right))
    return not _derivatives(link) and bool((right - left) & link.model.definitions.keys())


def _has_label_as_power(link: Link) -> bool:
    """The k of y^k often numbers an example. Read as a power, it spoils a derivative."""
    nodes = tree.nodes(link.left, link.right, *link.model.definitions.values())
    exponents = {node.args[1].name for node in nodes if node.op == "**"}
    return bool(_derivatives(link)) and bool(exponents & link.inputs & set("ijkl"))


def _unconnected(link: Link, known: Model) -> str:
    """Such a derivative is zero only for all that we know, which could make anything hold."""
    for node in _derivatives(link):
        top = node.of or link.model.output
        is_named = top in known.definitions or _is_only_a_name(top, link.model)
        if is_named and node.name not in link.model.upstream([top]):
            return f"{_NO_PATH} {node.name}."
    return ""


def _is_only_a_name(name: str, model: Model) -> bool:
    while name in model.definitions:
        if model.definitions[name].op != "name":
            return False
        name = model.definitions[name].name
    return True


def _is_property(link: Link) -> bool:
    """AB = BA and f(-x) = f(x) are one slip from a truism, but say something of A or of f."""
    nodes = tree.nodes(link.left, link.right)
    is_bare = all(node.op in ("name", "neg", "T", "@", "unknown") for node in nodes)
    return is_bare and max(link.left.size, link.right.size) <= 3


def _doubt(link: Link, is_step: bool) -> Judgement | None:
    """Why a false equation may be no mistake."""
    model, sides = link.model, (link.left, link.right)
    is_number = any(tree.constant(side) is not None or tree.is_zero(side) for side in sides)
    left, right = (inputs_of(side, model) for side in sides)
    # A derivative that never varies is worked out. One that does may be set to a number.
    is_worked_out = bool(_derivatives(link)) and link.is_constant and not tree.is_zero(link.right)
    if link.relation != "=" or ((is_number or bool(left) > bool(right)) and not is_worked_out):
        return skipped("It does not hold for all inputs, so it is taken as a condition.")
    for node in _derivatives(link):
        behind = model.upstream([node.of or model.output])
        if node.name not in behind and behind & model.inputs.keys():
            return unread(f"What it differentiates is not seen to depend on {node.name}.")
    if not is_step and _is_property(link):
        return skipped("It does not hold for all inputs, so it is taken as a property of some.")
    if name := matrix_read_as_number(link):
        return _no_shape(name)
    if _has_label_as_power(link):
        return skipped("A letter in a superscript may be a label or a power.")
    if extra := (right - left if is_step or _derivatives(link) else right ^ left):
        reason = f"Only one side depends on {min(extra)}, so it is no identity that could be read."
        return unread(reason)
    return None
