"""``mlnotes check``: report on each equation in some files."""

from __future__ import annotations

import json
import textwrap
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from .._notes import formats
from .._notes.formats.latex import included_names
from .._notes.passages import Passage
from .._notes.walking import check_notes
from .files import text_of

_STATUSES = ("proved", "checked", "wrong", "definition", "skipped")


def run(options: Namespace) -> bool:
    # Every file is read first, so that a missing one is not found out after a long wait.
    shared = [macros for path in options.macros for macros in _macros_of(path, set())]
    documents = {path: [*shared, *_passages(path)] for path in options.files}
    found = []
    for path, passages in documents.items():
        for line, status, message, _ in check_notes(passages):
            found.append({"file": str(path), "line": line, "status": status, "message": message})
            if not options.json and (message or options.all):
                first, _, rest = message.partition("\n")
                print(f"{path}:{line}: {status}{': ' if first else ''}{first}", flush=True)
                print(textwrap.indent(rest, "    "), end="\n" * bool(rest))
    counts = Counter(each["status"] for each in found)
    if options.json:
        print(json.dumps(found, indent=1))
    else:
        print(
            ", ".join(
                f"{counts[s]} {s}{'s' * (s == 'definition' and counts[s] != 1)}" for s in _STATUSES
            )
        )
    return not counts["wrong"]


def _passages(path: Path) -> list[Passage]:
    text = text_of(path)
    own = formats.passages(path, text)
    return [*(_included_macros(path, text, set()) if path.suffix.lower() == ".tex" else ()), *own]


def _macros_of(path: Path, seen: set[Path]) -> list[Passage]:
    """Those of the files that it includes, and then its own, which may replace them."""
    text = text_of(path)
    return [*_included_macros(path, text, seen), Passage("macros", text, 1)]


def _included_macros(path: Path, text: str, seen: set[Path]) -> Iterator[Passage]:
    seen.add(path.resolve())
    for name in included_names(text):
        if (other := path.parent / name).is_file() and other.resolve() not in seen:
            yield from _macros_of(other, seen)
