"""Load a page once for all the numbered references to it. Sphinx would load it for each."""

from __future__ import annotations

from functools import cache
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.domains.std import StandardDomain
from sphinx.environment import BuildEnvironment
from sphinx.util.typing import ExtensionMetadata


class LoadingOnce:
    """The environment, for one who only looks at pages, and so may share them."""

    def __init__(self, env: BuildEnvironment) -> None:
        self.env, self.get_doctree = env, cache(env.get_doctree)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.env, name)


def share_pages(app: Sphinx, builder: object) -> None:
    domain, env = app.env.domains.standard_domain, LoadingOnce(app.env)

    def resolve(_: BuildEnvironment, *arguments: Any) -> nodes.Element | None:
        return StandardDomain._resolve_numref_xref(domain, env, *arguments)  # type: ignore[arg-type]

    domain._resolve_numref_xref = resolve  # type: ignore[method-assign,assignment]


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("write-started", share_pages)
    return {"parallel_read_safe": True}
