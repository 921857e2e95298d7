"""What stands with a problem and is no part of its text: options, a worked solution and the answer."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from solver.worksheet.structure import prose
from solver.worksheet.structure.items import Item
from solver.worksheet.structure.lines import LONGEST_LINE, PART_STYLES, Line, split_label
from solver.worksheet.structure.prose import BLANK, is_worked

_ANSWER = (
    r"(?:(?:the |correct |final |model |sample ){0,2}answers?|ans\.?|correct(?=:)|(?:参考|正确|标准)?答案?)"
)
_WORKING = (
    r"(?:(?:worked )?solution|soln?\.?|workings?(?: out)?|work|explanation|method|hint|number sentence"
    r"|equation|check|options|choices"
    r"|(?:choose|circle|select|tick)[a-z ]{0,25}\.?|step ?\d"
    r"|解[答析法]?|详解|分析|思路|提示|点[评拨]|[列算]式"
    r"|过程|单位|检验|选项|[方解]法.)"
)
_ANSWER_LINE = re.compile(
    rf"[(（\[]?(?:{_ANSWER} ?(?:[:：=]|is\b|[-–] |是|为|(?=[\d_$])|$)|[【\[]{_ANSWER}[】\]][:：]?"
    r"|(?-i:A)[:：]|答[ ，]|→|=>|故[选填]|故答案为)[:：]?",
    re.I,
)
_WORKING_LINE = re.compile(
    rf"[(（]?(?:{_WORKING} ?(?:[:：]|$)|[【\[]{_WORKING}[】\]]|解[ 设]|解(?=\d)|solution (?=[-\d(]))", re.I
)
_MARKER = re.compile(
    rf"(?<=[?？。.\s)）_])[(（\[]?(?:(?:{_ANSWER}|{_WORKING}) ?[:：]|[【\[](?:{_ANSWER}"
    rf"|{_WORKING})[】\]]|\bans\.|→|=>)",
    re.I,
)
_ASIDE = re.compile(
    r"[(（【]?(?:hint|note|tip|check|options|choices|choose|circle|select|tick|(?:温馨)?提示|注意|检验|选项|点评)",
    re.I,
)
_CONCLUSION = re.compile(
    r"(?:so(?! far)|therefore|thus|hence)\b|所以|因此|故(?![事宫乡])|即(?!将)|∴|[=＝]", re.I
)
_VALUE = r"[-−]?(?:[$£₹¥€]|Rs\.?)? ?\d[\d.,/%]*+ ?[^\W\d]{0,10}(?:[/ ][^\W\d]{1,6}\b(?<! \w)(?![.)]\s*\S))?"
_FILLED_IN = re.compile(
    rf"(?<=[?？]) *+[(（\[]? ?([A-E]|{_VALUE}|[\d(][^?？=＝]{{2,40}}[=＝][^?？]{{1,40}}?) ?[)）\]]?$"
)
_OPTION = re.compile(
    r"(?:^|(?<=[\s?？。,，;；)）\d\u3400-\u9fff]))"
    r"(?:[(（\[]?([A-Ea-e])(?:[)）\]、．:：]|\.(?![A-Za-z]\.)"
    r"|(?<=[A-E]) ++(?=[$£]?[\d.,/%]++\w{0,3}(?:$|\s+[B-E] )))"
    r"|([①-⑤]|[(（][1-5][)）]))"
)
# Whatever labels them, bare amounts under a problem are its options.
_BARE_OPTION = re.compile(
    r"(?:\*?[(（]?(?:[A-Ka-kＡ-Ｅ]|i{1,3}|iv|[1-5](?=[)）]))[.)）、．]|[A-K] |[○◯□☐●Ⓐ-Ⓔⓐ-ⓔ]|\[[ x]\]|\( \))"
    rf"\s*+({_VALUE}|(?i:none of \w+|(?:(?:{prose.AMOUNT.pattern})-?){{1,2}}))[\s,;✓✔]*+"
)
_LEFT_OPEN = re.compile(r"(?:\b(?:is|are|was|were|be|equals?|equal to|costs?|gets?)|[是为])[:：]?$")
_NO_OPTION = re.compile(
    rf"[?？]|[=＝] ?(?:$|{BLANK})|多少|求|^(?:find|how|what|work|calc|the (?!same))|\w.{{79}}", re.I
)
_WRITTEN_ON_A_BLANK = re.compile(r"(?<![_＿])[_＿]++ ?(\d[\d.,/]*+) ?[_＿]+")
_CHOICE = re.compile(r"(?:选|option |choice )?[(（]?([A-E])(?:[)）.．、。]|$| ?[(（])", re.I)


def is_marked(line: str) -> bool:
    """It begins with a word such as Answer: or 解：."""
    return bool(_ANSWER_LINE.match(line) or _WORKING_LINE.match(line))


def split_marked(text: str) -> list[str]:
    """Cuts before each such word inside a line."""
    own = _ANSWER_LINE.match(text) or _WORKING_LINE.match(text)
    marks = _MARKER.finditer(text, own.end() if own else 0, LONGEST_LINE)
    cuts = [0, *(mark.start() for mark in marks), len(text)]
    return [piece for start, end in pairwise(cuts) if (piece := text[start:end].strip())]


def add_line(item: Item, line: Line) -> None:
    """Adds a line of the problem's text, less the options, working or result that may end it."""
    text, *working = split_marked(line.text) or [""]
    if working and not (item.asked or prose.asks(text)):
        text, working = line.text, []
    if line.is_marked_heading and line.label and line.label.text.isdecimal() and not prose.amounts(text):
        text = text if prose.asks(text) else ""  # the problem's title
    stem, options = _split_options(text[:LONGEST_LINE], 0)
    if len(options) > 1 and prose.asks(stem) and _are_choices(options, text[len(stem) :]):
        text, item.options = stem, options
    left, equals, result = text.replace("＝", "=").partition("=")
    if filled := _FILLED_IN.search(text[:LONGEST_LINE]):
        text, working = text[: filled.start()], [f"Answer: {filled[1]}", *working]
    elif equals and not item.words and prose.is_sum(left.strip()) and is_worked(text):
        text, working = text[: len(left) + 1], [f"Answer: {result}", *working]
    item.add(line, text)
    item.working += working


def take_below(item: Item, line: Line, following: Line | None, needs_story: bool) -> bool:
    """Takes the line as options or working of the problem above, if that is what it is."""
    if not (item.amounts or item.asked) or len(line.written) > LONGEST_LINE:
        return False
    is_open = item.asked or _LEFT_OPEN.search("".join(item.words[-1:])[-20:])
    is_unworked = all(_ASIDE.match(said) or _CHOICE.match(_without_mark(said)) for said in item.working[:3])
    if is_open and is_unworked and (found := _options_in(item, line, following)):
        item.options, item.asked = item.options | found, True
        if len(found) == 1 and re.search(r"^\*|[✓✔]$", line.written):  # marked as the right one
            [item.answer] = found.values()
        return True
    is_whole = line.text.endswith(("?", "？")) and prose.has_own_story(line.text)
    has_marker = is_marked(line.written) and (not is_whole or _ASIDE.match(line.text))
    if has_marker or (item.asked and _is_working(item, line, following, needs_story)):
        item.working += split_marked(line.written)
        return True
    return False


def _split_options(text: str, known: int) -> tuple[str, dict[str, str]]:
    """The text before the options that follow `known` earlier ones, and those options by letter."""
    marks: list[re.Match[str]] = []
    for mark in _OPTION.finditer(text):
        sign = mark[1] or mark[2].strip("()（）")
        place = ord(sign.upper()) - ord("A") if mark[1] else unicodedata.numeric(sign) - 1
        if place == known + len(marks):
            marks.append(mark)
    spans = pairwise([*(mark.start() for mark in marks), len(text)])
    texts = [text[mark.end() : end].strip(" \t,，;；") for mark, (_, end) in zip(marks, spans, strict=True)]
    # A number labels an option only before a bare amount.
    is_numbered_text = any(
        mark[2] and not re.fullmatch(_VALUE, said) for mark, said in zip(marks, texts, strict=True)
    )
    if not marks or is_numbered_text or any(map(_NO_OPTION.search, texts)):
        return text, {}
    return text[: marks[0].start()].strip(), dict(zip("ABCDE"[known:], texts, strict=False))


def _are_choices(options: dict[str, str], written: str) -> bool:
    """Small letters and circled numbers also label parts, so their options must be bare amounts."""
    if written.lstrip(" (（[")[:1].isupper():
        return True
    if "A" in options:
        return bool(re.fullmatch(_VALUE, options["A"]))
    return not any(map(prose.is_sum, options.values()))


def _options_in(item: Item, line: Line, following: Line | None) -> dict[str, str]:
    if item.amounts and not _BARE_OPTION.sub("", line.written) and not prose.is_sum(item.words[0]):
        return dict(
            zip(
                "ABCDEFGH"[len(item.options) :],
                map(str.strip, _BARE_OPTION.findall(line.written)),
                strict=False,
            )
        )
    stem, options = _split_options(line.written, len(item.options))
    if len(options) == 1:
        is_answer = re.match("A[:：]", line.written) and not (following and following.written[0] == "B")
        is_next_sum = prose.is_sum(item.words[0]) and prose.is_sum(line.text)
        if is_answer or is_next_sum or (not item.options and prose.speaks_of_the_sheet(line.text)):
            return {}
    return options if not stem and _are_choices(options, line.written) else {}


def _is_working(item: Item, line: Line, following: Line | None, needs_story: bool) -> bool:
    """For a line that no word marks as working."""
    text = line.text
    leads_to_question = bool(following and not following.label and prose.asks(following.text))
    if line.label:
        last = split_label(item.working[-1])[1] if item.working else None
        style = line.label.style
        is_inner = style in PART_STYLES and not (item.label and item.label.style == style)
        is_announced = any(len(said) < 12 and not prose.amounts(said) for said in item.working[-1:])
        begins = line.label.value == 1 and (is_announced or (is_inner and not prose.is_sum(item.words[0])))
        is_step = (is_worked(text) or bool(item.working)) and not (prose.asks(text) or leads_to_question)
        return is_step and (begins or line.label.follows(last))
    if prose.is_sum(item.words[0]) and not _CONCLUSION.match(text):
        return not line.after_gap and _solves_equation(item, text)
    if re.search("[?？]", text) or prose.FORM_OF_THE_ANSWER.match(text):
        return False
    if re.search(BLANK, text):  # a frame to fill in, such as □○□=□（只）
        return not prose.amounts(text) and not prose.speaks_of_the_sheet(text)
    is_formula = is_worked(text) or (" = " in text and not (line.after_gap or prose.is_sum(text)))
    if (is_formula and not (prose.asks(text) or prose.is_command(text))) or _CONCLUSION.match(text):
        return True
    if item.amounts > 1 and not (line.after_gap and prose.is_heading(text)):
        # Any line is working that stands before the answer, or under a tag of its own such as "Strategy:".
        is_answered = any(map(_ANSWER_LINE.match, item.working[-1:]))
        if following and is_marked(following.written) and not (is_answered or prose.is_problem(text)):
            return True
        tag = None if line.after_gap or leads_to_question else prose.TAG.match(text)
        if tag and not (prose.is_heading(text) or prose.has_own_story(text)):
            return bool(item.working) or not prose.are_related(item.words[0], tag[0])
    if line.after_gap or prose.is_sum(text):
        is_carried_on = bool(following and following.text.startswith(("=", "＝")))
        return not line.after_gap and (is_carried_on or bool(item.working and re.search("[=＝].", text)))
    if not item.working:
        return bool(re.fullmatch(_VALUE, text))
    begins_story = needs_story and not (prose.asks(text) or prose.are_related(item.words[0], text))
    is_problem = not item.label and prose.is_problem(text)
    return not (prose.is_heading(text) or is_problem or begins_story)


def _solves_equation(item: Item, text: str) -> bool:
    solved = r"(?:解[:：])? ?[a-z] ?[=＝] ?[-\d./]+"
    is_under_way = bool(item.working) and not re.fullmatch(solved, item.working[-1])
    is_step = is_under_way and re.search("[a-z]", item.words[0]) and prose.is_sum(text)
    return bool(is_step or re.fullmatch(solved, text))


def chosen_option(answer: str, options: dict[str, str]) -> str:
    """For an answer such as B, what that option says."""
    choice = _CHOICE.match(answer)
    return options.get(choice[1].upper(), answer) if choice else answer


def answer_in(working: Sequence[str]) -> str:
    """The stated answer or, failing that, the working's last result. A blank to fill in is none."""
    lines = [_WRITTEN_ON_A_BLANK.sub(r"\1 ", line) for line in working if not _ASIDE.match(line)]
    lines = [line for line in lines if not re.search(BLANK, line)]
    stated = [_without_mark(line) for line in lines if _ANSWER_LINE.match(line)]
    if stated := [answer for answer in dict.fromkeys(stated) if re.search(r"[^\W_]", answer)]:
        return "; ".join(stated)
    steps = [step for step in map(_without_mark, lines) if re.search(r"\d", step)]
    if sum(bool(re.match(r"[(（]?\w[)）]", step)) for step in steps) > 1:
        return " ".join(steps)
    results = [step for step in steps if is_worked(step)] or [step for step in steps if len(step) < 20]
    return results[-1] if results else ""


def _without_mark(line: str) -> str:
    mark = _ANSWER_LINE.match(line) or _WORKING_LINE.match(line)
    text = line[mark.end() if mark else 0 :].strip("_＿ \t")
    return text.rstrip(")）]") if mark and line.startswith(("(", "（", "[")) else text
