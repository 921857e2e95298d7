"""Lines of text become problems, and a list of the lines that are none."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from solver.errors import RefusedProblem
from solver.exact import solve_exactly
from solver.worksheet.structure import prose
from solver.worksheet.structure.answer_key import Entry, apply_key, take_keys
from solver.worksheet.structure.gathering import gather
from solver.worksheet.structure.items import Item, Skipped
from solver.worksheet.structure.lines import LONGEST_LINE, read_lines
from solver.worksheet.structure.parts import with_parts
from solver.worksheet.structure.working import answer_in, chosen_option, is_marked


def read_document(
    numbered: Iterable[tuple[int, str]], layout: str | None = None, key: Sequence[Entry] = ()
) -> tuple[list[Item], list[Skipped]]:
    """The layout "rows" is a table of one column, whose cells run on only under a problem's number."""
    lines, entries = take_keys(read_lines(numbered))
    items = gather(lines, layout)
    problems, others = _sorted_out(list(items if layout == "lines" else with_parts(items)), layout)
    skipped = [Skipped(line.number, line.written) for item in others for line in item.lines]
    skipped += [
        Skipped(item.line, text) for item in others for text in (*item.options.values(), *item.working)
    ]
    skipped += apply_key([*entries, *key], problems)
    for item in problems:
        item.answer = chosen_option(item.answer or answer_in(item.working), item.options)
    return problems, sorted(skipped, key=lambda line: line.number)


def _sorted_out(items: Sequence[Item], layout: str | None) -> tuple[list[Item], list[Item]]:
    """An item that asks nothing stays if it stands like a problem, so that its row can say what is wrong."""
    whole = [place for place, item in enumerate(items) if item.is_complete]
    first, last = (whole[0], whole[-1]) if whole else (0, len(items))
    is_numbered = 2 * sum(bool(items[place].number) for place in whole) > len(whole)
    begins_at_one = bool(whole) and items[first].number.partition("(")[0] == "1"
    problems: list[Item] = []
    others: list[Item] = []
    shared = ""  # a story that the numbered questions below it ask about
    for place, (item, following) in enumerate(zip_longest(items, items[1:])):
        text = item.text
        if item.is_complete or len(text) > LONGEST_LINE or (item.asked and _needs_no_amount(text)):
            keep = True
        elif item.is_heading or is_marked(text):
            keep = False
        elif item.label and item.label.style != "chinese":
            keep = not (place < first and begins_at_one)
        elif prose.speaks_of_the_sheet(text) and layout != "lines":
            keep = False
        elif prose.is_told(text) and following and _lacks_story(following, text):
            shared = text
            continue
        else:
            is_story = item.amounts > 1 and prose.is_told(text) and not prose.TAG.match(text)
            signs = place < last, text[-1] in ".。"
            is_story = is_story and place >= first and (all(signs) if is_numbered else any(signs))
            is_among = first <= place <= last and item.amounts != 1 and not text.endswith(("!", "！"))
            keep = is_story or (not is_numbered and (is_among or layout in ("lines", "rows")))
        if shared and keep and _lacks_story(item, shared):
            item.words.insert(0, shared)
        elif keep or item.label:
            shared = ""
        (problems if keep else others).append(item)
    return problems, others


def _needs_no_amount(question: str) -> bool:
    """As "How many minutes are in an hour?" does not."""
    try:
        return solve_exactly(question) is not None
    except RefusedProblem:
        return False


def _lacks_story(item: Item, story: str) -> bool:
    if not (item.label and item.asked) or prose.is_sum(item.text) or len(story) > LONGEST_LINE:
        return False
    return not item.amounts or (not prose.has_own_story(item.text) and prose.are_related(story, item.text))
