"""Numbers written in digits: 1,200, .75, 2/3, (3/5), 1 1/2, 1(5/6) and 1½."""

import re
import unicodedata
from collections.abc import Iterator
from fractions import Fraction

from solver.text.characters import before
from solver.text.quantity import Found

MAX_DIGITS = 100  # a longer run is no quantity, and Python refuses to convert a very long one

_EXERCISE_NUMBER = re.compile(
    r"\s*+(?:"
    r"(?:q|no|ex|question|problem|exercise|example|#|例题?|题目?|问题|习题|练习)\.? ?\d{1,3} ?[.:、)](?!\d)"
    r"|(?:q|question |problem |exercise |#|例)\d{1,3}(?= )"
    r"|第 ?\d{1,3} ?题(?![有得做用答])"
    r"|[(\[【] ?\d{1,3} ?[)\]】]"
    r"|\d{1,3}(?:\)|\.(?!\d)|、(?!\d+[、和与,，]|\d+[两三月号班])))",
    re.ASCII,
)
_LABEL = re.compile(
    # A numbered part of the exercise, or a class: 六(1)班.
    r"(?:(?<=[.?!;:。\n]\()|(?<=[.?!;:。] \())\d\)(?! ?/)|(?<=\n)\d{1,2}(?:\)|[.、](?!\d))"
    r"|(?<=\()\d{1,2}\) ?班|(?<=[一二三四五六七八九级]\()\d\)|(?:(?<=class \()|(?<=class \( ))\d{1,2} ?\)"
    # A name that holds a digit.
    r"|(?<=\bmp)[34]\b|(?<=\bco)2\b|(?<=\bh)2o\b|(?<=\bpm)2\.5|(?<=\ba)4(?= ?(?:纸|paper|sheet))",
    re.ASCII,
)
_POWER = re.compile(r"[23](?![\da-z]|\.\d)", re.ASCII)
_UNIT_WITH_POWER = re.compile(r"(?<![a-z])(?:[kcdm]?m|ft|yd)(?: ?(?:\^|\*\*) ?|(?P<gap> )?)\Z")
_AFTER_DETACHED_POWER = re.compile(r" ?(?:[,.?)]|\Z|of )")

_VULGAR = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_GROUPED = (
    r"(?<!\d,)[1-9]\d{0,2}(?:,\d{3}){1,9}(?!,?\d)"
    # With spaces, or in lakhs, only a group that opens with 0 tells one number from a list.
    r"|[1-9]\d{0,2}(?=(?:[ ]\d{3}){0,3}[ ]0\d\d)(?:[ ]\d{3}){1,9}(?!\d)"
    r"|[1-9]\d?(?=(?:,\d\d){0,3},0)(?:,\d\d){1,3},\d{3}(?!\d)"
)
_NUMBER = re.compile(
    rf"""(?=[\d(.{_VULGAR}⁰¹²³⁴-⁹])(?:
      (?P<date>\d{{1,4}}(?P<mark>[/.])\d{{1,2}}(?P=mark)\d{{1,4}}(?!\d))
    | (?:(?P<whole>\d{{1,9}})(?:\ ?又\ ?|\ |(?=[({_VULGAR}])))?
      (?: (?P<vulgar>[{_VULGAR}])
        | (?P<open>\(\ ?)?(?P<inner>\()?(?P<top>\d{{1,30}})(?(inner)\))\ ?/\ ?
          (?(inner)\()(?P<bottom>\d{{1,30}})(?![.,]\d\d\d|\.?\d)(?(inner)\))(?(open)\ ?\)) )
    | (?P<plain>(?:{_GROUPED}|\d+)(?:\.\d+)?|(?<![^\s$¥£€(=-])\.\d+)
    | (?<=[\d)])(?P<power>[⁰¹²³⁴-⁹]{{1,3}})
    )""",
    re.VERBOSE | re.ASCII,
)
_DIGITS = re.compile(r"[0-9]+")
_LIST_OPENER = re.compile(r"(?:分别|依次)[^\d,，。]{0,3}\Z")
_LIST_OF_HUNDREDS = re.compile(r"[1-9]\d\d(?:,[1-9]\d\d)+")


def scan(text: str) -> Iterator[Found]:
    exercise_number = _EXERCISE_NUMBER.match(text)
    for match in _NUMBER.finditer(text, exercise_number.end() if exercise_number else 0):
        if _LABEL.match(text, match.start()) or (match["plain"] and _is_power_of_unit(text, match.start())):
            continue
        if match["plain"] and not _is_list(match):
            yield from _plain(match["plain"], *match.span())
        elif match["power"]:
            yield Found(Fraction(match["power"].translate(_SUPERSCRIPTS)), *match.span(), "integer")
        elif match["vulgar"] or (match["bottom"] and int(match["bottom"])):
            yield from _fraction(match)
        else:  # a date, a list, or a division by zero
            for part in _DIGITS.finditer(text, *match.span()):
                yield from _plain(part[0], *part.span())


def _is_power_of_unit(text: str, start: int) -> bool:
    """The 2 of cm2, m^2 and, as tokenised texts have it, "cm 2 ,"."""
    if not _POWER.match(text, start) or not (unit := _UNIT_WITH_POWER.search(before(text, start, 8))):
        return False
    return not unit["gap"] or bool(_AFTER_DETACHED_POWER.match(text, start + 1))


def _is_list(match: re.Match[str]) -> bool:
    return bool(
        _LIST_OF_HUNDREDS.fullmatch(match[0]) and _LIST_OPENER.search(before(match.string, match.start()))
    )


def _plain(written: str, start: int, end: int) -> Iterator[Found]:
    if len(written) <= MAX_DIGITS:
        whole, _, decimals = written.replace(",", "").replace(" ", "").partition(".")
        value = Fraction(int(whole + decimals), 10 ** len(decimals))
        yield Found(value, start, end, "decimal" if decimals else "integer")


def _fraction(match: re.Match[str]) -> Iterator[Found]:
    if match["vulgar"]:
        value = Fraction(unicodedata.numeric(match["vulgar"])).limit_denominator(10)
    else:
        value = Fraction(int(match["top"]), int(match["bottom"]))
    if not match["whole"] or value < 1:
        yield Found(int(match["whole"] or 0) + value, *match.span(), "fraction")
    else:  # 2 5/3 is no mixed number
        yield from _plain(match["whole"], *match.span("whole"))
        start = match.end() - len(match.string[match.end("whole") : match.end()].lstrip(" 又"))
        yield Found(value, start, match.end(), "fraction")
