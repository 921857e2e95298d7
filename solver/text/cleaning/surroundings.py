"""Removes what stands around a problem on a worksheet or in a chat: headings, numbering, marks, options."""

import re

from solver.text.cleaning.cleaned import Cleaned
from solver.text.labels import find_labels
from solver.text.numbers.chinese_words import CLASSIFIER, UNIT
from solver.text.patterns import lazy_pattern

_FLAGS = re.IGNORECASE | re.MULTILINE | re.ASCII

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DATE = (
    r"(?:\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|(?:\d{4}年)?\d{1,2}月\d{1,2}[日号]"
    rf"|(?:{_MONTH} \d\d?(?:st|nd|rd|th)?|\d\d?(?:st|nd|rd|th)? {_MONTH})(?:,? \d{{4}})?)"
)
_DAY = rf"(?:{_DATE}|\d\d?/\d\d?|today|yesterday|[今昨前]天|星期.)"
_CLOCK = r"(?:[上下中]午|晚上)? ?\d\d?:\d\d(?::\d\d)?(?: ?[ap]\.?m\.?)?"
_SPEAKER = r"[^\n:,，。.?\d]{1,24}: ?"
# Stamps and headings are rare and slow to compile, so they wait for a text that may have one.
_STAMP = (
    rf"^(?:[^\n\d]{{1,24}}, )?[\[【](?:{_DAY},? ?)?{_CLOCK}(?:, {_DAY})?[\]】] ?(?:{_SPEAKER})?"
    rf"|^{_DAY},? {_CLOCK} (?:- )?{_SPEAKER}"
    rf"|^(?:[^\s\d]{{1,16}} ){{0,3}}(?:{_DAY},? (?:at )?{_CLOCK}|\d\d?:\d\d:\d\d)\n(?![a-z](?<=(?-i:[a-z])))"
    rf"|\A(?:[^\s\d:]{{1,16}} )?{_CLOCK}(?:\n| {_SPEAKER})(?![\s\S]*\d:\d\d)"
    rf"|^[^\s\d]{{1,16}} ?[(\[](?:{_DAY},? )?{_CLOCK}[)\]]: ?"
)

_OWNER = r"(?:(?:student |pupil )?name|date|姓名|日期|班级|学号|座号)"
_FIELD = rf"(?:{_OWNER}|class|grade|score|teacher|period|学校|得分|成绩|分数)"
_FILLED = (
    rf"(?:_++(?: ?/ ?(?:\d{{1,3}}|_++)){{0,2}}|(?<=[: ])(?:{_DATE}|\S{{1,6}}班|\d{{1,12}}[a-z]?(?=\s)"
    rf"|[^\n:_\d]{{1,24}}?(?= {_FIELD} ?:)))"
)
_TITLE = (
    r"(?:(?:grade|year|unit|lesson|page|p\.|chapter|worksheet|exercise|section|homework|test|quiz)"
    r" ?#?\d[\d.]{0,4})"
)
_HEADING = (
    rf"^{_OWNER} ?[:_][^\n?。]{{0,90}}(?<![.,，])\n(?!(?-i:[a-z]))"
    rf"|^(?:{_FIELD} ?: ?{_FILLED}[ ,，]?|{_FIELD} ?_++ ?){{2,8}}"
    rf"|^{_OWNER} ?:? ?{_FILLED}|^{_FIELD} ?:? ?_[_/\d ]*+$"
    rf"|\n{_OWNER} ?:[^\n?。]{{0,60}}\Z|\s?(?:answer|答案?) ?: ?_++[.。]?\Z|\A{_DATE}(?: ?星期.)?\n"
)
_TITLE_LINE = (
    rf"(?:(?={_TITLE})|(?-i:[A-Z][a-z]{{1,15}} ){{1,3}}?)"
    rf"(?:{_TITLE}(?:(?!{_TITLE})(?:(?-i:[A-Z][a-z]{{1,15}})|[-—:,|& ])){{0,16}}+){{1,4}}"
    r"\n(?!(?-i:[a-z]))"
    r"|(?=[^\n]{0,20}(?:年级|数学|第.{1,2}[单课章]))[^\n,，。?]{0,24}(?:练习|作业|测试|试卷|单元)[题卷]?"
    r"(?: ?\(?[\d一二三四五]{1,2}\)?)?\n"
)

_POINTS = (
    r"(?:(?:total:? )?\d{1,3}(?:\.5)? ?(?:marks?|points?|pts?\.?)(?: each)?"
    r"|(?:[本每]小?[题空]|满分|共){0,2} ?\d{1,3}(?:\.5)? ?分)"
)
_MARKS = lazy_pattern(
    rf"(?:^|(?<=[.?!。):])|(?<=[.?!。):] ))[(\[【] ?{_POINTS}(?:[,，] ?{_POINTS})? ?[)\]】]"
    rf"|[(\[【] ?{_POINTS} ?[)\]】]$|(?:(?<=[.?])|(?<=[.?] ))\[\d\d?\]$|(?<=\?) ?(?:\d\d? marks?|\( ?\))$",
    _FLAGS,
)

_NAMED = r"(?:q|no|ex|question|problem|exercise|example|task|#|例题?|题目?|问题|习题|练习|变式)\.? ?#?\d{1,3}"
_OPENING = lazy_pattern(
    rf"\s*+(?:{_TITLE_LINE}"
    rf"|{_NAMED}(?:[.-]\d{{1,2}})? ?[.:、)](?!\d)|{_NAMED}[:、)]|[(\[【] ?{_NAMED} ?[)\]】]"
    r"|(?:q|question |problem |exercise |example |no\. ?|#|例题?)\d{1,3}(?:\.\d\d?)?(?:(?=\s)|(?=\([a-h]\)))"
    r"|(?:q|question )?\d{1,2}[a-h][.)](?= [a-z])|(?:page |p\.? ?)\d{1,3}[,，:]? ?"
    r"(?=q\d|question|ex|no\b|第|#)"
    r"|[(\[【](?:19|20)\d\d[^\d()\[\]【】]{0,3}[·•][^()\[\]【】]{1,16}[)\]】]"  # the exam that it comes from
    r"|第 ?[\d一二三四五六七八九十]{1,3} ?题(?![有得做用答])[.:、,，]?"
    r"|[一二三四五六七八九十]、(?:应用题|解决问题|解答题|填空题?|选择题)[.。:]?"
    r"|(?:[(\[【] ?\d{1,3} ?[)\]】][.、]?|[①-⑳⑴-⒛]|\d{1,3}\))(?! ?[-+×÷*/=^]|班)"
    r"|\d{1,3}(?:\.(?![\d.])|、(?!\d+[、和与,，]|\d+[两三月号班])|\.(?=\d{1,3}\.\d{1,2}(?![\d.]))))",
    re.IGNORECASE | re.ASCII,
)
# 5．24个同学 is exercise 5, since pupils come whole, but 2．5千克 is a weight.
_BEFORE_COUNT = lazy_pattern(
    rf"[1-9]\d{{0,2}}\.(?=(\d+)(?!{UNIT}|个?(?:月|星期|百分)|[天年周分时]){CLASSIFIER})"
)

_OPTION = lazy_pattern(
    r"(?<![A-Za-z])(?:\(([A-Ea-e])\)|([A-E]) ?[.、):]|([a-e]) ?[.)]|(?<!\S)([A-E])(?= \$?\d))"
)
_SHORT_ANSWER = lazy_pattern(r"(?!.*(?:[?=_□]|多少|几|求|\b(?i:how|what|find)\b|\( ?\)))\S.{0,39}")
_BARE_AMOUNT = lazy_pattern(r"[$£€¥-]?[\d.,/: ]{1,16}%?[^\d+×÷*-]{0,14}")
_ASKS = lazy_pattern(r"\?|\( ?\)|__|多少|几|\b(?i:how|what|which|find)\b")


def without_surroundings(cleaned: Cleaned, original: str) -> Cleaned:
    if ":" in cleaned.text or "_" in cleaned.text or "\n" in cleaned.text:
        cleaned = cleaned.replaced(re.compile(_STAMP, _FLAGS)).replaced(re.compile(_HEADING, _FLAGS))
    for _ in range(4):  # a title, a section, a number and its marks come in any order
        cleaned = cleaned.replaced(_MARKS)
        if not (end := _opening_end(cleaned, original)):
            break
        cleaned = cleaned.edited([(0, end, "")])
    start = _options_start(cleaned.text)
    return cleaned.edited([(start, len(cleaned.text), "")] if start else [])


def _opening_end(cleaned: Cleaned, original: str) -> int:
    text = cleaned.text
    if count := _BEFORE_COUNT.match(text):
        typed = original[slice(*cleaned.original_span(0, count.end()))]
        if (typed[0].isascii() and typed[-1] == "．") or len(count[1]) > 1:
            return count.end()
    if not (match := _OPENING.match(text)) or not text[match.end() :].strip():
        return 0
    labels = find_labels(text)
    is_first_of_several = len(labels) > 1 and labels[0][0] < match.end() and not text[: labels[0][0]].strip()
    return 0 if is_first_of_several else match.end() + text.startswith(" ", match.end())


def _options_start(text: str) -> int:
    """Where the options of a multiple-choice question begin, or 0. They run from A to the end."""
    marks = list(_OPTION.finditer(text))[-5:]
    letters = "".join(mark[mark.lastindex or 0] for mark in marks)
    first = max(letters.rfind("A"), letters.rfind("a"))
    marks, letters = marks[first:], letters[first:]
    if len(letters) < 2 or not ("ABCDE".startswith(letters) or "abcde".startswith(letters)):
        return 0
    ends = [*(mark.start() for mark in marks[1:]), len(text)]
    options = [text[mark.end() : end].strip(" \n,，;") for mark, end in zip(marks, ends, strict=True)]
    stem = text[: marks[0].start()]
    if not all(map(_SHORT_ANSWER.fullmatch, options)):
        return 0
    if letters.isupper() and len(letters) > 2 and ":" not in marks[0][0] and not marks[0][4]:
        return len(stem)
    # Sub-questions and lists of facts are lettered too, so these must be bare amounts after a question.
    are_amounts = all(map(_BARE_AMOUNT.fullmatch, options)) and (letters.isupper() or len(letters) > 2)
    return len(stem) if are_amounts and _ASKS.search(stem) and re.search(r"\d", stem) else 0
