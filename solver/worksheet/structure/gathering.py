"""Lines become items: a new one begins at each label, and wherever a whole problem has ended."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile, islice, pairwise, zip_longest

from solver.worksheet.structure import prose
from solver.worksheet.structure.answer_key import section_of
from solver.worksheet.structure.items import Item
from solver.worksheet.structure.lines import PART_STYLES, Line
from solver.worksheet.structure.working import add_line, is_marked, take_below

_ENDS = tuple('?？.。!！)）=＝_＿"”')
_QUESTION_MARKS = ("?", "？")


def gather(lines: Sequence[Line], layout: str | None) -> Iterator[Item]:
    item: Item | None = None
    section = ""
    is_spaced, needs = _is_spaced(lines), _needing_a_story(lines)
    if not (layout or is_spaced or any(needs)) and sum(prose.has_own_story(line.text) for line in lines) > 1:
        layout = (
            "whole"  # every question has its story on its own line, so what stands above is seldom needed
        )
    for line, following, needs_story in zip_longest(lines, lines[1:], needs):
        if item and take_below(item, line, following, needs_story):
            continue
        if not (item and _continues(item, line, layout, needs_story, is_spaced)):
            if item:
                yield item
            if (name := section_of(line.written)) and not prose.is_problem(line.text):
                section = name
            item = Item(line.number, line.label, line.label.text if line.label else "", section)
        add_line(item, line)
    if item:
        yield item


def _is_spaced(lines: Sequence[Line]) -> bool:
    """Empty lines part the problems: no question has the start of another problem directly below it."""
    below = [after for line, after in pairwise(lines) if line.text.endswith(_QUESTION_MARKS)]
    starts = [line for line in below if not (line.label or is_marked(line.text)) and prose.is_told(line.text)]
    later = dropwhile(lambda line: not prose.asks(line.text), lines)
    is_parted = any(line.after_gap and prose.amounts(line.text) for line in islice(later, 1, None))
    return is_parted and all(line.after_gap or line.text[0].islower() for line in starts)


def _needing_a_story(lines: Sequence[Line]) -> list[bool]:
    """For each line, whether it is a question without a story of its own, or leads straight to one."""
    needs, below = [], False
    for line in reversed(lines):
        if not line.label and prose.asks(line.text):
            below = not (prose.has_own_story(line.text) or prose.is_sum(line.text))
        needs.append(below)
        below = below and not (line.label or line.after_gap)
    return needs[::-1]


def _continues(item: Item, line: Line, layout: str | None, needs_story: bool, is_spaced: bool) -> bool:
    """Whether the line is more of the item's text."""
    if line.label and not line.label.text:  # "Question:" may head a problem, or only its last sentence
        return bool(item.amounts) and not (item.asked or item.is_heading or prose.has_own_story(line.text))
    if line.label or line.is_marked_heading:
        return False
    if not item.words:
        return True
    if layout == "lines" or (layout == "rows" and not item.label):
        return False
    if layout == "paragraphs":
        return not line.after_gap
    if item.working or item.options or prose.is_sum(item.words[-1]):
        return False
    if layout == "numbered" and item.label:
        return not (item.is_complete and prose.is_heading(line.text))
    if line.text[0].islower() and not line.after_gap and item.words[-1][-1].isalnum() and item.amounts:
        return not (prose.is_sum(line.text) or (item.asked and prose.has_own_story(line.text.capitalize())))
    if item.is_complete:
        return _adds_to_problem(item, line, is_spaced)
    style = item.label.style if item.label else ""
    if style not in ("", "chinese") and not (style == "capital" and item.is_heading):
        return _finishes_numbered(item, line)
    is_whole = layout == "whole" and prose.has_own_story(line.text) and item.words[-1].endswith(_ENDS)
    if is_whole and not prose.are_related(item.words[0], line.text):
        return False
    return _finishes_unnumbered(item, line, needs_story, is_spaced)


def _is_cut(last: str, text: str) -> bool:
    """The line above stops in the middle of a sentence."""
    if last.endswith(_ENDS):
        return False
    is_full = len(last) > 12 and prose.is_told(last) and (text[0].isdigit() or not prose.has_own_story(text))
    return prose.is_cut_off(last) or text[0].islower() or is_full


def _adds_to_problem(item: Item, line: Line, is_spaced: bool) -> bool:
    text, last = line.text, item.words[-1]
    if prose.is_sum(text):
        return False
    asks_more = prose.asks(text) and not prose.has_own_story(text)
    if line.after_gap:
        return bool(item.label) and asks_more and not prose.amounts(text) and not prose.is_addressed(text)
    if prose.FORM_OF_THE_ANSWER.match(text) or (prose.is_cut_off(last) and not prose.has_own_story(text)):
        return True
    if not last.endswith(_ENDS) and not prose.stands_alone(text):
        is_rest = text.endswith(_QUESTION_MARKS) and not prose.amounts(text)
        is_rest = is_rest or (text[0].isdigit() and last[-1].islower() and text.endswith(_ENDS))
        if is_rest or (text.endswith(_ENDS) and _is_cut(last, text) and not prose.is_heading(text)):
            return True
    if asks_more:
        is_another = prose.stands_alone(text) or (prose.is_told(text) and not prose.refers_back(text))
        is_another = is_another and not prose.are_related(item.words[0], text)
        is_the_question = not prose.amounts(text) and not last.endswith(_QUESTION_MARKS)
        is_its_own = bool(item.label or is_spaced or is_the_question)
        return is_its_own and not is_another and not prose.is_addressed(text)
    tells_more = not prose.asks(text) and prose.is_told(text) and not prose.is_heading(text)
    return tells_more and bool(item.label or is_spaced) and prose.are_related(item.words[0], text)


def _finishes_numbered(item: Item, line: Line) -> bool:
    if prose.is_sum(line.text):
        return item.amounts > 0 and not item.is_heading
    if item.asked:  # the story may follow its question
        return not (prose.has_own_story(line.text) or prose.is_heading(line.text)) and not (
            line.after_gap and item.label and item.label.style in PART_STYLES
        )
    if item.is_heading:  # "2. Word problems" heads what follows, and "2. At the fair" begins a story
        first = item.words[0]
        if prose.is_cut_off(first) or (prose.is_told(first) and not prose.is_command(first)):
            return True
        is_title = prose.speaks_of_the_sheet(first) or (
            first[-1].isalpha() and line.text[0].isalpha() and prose.has_own_story(line.text)
        )
        return not (is_title and prose.stands_alone(line.text))
    return not (line.after_gap and item.amounts > 1 and prose.has_own_story(line.text))


def _finishes_unnumbered(item: Item, line: Line, needs_story: bool, is_spaced: bool) -> bool:
    text, last = line.text, item.words[-1]
    is_command = prose.is_command(item.words[0]) and not item.asked
    if prose.is_sum(text) or item.lines[0].is_marked_heading or is_command:
        return False
    if line.after_gap:
        return prose.is_told(last) and not item.is_heading and prose.asks(text) and not prose.amounts(text)
    if item.asked:  # the question may come first
        return not prose.asks(text) and prose.is_told(text) and not prose.is_heading(text)
    if prose.is_cut_off(last) and prose.is_told(last) and not (item.is_heading and prose.has_own_story(text)):
        return True
    if item.is_heading:
        is_story = prose.is_told(last) and last.endswith(_ENDS) and not prose.is_addressed(last)
        is_story = is_story or (text[0].islower() and item.amounts > 0)
        return needs_story and is_story and not prose.stands_alone(text)
    if _is_cut(last, text):
        return not prose.is_heading(text) or text[0].islower()
    if needs_story:
        return prose.is_told(last) or (
            not prose.stands_alone(text) and (is_spaced or item.amounts > 0 or last.endswith(_ENDS))
        )
    is_story = prose.is_told(last) and not prose.speaks_of_the_sheet(last)
    is_tied = is_spaced or item.amounts > 1 or prose.are_related(item.words[0], text)
    return is_story and is_tied and not prose.is_heading(text)
