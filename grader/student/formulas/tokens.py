"""Splits a formula into tokens, whether it was typed as numpy, LaTeX, Unicode or on paper."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .operations import CONSTANTS, FUNCTIONS

MOST_CHARACTERS = 2000
MOST_TOKENS = 300

SYMBOLS = {
    **dict.fromkeys("−–—‐‑‒﹣－", "-"),
    **dict.fromkeys("×·⋅∗•", "*"),
    **dict.fromkeys("∣｜", "|"),
    **{
        "**": "^",
        "ˆ": "^",
        "÷": "/",
        "∕": "/",
        "⁄": "/",
        "（": "(",
        "）": ")",
        "，": ",",
        ";": ",",
    },
    **{"≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "=": "==", "=<": "<=", "=>": ">="},
    **{"&": "and", "&&": "and", "∧": "and", "∨": "or", "~": "not", "√": "sqrt", "∞": "inf"},
}
WORDS = {
    **dict.fromkeys(["maximum", "fmax", "amax"], "max"),
    **dict.fromkeys(["minimum", "fmin", "amin"], "min"),
    **dict.fromkeys(["absolute", "fabs"], "abs"),
    **dict.fromkeys(["softthreshold", "soft"], "S"),
    **dict.fromkeys(["frac", "dfrac", "tfrac"], "frac"),
    **dict.fromkeys(["lvert", "rvert", "vert"], "|"),
    **{"sgn": "sign", "ln": "log", "power": "pow", "infty": "inf", "cdot": "*", "times": "*"},
    **{"le": "<=", "leq": "<=", "ge": ">=", "geq": ">=", "lt": "<", "gt": ">", "neq": "!="},
    **{word: word for word in ("and", "or", "not", "if", "else", *FUNCTIONS, *CONSTANTS)},
}
LAMBDA_SPELLINGS = ("lam", "lambda", "lamda", "lmbda", "lambd", "lamb", "lmb")
# In a string without the r prefix, Python has already turned \alpha into a bell and "lpha".
SWALLOWED_BACKSLASH = re.compile(
    "[\a\b\f\v]|\r(?=ho|ight|vert)|\t(?=imes|ext|au|heta|frac)|\n(?=u|eq)"
)
ESCAPES = dict(zip("\a\b\f\v\r\t\n", "abfvrtn", strict=True))
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
TOKEN = re.compile(
    rf"""(?P<skip>[\s$`\u200b\ufeff]+|\\(?:left|right|[bB]igg?[lr]?|quad|displaystyle)(?![a-z])
                  |\\[,;:!\ ]|\\(?=[{{}}])|(?:np|numpy|math|sp|sympy)\.(?=[a-zA-Z]))
       |\\(?:operatorname|mathrm|mathcal|text)\s*\{{\s*(?P<upright>[A-Za-z]+)\s*\}}
       |(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)
       |(?P<superscript>⁻?[{SUPERSCRIPTS}]+)
       |(?P<positive_part>₊|[_^]\+(?![\w(.])|[_^]\{{\+\}})
       |\\?(?P<word>[^\W\d_{SUPERSCRIPTS}ˆ](?:_\{{\w+\}}|_(?![+{{])|[^\W_{SUPERSCRIPTS}ˆ])*)
       |(?P<symbol>\*\*|&&|[<>=!]=|=[<>]|.)""",
    re.VERBOSE | re.DOTALL,
)


class Unreadable(ValueError):
    """The message says what is wrong, and marks the spot."""

    def __init__(self, problem: str, text: str, position: int) -> None:
        before, after = text[max(0, position - 50) : position], text[position : position + 30]
        super().__init__(f"{problem}, at character {position + 1}: {before}⟨here⟩{after}")


class Token(NamedTuple):
    kind: str
    """number, name, function, end, or the operator itself."""
    text: str
    position: int


def restore_backslashes(text: str) -> str:
    return SWALLOWED_BACKSLASH.sub(lambda match: "\\" + ESCAPES[match[0]], text)


def _spelled_out(word: str) -> str:
    """Greek letters by name, with subscripts run on: ρ_{j} is rhoj."""
    letters = [letter for letter in unicodedata.normalize("NFKC", word) if letter not in "_{}"]
    names = [unicodedata.name(letter, "") for letter in letters]
    return "".join(
        name.split()[-1].lower() if name.startswith("GREEK") else letter
        for letter, name in zip(letters, names, strict=True)
    )


class Vocabulary:
    """The words that one question's formula may use."""

    def __init__(self, variables: Sequence[str]) -> None:
        self.variables = list(variables)
        self.known = {word: self._fixed(meaning) for word, meaning in WORDS.items()}
        for name in variables:
            for spelling in LAMBDA_SPELLINGS if name in LAMBDA_SPELLINGS else [_spelled_out(name)]:
                self.known[spelling] = ("name", name)
        for word, meaning in list(self.known.items()):
            if word not in ("S", "e"):
                self.known.setdefault(word.capitalize(), meaning)
                self.known.setdefault(word.upper(), meaning)
                self.known.setdefault(word.lower(), meaning)
        self.longest_first = sorted(self.known, key=len, reverse=True)

    @staticmethod
    def _fixed(meaning: str) -> tuple[str, str]:
        kind = "function" if meaning in FUNCTIONS else "name" if meaning in CONSTANTS else meaning
        return kind, meaning

    def meanings(self, word: str) -> list[tuple[str, str]] | None:
        """One meaning, or several for names run together, as in λα."""
        found = self._split(_spelled_out(word))
        # An index that the question leaves out, as in w_j.
        plain_word = re.sub(r"_\{?[ijk]\}?|[ᵢⱼₖ]|(?<=.)[ij]$", "", word)
        return found or self._split(_spelled_out(plain_word))

    def _split(self, word: str) -> list[tuple[str, str]] | None:
        if word in self.known:
            return [self.known[word]]
        rests: dict[int, list[tuple[str, str]]] = {len(word): []}
        for start in reversed(range(min(len(word), 60))):
            for piece in self.longest_first:
                kind, meaning = self.known[piece]
                joinable = kind == "function" or meaning in self.variables
                if joinable and word.startswith(piece, start) and start + len(piece) in rests:
                    rests[start] = [(kind, meaning), *rests[start + len(piece)]]
                    break
        return rests.get(0)

    def complaint(self, word: str) -> str:
        near = difflib.get_close_matches(word, [*self.variables, *FUNCTIONS], n=1, cutoff=0.7)
        allowed = f"use {', '.join(self.variables)}" if self.variables else "give a number"
        advice = f"did you mean {near[0]}?" if near else allowed
        return f"{word[:30]!r} has no meaning in this question ({advice})"


def _scan(text: str, start: int, vocabulary: Vocabulary) -> Iterator[Token]:
    for match in TOKEN.finditer(text, start):
        kind, position = match.lastgroup or "", match.start()
        found = match[kind]
        if kind == "number":
            yield Token(kind, found.replace("−", "-"), position)
        elif kind == "superscript":
            yield Token("^", found, position)
            yield Token("number", unicodedata.normalize("NFKC", found).replace("−", "-"), position)
        elif kind == "positive_part":
            yield Token(kind, found, position)
        elif kind == "symbol":
            meaning = SYMBOLS.get(found, found)
            yield (
                Token(*vocabulary.known[meaning], position)
                if meaning in WORDS
                else Token(meaning, found, position)
            )
        elif kind != "skip":
            meanings = vocabulary.meanings(found)
            if not meanings:
                raise Unreadable(vocabulary.complaint(found), text, position)
            yield from (Token(*meaning, position) for meaning in meanings)


def tokenise(text: str, start: int, vocabulary: Vocabulary) -> list[Token]:
    if len(text) > MOST_CHARACTERS:
        raise Unreadable("the formula is too long", text, MOST_CHARACTERS)
    tokens = list(_scan(text, start, vocabulary))
    if len(tokens) > MOST_TOKENS:
        raise Unreadable("the formula is too long", text, tokens[MOST_TOKENS].position)
    return [*tokens, Token("end", "", len(text))]
