"""Pages from templates. Everything is escaped, except our own Markdown and mathematics."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import jinja2
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin

from autograder.text import plural


# The caches are large enough for most of what the pools of one assignment hold.
@lru_cache(maxsize=8192)
def _mathml(tex: str) -> str:
    return convert(tex)


def _mathematics(tex: str, options: dict[str, Any]) -> str:
    return _mathml(tex)


_markdown = (
    MarkdownIt("zero")
    .enable(["table", "list", "emphasis", "backticks", "fence", "escape"])
    .use(dollarmath_plugin, renderer=_mathematics)
)


@lru_cache(maxsize=4096)
def markdown(text: str) -> Markup:
    """For an author's text only, never a student's."""
    return Markup(_markdown.render(text))


@lru_cache(maxsize=8192)
def inline(text: str) -> Markup:
    """For an author's text only, never a student's."""
    return Markup(_markdown.renderInline(text)) if set(text) & set("$`*") else escape(text)


def with_code(message: str) -> Markup:
    """A message, which may quote a student, with `code` set apart."""
    parts = escape(message).split("`")
    if len(parts) % 2 == 0:
        return escape(message)
    return Markup("".join(f"<code>{p}</code>" if at % 2 else p for at, p in enumerate(parts)))


templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.filters.update(markdown=markdown, inline=inline, with_code=with_code, counted=plural)
