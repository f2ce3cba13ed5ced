"""Python as rough tokens: quick, and content with code that does not parse."""

import keyword
import re
from functools import lru_cache
from html import escape

from markupsafe import Markup

COMMENT = r"#[^\n]*+"
STRING = r'"""(?s:.*?)(?:"""|\Z)' r"|'''(?s:.*?)(?:'''|\Z)" r"""|"[^"\n]*+"?|'[^'\n]*+'?"""
NUMBER = r"\b\d++(?:\.\d*+)?(?:[eE][-+]?\d++)?"
LONGEST = 20_000

_COLOURED = re.compile(
    rf"(?P<c>{COMMENT})|(?P<s>{STRING})|(?P<n>{NUMBER})|(?P<k>\b(?:{'|'.join(keyword.kwlist)})\b)"
)


@lru_cache(maxsize=2048)
def highlighted(source: str) -> Markup:
    shown = escape(source.strip("\n")[:LONGEST], quote=False)
    coloured = _COLOURED.sub(lambda token: f'<i class="{token.lastgroup}">{token[0]}</i>', shown)
    return Markup(coloured + "\n… (the rest is in the notebook)" * (len(source) > LONGEST))
