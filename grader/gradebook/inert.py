"""Makes a student's Markdown harmless in nbgrader's pages, which pass HTML and links through.

A space breaks whatever could open a tag, a link or an image. That needs no parser, so no two
parsers can disagree, and it leaves mathematics as it was: `$a<b$` becomes `$a< b$`.
"""

import re

_WEB = r"(?:https?://|mailto:)"
_PICTURE = r"!\[[\w .()-]*\]\(data:image/(?:png|jpeg|gif|webp);base64,[\w+/=]*\)"
_PLAIN_TAG = r"</?(?:b|i|u|em|strong|sub|sup)>|<br[ ]?/?>"
_OPENER = re.compile(
    rf"""(?P<harmless>{_PICTURE}|{_PLAIN_TAG})
    | <(?=[a-z/!?])
    | !(?=\[)
    | \](?=\((?!{_WEB}))
    | \](?=:(?![ ]?{_WEB}))
    | \\(?=href|require|style|class|cssId|unicode)
    """,
    re.VERBOSE | re.IGNORECASE,
)


def inert_markdown(text: str) -> str:
    return _OPENER.sub(lambda found: found["harmless"] or f"{found[0]} ", text)
