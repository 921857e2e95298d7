"""A sheet's lines without their decoration, each with the problem number that it begins with."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from solver.tables.records import RefusedFile
from solver.text.cleaning import Cleaned
from solver.text.cleaning.markup import without_html, without_markdown
from solver.worksheet.structure import prose
from solver.worksheet.structure.prose import BLANK, amounts, asks, has_own_story, is_heading, is_sum

MAX_LINES = 10_000
MAX_CHARACTERS = 1_000_000
LONGEST_LINE = 2500  # longer than any problem, so such a line is not looked into

PART_STYLES = ("bracketed", "circled", "letter", "closed")
_NUMERALS = "一二三四五六七八九十"
_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_NAME = (
    r"(?:q|qn|ques?|question|prob|(?:word )?problem|exercise|ex|example|task|no)\.?|#|例题?|题目?"
    r"|问题|习题|练习|應用題|应用题"
)
# Each group is one style. A change of style is what tells "(1)" as a part of problem 1 from problem 1.
_LABEL = re.compile(
    rf"[【\[]?(?i:{_NAME})(?: ?(?i:no)\.?)?[ -]?[#(]?"
    rf"(?P<named>\d{{1,5}}+|[{_NUMERALS}](?=[:：、])|(?i:{'|'.join(_WORDS)})\b)"
    r"(?: ?[-–—=:] |\.(?!\d)[-)]?|[．:：、)）】\]]|\s|$)"
    rf"|第 ?(?P<ordinal>\d{{1,5}}|[{_NUMERALS}]{{1,3}}) ?[题題](?![到至])[.．:：、，]?"
    r"|[(（\[【] ?(?P<bracketed>\d{1,5}) ?[)）\]】][.．、]?(?! ?[×÷+*=])"
    r"|(?P<circled>[①-⑳⑴-⒛❶-❿㈠-㈩])[.．、]?"
    rf"|[(（]?(?P<chinese>[{_NUMERALS}]{{1,3}})[、.．)）](?![{_NUMERALS}][^，。]?[、两])"
    r"|(?P<lettered>\d{1,3}[(（]?[a-h])(?:[)）]|\.\s)"
    r"|[(（]?(?P<letter>[a-h]|i{1,3}|iv|vi{0,3})(?:[)）]|[.、](?=\s|[^\x00-\x7f]))"
    r"|[(（]?(?P<capital>[A-H]|I{1,3}|IV)(?:[)）、．]|\.(?![A-Z]\.))"
    r"|(?P<closed>\d{1,5})(?:[. ]?[)）\]]|/ (?=[A-Z]))"
    r"|(?P<decimal>\d{1,2}\.\d{1,2})\.?\s+(?=[A-Z][a-z ]|\d++ [a-z]{3})"
    r"|(?P<plain>\d{1,5})(?: ?[.．:：](?![\d.]| \d+ ?[=＝])|、(?!\d+、)|[.．](?=\d+\.\d)"
    r"|[ .]?[-–—] (?=[A-Z]))"
    r"|(?P<doubtful>\d{1,4})(?:[.．](?=\d)|[:：](?=\d\D)|[，,] ?(?=[A-Z\u3400-\u9fff])"
    r"|\t|\s++(?=[A-Z\u3400-\u9fff]|\d++ [a-z]{3})|  ++(?=[\d(]))"
    r"|(?P<unnumbered>(?i:q|question|problem|example)|例题?|题目|问题?) ?[:：]"
)
# Before a whole problem, any short tag is a label: "Challenge:", "变式2", or a source, "(2023·北京)".
_TAG = re.compile(
    r"(?:[A-Z][a-z]++[ -]?(?:[A-Za-z]++ ?)?(?P<en>\d*+)(?:[:!]|(?<=\d)[.)]| [-–—]) (?=[A-Z\d][^:]*$)"
    r"|[^\W\d]{0,3}[题題练式例展战想试考升](?P<zh>\d*+)(?:[:： ]|(?<=\d)[.．、])"
    r"|【[^【】]{1,12}】|[(（](?:19|20)\d\d[^()（）]{1,20}[)）]) *+"
)
_LEFT_BY_LABEL = re.compile(r"^(?:[.,，:：、](?!\d))?\s*")
_MAY_BE_MARKUP = re.compile(r"[*`<&]|^[>#_]|\]\(")
_BULLET_OR_LINK = re.compile(
    r"^(?:#{2,6}|# |[-*+] ++(?:\[[ x]\] )?|[•·●▪◆■★☆◦▶►➢✓—–]|\[\^\w+\]:)\s*+"
    r"|^[(（]\s*+[)）] ?(?=\d{1,2}[.．、](?!\d))|^\[[^\]]*+\]\([\w./:#-]+\)$"
)
_OTHER_DOT = re.compile(r"^(\d+)(?:\\\.|\ufe0f?\u20e3)")  # escaped for Markdown, or an emoji
_WIDE_BLANK = re.compile(r"([(（])\s++([)）])")
_ITALIC_WORD = re.compile(r"(?<!\w)_{1,2}([^\W\d_]+[:：])_{1,2}")
_PICTURE = re.compile(r"!\[[^\]]{0,200}+\]\([^)]{0,500}+\)")
_BEFORE_POINTS = r"(?:[本每各小题空共计满分第问附加\d、， ]{0,8}|total:? |worth )"
_POINTS = r"[\d½][\d.]{0,3} ?(?:marks?|mks?|points?|pts?\.?|分)(?: each)?"
_MARKS = re.compile(
    rf"[(（\[【{{] ?(?:{_BEFORE_POINTS}{_POINTS}[，,；]? ?){{1,4}}+"
    r"[)）\]】}]|^\d marks?$|[(\[](?-i:[A-Z]{3,})[\w ,]{0,15}20\d\d[)\]]"  # or the exam that it comes from
    # After the last sentence, a looser form will do, unless it says something: "(A win is 3 points)".
    rf"|(?<=[.?？。\]])(?<!\d\.)(?<!ans\.) *+(?:\[\d{{1,2}}\]|[-–—.…]{{0,9}} ?{_POINTS}$|_*+ ?/ ?\d{{1,2}}$"
    r"|[(\[]?(?:marks?|points?|total)[: ] ?\d++[)\]]?$|[(\[]\d ?m[)\]]$|（\d\d?%）$"
    r"|[(（\[](?![^)）]{0,60}(?:[=＝:：得记扣是为]| is | are ))[^()（）]{1,20}"
    r"(?:marks?\b[^()]{0,40}|points?|\d分)[)）\]]$)",
    re.I,
)
_ROOM_TO_ANSWER = re.compile(
    rf"(?<=[?？]) *+(?:[$£]?(?:{BLANK}|\.{{4,}}+|…++)[^\d?？]{{0,15}}"
    r"|(?:Tick|Circle|Choose|Show) [^\d?]{3,30})$"
)
_BARE_MARKS = re.compile(r"(?<=[.?？。])\s*+[(（]?(\d++)(?: ?\+ ?\d)*+[)）]?$")
RULE = re.compile(r"[-=_*—–~.…＿·|:\s]*+")
_BETWEEN_SUMS = re.compile(r"\t\s*+|  ++|[;；，] *+|, ")
_AFTER_A_SUM = re.compile(r"(?<=[=＝_＿)）□\d\u3400-\u9fff])(?<!\d[)）]) (?=[(（]?\d|[①-⑳]|\(?[a-h]\))")
_WORDY = re.compile(r"[a-z]{3} [a-z]{3,} [a-z]|[\u3400-\u9fff]{5}")
_NEXT_PROBLEM = re.compile(r"(?<=[?？])\s*+(?=\d{1,3}[.．、](?!\d))")


class Label(NamedTuple):
    text: str
    style: str
    value: int

    def follows(self, other: "Label | None") -> bool:
        return other is not None and (self.style, self.value) == (other.style, other.value + 1)


@dataclass
class Line:
    number: int
    written: str  # with its label
    text: str
    label: Label | None
    after_gap: bool = False
    is_marked_heading: bool = False  # by Markdown or by a style of Word


def read_lines(numbered: Iterable[tuple[int, str]]) -> list[Line]:
    """Empty lines are left out, and a line that holds several sums becomes several."""
    lines: list[Line] = []
    gap, characters = False, 0
    for number, raw in numbered:
        characters += len(raw) + 1
        _check_size(len(lines), characters)
        if not raw or RULE.fullmatch(raw):
            gap = True
            continue
        if len(raw) > LONGEST_LINE:
            lines.append(Line(number, raw, raw, None, True))
            continue
        for piece in _pieces(_undecorated(raw)):
            lines.append(Line(number, piece, *split_label(piece), gap, bool(re.match(r"\s*#+ ", raw))))
            gap = False
    _check_size(len(lines), characters)
    _settle_doubts(lines)
    _drop_bare_marks(lines)
    return lines


def _check_size(lines: int, characters: int) -> None:
    if lines > MAX_LINES or characters > MAX_CHARACTERS:
        raise RefusedFile(
            "too-much-text",
            f"The file has more than {MAX_LINES:,} lines or {MAX_CHARACTERS:,} characters. Split it up.",
            f"文件超过 {MAX_LINES:,} 行或 {MAX_CHARACTERS:,} 个字符，请拆分成几个小文件。",
        )


def split_label(written: str) -> tuple[str, Label | None]:
    match = _LABEL.match(written)
    text, label = (
        (_LEFT_BY_LABEL.sub("", written[match.end() :]), _label(match)) if match else (written, None)
    )
    tag = _TAG.match(text)
    if tag and has_own_story(rest := text[tag.end() :]) and not prose.are_related(tag[0], rest):
        sign = tag["en"] or tag["zh"] or ""
        text, label = rest, label or Label(sign, "named", _value(sign, "named"))
    return text, label


def _label(match: re.Match[str]) -> Label:
    style = match.lastgroup or ""
    sign = unicodedata.normalize("NFKC", match[style]).strip("().")
    if style == "lettered":
        return Label(sign.replace("(", ""), "letter", _value(sign[-1], "letter"))
    return Label("" if style == "unnumbered" else sign, style, _value(sign, style))


def _value(sign: str, style: str) -> int:
    for signs in _ROMAN, _WORDS, tuple(_NUMERALS):
        if sign.lower() in signs:
            return signs.index(sign.lower()) + 1
    if style in ("letter", "capital"):
        return ord(sign.lower()) - ord("a") + 1
    return int(unicodedata.numeric(sign, 0)) if len(sign) == 1 else int(sign) if sign.isdecimal() else 0


def _undecorated(raw: str) -> str:
    text = _BULLET_OR_LINK.sub("", raw.replace("\u3000", "  ").replace("\xa0", " ").strip())
    if _MAY_BE_MARKUP.search(text):
        text = _ITALIC_WORD.sub(r"\1", _PICTURE.sub("", text))
        text = without_markdown(without_html(Cleaned.of(text))).text.replace("\n", " ").strip()
    text = _ROOM_TO_ANSWER.sub("", _MARKS.sub("", _OTHER_DOT.sub(r"\1.", text)).strip())
    return _WIDE_BLANK.sub(r"\1 \2", text)


def _pieces(text: str) -> Iterator[str]:
    """Sums are often set in columns, and text copied from a PDF may have lost its line ends."""
    if re.match(r"\d{1,3}[.．、]", text) and len(problems := _NEXT_PROBLEM.split(text)) > 1:
        yield from problems
        return
    pieces = [text] if text else []
    if len(text) < 400 and not _WORDY.search(text):
        pieces = _sums(_BETWEEN_SUMS.split(text), "") or _sums(_AFTER_A_SUM.split(text), "[=＝]") or pieces
    yield from pieces


def _sums(fragments: list[str], needed: str) -> list[str] | None:
    """A label belongs to the sum after it, and a blank or a result to the sum before it."""
    sums: list[str] = []
    label = ""
    for fragment in filter(None, fragments) if len(fragments) > 1 else ():
        text, found = split_label(fragment)
        if found and not text:
            label = f"{fragment} "
        elif is_sum(text) and re.search(needed, text) and not re.match(r"[=＝+×÷]", text):
            sums.append(label + fragment)
            label = ""
        elif sums and (sums[-1].endswith(("=", "＝")) or re.match(rf"[=＝]|{BLANK}", fragment)) and not found:
            sums[-1] += f" {fragment}"
        else:
            return None
    return sums if len(sums) > 1 else None


def _settle_doubts(lines: list[Line]) -> None:
    """2.5个人 begins problem 2 only where a 2 is due, and so does "2 Mia has…"."""
    values = [line.label.value for line in lines if line.label and line.label.style in ("plain", "doubtful")]
    has_decimals = any(is_sum(line.written) and (not line.label or "." in line.text) for line in lines)
    seen = due = 0
    part: Label | None = None  # the last of a run such as ①② inside a problem, which makes no number due
    is_spaced = False  # the sheet leaves a space after its numbers
    for above, line in zip([None, *lines], lines, strict=False):
        if not (label := line.label) or label.style in ("letter", "capital"):
            continue
        seen += label.style in ("plain", "doubtful")
        is_label = True
        if label.style == "doubtful":
            is_glued_sum = is_sum(line.written) and bool(re.match(r"\d+[.．]\d", line.written))
            run = [1, 2, 3] if is_glued_sum else [1, 2]
            is_run = values[seen - 1 : seen - 1 + len(run)] == run
            is_due = 0 < label.value == due or (is_run and not (is_spaced and line.written[1] == "."))
            is_decimal = is_glued_sum and (is_spaced or (has_decimals and not due))
            is_label = is_due and not is_decimal and not (above and _is_unfinished(above))
            label = line.label = label._replace(style="plain")
        elif label.style == "plain" and above and label.value != 1 and abs(label.value - due) > 1:
            is_label = not _is_unfinished(above)  # "…boxes of / 6. How…"
        if not is_label:
            line.text, line.label = line.written, None
        elif due and label.style in PART_STYLES and (label.value == 1 or label.follows(part)):
            part = label
        elif label.style == "plain" or (label.value == (due or 1) and (due or label.style != "chinese")):
            part = None
            due, is_spaced = label.value + 1, bool(re.match(r"\d+[.．]\s", line.written))


def _drop_bare_marks(lines: list[Line]) -> None:
    """The numbers after a sheet's questions are its marks if all are small. Otherwise they are answers."""
    ends = [(line, end) for line in lines if asks(line.text) and (end := _BARE_MARKS.search(line.text))]
    if len(ends) > 1 and all(end[1] in tuple("12345") and not is_sum(line.text) for line, end in ends):
        for line, end in ends:
            line.text = line.text[: end.start()]


def _is_unfinished(line: Line) -> bool:
    text = line.text
    if not text or text[0].isdigit() or asks(text) or (is_heading(text) and not line.label):
        return False
    is_story = amounts(text) > 0 or (
        bool(line.label) and len(text) > 2 and not prose.speaks_of_the_sheet(text)
    )
    return prose.is_cut_off(text) or (
        text[-1].isalpha() and is_story and "=" not in text and not re.search("[:：]", text)
    )
