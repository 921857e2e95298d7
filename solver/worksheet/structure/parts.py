"""Labels inside a problem: (1) under 1. is one of its facts or questions, unless it is a whole problem."""

from collections.abc import Iterable, Iterator

from solver.worksheet.structure import prose
from solver.worksheet.structure.items import Item
from solver.worksheet.structure.lines import PART_STYLES, Label


def with_parts(items: Iterable[Item]) -> Iterator[Item]:
    parent: Item | None = None
    heading: Label | None = None  # of a numbered heading, whose number its problems share
    for item in items:
        if parent and item.label and _is_part(parent, item, item.label):
            _join(parent, item, item.label)
            continue
        if parent:
            yield parent
            if not heading and parent.number.isdecimal() and parent.is_heading:
                heading = parent.label
        style = item.label.style if item.label else None
        if heading and style and (style == heading.style or style not in PART_STYLES):
            heading = None
        if heading and (item.label or prose.is_sum(item.text) or (parent and parent.label is heading)):
            item.number = heading.text + f"({item.number})" * bool(item.number)
        parent = item
    if parent:
        yield parent


def _join(parent: Item, part: Item, label: Label) -> None:
    """Questions keep their labels, by which the solver tells them apart. On a fact, one would be misread."""
    if part.asked and (parent.asked or (label.value == 1 and not _is_fact(part))):
        sign = label.text.lstrip("0123456789") or label.text  # 3a is part a
        part.words[0] = f"({sign}) {part.words[0]}"
    parent.lines += part.lines
    parent.words += part.words
    parent.working += part.working
    parent.options |= part.options
    parent.asked |= part.asked
    parent.amounts += part.amounts
    parent.last_part = label


def _is_fact(item: Item) -> bool:
    """The problem's question may follow its last fact."""
    return not item.asked or (len(item.words) > 1 and not prose.asks(item.words[0]) and item.amounts < 3)


def _is_part(parent: Item, item: Item, label: Label) -> bool:
    last, own = parent.last_part, parent.label
    is_next = label.follows(last) if last else label.value == 1
    has_sums = any(map(prose.is_sum, (*parent.words[:1], *item.words[:1])))
    if not is_next or not item.words or parent.options or has_sums:
        return False
    ends_with_colon = "".join(parent.words[-1:]).endswith((":", "："))
    is_inner = label.style in PART_STYLES and not (own and own.style == label.style)
    if not parent.amounts:  # "Here is what we know:" has facts below it, and "Solve these:" has problems
        may_introduce = own.style != "chinese" if own else not parent.is_heading
        is_fact = not item.asked and not item.is_heading and (is_inner or item.amounts == 1)
        return is_fact and (may_introduce or ends_with_colon)
    if parent.is_heading and not last:
        return False
    if not is_inner:
        is_listing = bool(last or own or ends_with_colon)
        is_listed = _is_fact(item) or (bool(last) and not prose.has_own_story(item.text))
        return is_listing and is_listed and not parent.asked
    if not prose.stands_alone(item.text) or (own and not parent.asked):
        return True
    is_related = prose.are_related(parent.words[0], item.text)
    if not last:
        return is_related and not (parent.asked and prose.has_own_story(item.text))
    return is_related or not prose.has_own_story(item.text) or label.style == "letter"
