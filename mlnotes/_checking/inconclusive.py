"""Why a check may end without a verdict, and what the reader can do about it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from .._language import tree
from .._language.limits import MAX_ENTRIES
from .._language.model import Assumption, Model
from .._language.text import to_text
from .._language.tree import Expr
from .._numeric.branches import Branches
from .._numeric.point import Graph
from .._numeric.sampling import Sampler
from .._numeric.work import TooLargeError
from .proofs import scalars
from .proofs.budget import Budget

_NAME_THE_SIZES = "Give the sizes names, such as (K, D), in place of numbers."


def too_large(error: TooLargeError) -> str:
    return f"{error} {_NAME_THE_SIZES}"


def shrunk(sizes: Sequence[int]) -> str:
    return (
        f"A check holds at most {MAX_ENTRIES:,} entries, so smaller sizes stood in for "
        f"{' and '.join(map(str, sizes))}."
    )


def fails_when_shrunk(sizes: Sequence[int]) -> str:
    return (
        f"{shrunk(sizes)} At those it fails, which may not be so at the sizes you wrote. "
        f"{_NAME_THE_SIZES}"
    )


def no_domain(sampler: Sampler) -> str:
    obstacle, names = sampler.obstacle, sampler.model.names
    if obstacle is None:
        return "No sizes were found that meet the model's assumptions, and are small enough to try."
    if isinstance(obstacle, Assumption):
        left, right = (to_text(side, names) for side in (obstacle.left, obstacle.right))
        return (
            f"No inputs were found at which {left} {obstacle.relation} {right} (line "
            f"{obstacle.line}) holds with the rest of the model. Do its assumptions conflict?"
        )
    if obstacle.op in ("inv", "logdet"):
        matrix = to_text(obstacle.args[0], names)
        return f"{matrix} is singular at every input that was tried, so it has no inverse."
    return (
        f"No inputs were found at which {to_text(obstacle, names)} is finite. "
        "If an input has to be positive, or of some other kind, declare it so."
    )


def on_a_cusp(root: Expr, model: Model) -> str:
    return (
        f"{to_text(root, model.names)} is 0 at some inputs, and there the chain rule gives "
        "0/0. Add a small constant under the root, as in sqrt(u + 1e-8)."
    )


def untested_branch(branches: Branches) -> str:
    """Words for a side of a kink that was never tested, unless all such are proved to be empty."""
    model, budget = branches.graph.model, Budget()
    if branches.untested:
        model = replace(model, assumptions=(*model.assumptions, *_needs(branches.graph)))
    for side in branches.untested:
        if not scalars.prove(model, side.greater, "<=", side.lesser, budget):
            return (
                f"It holds at every input that could be tested, but none had "
                f"{side.text(model.names)}. If that cannot happen, add a line to the model "
                "that says so, as in 0 < p < 1."
            )
    return ""


def _needs(graph: Graph) -> Iterator[Assumption]:
    """What must hold for the model to be defined at all."""
    for node in graph.order:
        if node.operation.domain:
            yield Assumption(
                tree.number(0),
                "<" if node.operation.domain == "positive" else "<=",
                node.args[0],
                0,
            )
