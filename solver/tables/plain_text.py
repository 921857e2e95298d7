"""Problems in plain text: one a line, numbered over several lines, or one a paragraph."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice

from solver.errors import Message
from solver.tables.header import Wanted
from solver.tables.prose import asks, is_problem, is_title, may_start_problem
from solver.tables.records import ReadOptions, Record, Source, quoted

# Each group is one style of numbering. A file keeps to one, so "(1)" under "1." is part of problem 1.
_NUMBER = re.compile(
    r"(?:q|question|problem|exercise|no\.?|#|例|题目?|问题) ?(?P<named>\d{1,5})(?:[.．:：、)）]|\s|$)"
    r"|第 ?(?P<ordinal>\d{1,5}|[一二三四五六七八九十]+) ?[题題][.．:：、]?"
    r"|[(（\[【](?P<bracketed>\d{1,5})[)）\]】][.．、]?"
    r"|(?P<circled>[①-⑳⑴-⒛])[.．、]?"
    r"|(?P<chinese>[一二三四五六七八九十]{1,3})、(?![一二三四五六七八九十])"
    r"|(?P<closed>\d{1,5})[)）]"
    r"|(?P<plain>\d{1,5}) ?[.．、:：](?!\d)",
    re.I,
)
_NUMBER_THEN_DIGIT = re.compile(r"(\d{1,5})[.．、](?=\d)")  # "2.5个人…": problem 2, or two and a half
_ANSWER = re.compile(r"(?:answer|ans|答案?|参考答案) ?[:：](.*)", re.I)
_BLANK_TO_FILL = "_＿ \t\u3000"
_BULLET = re.compile(r"^(?:[-*] +|[•·●] *)")
_LINE_BREAK = re.compile("(?<=[\u3000-\u9fff\uff00-\uffef])\n|\n(?=[\u3000-\u9fff\uff00-\uffef])")
_SAMPLE_LINES = 200


@dataclass
class _Item:
    line: int
    label: str = ""
    parts: list[str] = field(default_factory=list)
    answer: str = ""
    asked: bool = False
    is_heading: bool = False

    def add(self, text: str) -> None:
        self.parts.append(text)
        self.asked = self.asked or asks(text)

    @property
    def text(self) -> str:
        return _LINE_BREAK.sub("", "\n".join(self.parts).strip()).replace("\n", " ")


def text_source(
    lines: Callable[[], Iterator[str]], wanted: Wanted, text_column: str, options: ReadOptions
) -> Source:
    layout = options.layout
    head = [line.strip() for line in islice(lines(), _SAMPLE_LINES)]
    style = _numbering_style(head, forced=layout == "numbered") if layout in (None, "numbered") else None
    paragraphs = layout == "paragraphs" or (layout is None and _is_in_paragraphs(head))

    def items() -> Iterator[_Item]:
        stripped = (line.strip() for line in lines())
        return _numbered(stripped, style) if style else _unnumbered(stripped, paragraphs, wanted)

    sample = list(islice(items(), _SAMPLE_LINES))
    answered = any(item.answer for item in islice(items(), options.max_rows))
    first, last = 0 if style else 1, 3 if answered else 2
    headings = [item.text for item in sample if item.is_heading and any(map(str.isalnum, item.text))]
    return Source(
        lambda: (
            Record(i.line, (i.label, i.text, i.answer)[first:last]) for i in items() if not i.is_heading
        ),
        header=("number", text_column, "answer")[first:last],
        is_plain_text=True,
        notes=(skipped_titles(headings),) if headings else (),
    )


def skipped_titles(titles: Sequence[str]) -> Message:
    shown = quoted(*titles, most=3)
    return Message(
        "skipped-titles", f"Taken as headings, not problems: {shown}.", f"视为标题而非题目：{shown}。"
    )


def _answer_in(line: str) -> str | None:
    match = _ANSWER.match(line)
    if not match:
        return None
    return (
        ""
        if re.search("__|＿", match[1]) and not re.search(r"\d", match[1])
        else match[1].strip(_BLANK_TO_FILL)
    )


def _numbering_style(head: Sequence[str], forced: bool) -> str | None:
    """A file is numbered if a number comes before its first problem does."""
    for line in head:
        if (match := _NUMBER.match(line)) and not (match["chinese"] and not is_problem(line)):
            return match.lastgroup
        if is_problem(line) and not forced and not _NUMBER_THEN_DIGIT.match(line):
            break
    return None


def _is_in_paragraphs(head: Sequence[str]) -> bool:
    """Several runs of lines between blank lines, each of which asks only once."""
    runs = [list(run) for filled, run in groupby(head, key=bool) if filled]
    runs = [[line for line in run if _answer_in(line) is None] for run in runs]
    long = [run for run in runs if len(run) > 1 and any(map(asks, run))]
    return len(long) > 1 and not any(is_problem(line) for run in long for line in run[:-1])


def _numbered(lines: Iterable[str], style: str) -> Iterator[_Item]:
    item: _Item | None = None
    expected, after_gap = 1, False
    for number, line in enumerate(lines, 1):
        if not line.strip(_BLANK_TO_FILL):
            after_gap = True
            continue
        complete = item is None or item.asked or bool(item.answer)
        start = _NUMBER.match(line)
        label = start[style] if start else None
        if not label and complete and style == "plain" and (start := _NUMBER_THEN_DIGIT.match(line)):
            label = start[1] if int(start[1]) == expected else None
        if start and label:
            if item:
                yield item
            item = _Item(number, unicodedata.normalize("NFKC", label))
            item.add(line[start.end() :].strip())
            expected = int(label) + 1 if label.isdecimal() else 0
        elif item and (answer := _answer_in(line)) is not None:
            item.answer = answer
        elif (item is None and not may_start_problem(line)) or (complete and is_title(line)):
            yield _Item(number, parts=[line], is_heading=True)
        elif item is None or (complete and after_gap and not start and is_problem(line)):
            if item:
                yield item
            item = _Item(number)
            item.add(line)
        else:
            item.add(line)
        after_gap = False
    if item:
        yield item


def _unnumbered(lines: Iterable[str], paragraphs: bool, wanted: Wanted) -> Iterator[_Item]:
    item: _Item | None = None
    after_gap = False
    for number, line in enumerate(lines, 1):
        continues = paragraphs and item is not None and not after_gap
        after_gap = not line.strip(_BLANK_TO_FILL)
        if after_gap:
            continue
        if item and (answer := _answer_in(line)) is not None:
            item.answer = answer
        elif item and continues:
            item.add(line)
        elif is_title(line) or (item is None and wanted.header_score([line])[0]):
            yield _Item(number, parts=[line], is_heading=True)
        else:
            if item:
                yield item
            item = _Item(number, parts=[_BULLET.sub("", line)])
    if item:
        yield item
