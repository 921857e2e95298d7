"""A text that remembers, through every edit, where each of its characters came from."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

Edit = tuple[int, int, str]  # the start, the end, and what to put there


@dataclass(frozen=True)
class Cleaned:
    """`text[n]` stands for `original[places[n]:ends[n]]`."""

    text: str
    places: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def of(cls, text: str) -> "Cleaned":
        return cls(text, range(len(text)), range(1, len(text) + 1))

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """Where `text[start:end]`, which must not be empty, stands in the original."""
        return self.places[start], self.ends[end - 1]

    def span_of(self, start: int, end: int) -> tuple[int, int]:
        """Where what is left of `original[start:end]` stands in `text`."""
        return bisect_left(self.places, start), bisect_left(self.places, end)

    def edited(self, edits: Iterable[Edit]) -> "Cleaned":
        """The edits come in order, do not overlap, and each covers at least one character."""
        pieces: list[str] = []
        places: list[int] = []
        ends: list[int] = []
        done = 0
        for start, end, new in edits:
            pieces += self.text[done:start], new
            places += [*self.places[done:start], *[self.places[start]] * len(new)]
            ends += [*self.ends[done:start], *[self.ends[end - 1]] * len(new)]
            done = end
        if not pieces:
            return self
        text = "".join(pieces) + self.text[done:]
        return Cleaned(text, (*places, *self.places[done:]), (*ends, *self.ends[done:]))

    def replaced(self, pattern: re.Pattern[str], new: str | Callable[[re.Match[str]], str] = "") -> "Cleaned":
        found = (
            (match, new if isinstance(new, str) else new(match)) for match in pattern.finditer(self.text)
        )
        return self.edited((*match.span(), text) for match, text in found if text != match[0])

    def unwrapped(self, pattern: re.Pattern[str]) -> "Cleaned":
        """With each match cut down to its group "kept"."""
        return self.edited(
            (start, end, "")
            for match in pattern.finditer(self.text)
            for start, end in ((match.start(), match.start("kept")), (match.end("kept"), match.end()))
            if start < end
        )
