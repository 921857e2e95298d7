"""An answer key: where it stands, and which problem each of its entries belongs to."""

import re
import unicodedata
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from solver.worksheet.structure.items import Item, Skipped
from solver.worksheet.structure.lines import LONGEST_LINE, Label, Line, split_label
from solver.worksheet.structure.prose import BLANK, amounts, asks, is_heading, is_sum
from solver.worksheet.structure.working import answer_in, is_marked, split_marked

_KEY = re.compile(
    r"[^?？。]{0,40}?(?P<name>\banswer ?(?:key|sheet)|\bmark(?:ing)? scheme|\b(?:answers|solutions|key)\b"
    r"|^ans(?:wer)?(?=: ?1[.)] )|[参參]考答案|答 *案|[参參]考解答|(?:^|(?<=【))(?:解答|解析))"
    r"(?:[与及和].{2,6}?|解析|如下|页| (?:and|&|to|for) [\w -]{1,25})?"
    r"[-=*—\s】\]]*+(?:[(（][^()（）]{0,30}[)）][-=*—\s]*+)?"
    r"(?:[:：]\s*+(?P<rest>.*)|(?<=- )[a-z].{,40}$|(?P<numbered>[(（]?1[.、)）].*)|$)",
    re.I,
)
_KEY_WORD = re.compile(r"\bans|solution|key|marking|scheme|答|解析", re.I)
_NOT_A_TITLE = re.compile(
    r"\b(?:your|with|all|write|check|show|find|circle|give|out)\b|[写出的查含]|.附", re.I
)
_SECTION = re.compile(r"(?:(?:part|section) (\w{1,3})\b[:.]?|([一二三四五六七八九十]+)[、.．])\s*", re.I)
_BARE_ENTRY = re.compile(r"(\d{1,4})(?: ?[-–—=→] |[.．:：,]|\s)\s*+(?![-+×x*÷/] )(?=.*[\dA-E])")
_FIRST_ENTRY = re.compile(r"一、|(?:[Qq第#])? ?1 ?[.．、:：题)]")
_AFTER_AN_ENTRY = r"(?<=[\s,，;；。|\u3400-\u9fff])"
_NEXT_ENTRY = {
    "plain": re.compile(rf"{_AFTER_AN_ENTRY}(?:[Qq第#] ?)?(\d{{1,4}})(?: ?[.．、:：)）]|题[:：]?| [-–=] )"),
    "bracketed": re.compile(r"[(（](\d{1,4})[)）]"),
    "circled": re.compile("([①-⑳⑴-⒛])"),
}
_NAMED_ENTRY = re.compile(r"(?:answer|ans\.?|答案) ?(?:to )?[Qq#]?(\d{1,4})(?: ?[:：] ?|[.)] )(?=\S)", re.I)
_LETTERS = re.compile(r"(\d+) ?[-~～–—] ?\d+[:：.]? ?([A-E][A-E ,]+)")
_PART = re.compile(r"[(（]\w{1,2}[)）]|\b[a-h]\)|[①-⑳]")
_LIST = re.compile(r"[;；，、]\s*|, |\s{2,}|\t")
_FOOTER = re.compile(r"page \d|第 ?\d+ ?页|©|total:? \d+ marks", re.I)
_ONLY_AN_ANSWER = re.compile(r"[$£¥]?-?\d[\d.,/%]*+ ?[^\W\d]{0,10}[.。]?|[A-E]")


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
    match = _KEY.fullmatch(text) if _KEY_WORD.search(text, 0, 60) else None
    if not match or _NOT_A_TITLE.search(text[: match.start("name")]):
        return None
    rest = match["rest"] or match["numbered"] or ""
    return rest.rstrip(")）") if text.startswith(("(", "（")) else rest


def take_keys(lines: Sequence[Line]) -> tuple[list[Line], list[Entry]]:
    """The lines that are no part of a key, and the entries of the keys."""
    kept: list[Line] = []
    key: list[Line] = []
    entries: list[Entry] = []
    openings: set[str] = set()  # a key may print each problem again
    labels: set[Label | None] = set()
    unanswered, in_key = 0, False
    for place, line in enumerate(lines):
        following = lines[place + 1 : place + 3]
        if in_key and line.text[:15] not in openings and _begins_problem(line, following):
            entries += read_entries(key)
            key, in_key, unanswered = [], False, 0
        if named := _NAMED_ENTRY.match(line.written):
            entries.append(Entry(line.number, named[1], "", [line.written[named.end() :]]))
        elif not in_key and (rest := _key_start(line, following, unanswered)) is not None:
            in_key = True
            key += [Line(line.number, rest, *split_label(rest))] if rest else []
        elif in_key or (_is_bare_entry(line, following, labels)):
            in_key = True
            key.append(line)
        else:
            kept.append(line)
            unanswered = 0 if is_marked(line.text) else unanswered + asks(line.text)
            if len(line.text) >= 3 and (asks(line.text) or line.label) and not is_sum(line.text):
                openings.add(line.text[:15])
            labels.add(None if _ONLY_AN_ANSWER.fullmatch(line.text) else line.label)
    return kept, entries + read_entries(key)


def _key_start(line: Line, following: Sequence[Line], unanswered: int) -> str | None:
    """As `key_heading`, but "Answer:" and "答案：" may also head the answer of the one problem above."""
    rest = key_heading(line.text)
    if rest is None and unanswered and _KEY_WORD.search(line.text, 0, 60) and _heads_answers(line, following):
        return ""
    if rest is None or re.search(BLANK, rest) or (rest and line.label and line.label.style == "plain"):
        return None
    if not (is_marked(line.text) or re.match("解答|解析", line.text)):
        return rest
    if not rest and following and _begins_problem(following[0], following[1:]):
        return None
    first = rest or (following[0].written if following else "")
    is_numbered = _FIRST_ENTRY.match(first) and not re.fullmatch(r"1\.\d+\D*", rest)
    counts = len(_LIST.split(rest)), len(_PART.findall(rest))
    is_list = unanswered > 1 and first and (not rest or unanswered in counts)
    return rest if is_numbered or is_list else None


def _heads_answers(line: Line, following: Sequence[Line]) -> bool:
    """However it is worded, a key's heading has a number 1 below it that asks nothing."""
    first = following[0].label if following else None
    if not first or first.value != 1 or is_marked(line.text) or not is_heading(line.text):
        return False
    said = [text for below in following for text in split_marked(below.text)[:1]]
    return bool(said and amounts(said[0])) and not any(map(asks, said))


def _is_bare_entry(line: Line, following: Sequence[Line], labels: set[Label | None]) -> bool:
    """Without a heading, a key shows by numbers that begin again at 1, with nothing but answers."""
    label = line.label
    if not label or label.text != "1" or label not in labels or label.style in ("bracketed", "circled"):
        return False
    texts = [text for _, text in _split_entries(line.text, label)] + [after.text for after in following]
    return len(texts) > 1 and all(map(_ONLY_AN_ANSWER.fullmatch, texts[:2]))


def _begins_problem(line: Line, following: Sequence[Line]) -> bool:
    text = line.text
    if is_sum(text):
        return asks(text) and bool(re.search(rf"[=＝] ?$|{BLANK}", text))
    if len(text) < 8 or is_marked(text) or not amounts(text) or is_heading(text):
        return False
    if "=" not in text and following and not following[0].label and not is_marked(following[0].text):
        text += following[0].text
    return bool(re.search(rf"[?？]|{BLANK}", text))


def read_entries(key: Sequence[Line]) -> list[Entry]:
    entries: list[Entry] = []
    section = style = ""  # of the entries' numbers, once one has been seen
    parts = 0
    for line in key:
        if heading := _SECTION.match(line.written):
            section, style = section_of(line.written) or "", ""
            rest = re.sub(r"^[^\d(（①]*", "", line.written[heading.end() :])
            line = Line(line.number, rest, *split_label(rest))
        if letters := _LETTERS.fullmatch(line.written):
            chosen = enumerate(re.findall("[A-E]", letters[2]), int(letters[1]))
            entries += [Entry(line.number, str(number), section, [letter]) for number, letter in chosen]
            continue
        due = int(entries[-1].number) + 1 if style and entries[-1].number.isdecimal() else 1
        text, label = (line.text, line.label) if line.label else _split_bare_number(line.written, due)
        if label and style and label.style != style and label.value == parts + 1:
            entries[-1].texts.append(line.written)
            parts = label.value
        elif label and label.style != "capital":
            found = _split_entries(text, label)
            entries += [Entry(line.number, number, section, split_marked(said)) for number, said in found]
            style, parts = label.style, len(_PART.findall(text))
        elif style:
            entries[-1].texts += split_marked(line.written)
        elif line.written and not re.fullmatch(r"\D{2,}", line.written):
            entries.append(Entry(line.number, "", section, [line.written]))
    return entries


def _split_bare_number(written: str, due: int) -> tuple[str, Label | None]:
    """In a key, "2 24" and "2 - 24" begin with a problem's number if that number is due."""
    match = _BARE_ENTRY.match(written)
    if not match or int(match[1]) != due or (due == 1 and re.fullmatch(r"1\.\d+\D*", written)):
        return written, None
    return written[match.end() :], Label(match[1], "plain", due)


def _split_entries(text: str, label: Label) -> Iterator[tuple[str, str]]:
    """The line "1. 17  2. 24  3. 13" holds three. In a key set in columns, the numbers jump."""
    number, value, start = label.text, label.value, 0
    for match in _NEXT_ENTRY.get(label.style, _NEXT_ENTRY["plain"]).finditer(text, 0, LONGEST_LINE):
        found = int(unicodedata.normalize("NFKC", match[1]).strip("()."))
        said = text[start : match.start()]
        is_decimal = match[0].endswith(".") and text[match.end() :][:1].isdigit() and f" {found}. " in text
        is_next = found == value + 1 or (found > value and said.endswith(("  ", "\t")))
        if is_next and not is_decimal and said.strip()[-1:] not in "=+-×÷":
            yield number, said.strip(" \t,，;；|")
            number, value, start = str(found), found, match.end()
    yield number, text[start:].strip()


def apply_key(entries: Sequence[Entry], problems: Sequence[Item]) -> list[Skipped]:
    """Gives the problems their answers, and returns the entries that belong to none."""
    if not entries:
        return []
    loose = [text for entry in entries if not entry.number for text in entry.texts]
    if len(loose) == len(entries) and _share(loose, problems):
        return []
    waiting: defaultdict[tuple[str, str], deque[list[Item]]] = defaultdict(deque)
    for number, group in _by_number(problems):
        for section in {group[0].section, ""}:
            waiting[section, number].append(group)
    unused = []
    for entry in entries:
        groups = waiting[entry.section, entry.number] or waiting["", entry.number]
        while groups and groups[0][0].answer:
            groups.popleft()
        if groups and len(groups[0]) == 1 and entry.number:
            groups.popleft()[0].answer = _answer(entry.texts)
        elif not (groups and _share(entry.texts, groups.popleft())):
            written = " ".join([f"{entry.number}."] * bool(entry.number) + entry.texts)
            unused.append(Skipped(entry.line, written))
    return unused


def _by_number(problems: Sequence[Item]) -> Iterator[tuple[str, list[Item]]]:
    """Problems under one numbered heading share an entry. On a sheet without numbers, their places count."""
    if not any(item.number for item in problems):
        yield from ((str(place), [item]) for place, item in enumerate(problems, 1))
        return
    for (_, number), run in groupby(problems, lambda item: (item.section, item.number.partition("(")[0])):
        items = list(run)
        is_repeated = all(item.label and item.number == number for item in items)
        yield from ((number, [item]) for item in items) if is_repeated else [(number, items)]


def _answer(texts: Sequence[str]) -> str:
    """An entry's first line is its answer, unless it is the problem again or the start of some working."""
    texts = [*texts[:1], *(text for text in texts[1:] if not _FOOTER.match(text))]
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
