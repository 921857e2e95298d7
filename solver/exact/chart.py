"""A small parser for an ambiguous grammar. Of two readings of the same words, the one found first stands.

A rule's body is a row of symbols: UPPER for a kind of token, lower for a rule, and a final ? if optional.
Its action takes the values of those symbols that have one, and returns None to reject the reading.
A rule may begin with its own name; no other left recursion is allowed.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

Rules = dict[str, dict[str, Callable[..., Any] | None]]  # an action of None passes its one value on


@cache
def _symbols(body: str) -> list[str]:
    return body.split()


@cache
def _needs(body: str) -> set[str]:
    return {symbol for symbol in _symbols(body) if symbol.isupper() and symbol[-1] != "?"}


class Chart:
    def __init__(self, rules: Rules, tokens: Sequence[Mapping[str, Any]]) -> None:
        """Each token maps the kinds that it may be to its value as that kind, or to None."""
        self.tokens = tokens
        present = {kind for token in tokens for kind in token}
        self.rules = {  # without those that need a kind of token which the text lacks
            name: [(_symbols(body), action) for body, action in bodies.items() if _needs(body) <= present]
            for name, bodies in rules.items()
        }
        self.known: dict[tuple[str, int], dict[int, Any]] = {}

    def read(self, symbol: str, start: int) -> dict[int, Any]:
        """The value of each reading of `symbol` that begins at `start`, by its end."""
        if symbol[-1] == "?":
            return {start: None} | self.read(symbol[:-1], start)
        if symbol not in self.rules:
            matches = start < len(self.tokens) and symbol in self.tokens[start]
            return {start + 1: self.tokens[start][symbol]} if matches else {}
        if (symbol, start) in self.known:
            return self.known[symbol, start]
        found: dict[int, Any] = {}
        for symbols, action in self.rules[symbol]:
            if symbols[0] != symbol:
                self._apply(symbols, action, start, (), found)
        done = start
        while later := [end for end in found if end > done]:
            done = min(later)
            for symbols, action in self.rules[symbol]:
                if symbols[0] == symbol:
                    self._apply(symbols[1:], action, done, (found[done],), found)
        self.known[symbol, start] = found
        return found

    def _apply(
        self,
        symbols: Sequence[str],
        action: Callable[..., Any] | None,
        start: int,
        values: tuple[Any, ...],
        found: dict[int, Any],
    ) -> None:
        rows = [(start, values)]
        for symbol in symbols:
            longer = []
            for place, before in rows:
                for end, value in self.read(symbol, place).items():
                    longer.append((end, before if value is None else (*before, value)))
            if not (rows := longer):
                return
        for end, arguments in rows:
            if end not in found and (value := action(*arguments) if action else arguments[0]) is not None:
                found[end] = value
