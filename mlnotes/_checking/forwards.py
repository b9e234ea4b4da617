"""Judge the value that a person's code computes: a layer's result, or the loss."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from .._language.model import Model
from .._numeric.point import Array, Graph, Point, largest
from .._numeric.rounding import is_saturated
from .._numeric.work import TooLargeError
from .comparison import NoValueError
from .counterexamples import shown_inputs
from .diagnosis.layers import other_models
from .judge import Judge
from .report import Counterexample, Finding, Kind, Verdict

Value = Callable[[Point], Array]
_POINTS = 8
_LARGE = 1000.0  # a logit whose exponential overflows


def judge_value(judge: Judge, name: str, value: Value, what: str, tolerance: float) -> Verdict:
    """``what`` says where the value came from."""
    points = calm_points(judge)
    try:
        wrong = [point for point in points if not _agrees(value(point), point[name], tolerance)]
    except NoValueError as error:
        return Verdict(name, "incorrect", (Finding(name, "other", str(error)),))
    except TooLargeError as error:
        return Verdict(name, "inconclusive", (Finding(name, "other", str(error)),))
    if not points:
        return Verdict(
            name, "inconclusive", (Finding(name, "other", "No inputs were found to try it on."),)
        )
    if not wrong:
        return Verdict(name, "correct", remarks=(f"{what} agrees with the model.",))
    kind, cause = next(_causes(judge.model, name, value, points), ("other", ""))
    simple = judge.sampler.draw_simple()
    shown = simple if simple and _shows(simple, name, value, tolerance) else wrong[0]
    example = Counterexample(shown_inputs(shown, [name]), value(shown), shown[name])
    return Verdict(
        name,
        "incorrect",
        (Finding(name, kind, f"{what} is not the model's {name}. {cause}".strip()),),
        example,
    )


def calm_points(judge: Judge) -> list[Point]:
    points = (probe.point for probe in islice(judge.ordinary(), 3 * _POINTS))
    return list(islice((p for p in points if not (p.region.is_far or is_saturated(p))), _POINTS))


def _agrees(got: Array, expected: Array, tolerance: float = 0.0) -> bool:
    got = got.reshape(expected.shape) if got.size == 1 == expected.size else got
    allowed = max(tolerance, 1e-9, 100 * float(np.finfo(got.dtype).eps))
    return got.shape == expected.shape and largest(got - expected) <= allowed * max(
        largest(expected), 1e-3
    )


def _shows(point: Point, name: str, value: Value, tolerance: float) -> bool:
    try:
        return not _agrees(value(point), point[name], tolerance)
    except (NoValueError, TooLargeError):
        return False


def _causes(
    model: Model, name: str, value: Value, points: list[Point]
) -> Iterator[tuple[Kind, str]]:
    got = [value(point) for point in points]
    first, expected = got[0], points[0][name]
    if first.shape != expected.shape and (first.size, expected.size) != (1, 1):
        yield "other", f"Its shape is {first.shape} where it should be {expected.shape}."
    for kind, words, other in other_models(model):
        graph = Graph(other, [name])
        if all(
            _agrees(own, Point(graph, p.inputs)[name]) for own, p in zip(got, points, strict=True)
        ):
            yield kind, words
    if all(_agrees(-own, point[name]) for own, point in zip(got, points, strict=True)):
        yield "sign", "It has the wrong sign."


def overflows(judge: Judge, value: Value) -> bool:
    """Whether an exponential in it overflows at large logits, and spoils the result."""
    logits = [
        node.args[0]
        for node in judge.graph.order
        if node.op in ("softmax", "log_softmax", "logsumexp", "exp")
    ]
    has_sum = any(
        node.op != "exp" and (node.operation.saturates or node.op == "sum")
        for node in judge.graph.order
    )
    point = next(iter(calm_points(judge)), None) if logits and has_sum else None
    for _ in range(12):
        if (
            point is None
            or max(largest(point.value(z)[point.value(z) > -1e7]) for z in logits) > _LARGE
        ):
            break
        point = judge.sampler.vary(point, lambda x: 4 * x)
    for signed in (point, judge.sampler.vary(point, np.negative)) if point else ():
        faults: list[str] = []
        try:
            with np.errstate(over="call", call=lambda fault, _, seen=faults: seen.append(fault)):
                is_finite = np.isfinite(value(signed)).all()
        except (NoValueError, TooLargeError):
            continue
        if faults and not is_finite:
            return True
    return False
