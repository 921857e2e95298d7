"""Numbers written in digits: 1,200, .75, 2/3, (3/5), 1 1/2, 1(5/6) and 1½."""

import re
import unicodedata
from collections.abc import Iterator
from fractions import Fraction

from solver.text.characters import before
from solver.text.patterns import lazy_pattern
from solver.text.quantity import Found, plain_form
from solver.text.units import CURRENCY_SIGNS, unit_at

MAX_DIGITS = 100  # a longer run is no quantity, and Python refuses to convert a very long one

_LABEL = lazy_pattern(
    # A numbered line, or a class: 六(1)班.
    r"(?<=\n)\d{1,2}(?:\)|[.、](?!\d))"
    r"|(?<=\()\d{1,2}\) ?班|(?<=[一二三四五六七八九级]\()\d\)|(?:(?<=class \()|(?<=class \( ))\d{1,2} ?\)"
    # A name that holds a digit.
    r"|(?<=\bmp)[34]\b|(?<=\bco)2\b|(?<=\bh)2o\b|(?<=\bpm)2\.5|(?<=\ba)4(?= ?(?:纸|paper|sheet))",
    re.ASCII,
)
_POWER = lazy_pattern(r"[23](?![\da-z]|\.\d)", re.ASCII)
_UNIT_WITH_POWER = lazy_pattern(r"(?<![a-z])(?:[kcdm]?m|ft|yd)(?: ?(?:\^|\*\*) ?|(?P<gap> )?)\Z")
_AFTER_DETACHED_POWER = lazy_pattern(r" ?(?:[,.?)]|\Z|of )")

_VULGAR = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_GROUPED = (
    r"(?<!\d,)[1-9]\d{0,2}(?:,\d{3}){1,9}(?!,?\d)"
    r"|[1-9]\d{0,2}(?:'\d{3}){1,9}(?!\d)"
    # With spaces, or in lakhs, only a group that opens with 0 tells one number from a list.
    r"|[1-9]\d{0,2}(?=(?:[ ]\d{3}){0,3}[ ]0\d\d)(?:[ ]\d{3}){1,9}(?!\d)"
    r"|[1-9]\d?(?=(?:,\d\d){0,3},0)(?:,\d\d){1,3},\d{3}(?!\d)"
)
# 2-1/2 cups is a mixed number, and 2-1/2 with no unit is a subtraction.
_HYPHEN_OF_MIXED_NUMBER = r"-(?=\d\d?/\d\d?[ -](?!(?:of|is|equals?|and|as|in the|x)\b)[a-z])"
_NUMBER = lazy_pattern(
    rf"""(?=[\d(.{_VULGAR}⁰¹²³⁴-⁹])(?:
      (?P<date>\d{{1,4}}(?P<mark>[/.])\d{{1,2}}(?P=mark)\d{{1,4}}(?!\d))
    | (?:(?P<whole>\d{{1,9}})(?:\ ?又\ ?|\ |{_HYPHEN_OF_MIXED_NUMBER}|(?=[({_VULGAR}])))?
      (?: (?P<vulgar>[{_VULGAR}])
        | (?P<open>\(\ ?)?(?P<inner>\()?(?P<top>\d{{1,30}})(?(inner)\))\ ?/\ ?
          (?(inner)\()(?P<bottom>\d{{1,30}})(?![.,]\d\d\d|\.?\d)(?(inner)\))(?(open)\ ?\)) )
    | (?P<plain>(?:{_GROUPED}|\d+)(?:\.\d+)?|(?<![^\s$¥£€(=-])\.\d+)
    | (?<=[\d)])(?P<power>[⁰¹²³⁴-⁹]{{1,3}})
    )""",
    re.VERBOSE | re.ASCII,
)
_DIGITS = lazy_pattern(r"[0-9]+")
_LIST_OPENER = lazy_pattern(r"(?:分别|依次)[^\d,，。]{0,3}\Z")
_LIST_CLOSER = lazy_pattern(r"这?[两三四五六几\d]个数")
_LONG_LIST_OPENER = lazy_pattern(r"(?:numbers|scores|(?:average|mean|sum) of)(?: are| were|:)? \Z")
_LONG_LIST_CLOSER = lazy_pattern(r"(?: (?!and )[a-z]+){0,3},? respectively|的平均")
_DECIMAL_COMMA = lazy_pattern(
    r"(?<!\d,)(?<!\d, )(\d{1,3}(?:\.\d{3}){1,4}|\d{1,9}),(\d\d?)(?!\d|[,.]\d|, \d)", re.ASCII
)
_ENDING = lazy_pattern(
    r"e(?P<exponent>[-+]?\d\d?)(?![\da-z]|\.\d)|(?P<power>[⁰¹²³⁴-⁹]{1,2})(?![⁰¹²³⁴-⁹/])"
    r"|(?P<scale>k|mn?|bn?)(?![\da-z])(?P<money> (?:dollars|euros|pounds|yuan|people))?",
    re.ASCII,
)
_SCALES = {"k": 10**3, "m": 10**6, "b": 10**9}
_LIST_OF_HUNDREDS = lazy_pattern(r"[1-9]\d\d(?:,[1-9]\d\d)+")


def scan(text: str) -> Iterator[Found]:
    done = 0
    for match in _NUMBER.finditer(text):
        if match.start() < done:
            continue
        if _LABEL.match(text, match.start()) or (match["plain"] and _is_power_of_unit(text, match.start())):
            continue
        if match["plain"] and (found := _with_decimal_comma(text, match.start())):
            done = found.end
            yield found
        elif match["plain"] and not _is_list(match):
            for found in _plain(match["plain"], *match.span()):
                whole = _with_ending(text, found)
                done = whole.end
                yield whole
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
    """120,150,180 is one number unless the words beside it speak of several."""
    if not _LIST_OF_HUNDREDS.fullmatch(match[0]):
        return False
    text, left = match.string, before(match.string, match.start())
    if _LIST_OPENER.search(left) or _LIST_CLOSER.match(text, match.end()):
        return True
    several = _LONG_LIST_OPENER.search(left) or _LONG_LIST_CLOSER.match(text, match.end())
    return bool(several) and match[0].count(",") > 1


def _with_decimal_comma(text: str, start: int) -> Found | None:
    """1,25 euros. With no unit or currency beside it, 1,25 is a list."""
    if not (match := _DECIMAL_COMMA.match(text, start)):
        return None
    unit = unit_at(text, match.end())
    if unit and unit.units[0].dimension == "time" and match[2] not in ("5", "25", "75"):
        return None  # two pipes take 15,18 minutes
    name = text[unit.start : unit.end] if unit else ""
    has_unit = name == "€" or (
        name.isascii() and name not in ("", "in", "$") and not before(text, start, 1).isalpha()
    )
    if has_unit or before(text, start, 2).strip().endswith("€") or text.startswith(("%", " %"), match.end()):
        return Found(Fraction(f"{match[1].replace('.', '')}.{match[2]}"), *match.span(), "decimal")
    return None


def _with_ending(text: str, found: Found) -> Found:
    """4e3, 5² and $60k."""
    if not (match := _ENDING.match(text, found.end)):
        return found
    if match["exponent"]:
        value, end = found.value * Fraction(10) ** int(match["exponent"]), match.end()
    elif match["power"]:
        value, end = found.value ** int(match["power"].translate(_SUPERSCRIPTS)), match.end()
    elif match["money"] or before(text, found.start, 1) in tuple(CURRENCY_SIGNS):
        value, end = found.value * _SCALES[match["scale"][0]], match.end("scale")
    else:
        return found
    return (
        Found(value, found.start, end, plain_form(value))
        if max(value.as_integer_ratio()) < 10**MAX_DIGITS
        else found
    )


def _plain(written: str, start: int, end: int) -> Iterator[Found]:
    if len(written) <= MAX_DIGITS:
        whole, _, decimals = written.replace(",", "").replace(" ", "").replace("'", "").partition(".")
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
        start = match.end() - len(match.string[match.end("whole") : match.end()].lstrip(" 又-"))
        yield Found(value, start, match.end(), "fraction")
