"""An answer key: where it stands, and which problem each of its entries belongs to."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from solver.worksheet.structure.items import Item, Skipped
from solver.worksheet.structure.lines import Label, Line, split_label
from solver.worksheet.structure.prose import BLANK, amounts, asks, is_heading, is_sum
from solver.worksheet.structure.working import answer_in, is_marked, split_marked

_KEY = re.compile(
    r"[^?？。]{0,40}?(?P<name>\banswer ?(?:key|sheet)|\bmark(?:ing)? scheme|\b(?:answers|solutions|key)\b"
    r"|[参參]考答案|答案|[参參]考解答|(?:^|(?<=【))(?:解答|解析))"
    r"(?:[与及和]解析|解析|如下|页| (?:and|&|to|for) [\w -]{1,25})?"
    r"[-=*—\s】\]]*+(?:[(（][^()（）]{0,30}[)）][-=*—\s]*+)?"
    r"(?:[:：]\s*+(?P<rest>.*)|(?P<numbered>[(（]?1[.、)）].*)|$)",
    re.I,
)
_NOT_A_TITLE = re.compile(r"\b(?:your|the|with|all|write|check|show)\b|[写出的查附含]", re.I)
_SECTION = re.compile(r"(?:(?:part|section) (\w{1,3})\b[:.]?|([一二三四五六七八九十]+)[、.．])\s*", re.I)
_BARE_ENTRY = re.compile(r"(\d{1,4})(?: ?[-–—=→] |[.．:：,]|\s)\s*+(?=\S)")
_LETTERS = re.compile(r"(\d+) ?[-~～–—] ?\d+[:：.]? ?([A-E][A-E ,]+)")
_PART = re.compile(r"[(（]\w{1,2}[)）]|\b[a-h]\)|[①-⑳]")
_LIST = re.compile(r"[;；，、]\s*|, |\s{2,}|\t")
_ONLY_AN_ANSWER = re.compile(r"[$£¥]?-?\d[\d.,/%]*+ ?[^\W\d]{0,10}\.?|[A-E]")


@dataclass
class Entry:
    line: int
    number: str
    section: str
    texts: list[str] = field(default_factory=list)


def section_of(text: str) -> str | None:
    match = _SECTION.match(text)
    return (match[1] or match[2]).lower() if match else None


def key_heading(text: str) -> str | None:
    """For a line such as "Answer key" or "答案：1. 9 2. 40", what follows the heading."""
    match = _KEY.fullmatch(text) if re.search("(?i)answer|solution|key|scheme|答|解析", text[:60]) else None
    if not match or _NOT_A_TITLE.search(text[: match.start("name")]):
        return None
    return match["rest"] or match["numbered"] or ""


def take_keys(lines: Sequence[Line]) -> tuple[list[Line], list[Entry]]:
    """The lines that are no part of a key, and the entries of the keys."""
    kept: list[Line] = []
    key: list[Line] = []
    entries: list[Entry] = []
    openings: set[str] = set()  # a key may print each problem again
    numbers: set[str] = set()
    unanswered, in_key = 0, False
    for place, line in enumerate(lines):
        following = lines[place + 1 : place + 3]
        if in_key and line.text[:15] not in openings and _begins_problem(line, following):
            entries += read_entries(key)
            key, in_key, unanswered = [], False, 0
        if not in_key and (rest := _key_start(line, following, unanswered, bool(openings))) is not None:
            in_key = True
            key += [Line(line.number, rest, *split_label(rest))] if rest else []
        elif in_key or (line.label and line.label.text in numbers and _is_bare_entry(line, following)):
            in_key = True
            key.append(line)
        else:
            kept.append(line)
            unanswered = 0 if is_marked(line.text) else unanswered + asks(line.text)
            if len(line.text) >= 3 and (asks(line.text) or line.label) and not is_sum(line.text):
                openings.add(line.text[:15])
            if line.label:
                numbers.add(line.label.text)
    return kept, entries + read_entries(key)


def _key_start(line: Line, following: Sequence[Line], unanswered: int, has_problems: bool) -> str | None:
    """ "答案：" may also head the answer of the one problem above it."""
    rest = key_heading(line.text)
    if rest is None or re.search(BLANK, rest) or (line.label and line.label.style == "plain" and rest):
        return None
    first = rest or (following[0].written if following else "")
    if is_marked(line.text) or re.match("解答|解析", line.text):
        is_numbered = re.match(r"(?:[Qq第]|一、)? ?1 ?[.．、:：题]", first) and not re.fullmatch(
            r"1\.\d+\D*", rest
        )
        is_list = not rest or len(_LIST.split(rest)) == unanswered
        heads_others = is_numbered or (unanswered > 1 and is_list and bool(first))
        if not heads_others or (not rest and following and _begins_problem(following[0], following[1:])):
            return None
    return rest if has_problems or not rest or unanswered else None


def _is_bare_entry(line: Line, following: Sequence[Line]) -> bool:
    """Without a heading, a key shows by numbers that begin again at 1, with nothing but answers."""
    if not line.label or line.label.value != 1 or line.label.style not in ("plain", "named", "closed"):
        return False
    texts = [text for _, text in _split_entries(line)] + [other.text for other in following[:1]]
    return len(texts) > 1 and all(map(_ONLY_AN_ANSWER.fullmatch, texts[:2]))


def _begins_problem(line: Line, following: Sequence[Line]) -> bool:
    if is_marked(line.text) or not amounts(line.text):
        return False
    if is_sum(line.text):
        return asks(line.text) and bool(re.search(rf"[=＝] ?$|{BLANK}", line.text))
    wrapped = [other.text for other in following[:1] if not other.label and not is_marked(other.text)]
    is_story = len(line.text) > 12 and "=" not in line.text and not is_heading(line.text)
    return bool(re.search(rf"[?？]|{BLANK}", "".join([line.text, *wrapped * is_story]))) and not is_heading(
        line.text
    )


def read_entries(key: Sequence[Line]) -> list[Entry]:
    entries: list[Entry] = []
    section, top, part = "", None, 0
    for line in key:
        if heading := _SECTION.match(line.written):
            section, top, rest = section_of(line.written) or "", None, line.written[heading.end() :]
            rest = re.sub(r"^[^\d(（①]*|[(（][^()]*分[)）]", "", rest)
            line = Line(line.number, rest, *split_label(rest))
        due = int(entries[-1].number) + 1 if top and entries[-1].number.isdecimal() else 1
        if letters := _LETTERS.fullmatch(line.written):
            chosen = enumerate(re.findall("[A-E]", letters[2]), int(letters[1]))
            entries += [Entry(line.number, str(number), section, [letter]) for number, letter in chosen]
            continue
        if not line.label and (bare := _BARE_ENTRY.match(line.written)) and int(bare[1]) == due:
            is_decimal = re.fullmatch(r"\d+\.\d+\D*", line.written) and not top
            if (
                not is_decimal
                and re.search(r"[\dA-E]", rest := line.written[bare.end() :])
                and rest[0] not in "+-×x*÷/"
            ):
                line = Line(line.number, line.written, rest, Label(bare[1], "plain", due))
        label = line.label
        if label and top and label.style != top and label.value == part + 1:
            entries[-1].texts.append(line.written)
            part = label.value
        elif label and label.style != "capital":
            entries += [
                Entry(line.number, number, section, split_marked(text))
                for number, text in _split_entries(line)
            ]
            top, part = label.style, len(_PART.findall(line.text))
        elif top:
            entries[-1].texts += split_marked(line.written)
        elif re.search(r"\d|^[A-E]\b", line.written):
            entries.append(Entry(line.number, "", section, [line.written]))
    return entries


def _split_entries(line: Line) -> Iterator[tuple[str, str]]:
    """ "1. 17  2. 24  3. 13" is three."""
    assert line.label
    number, value, text = line.label.text, line.label.value, line.text
    bracket = "[(（]" if line.label.style == "bracketed" else "(?:[Qq第#] ?)?"
    while len(text) < 2500:
        value += 1
        sign = (
            chr(ord("①") + value - 1)
            if line.label.style == "circled"
            else rf"{bracket}{value}(?: ?[.．、:：)）]|题[:：]?| [-–=] )"
        )
        found = [
            match
            for match in re.finditer(rf"(?<=[\s,，;；。|\u3400-\u9fff]){sign}", text)
            if text[: match.start()].strip()[-1:] not in "=+-×÷"
        ]
        # In "2.5  2. 24" the first is a decimal.
        following = min(found, key=lambda match: text[match.end() :][:1].isdigit(), default=None)
        if not following:
            break
        yield number, text[: following.start()].strip(" \t,，;；|")
        number, text = str(value), text[following.end() :].strip()
    yield number, text


def apply_key(entries: Sequence[Entry], problems: Sequence[Item]) -> list[Skipped]:
    """Gives the problems their answers, and returns the entries that belong to none."""
    waiting: defaultdict[tuple[str, str], deque[list[Item]]] = defaultdict(deque)
    is_numbered = any(item.number for item in problems)
    group: list[Item] = []
    for place, item in enumerate(problems, 1):
        number = item.number.partition("(")[0] if is_numbered else str(place)
        if (
            group
            and is_numbered
            and number == group[0].number.partition("(")[0]
            and item.section == group[0].section
            and (item.number != number or not item.label)
        ):
            group.append(item)
        else:
            group = [item]
            for section in {item.section, ""}:
                waiting[section, number].append(group)
    unnumbered = [entry for entry in entries if not entry.number]
    if len(unnumbered) == len(entries) and _share([text for e in entries for text in e.texts], problems):
        return []
    unused = []
    for entry in entries:
        groups = waiting.get((entry.section, entry.number)) or waiting.get(("", entry.number)) or deque()
        while groups and groups[0][0].answer:
            groups.popleft()
        if groups and len(groups[0]) == 1 and entry.number:
            [item] = groups.popleft()
            item.answer = _answer(entry.texts)
        elif not (groups and _share(entry.texts, groups.popleft())):
            unused.append(
                Skipped(entry.line, " ".join([f"{entry.number}." * bool(entry.number), *entry.texts]).strip())
            )
    return unused


def _answer(texts: Sequence[str]) -> str:
    """An entry's first line is its answer, unless it is the problem again or the start of some working."""
    if texts and (len(texts) == 1 or (_ONLY_AN_ANSWER.fullmatch(texts[0]) and not _PART.match(texts[1]))):
        return texts[0] if not is_marked(texts[0]) else answer_in(texts)
    return answer_in([text for text in texts if not re.search("[?？]", text)])


def _share(texts: Sequence[str], problems: Sequence[Item]) -> bool:
    """Answers without numbers go to the problems in order, but only if there are just as many."""
    whole = "\t".join(texts)
    for answers in texts, _PART.split(whole), _LIST.split(whole), re.split(r"[\s,]", whole):
        if len(answers := [text.strip(" \t,，;；") for text in answers if text.strip()]) == len(problems):
            for item, answer in zip(problems, answers, strict=True):
                item.answer = answer
            return True
    return False
