"""What a sheet is taken apart into."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from solver.worksheet.structure.lines import Label, Line
from solver.worksheet.structure.prose import amounts, asks, is_heading

_LINE_BREAK = re.compile("(?<=[\u3000-\u9fff\uff00-\uffef])\n|\n(?=[\u3000-\u9fff\uff00-\uffef])")


class Skipped(NamedTuple):
    """A line or row that was not taken as a problem, for the user to look over."""

    number: int
    text: str


@dataclass
class Item:
    """A run of lines that belong together. Most are problems; some turn out to be headings."""

    line: int
    label: Label | None = None
    number: str = ""  # as the sheet gives it, such as "3", or "2(1)" under a numbered heading
    section: str = ""
    lines: list[Line] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    options: dict[str, str] = field(default_factory=dict)
    working: list[str] = field(default_factory=list)
    answer: str = ""
    last_part: Label | None = None
    asked: bool = False
    amounts: int = 0

    def add(self, line: Line, text: str) -> None:
        self.lines.append(line)
        self.words += [text] if text else []
        self.asked = self.asked or asks(text)
        self.amounts += amounts(text)

    @property
    def text(self) -> str:
        return joined(self.words)

    @property
    def is_complete(self) -> bool:
        return self.asked and self.amounts > 0

    @property
    def is_heading(self) -> bool:
        if self.is_complete or len(self.words) > 3:
            return False
        is_marked = self.lines[0].is_marked_heading and not (self.label and len(self.lines) > 1)
        return is_marked or not self.words or (not self.asked and is_heading(self.text))


def joined(lines: list[str]) -> str:
    """A line break is a space in English, and nothing in Chinese."""
    return _LINE_BREAK.sub("", "\n".join(lines)).replace("\n", " ")
