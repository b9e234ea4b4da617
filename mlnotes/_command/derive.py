"""``mlnotes derive``: print the steps, as text, LaTeX or NumPy code."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Callable

from .._derivation import Derivation, derive
from .files import text_of

FORMATS: dict[str, Callable[[Derivation], str]] = {
    "text": str,
    "latex": Derivation.latex,
    "numpy": Derivation.numpy_source,
}


def run(options: Namespace) -> bool:
    derivation = derive(
        text_of(options.model),
        options.names,
        of=options.of,
        order=options.order,
        upstream=options.upstream,
    )
    report = derivation.check()
    if not report:
        print(report, file=sys.stderr)
    if report.status != "incorrect":
        print(FORMATS[options.format](derivation).rstrip())
    return report.status != "incorrect"
