"""Text that is cut up and put together anew, and still knows where each character came from."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from solver.text.characters import fold

ADDED = -1  # the place of a character that the user did not write
_EDGE = " \n,，、;:.。?!"


@dataclass(frozen=True)
class Passage:
    text: str = ""
    folded: str = ""  # what patterns read: lower case, plain punctuation, and the same length
    places: tuple[int, ...] = ()

    @classmethod
    def of(cls, text: str, places: Iterable[int]) -> Passage:
        """`text` is cleaned, so folding keeps its length."""
        return cls(text, fold(text)[0], tuple(places))

    def __len__(self) -> int:
        return len(self.text)

    def __getitem__(self, span: slice) -> Passage:
        return Passage(self.text[span], self.folded[span], self.places[span])

    def __add__(self, other: Passage | str) -> Passage:
        if isinstance(other, str):
            other = Passage.of(other, [ADDED] * len(other))
        return Passage(self.text + other.text, self.folded + other.folded, self.places + other.places)

    def __radd__(self, other: str) -> Passage:
        return Passage() + other + self

    def group(self, match: re.Match[str], name: int | str = 0) -> Passage:
        return self[match.start(name) : match.end(name)]

    def replace(self, span: tuple[int, int], new: Passage | str) -> Passage:
        return self[: span[0]] + new + self[span[1] :]

    def without(self, pattern: re.Pattern[str]) -> Passage:
        rest = self
        for match in reversed(list(pattern.finditer(self.folded))):
            rest = rest.replace(match.span(), "")
        return rest

    def split(self, pattern: re.Pattern[str]) -> list[Passage]:
        edges = [0, *(edge for match in pattern.finditer(self.folded) for edge in match.span()), len(self)]
        return [self[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]

    def strip(self, characters: str = _EDGE) -> Passage:
        """Without spaces and punctuation at either end."""
        start = len(self) - len(self.folded.lstrip(characters.replace(".", "")))  # .5 is a number
        return self[start : len(self.folded.rstrip(characters))]


def joined(passages: Iterable[Passage], separator: str) -> Passage:
    whole = Passage()
    for passage in filter(None, passages):
        whole = whole + separator + passage if whole else passage
    return whole
