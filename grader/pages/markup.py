"""Text, Markdown and LaTeX as HTML that needs no script and no network, whoever wrote them."""

import re
from functools import cache, lru_cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markupsafe import Markup
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from grader.pages.code import highlighted
from grader.submissions.pictures import lift_pictures

LONGEST_FORMULA = 3000
"""The converter is native code that recurses, so this also bounds its stack."""
LONGEST_MARKDOWN = 50_000

_CONVERTER = LatexToMathML(
    macros={"mbox": r"\text{#1}", "argmin": r"\operatorname*{arg\,min}"},
    allow_unreliable_rendering=True,
    fancy_error=False,
)
_DEFINITION = re.compile(r"\\(?:[gex]?def|let|(?:re)?newcommand|providecommand)(?![a-zA-Z])")


@lru_cache(maxsize=4096)
def mathematics(latex: str, display: bool = False) -> Markup:
    """MathML, or the LaTeX as it was typed if it cannot be converted."""
    if len(latex) <= LONGEST_FORMULA and not _DEFINITION.search(latex):
        wanted = latex.encode(errors="replace").decode()
        if r"\tag" in wanted and not wanted.lstrip().startswith(r"\begin{"):
            wanted = rf"\begin{{equation}}{wanted}\end{{equation}}"
        try:
            return Markup(_CONVERTER.convert_with_local_state(wanted, displaystyle=display))
        except LatexError:
            pass
    return Markup('<code class="latex">{}</code>').format(latex)


@lru_cache(maxsize=512)
def markdown(text: str, trusted: bool = False) -> Markup:
    """Only the course's own text is trusted with HTML."""
    text, pictures = lift_pictures(text)
    if len(text) > LONGEST_MARKDOWN and not trusted:
        return Markup('<p class="typed">{}</p>').format(text)
    return Markup(_parser(trusted).render(text, {"pictures": pictures}))


def inline_markdown(text: str) -> Markup:
    return Markup(_parser(False).renderInline(text, {"pictures": {}}))


@lru_cache(maxsize=4096)
def message(text: str) -> Markup:
    """Plain text with `code` in it. Later lines may point at a spot, so they keep their columns."""
    first, _, rest = escape(text.strip()).partition("\n")
    first = re.sub(r"`([^`]+)`", r"<code>\1</code>", first)
    kind = "pointer" if re.search(r"^ *\^|^  ", rest, re.MULTILINE) else "typed"
    return Markup(f'{first}<span class="{kind}">{rest}</span>' if rest else first)


@cache
def _parser(trusted: bool) -> MarkdownIt:
    options = {"html": trusted, "highlight": _fence}
    parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    parser.use(dollarmath_plugin, double_inline=True, allow_labels=False).use(amsmath_plugin)
    parser.add_render_rule("image", _image)
    parser.add_render_rule("math_inline", _inline_math)
    for rule in ("math_inline_double", "math_block", "amsmath"):
        parser.add_render_rule(rule, _display_math)
    return parser


def _fence(source: str, language: str, _attributes: str) -> str:
    return highlighted(source) if language in ("python", "py") else ""


def _inline_math(_renderer: Any, tokens: Any, index: int, *_: Any) -> str:
    return str(mathematics(tokens[index].content))


def _display_math(_renderer: Any, tokens: Any, index: int, *_: Any) -> str:
    return f'<span class="formula">{mathematics(tokens[index].content.strip(), True)}</span>'


def _image(_renderer: Any, tokens: Any, index: int, _options: Any, env: Any) -> str:
    """Only a picture that is in the text itself: any other would be fetched from somewhere."""
    link, label = tokens[index].attrGet("src"), escape(tokens[index].content)
    if link in env["pictures"]:
        return f'<img src="{env["pictures"][link]}" alt="{label}">'
    return f"<em>(picture: {label or escape(link)})</em>"
