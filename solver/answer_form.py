"""The form in which an answer is shown: 85%, 7/12 or 2.5. The exact value is never changed.

The question's wording decides. Where it is silent, the answer follows the numbers it was worked out from.
"""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from solver.expression import Number, Operation, Tree, decimal_places, evaluate_flagged, format_number, leaves
from solver.expression.steps import MAX_DENOMINATOR, round_half_up, works_in_fractions
from solver.text import Reading, normalize

Form = Literal["integer", "decimal", "fraction", "percent"]

DEFAULT_PLACES = 2
MAX_EXACT_PLACES = 6
MAX_RATIO = 10  # a "percentage" of over 1,000% is far likelier to be a count

_BLANK = r"(?:多少|几|\(\s*\)|_+|\?)"
_ZH_RATE = r"(?:(?<![效速功频汇概几周])率|浓度)"
_EN_ASKS = r"(?:what(?:'s| is| was| will be| would be)|find|calculate|compute|determine|work out)"
_EN_WORDS = r"(?:(?!(?:if|when|at|with|after|given|for|of)\b)[a-z'-]+ ){0,4}"
_EN_RATE = (
    r"(?:(?:pass|attendance|interest|tax|success|survival|growth|discount|germination|defect) rate"
    r"|rate of (?:interest|growth|discount)|concentration)"
)
_CUES: dict[Form, re.Pattern[str]] = {  # the first that matches wins
    "decimal": re.compile(r"(?:用|化成|写成)小数|\b(?:as an?|in) decimal(?! place)"),
    "fraction": re.compile(
        r"几分之几|(?:用|化成|写成)(?:最简)?分数|\b(?:what|which|as an?|in) (?:simplified )?fraction"
        r"|\b(?:simplest form|lowest terms)"
    ),
    "percent": re.compile(
        rf"百分之{_BLANK}|{_BLANK} ?%|几[折成]|(?:用|化成|写成)百分数"
        rf"|(?:{_ZH_RATE}|百分[比数])(?:大?约|应该?|将)?(?:是|为|有|达到|等于|=)?{_BLANK}"
        rf"|求[^,。;\d]{{0,20}}(?:{_ZH_RATE}|百分[比数])\s*(?:[。.?(]|$)"
        r"|\b(?:what|which|how much|how many|as an?) (?:per ?cent|%)"
        rf"|\b{_EN_ASKS} {_EN_WORDS}(?:per ?cent|%|{_EN_RATE})"
    ),
}
_PROPORTION = re.compile(
    rf"(?:概率|几率|可能性)(?:是|为|有)?(?:{_BLANK}|多大)|\bwhat (?:part|portion|proportion|share) of"
    rf"|\b{_EN_ASKS} the (?:probability|chance|fraction)"
)

_PLACES = {
    **dict.fromkeys(("整数", "个位", "whole", "integer", "percent", "dollar"), 0),
    **dict.fromkeys(("1", "一", "one", "十分位", "0.1", "tenth"), 1),
    **dict.fromkeys(("2", "两", "二", "two", "百分位", "0.01", "hundredth", "cent", "penny"), 2),
    **dict.fromkeys(("3", "三", "three", "千分位", "0.001", "thousandth"), 3),
    **dict.fromkeys(("4", "四", "four"), 4),
}
_ROUNDING = re.compile(
    r"(?:保留|精确)[到至]? ?(?:(整数|个位|[十百千]分位|0\.0{0,2}1)|(?:小数点后)? ?([1-4一两二三四]) ?位)"
    r"|\bnearest (whole|integer|percent|dollar|cent|penny|tenth|hundredth|thousandth)\b"
    r"|\b([1-4]|one|two|three|four) (?:decimal places?|d\.?p\b)"
)


@dataclass(frozen=True)
class ShownAnswer:
    text: str  # begins with "≈ " when it is rounded
    form: Form
    meaning: Fraction  # what the text stands for before rounding: 17/20 for 85%, even if the tree gave 85


def show_answer(tree: Tree, reading: Reading) -> ShownAnswer:
    value, approximate = evaluate_flagged(tree)
    wording = _wording(reading)
    asked = next((form for form, cue in _CUES.items() if cue.search(wording)), None)
    places = _places_asked(wording)

    if asked == "percent":
        ratio = value / 100 if _counts_in_percent(tree) else value
        if abs(ratio) <= MAX_RATIO:
            return ShownAnswer(_decimal(ratio * 100, places, approximate) + "%", "percent", ratio)
    if value.denominator == 1 and not approximate:
        return ShownAnswer(str(value), "integer", value)
    if not approximate and places is None and asked != "decimal":
        wanted = asked == "fraction" or _PROPORTION.search(wording)
        if wanted or _reads_better_as_fraction(value, tree):
            return ShownAnswer(str(value), "fraction", value)
    return ShownAnswer(_decimal(value, places, approximate), "decimal", value)


def _wording(reading: Reading) -> str:
    """The text with its stated percentages blanked, so that "what is ten percent of…" asks for none."""
    text = reading.text
    for quantity in reversed(reading.quantities):
        if quantity.form == "percent":
            text = f"{text[: quantity.start]}0{text[quantity.end :]}"
    return " ".join(normalize(text).lower().split())


def _places_asked(wording: str) -> int | None:
    match = _ROUNDING.search(wording)
    return _PLACES[next(filter(None, match.groups()))] if match else None


def _counts_in_percent(tree: Tree) -> bool:
    """For 85%, MathQA writes 17 ÷ 20 × 100 where Math23K has 17 ÷ 20. A model may have learnt either."""
    hundred = Number(Fraction(100))
    ends_with_hundred = isinstance(tree, Operation) and tree.operator == "*" and tree.right == hundred
    return ends_with_hundred or _hundreds(tree) > 0


def _hundreds(tree: Tree) -> int:
    """How many factors of 100 the model has put in by itself."""
    if isinstance(tree, Number):
        return int(tree.value == 100 and tree.origin == "constant")
    left, right = _hundreds(tree.left), _hundreds(tree.right)
    match tree.operator:
        case "*":
            return left + right
        case "/":
            return left - right
        case "^":
            return 0
    return max(left, right)


def _reads_better_as_fraction(value: Fraction, tree: Tree) -> bool:
    if value.denominator > MAX_DENOMINATOR:
        return False
    if works_in_fractions(tree):
        return True
    from_whole_numbers = all(leaf.value.denominator == 1 for leaf in leaves(tree))
    return from_whole_numbers and decimal_places(value) is None


def _decimal(value: Fraction, places: int | None, approximate: bool) -> str:
    if places is None:
        needed = decimal_places(value)
        if needed is not None and needed <= MAX_EXACT_PLACES and not approximate:
            return format_number(value)
        places = DEFAULT_PLACES
        while value and abs(value) * 10**places < 10:  # a small value keeps two significant digits
            places += 1
    text = round_half_up(value, places)
    return text if Fraction(text) == value and not approximate else f"≈ {text}"
