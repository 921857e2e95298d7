"""Cut a text into the grammar's tokens. A story is turned away here, at its first word of its own."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from solver.exact.terms import Unknown
from solver.exact.words import lexicon, word_at
from solver.expression import Number, Operation, Tree, format_number
from solver.text import find_quantities
from solver.text.characters import fold
from solver.text.numbers.english_words import PARTS, SCALES, SMALL
from solver.text.units import CURRENCY_SIGNS, unit_at

_VULGAR = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_NUMERALS = "零一二两三四五六七八九十百千万亿"
_OPERATORS = {"PLUS", "MINUS", "TIMES", "OVER", "OF"}
_NUMBER_WORDS = {*SMALL, *SCALES, *PARTS, *(part + "s" for part in PARTS), "halves"}

# The patterns stay text until a text needs them, so that a story compiles none.
_DIGITS = (
    rf"(?:(?P<whole>\d+)(?: ?又 ?| and | |(?=[{_VULGAR}])))?"
    rf"(?:(?P<vulgar>[{_VULGAR}])|(?<![/^])(?<!\*\*)"
    r"(?P<top>\d++)/(?P<bottom>\d++)(?!\.\d|,\d\d\d|[\^²³%]|\*\*))"
    r"|(?P<plain>(?:(?<!\d,)[1-9]\d{0,2}(?:,\d{3})+(?!,?\d)"
    r"|[1-9]\d{0,2}(?: \d{3}){0,3} 0\d\d(?: \d{3})*(?!\d)"
    r"|(?!0\d)\d+|(?<=[^\x00-\x7f])0\d+)"
    r"(?:\.\d+)?|(?<![a-z.])\.\d+)(?P<percent> ?%)?(?P<ordinal>(?:st|nd|rd|th)\b)?"
)
_CHINESE = (
    rf"(?:[\d.]|(?!千[米克升])[{_NUMERALS}]|分之|[点又](?=[\d{_NUMERALS}])){{1,40}}"
    r"(?:折|成[一二三四五六七八九]?(?!\w)|个?半)?"
)
_BLANK = r"\( ?(?:[?_]+ ?)?\)|\[ ?\??\]|【 ?】|_+(?: _+)*"
_EXERCISE = r"\((\d{1,2})\)(?! ?[-+×*÷/=])|(\d{1,2})(?:\)|\.(?= )|、(?=.*=))|[①-⑳]|\(?[a-h]\)"


class Token(NamedTuple):
    kinds: dict[str, Any]
    start: int  # in the text as given
    end: int

    def without(self, kind: str) -> "Token":
        return self._replace(kinds={other: value for other, value in self.kinds.items() if other != kind})


def tokenise(text: str) -> list[Token] | None:
    """None if the text has a word that no calculation, equation or conversion uses."""
    folded, places = fold(text)
    if "  " in folded:
        kept = [n for n, character in enumerate(folded) if character != " " or folded[n - 1 : n] != " "]
        folded, places = "".join(folded[n] for n in kept), [places[n] for n in kept]
    tokens: list[Token] = []
    start = depth = exercises = 0
    while start < len(folded):
        if folded[start] == " ":
            start += 1
            continue
        if not depth and (end := _exercise_number(folded, start, exercises)):
            kinds: dict[str, Any] = {"BETWEEN": None, "STOP": None}
            exercises += 1
        else:
            readings = list(_readings(folded, start))
            if not readings:
                return None
            end = max(end for end, _ in readings)
            kinds = {kind: value for stop, some in readings if stop == end for kind, value in some.items()}
            if folded[start:end] == "what is" and tokens and not _OPERATORS.isdisjoint(tokens[-1].kinds):
                end, kinds = start + len("what"), _word("what", folded, start)  # 6 times what is 42
            elif "RATIO" in kinds and _names_the_unknown(tokens, folded[end:]):
                del kinds["RATIO"]
        depth += ("OPEN" in kinds) - ("CLOSE" in kinds)
        if "SKIP" not in kinds:
            tokens.append(Token(kinds, places[start], places[end - 1] + 1))
        start = end
    return tokens


def _names_the_unknown(tokens: list[Token], rest: str) -> bool:
    """The colon of "Solve for x: 2x = 10" is no ratio."""
    if len(tokens) < 2 or {"FIND", "OF"}.isdisjoint(tokens[-2].kinds) or "LETTER" not in tokens[-1].kinds:
        return False
    return tokens[-1].kinds["LETTER"].name in rest


def _exercise_number(text: str, start: int, seen: int) -> int:
    """The end of the (2) in "(1) 3 + 4 (2) 5 + 6", or 0."""
    left = text[max(0, start - 2) : start]
    if (
        text[start] not in "(0123456789"
        and text[start + 1 : start + 2] != ")"
        and not "①" <= text[start] <= "⑳"
    ):
        return 0
    if not (match := re.compile(_EXERCISE).match(text, start)):
        return 0
    number = match[1] or match[2]
    if not left or left[-1] == "\n" or "①" <= match[0] <= "⑳":
        return match.end()
    follows_operator = left.strip().endswith(tuple("-+×*÷/^"))
    if number is None:
        return 0 if follows_operator else match.end()
    opens = not left.strip()[-1:].isdigit() and not left.endswith(")")
    return match.end() if int(number) == seen + 1 and not follows_operator and (seen or opens) else 0


def _readings(text: str, start: int) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each way to read the text at `start`, with its end. The longest ones stand."""
    first = text[start]
    if first == "\n":
        yield start + 1, {"BETWEEN": None, "STOP": None, "LINE": None}
    if word := word_at(text, start):
        yield start + len(word), _word(word, text, start)
    if mention := unit_at(text, start):
        yield (
            mention.end,
            {"UNIT": mention.units} | ({"CURRENCY": mention.units} if first in CURRENCY_SIGNS else {}),
        )
    if "a" <= first <= "z":
        if not "a" <= text[start + 1 : start + 2] <= "z":
            yield start + 1, {"LETTER": Unknown(Fraction(0), name=first)}
        yield from _english_number(text, start)
    elif first in "([【_" and (blank := re.compile(_BLANK).match(text, start)):
        yield blank.end(), {"BLANK": Unknown(Fraction(0), name=f"blank {start}"), "GAP": None}
    elif first in "⁰¹²³⁴⁵⁶⁷⁸⁹⁻" and (raised := re.compile("⁻?[⁰¹²³⁴-⁹]{1,9}").match(text, start)):
        yield raised.end(), {"EXPONENT": Fraction(raised[0].translate(_SUPERSCRIPTS))}
    elif first in "0123456789." + _VULGAR and (digits := re.compile(_DIGITS, re.ASCII).match(text, start)):
        yield from _digits(digits)
        yield from _english_number(text, start, digits.end())
    if first in _NUMERALS + "0123456789" and not text.isascii():
        run = re.compile(_CHINESE).match(text, start)
        if run and not run[0].isascii():
            yield from _spelled("等于", run[0], start)


def _word(word: str, text: str, start: int) -> dict[str, Any]:
    kinds = dict(lexicon()[word])
    left, right = text[start - 1 : start], text[start + 1 : start + 3]
    if word == "x" and right.lstrip().startswith("-") and left != " ":  # 3x-2 is not 3 × -2
        del kinds["TIMES"]
    if word in ",:." and left.isdigit() and right[:1].isdigit():  # 1,5 and 3:45 part no two questions
        del kinds["BETWEEN"]
    if "WHAT" in kinds:
        kinds["WHAT"] = Unknown(Fraction(0), name=f"what {start}", worded=True, form=kinds["WHAT"])
    if "SOME" in kinds:
        kinds["SOME"] = Unknown(Fraction(0), name="number", worded=True)
    if "SHAPE" in kinds:
        kinds["SHAPE"] = Unknown(Fraction(0), name=word)
    if "BLANK" in kinds:
        kinds["BLANK"] = Unknown(Fraction(0), name=f"blank {start}")
    return kinds


def _digits(match: re.Match[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    def plain(written: str) -> Number:
        written = written.replace(",", "").replace(" ", "")
        return Number(Fraction(written), "0" * written.startswith(".") + written, "text")

    tree: Tree
    if match["plain"]:
        tree = plain(match["plain"])
        if match["percent"]:
            tree = Number(tree.value / 100, f"{tree.label}%", "text")
    elif match["vulgar"]:
        value = find_quantities(match[0])[0].value
        tree = Number(value, str(value), "text")
    else:
        top, bottom = plain(match["top"]), plain(match["bottom"])
        if match["whole"] and top.value >= bottom.value:  # 2 5/3 is no mixed number
            yield match.end("whole"), {"NUMBER": plain(match["whole"])}
            return
        if not bottom.value or top.value % bottom.value == 0:
            tree = Operation("/", top, bottom)
        elif match["whole"]:
            value = int(match["whole"]) + top.value / bottom.value
            tree = Number(value, f"{match['whole']} {top.label}/{bottom.label}", "text")
        else:
            tree = Number(top.value / bottom.value, f"{top.label}/{bottom.label}", "text")
    yield match.end(), {"ORDINAL" if match["ordinal"] else "NUMBER": tree}


def _english_number(text: str, start: int, digits_end: int = 0) -> Iterator[tuple[int, dict[str, Any]]]:
    """The number scanner sees only the run of number words, since its rules for stories do not hold here."""
    end = digits_end or start
    for match in re.compile(r"[ -]?([a-z]+)|.", re.DOTALL).finditer(text, end, start + 120):
        if match[1] in _NUMBER_WORDS:
            end = match.end()
        elif match[1] not in ("a", "and", "point"):
            break
    if end > (digits_end or start):
        yield from _spelled(
            "is ", text[start:end], start, " of" if text[start:end].endswith(("s", "third")) else ""
        )


def _spelled(before: str, run: str, start: int, after: str = "") -> Iterator[tuple[int, dict[str, Any]]]:
    for quantity in find_quantities(before + run + after)[:1]:
        if quantity.start == len(before):
            value = quantity.value
            in_percent = quantity.form in ("percent", "discount")
            shown = (
                f"{format_number(value * 100)}%" if in_percent else str(value) * (quantity.form == "fraction")
            )
            yield start + quantity.end - len(before), {"NUMBER": Number(value, shown, "text")}
