"""The labels of a problem's sub-questions: (1), 2), a) and ①."""

import re

from solver.text.patterns import lazy_pattern

_CANDIDATE = lazy_pattern(
    r"(?<![\d)/*×÷+^=√-])\( ?(?P<round>[1-9]|[a-h]) ?\)(?! ?[/*×÷+^=班])"
    r"|(?<![^\s.?!;:。,，])(?:(?P<half>[1-9]|[a-h])\)(?! ?[-/*×÷+^=])"
    r"|(?:^|(?<=[\n?:。])|(?<=[.?:] ))(?P<dot>[1-9])[.、](?!\d))"
    r"|[①-⑳⑴-⒇]"
)
_SENTENCE_END = tuple(".?!;:。\n")


def find_labels(text: str) -> list[tuple[int, int]]:
    """Their places in a cleaned text. A label opens a sentence, or belongs to a series that begins at 1."""
    candidates = [match for match in _CANDIDATE.finditer(text) if not _closes_a_bracket(match)]
    names = {(match.lastgroup, match[match.lastindex or 0]) for match in candidates}
    labels = []
    for match in candidates:
        kind, left = match.lastgroup, text[max(0, match.start() - 2) : match.start()].rstrip(" ")
        series = "12" if match[match.lastindex or 0].isdigit() else "ab"
        in_series = all((kind, name) in names for name in series)
        if not kind or in_series or not left or left.endswith("\n" if kind == "dot" else _SENTENCE_END):
            labels.append(match.span())
    return labels


def _closes_a_bracket(match: re.Match[str]) -> bool:
    left = match.string[max(0, match.start() - 60) : match.start()]
    return bool(match["half"]) and left.rfind("(") > left.rfind(")")
