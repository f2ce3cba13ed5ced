"""What can be told about Python from its text alone.

This runs outside the sandbox, where Python's own parser is not safe on a stranger's code.
Every pattern takes time linear in the text.
"""

import keyword
import re
from itertools import pairwise

STRING_OR_COMMENT = re.compile(
    r"#[^\n]*+"
    r"|(?:\b[rbfuRBFU]{1,2})?(?:"
    r'"""(?:[^"\\]++|\\.|"(?!""))*+(?:""")?'
    r"|'''(?:[^'\\]++|\\.|'(?!''))*+(?:''')?"
    r'|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'(?:[^'\\\n]++|\\.)*+'?)",
    re.DOTALL,
)
STRING = "§"
NAME = re.compile(r"\b[^\W\d]\w*+")
TOKEN = re.compile(r"\w++|\S")
DEFINITION = re.compile(
    r"^(?:(?:def|class) ++(?P<defined>\w++)"
    r"|(?P<assigned>\(?\w[\w, ]*+\)?) *+(?::[^=\n]*+)?=(?!=)"
    r"|(?:from ++[\w.]++ ++)?import ++(?P<imported>\([^()]*+|[^\n]*+))",
    re.MULTILINE,
)
CHECK_CALL = re.compile(r"""^check\( *+["'](\w++)["'] *+\)""", re.MULTILINE)
KEYWORDS = frozenset([*keyword.kwlist, *keyword.softkwlist])


def masked(code: str) -> str:
    """The same lines, with comments dropped and each line of a string reduced to one mark."""

    def mask(match: re.Match[str]) -> str:
        return "" if match[0][0] == "#" else STRING + f"\n {STRING}" * match[0].count("\n")

    return STRING_OR_COMMENT.sub(mask, code)


def defined_names(code: str) -> set[str]:
    """The names that unindented lines define, assign or import."""
    names = set()
    for match in DEFINITION.finditer(masked(code)):
        for item in (match["defined"] or match["assigned"] or match["imported"] or "").split(","):
            words = item.strip("()").split()
            if len(words) == 1 or (words and match["imported"]):
                names.add(words[-1].partition(".")[0])
    return names - KEYWORDS


def used_names(code: str) -> set[str]:
    return set(NAME.findall(masked(code))) - KEYWORDS


def without_prose(text: str) -> str:
    """The lines that could be Python. One that is indented is given the benefit of the doubt."""
    lines = zip(text.split("\n"), masked(text).split("\n"), strict=True)
    return "\n".join(line for line, bare in lines if not _is_prose(bare))


def _is_prose(line: str) -> bool:
    """In Python, two words never stand side by side unless one is a keyword."""
    if line.startswith(("%", "!", " ", "\t")):
        return False
    if "$" in line or "`" in line or line.startswith(("*", "- ", ">")):
        return True
    tokens = TOKEN.findall(line)
    if tokens and tokens[-1] == ":" and line[0].isupper():
        return True
    return any(
        _is_word(left) and (_is_word(right) or right == STRING) for left, right in pairwise(tokens)
    )


def _is_word(token: str) -> bool:
    return token[0].isalnum() and token not in KEYWORDS
