"""The grammar of formulas, by recursive descent from the loosest operator to the tightest."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence

from .operations import COMPARISONS, FUNCTIONS, Node, is_condition
from .tokens import Token, Unreadable, Vocabulary, restore_backslashes, tokenise

MOST_DEPTH = 30
BRACKETS = {"(": ")", "[": "]", "{": "}"}
STARTS_A_FACTOR = {"number", "name", "function", "frac", *BRACKETS}
# A name for the answer, as in "w_j = ..." or "V'(u) = ...".
LEFT_SIDE = re.compile(r"[\s$]*[\w\\{}^*'′/∂]+(\([^()]*\))?\s*:?=(?![=<>])")


class Parser:
    def __init__(self, text: str, tokens: list[Token], banned: Sequence[str], tight: bool) -> None:
        self.text, self.tokens, self.banned = text, tokens, banned
        self.tight = tight
        self.place = 0
        self.depth = 0
        self.within_bars = False

    @property
    def next(self) -> Token:
        return self.tokens[self.place]

    def take(self, *kinds: str) -> Token | None:
        if self.next.kind not in kinds:
            return None
        self.place += 1
        return self.tokens[self.place - 1]

    def error(self, problem: str, token: Token | None = None) -> Unreadable:
        return Unreadable(problem, self.text, (token or self.next).position)

    def whole(self) -> list[Node]:
        items = self.items()
        if self.next.kind in BRACKETS.values():
            raise self.error("this bracket closes nothing")
        if self.next.kind != "end":
            raise self.error(f"{self.next.text!r} cannot stand here")
        return items

    def items(self) -> list[Node]:
        """A list with commas, which may as a whole stand in brackets: `a, b` or `[a, b]`."""
        start, depth = self.place, 0
        if self.next.kind in BRACKETS:
            has_comma = False
            for place in range(start, len(self.tokens)):
                kind = self.tokens[place].kind
                depth += (kind in BRACKETS) - (kind in BRACKETS.values())
                has_comma |= depth == 1 and kind == ","
                if depth == 0:
                    if has_comma and self.tokens[place + 1].kind in ("end", *BRACKETS.values()):
                        return self.bracketed()
                    break
        items = [self.expression()]
        while self.take(","):
            items.append(self.expression())
        return items

    def bracketed(self) -> list[Node]:
        opening = self.take(*BRACKETS)
        if opening is None:
            raise self.error("an opening bracket is missing")
        outside, self.within_bars = self.within_bars, False
        self.descend(1)
        items = self.items()
        self.descend(-1)
        self.within_bars = outside
        if self.next.kind == "end":
            raise self.error("this bracket is never closed", opening)
        if not self.take(BRACKETS[opening.kind]):
            raise self.error(f"expected {BRACKETS[opening.kind]!r}, not {self.next.text!r}")
        return items

    def descend(self, levels: int) -> None:
        self.depth += levels
        if self.depth > MOST_DEPTH:
            raise self.error("the formula is nested too deeply")

    def expression(self) -> Node:
        value = self.either()
        if not self.take("if"):
            return value
        condition = self.either()
        if not self.take("else"):
            raise self.error("'if' needs an 'else'")
        return Node("where", (condition, value, self.expression()))

    def either(self) -> Node:
        node = self.both()
        while self.take("or") or (self.bar_means_or(node) and self.take("|")):
            node = Node("or", (node, self.both()))
        return node

    def bar_means_or(self, before: Node) -> bool:
        return (
            is_condition(before)
            and not self.within_bars
            and self.tokens[self.place - 1].kind == ")"
        )

    def both(self) -> Node:
        node = self.comparison()
        while self.take("and"):
            node = Node("and", (node, self.comparison()))
        return node

    def comparison(self) -> Node:
        if self.take("not"):
            return Node("not", (self.comparison(),))
        left, links = self.sum(), []
        while token := self.take(*COMPARISONS):
            right = self.sum()
            links.append(Node(token.kind, (left, right)))
            left = right
        return functools.reduce(lambda a, b: Node("and", (a, b)), links) if links else left

    def sum(self) -> Node:
        node = self.product()
        while token := self.take("+", "-"):
            node = Node(token.kind, (node, self.product()))
        return node

    def factor_follows(self, before: Node) -> bool:
        if self.next.kind == "number" and self.tokens[self.place - 1].kind == "number":
            raise self.error("an operator is missing between two numbers")
        if self.next.kind == "|":
            return not self.within_bars and not self.bar_means_or(before)
        return self.next.kind in STARTS_A_FACTOR

    def product(self) -> Node:
        node = self.signed()
        while True:
            if self.take("/"):
                divisor = self.signed()
                while self.tight and self.factor_follows(divisor):
                    divisor = Node("*", (divisor, self.signed()))
                node = Node("/", (node, divisor))
            elif self.take("*") or self.factor_follows(node):
                node = Node("*", (node, self.signed()))
            else:
                return node

    def signed(self) -> Node:
        negative = False
        while token := self.take("+", "-"):
            negative ^= token.kind == "-"
        self.descend(1)
        node = self.atom()
        if self.take("positive_part"):
            node = Node("max", (node, Node("number", text="0")))
        if self.take("^"):
            node = Node("pow", (node, self.signed()))
        self.descend(-1)
        return Node("negative", (node,)) if negative else node

    def single(self) -> Node:
        opening = self.next
        first, *others = self.bracketed()
        if others:
            raise self.error("these brackets hold a comma (decimals take a point)", opening)
        return first

    def atom(self) -> Node:
        if token := self.take("number", "name"):
            return Node(token.kind, text=token.text)
        if token := self.take("function"):
            return self.application(token)
        if self.take("frac"):
            return Node("/", (self.atom(), self.atom()))
        if self.next.kind in BRACKETS:
            return self.single()
        if opening := self.take("|"):
            outside, self.within_bars = self.within_bars, True
            inside = self.sum()
            self.within_bars = outside
            if not self.take("|"):
                raise self.error("this bar is never closed (abs(...) is safer)", opening)
            return Node("abs", (inside,))
        if self.next.kind == "end":
            raise self.error("the formula stops too soon")
        raise self.error(f"expected a number, a name or a bracket, not {self.next.text!r}")

    def application(self, function: Token) -> Node:
        name = function.text
        if name in self.banned:
            raise self.error(f"this question asks for the answer without {name}", function)
        _, fewest, most = FUNCTIONS[name]
        arguments = self.bracketed() if self.next.kind in BRACKETS else [self.signed()]
        if not fewest <= len(arguments) <= most:
            wanted = f"{fewest} argument{'s' * (fewest > 1)}{' or more' * (most > fewest)}"
            raise self.error(f"{name} takes {wanted}", function)
        return Node(name, tuple(arguments))


@functools.lru_cache(maxsize=256)
def _vocabulary(variables: tuple[str, ...]) -> Vocabulary:
    return Vocabulary(variables)


def readings(
    text: str, variables: Sequence[str], banned: Sequence[str] = (), *, condition: bool = False
) -> list[list[Node]]:
    """Each way to read the text, as its comma-separated parts. Raises Unreadable.

    On paper 1/2n is (1/2)n to some people and 1/(2n) to others, so there may be two.
    """
    text = restore_backslashes(text).rstrip(" .\n")
    vocabulary = _vocabulary(tuple(variables))
    left = None if condition else LEFT_SIDE.match(text[:80])
    tokens = tokenise(text, left.end() if left else 0, vocabulary)
    usual = Parser(text, tokens, banned, tight=False).whole()
    if not any(token.kind == "/" for token in tokens):
        return [usual]
    tight = Parser(text, tokens, banned, tight=True).whole()
    return [usual] if tight == usual else [usual, tight]
