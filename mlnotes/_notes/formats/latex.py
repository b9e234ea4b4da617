"""LaTeX."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Any

from pylatexenc import latexwalker as walker

from ..passages import MATH_ENVIRONMENTS, Passage

_HEADINGS = ("chapter", "section", "subsection")
_LEFT_ALONE = ("verbatim", "lstlisting", "minted", "comment", "tikzpicture", "Verbatim")
_DEFINING = ("newcommand", "renewcommand", "providecommand", "DeclareMathOperator", "url")
_INCLUDING = re.compile(r"\\(input|include|usepackage)(?:\[[^][]*\])?\{([\w ,./-]{1,200})\}")


def passages(text: str) -> Iterator[Passage]:
    yield Passage("macros", text, 1)
    starts = [0, *(place + 1 for place, sign in enumerate(text) if sign == "\n")]
    for kind, place, words in _parts(walker.LatexWalker(text).get_latex_nodes()[0], text):
        yield Passage(kind, words, bisect_right(starts, place))


def included_names(text: str) -> Iterator[str]:
    """The files that a preamble may take its macros from."""
    preamble = re.sub(r"(?<!\\)%.*", "", text).partition(r"\begin{document}")[0]
    for command, names in _INCLUDING.findall(preamble):
        suffix = ".sty" if command == "usepackage" else ".tex"
        yield from (name.strip().removesuffix(suffix) + suffix for name in names.split(","))


def _parts(nodes: Iterable[Any], text: str) -> Iterator[tuple[Any, int, str]]:
    for node in filter(None, nodes):
        source = text[node.pos : node.pos + node.len]
        if isinstance(node, walker.LatexCharsNode):
            yield "prose", node.pos, node.chars
        elif isinstance(node, walker.LatexCommentNode):
            yield "comment", node.pos, node.comment
        elif isinstance(node, walker.LatexMathNode):
            opening, closing = node.delimiters
            yield node.displaytype, node.pos, source[len(opening) : -len(closing)]
        elif isinstance(node, walker.LatexEnvironmentNode):
            if node.environmentname.rstrip("*") in MATH_ENVIRONMENTS:
                yield "display", node.pos, source
            elif node.environmentname not in _LEFT_ALONE:
                yield from _parts(node.nodelist, text)
        elif isinstance(node, walker.LatexGroupNode):
            yield from _parts(node.nodelist, text)
        elif isinstance(node, walker.LatexMacroNode) and node.macroname in _HEADINGS:
            yield "heading", node.pos, ""
        elif isinstance(node, walker.LatexMacroNode) and node.macroname not in _DEFINING:
            yield from _parts(node.nodeargd.argnlist if node.nodeargd else (), text)
