"""Read a person's answer: one formula, or lines of working with chains of `=`."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from string import ascii_lowercase

from .._language import tree
from .._language.arrays import as_array
from .._language.entries import Entries, times
from .._language.errors import ModelError
from .._language.limits import MAX_LINES
from .._language.model import Input, Model
from .._language.notation import notation_of
from .._language.shapes import WHOLE, Shape, present
from .._language.tree import Expr
from .claims import statements_of
from .grammar.syntax import Node
from .grammar.updates import without_updates
from .lexing.tokens import Token, Tokens, outside_brackets, span_of, split
from .meaning.derivatives import OWN_LINE, read_derivative
from .meaning.expressions import read, read_expression
from .meaning.readings import Reading
from .meaning.size_terms import size_from
from .model.targets import Target, indices_in, read_target
from .model.variables import variables_in
from .naming.recognising import Recogniser
from .naming.symbols import gather
from .scope import Scope
from .sides import as_typed, lowered, parse_side, read_parts
from .sketch import Sketch, sketch_of
from .source import ShapeMismatch


@dataclass(frozen=True)
class Side:
    line: int
    expr: Expr | None  # None if its shapes do not fit
    sketch: Sketch | None = None  # the same without shapes, for the diagnosis to repair
    as_typed: Expr | None = None  # with its indices
    misfit: str = ""


@dataclass(frozen=True)
class Chain:
    """Sides that are each said to be the derivative ``subject`` or, if there is none, the first."""

    subject: Expr | None
    sides: tuple[Side, ...]
    left: Expr | None = None  # as typed
    stand_in: str = ""  # the name by which later lines refer to this one
    truth: Expr | None = None  # what that name would be if this line were right


@dataclass(frozen=True)
class Working:
    model: Model  # with a definition for each formula that is differentiated
    chains: tuple[Chain, ...]
    notes: tuple[str, ...]  # on how the text was read


def read_working(model: Model, text: str, asked: Expr | None = None) -> Working:
    """``asked`` is the derivative that is wanted. Shapes that do not fit raise no error."""
    scope = Scope(model, "answer")
    scope.asked = asked.name if asked else ""
    statements = without_updates(statements_of(scope, text, "answer"), scope.has)
    signs = [
        token for each in statements for _, token in outside_brackets(each) if token.is_sign("=")
    ]
    if len(signs) > MAX_LINES:
        raise signs[MAX_LINES].span.error(f"This has too many steps: the limit is {MAX_LINES}.")
    is_single = len(statements) == 1 == len(signs) and signs[0] is not statements[0][0]
    reader = _Reader(scope, asked, is_single=is_single)
    for statement in statements:
        reader.add(statement, is_last=statement is statements[-1])
    return Working(
        replace(scope.model, inputs=model.inputs), tuple(reader.chains), tuple(scope.notes)
    )


@dataclass(frozen=True)
class Answer:
    expr: Expr
    notes: tuple[str, ...]


def read_answer(model: Model, text: str) -> Answer:
    """The last formula in the text. Operands that do not fit raise `ShapeMismatch`."""
    working = read_working(model, text)
    last = working.chains[-1].sides[-1]
    if last.expr is None:
        raise ShapeMismatch(last.misfit, last.line, 1)
    return Answer(last.expr, working.notes)


class _Reader:
    def __init__(self, scope: Scope, asked: Expr | None, is_single: bool) -> None:
        self.scope, self.asked, self.is_single = scope, asked, is_single
        self.chains: list[Chain] = []
        self._last: Reading | None = None  # the side that was read last, if its shapes fit

    def add(self, statement: Tokens, is_last: bool) -> None:
        scope = self.scope
        is_call = statement[0].text == "where" and any(t.is_sign("(") for t in statement[1:2])
        if statement[0].text in ("where", "return") and not is_call:
            statement = statement[1:] or statement
        signs = [token for _, token in outside_brackets(statement) if token.is_sign("=")]
        parts = list(zip(split(statement, "="), [None, *signs], strict=True))
        parts = parts[1:] if signs and not parts[0][0] else parts
        for tokens, sign in parts:
            if not tokens:
                parse_side(scope, tokens, sign)  # which says that nothing follows the sign
        if len(parts) == 1 and not is_last:
            raise span_of(statement).error(
                "Say what this line is, as in `dz = ...` or `delta = ...`."
            )
        if signs and not is_last and len(variables := variables_in(parts[0][0])) > 1:
            self._name_several(variables, parts[1][0], signs[0])
            return
        scope.ranges.start_statement()
        own = self._own_name(parts[0][0], parts[1][0]) if parts[1:] else None
        for letter in own.letters if own else ():
            scope.ranges.make_free(letter)
        parts = parts[bool(own) :]
        left = self._left(parts[0][0], is_labelled=bool(own)) if parts[1:] else None
        subject = self._subject(left) if left else None
        is_answer = is_last and not any(chain.subject is self.asked for chain in self.chains)
        if self.is_single and left and (subject or not scope.ranges.picks):
            subject = self.asked or subject  # whatever a lone label says, this is the answer
        elif subject is None and is_answer and left is None:
            subject = self.asked
        if left is not None and subject is None:
            self._add_equation(left, parts)
        else:
            is_label = self.is_single and not own and _is_label(parts[0][0])
            self._add_chain(subject, left, parts[1:] if left or is_label else parts)
        if own:
            self._name(own)

    def _name_several(self, variables: Tokens, right: Tokens, sign: Token) -> None:
        """As in ``N, D = x.shape``."""
        scope = self.scope
        for variable, term in read_parts(scope, variables, right, sign):
            name = variable.text
            if not scope.has(name) or name in scope.own:
                scope.vocabulary.add(name, notation_of(name))
                scope.own[name] = term
            elif (size := size_from(scope, term)) is None or size != size_from(
                scope, scope.value(name, variable.span)
            ):
                raise variable.span.error(
                    f"The model means something else by `{name}`. Choose another name."
                )

    def _own_name(self, left: Tokens, right: Tokens) -> Target | None:
        """A name of the writer's own, if the left side is neither the model's nor a derivative."""
        scope, target = self.scope, None
        with suppress(ModelError):
            target = read_target(left, indices_in(scope, left, right))
        if target is None or target.parameters is not None or left[0].kind != "name":
            return None
        found = Recogniser(scope, set(target.letters)).known(gather(left, 0)[0])
        if found:
            return target if found.name in scope.own else None
        with suppress(ModelError):
            return None if parse_side(scope, left).kind == "derivative" else target
        return target

    def _left(self, tokens: Tokens, is_labelled: bool) -> Reading | None:
        """The first side, if it is a derivative or something of the model's to be checked."""
        scope = self.scope
        scope.ranges.is_open = not is_labelled
        try:
            node = parse_side(scope, tokens)
            if node.kind == "derivative":
                return read_derivative(scope, node, read, is_subject=True)
            term = read_expression(scope, node)
            expr = scope.fitted(term)
            is_stated = (expr.args[0] if expr.op == "entry" else expr).op in ("name", "grad")
            return term if is_stated and (not is_labelled or expr.op == "grad") else None
        except ShapeMismatch:
            return None
        except ModelError:
            if self.is_single and _is_label(tokens):
                return None
            raise
        finally:
            scope.ranges.is_open = False

    def _subject(self, left: Reading) -> Expr | None:
        """The derivative, if the left side is all of it: whole, or as one typical entry."""
        expr = self.scope.fitted(left)
        indices = [index for index in present(expr.indices) if index is not WHOLE]
        whole = expr.args[0] if expr.op in ("entry", "T") else expr
        is_typical = len(set(indices)) == len(
            indices
        ) and self.scope.ranges.picks.keys().isdisjoint(indices)
        return whole if whole.op == "grad" and is_typical else None

    def _add_equation(self, left: Reading, parts: list[tuple[Tokens, Token | None]]) -> None:
        expr = lowered(self.scope, left, self.scope.ranges.free)
        first = Side(parts[0][0][0].span.line, expr, sketch_of(expr), left.expr)
        self.chains.append(
            Chain(None, (first, *(self._side(*part, expr.shape) for part in parts[1:])))
        )

    def _add_chain(
        self, subject: Expr | None, left: Reading | None, parts: list[tuple[Tokens, Token | None]]
    ) -> None:
        shown = left.expr if left else None
        is_turned = shown is not None and (
            shown.op == "T" or (shown.indices[:1] == (WHOLE,) and len(shown.indices) == 2)
        )
        shape = subject.shape[:: -1 if is_turned else 1] if subject else None
        sides = [self._side(*part, shape, is_bare=left is None) for part in parts]
        sides = (
            [_changed(side, lambda expr: tree.build("T", expr)) for side in sides]
            if is_turned
            else sides
        )
        chain = Chain(subject, tuple(sides), shown)
        if subject is not None and left is not None:
            chain = self._referable(chain, subject, left)
        self.chains.append(chain)

    def _referable(self, chain: Chain, subject: Expr, left: Reading) -> Chain:
        """Later lines that name this derivative mean this line."""
        scope, last = self.scope, chain.sides[-1].expr
        name, truth, derivative = (
            f"{subject.name}{OWN_LINE}{len(self.chains)}",
            subject,
            left.derivative,
        )
        if subject.of and last is not None and last.shape != subject.shape:
            own = scope.shape(subject.name)
            if own * 2 != subject.shape or last.shape not in (own, ()):
                scope.note(
                    f"Line {chain.sides[0].line} stands for a larger array, and was not judged."
                )
                scope.own_lines[subject] = scope.of(last, left.span, *filter(None, [self._last]))
                return replace(chain, subject=None)
            # For a function that works entry by entry, people give only the diagonal.
            letters = ascii_lowercase[: len(own)]
            truth, derivative = (
                tree.build("einsum", subject, pattern=f"{letters * 2}->{letters}"),
                None,
            )
            chain = replace(
                chain, sides=tuple(_changed(s, lambda e: _on_diagonal(e, own)) for s in chain.sides)
            )
        scope.inputs[name] = Input(truth.shape)
        scope.own_lines[subject] = replace(scope.value(name, left.span), derivative=derivative)
        return replace(chain, stand_in=name, truth=truth)

    def _side(
        self, tokens: Tokens, sign: Token | None, shape: Shape | None, is_bare: bool = False
    ) -> Side:
        scope = self.scope
        node, self._last = parse_side(scope, tokens, sign), None
        size = shape[0] if shape and len(shape) == 2 and shape[0] == shape[1] else None
        scope.ranges.is_open = is_bare and shape is not None and not scope.ranges.free
        try:
            term = read_expression(scope, node, size)
            if scope.ranges.is_open:
                self._order_indices(term, shape or ())
            expr = lowered(scope, term, scope.ranges.free, shape)
        except ShapeMismatch as error:
            return Side(node.span.line, None, self._sketch(node), misfit=str(error))
        finally:
            scope.ranges.is_open = False
        self._last = replace(term, expr=expr, is_row=term.is_row and not scope.ranges.free)
        is_as_read = _is_plain(term.sketch) and expr.shape == term.shape
        return Side(
            node.span.line,
            expr,
            term.sketch if is_as_read else sketch_of(expr),
            as_typed(scope, term, expr),
        )

    def _order_indices(self, term: Reading, shape: Shape) -> None:
        """With no left side, only their sizes say which index is which."""
        ranges = self.scope.ranges
        sizes = [ranges.size(index) for index in ranges.free]
        if any(shape.count(size or 0) != 1 or sizes.count(size) != 1 for size in sizes):
            letters = "".join(index.letter for index in ranges.free)
            raise term.span.error(
                f"Say on the left which entry this is, as in `dL/dw_{letters} = ...`, or sum over "
                f"an index, as in `sum_{letters[-1]}`."
            )
        ranges.free.sort(key=lambda index: shape.index(ranges.size(index) or 0))

    def _sketch(self, node: Node) -> Sketch | None:
        scope = self.scope
        scope.lenient = True
        try:
            sketch = read_expression(scope, node).sketch
            return sketch if _is_plain(sketch) else None
        except ShapeMismatch:
            return None
        finally:
            scope.lenient = False

    def _name(self, target: Target) -> None:
        scope, last = self.scope, self.chains[-1].sides[-1]
        known = [
            n for n in scope.vocabulary.matches(target.name, target.notation) if n in scope.own
        ]
        name = known[0] if known else scope.vocabulary.fresh(target.name, target.notation)
        scope.vocabulary.add(name, target.notation)
        if self._last is None or last.expr is None:
            scope.own[name] = replace(
                scope.number(0, target.span), expr=None, sketch=last.sketch or Sketch("entry")
            )
            return
        scope.own[name] = replace(self._last, sketch=last.sketch or sketch_of(last.expr))
        if self.chains[-1].left is None and not target.letters:
            self.chains[-1] = replace(self.chains[-1], left=tree.name(name, last.expr.shape))


def _is_label(tokens: Tokens) -> bool:
    """Whether it could be a name for the answer, and so need not be a formula."""
    is_plain = (t.kind != "sign" or t.text in "/^()_{}∂∇'" or t.text == "frac" for t in tokens)
    return all(is_plain) and tokens[0].kind != "number"


def _is_plain(sketch: Sketch) -> bool:
    return sketch.op != "entry" and all(map(_is_plain, sketch.args))


def _changed(side: Side, change: Callable[[Expr], Expr]) -> Side:
    expr = side.expr and change(side.expr)
    return replace(side, expr=expr, sketch=sketch_of(expr) if expr else None)


def _on_diagonal(expr: Expr, shape: Shape) -> Expr:
    """The Jacobian that has these slopes on its diagonal."""
    if expr.shape not in (shape, ()):
        return expr
    entries = Entries()
    at = entries.free_indices(shape * 2)
    rows, columns = at[: len(shape)], at[len(shape) :]
    deltas = [tree.delta(present(pair)) for pair in zip(rows, columns, strict=True) if all(pair)]
    return as_array(reduce(times, [*deltas, entries.entry(expr, rows, present(at))]), at)
