"""Compare an answer with the true derivative: at ordinary points, in corners, on every branch."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice, takewhile

import numpy as np

from .._language import tree
from .._language.model import Model
from .._language.tree import Expr
from .._numeric.branches import Branches, kinks, soft_kinks
from .._numeric.corners import corners
from .._numeric.differences import FiniteDifferences
from .._numeric.point import Graph, Point
from .._numeric.rounding import is_saturated
from .._numeric.sampling import Sampler
from .._numeric.work import TooLargeError
from . import inconclusive
from .comparison import Answer, Comparison, NoValueError, Result
from .report import Status

# How large the inputs of successive points are. The smallest serve if the others saturate.
SPREADS = (1.0, 1.5, 0.5, 1.0, 4.0, 1.0, 0.2, 2.5, 1.0, 10.0, 0.5, 0.05) * 4
_ENOUGH = 3  # ordinary points, below which agreement says too little
_LONGEST, _ROOM = 1_031, 60_000  # of a large axis, and the entries that it may add

# The work that one answer may take at each stage.
_ORDINARY_WORK, _CORNER_WORK, _BRANCH_WORK = 40_000, 40_000, 25_000

_NOT_FINITE = "The answer is NaN or infinite at inputs where the gradient is finite."


@dataclass(frozen=True)
class Outcome:
    status: Status
    reason: str = ""  # for an inconclusive outcome, or an answer with no finite value
    witness: FiniteDifferences | None = None  # where an incorrect answer failed


class Judge:
    """Draws points as they are needed, and shares them among the answers about one model.

    ``names`` are those whose derivatives will be wanted, ``mentioned`` any others that the
    answers use, and ``parts`` those of all the answers.
    """

    def __init__(
        self,
        model: Model,
        names: Iterable[str],
        seed: int,
        mentioned: Iterable[str] = (),
        parts: Sequence[Expr] = (),
    ) -> None:
        self.model = model
        self.names = list(names)
        self.graph = Graph(model, [model.output, *self.names, *mentioned])
        self.sampler = Sampler(self.graph, seed, parts)
        self._ordinary: list[FiniteDifferences | None] = []
        self._corners: list[FiniteDifferences] = []
        self._more_corners = corners(self.sampler, _LONGEST, _ROOM)

    def probe(self, point: Point) -> FiniteDifferences:
        return FiniteDifferences(point, self.names, int(self.sampler.rng.integers(2**32)))

    def ordinary(self) -> Iterator[FiniteDifferences]:
        for k, spread in enumerate(SPREADS):
            if k == len(self._ordinary):
                if k >= 6 and not any(self._ordinary):
                    return
                point = self.sampler.draw(spread)
                if point and k % 2 and point.has_tie():  # where a maximum has no derivative
                    untied = self.sampler.vary(point, np.abs)
                    point = untied if untied.is_in_domain() else point
                self._ordinary.append(self.probe(point) if point else None)
            if probe := self._ordinary[k]:
                yield probe

    def _in_corners(self) -> Iterator[FiniteDifferences]:
        for k in count():
            if k == len(self._corners):
                if (point := next(self._more_corners, None)) is None:
                    return
                self._corners.append(self.probe(point))
            yield self._corners[k]

    def comparison(self, answer: Answer) -> Comparison:
        own = [node for node in tree.nodes(*answer.parts) if node not in self.graph.owner]
        roots = (node for node in self.graph.order if node.op in ("sqrt", "**"))
        hard, soft = kinks([*self.graph.order, *own]), soft_kinks([*roots, *own])
        return Comparison(answer, self.names, Branches(self.sampler, hard, soft))

    def decide(self, answer: Answer) -> Outcome:
        """The verdict on a person's answer, which may be wrong in one small place alone."""
        comparison = self.comparison(answer)
        branches, work = comparison.branches, self.graph.work
        outcome = self._at_ordinary_points(comparison, 16 if branches.hard else 8)
        if outcome.status != "correct":
            return outcome
        points = branches.points(work.allow(_BRANCH_WORK), every_cell=True)
        if fault := self._first_fault(comparison, map(self.probe, points)):
            return fault
        allowance = work.allow(_CORNER_WORK)
        if fault := self._first_fault(
            comparison, takewhile(lambda _: allowance, self._in_corners())
        ):
            return fault
        if reason := inconclusive.untested_branch(branches):
            return Outcome("inconclusive", self._on_a_cusp(comparison) or reason)
        return outcome

    def decide_quickly(self, answer: Answer, points: int) -> Outcome:
        """For a derived formula: a wrong rule shows at almost any point on its branch."""
        comparison = self.comparison(answer)
        outcome = self._at_ordinary_points(comparison, points)
        if outcome.status != "correct" or not comparison.branches.untested:
            return outcome
        others = comparison.branches.points(self.graph.work.allow(_BRANCH_WORK), every_cell=False)
        return self._first_fault(comparison, map(self.probe, others)) or outcome

    def _at_ordinary_points(self, comparison: Comparison, wanted: int) -> Outcome:
        """``wanted`` points must agree, or fewer if each takes much work."""
        seen: Counter[str] = Counter()
        undefined, allowance = None, self.graph.work.allow(_ORDINARY_WORK)
        spare = self.graph.work.allow(3 * _ORDINARY_WORK)
        for probe in self.ordinary():
            try:
                result, fault = self._try(comparison, probe)
            except TooLargeError as error:
                return Outcome("inconclusive", inconclusive.too_large(error))
            if fault:
                return fault
            if result == "undefined":
                undefined = undefined or Outcome("incorrect", _NOT_FINITE, probe)
            seen["far " * probe.point.region.is_far + result] += 1
            agreeing = seen["agrees"] + seen["far agrees"]
            if seen["agrees"] >= _ENOUGH and (agreeing >= wanted or not allowance):
                break
            if seen["zero"] >= 2 * wanted or (not spare and seen.total() >= 2 * _ENOUGH):
                break
        unclear = seen["unresolved"] + seen["erratic"] + seen["undefined"] + seen["cusp"]
        if seen["agrees"] >= max(_ENOUGH, seen["erratic"]):
            return Outcome("correct")
        if seen["zero"] >= _ENOUGH * (1 + unclear):
            return Outcome("correct")
        if undefined and not seen["agrees"] + seen["zero"]:
            return undefined
        return Outcome("inconclusive", self._on_a_cusp(comparison) or self._why_not(seen))

    def _first_fault(
        self, comparison: Comparison, probes: Iterable[FiniteDifferences]
    ) -> Outcome | None:
        for probe in probes:
            try:
                if fault := self._try(comparison, probe)[1]:
                    return fault
            except TooLargeError:
                continue
        return None

    def _try(
        self, comparison: Comparison, probe: FiniteDifferences
    ) -> tuple[Result, Outcome | None]:
        """The result at one point and, if that settles it, the outcome."""
        point = probe.point
        try:
            result = comparison.at(probe)
        except NoValueError as error:
            is_overflow = isinstance(error.__cause__, ArithmeticError | np.linalg.LinAlgError)
            if is_overflow and _may_overflow(point):
                return "erratic", None
            return "differs", Outcome("incorrect", str(error), probe)
        if result == "differs" and point.region.is_far and self._takes_differences(comparison):
            return "erratic", None
        if result == "differs":
            return result, Outcome("incorrect", witness=probe)
        if result == "undefined" and not _may_overflow(point):
            return result, Outcome("incorrect", _NOT_FINITE, probe)
        if result in ("agrees", "zero") and not point.region.is_far:
            comparison.branches.note(point)
        return result, None

    def _takes_differences(self, comparison: Comparison) -> bool:
        """Code that measures its slopes has a step of its own, which suits no extreme point."""
        probes = (probe for probe in self.ordinary() if not probe.point.region.is_far)
        return sum(map(comparison.is_noisy, islice(probes, 5))) >= 4

    def _on_a_cusp(self, comparison: Comparison) -> str:
        return inconclusive.on_a_cusp(comparison.cusp, self.model) if comparison.cusp else ""

    def _why_not(self, seen: Counter[str]) -> str:
        if not seen:
            return inconclusive.no_domain(self.sampler)
        if seen["erratic"] > seen["unresolved"]:
            return "The answer's value is swamped by rounding error, or changes from call to call."
        return (
            "The true derivative could not be measured at the inputs tried: the model saturates, "
            "sits on a kink, or is too badly conditioned there."
        )


def _may_overflow(point: Point) -> bool:
    return point.region.is_far or is_saturated(point)
