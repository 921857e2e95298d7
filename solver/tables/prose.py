"""Telling a problem from a title or a label, for files that do not say which is which."""

import re

_CHINESE = re.compile("[\u3400-\u9fff]")
_WORD = re.compile(r"[^\W\d_]{2,}")
_QUESTION = re.compile(
    r"[?？]|多少|[几幾]|求|\b(?:how\s[mlfot]|what|(?:find|calculate|work out) (?:the|how|h|its))", re.I
)
_AMOUNT = re.compile(
    r"\d|[两兩二三四五六七八九十半]|\b(?:two|three|four|five|six|seven|eight|nine|ten)\b", re.I
)
_TITLE = re.compile(
    r"^#|^[-=_*—\s]+$|^(?:part|section|unit|week|grade|year|page|name|date|class)\b|^[一二三四五六七八九十]+、"
    r"|\b(?:worksheet|homework|exercises|problems|questions|quiz|practice)\b"
    r"|练习|練習|作业|作業|应用题|應用題|习题|试卷|测验|测试|单元|解决问题|姓名|班级",
    re.I,
)
_SENTENCE_MARK = re.compile(r"[，。]|[a-z][.,] |[.,]$")
_LONGEST_TITLE = 80


def is_sentence(text: str) -> bool:
    start = text[:200]
    return (
        len(_CHINESE.findall(start)) >= 6
        or (len(_WORD.findall(start)) >= 4 and len(start.split()) > 1)
        or asks(start)
    )


def asks(text: str) -> bool:
    return bool(_QUESTION.search(text)) and len(text) > 4


def is_problem(text: str) -> bool:
    return asks(text) and bool(_AMOUNT.search(text))


def may_start_problem(text: str) -> bool:
    return asks(text) or bool(_AMOUNT.search(text) and _SENTENCE_MARK.search(text))


def is_title(text: str) -> bool:
    """Errs towards no: a title taken for a problem shows in the results, the reverse would not."""
    if len(text) > _LONGEST_TITLE or asks(text) or not _TITLE.search(text):
        return False
    return text.startswith("#") or not _SENTENCE_MARK.search(text)
