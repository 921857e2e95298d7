"""The form in which an answer is shown: 85%, 7/12 or 2.5. The exact value is never changed.

The question's wording decides. Where it is silent, the answer follows the numbers it was worked out from.
"""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from solver.exact.terms import PERCENTAGES
from solver.expression import Number, Operation, Tree, decimal_places, evaluate_flagged, format_number, leaves
from solver.expression.steps import MAX_DENOMINATOR, round_half_up, works_in_fractions
from solver.text import Reading
from solver.text.characters import fold
from solver.text.measures import two_units
from solver.text.patterns import lazy_pattern
from solver.text.questions import Question, asked_unit, split_questions
from solver.text.questions.unit_kinds import CURRENCIES, is_money, singular
from solver.text.units import convertible_pair, units_named

Form = Literal["integer", "decimal", "fraction", "percent", "ratio"]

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
_CUES = {  # the first that matches wins
    "discount": lazy_pattern("(?:几|多少)折"),
    "tenths": lazy_pattern("几成"),
    "mixed": lazy_pattern(r"(?:用|化成|写成)带分数|\bmixed (?:number|fraction)"),
    "ratio": lazy_pattern(
        rf"(?<!百分)(?:的|之|最简|整数)比(?:是|为){_BLANK}|几比几|求.{{2,20}}[的之]比\W*$"
        rf"|\b{_EN_ASKS} the ratio of"
    ),
    "decimal": lazy_pattern(r"(?:用|化成|写成)小数|\b(?:as an?|in) decimal(?! place)"),
    "fraction": lazy_pattern(
        r"几分之几|(?:用|化成|写成)(?:最简)?分数|\b(?:what|which|as an?|in) (?:simplified )?fraction"
        r"|\b(?:simplest form|lowest terms)"
    ),
    "percent": lazy_pattern(
        rf"百分之{_BLANK}|{_BLANK} ?%|(?:用|化成|写成)百分数"
        rf"|(?:{_ZH_RATE}|百分[比数])(?:大?约|应该?|将)?(?:是|为|有|达到|等于|=)?{_BLANK}"
        rf"|求[^,。;\d]{{0,20}}(?:{_ZH_RATE}|百分[比数])\s*(?:[。.?(]|$)"
        r"|\b(?:what|which|how much|how many|as an?) (?:per ?cent|%)"
        rf"|\b{_EN_ASKS} {_EN_WORDS}(?:per ?cent|%|{_EN_RATE})"
    ),
}
_PROPORTION = lazy_pattern(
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
_ROUNDING = lazy_pattern(
    r"(?:保留|精确)[到至]? ?(?:(整数|个位|[十百千]分位|0\.0{0,2}1)|(?:小数点后)? ?([1-4一两二三四]) ?位)"
    r"|\bnearest (whole|integer|percent|dollar|cent|penny|tenth|hundredth|thousandth)\b"
    r"|\b([1-4]|one|two|three|four) (?:decimal places?|d\.?p\b)"
)


@dataclass(frozen=True)
class Request:
    """What a question says of its answer's form."""

    # "decimal", "fraction", "mixed" (1 3/4), "ratio" (2:3), "percent", "discount" (八折) or "tenths" (八成)
    form: str | None = None
    places: int | None = None
    units: tuple[str, ...] = ()  # two, for an answer such as 4元2角
    exact: bool = False  # no model made the tree, so a percentage needs no second guess


@dataclass(frozen=True)
class ShownAnswer:
    text: str  # begins with "≈ " when it is rounded
    form: Form
    meaning: Fraction  # what the text stands for before rounding: 17/20 for 85%, even if the tree gave 85


def form_request(question: Question, reading: Reading, unit: str | None) -> Request:
    """Only the question names the form, but a request to round may stand anywhere."""
    wording = _without_percentages(question.asked, reading)
    form = next((form for form, cue in _CUES.items() if cue.search(wording)), None)
    if is_money(unit, reading.text):
        form = "decimal"
    elif not form and _PROPORTION.search(wording):
        form = "fraction"
    return Request(form, _places_asked(f"{question.asked} {question.story}"), two_units(question.asked))


def show_answer(tree: Tree, reading: Reading, request: Request | None = None) -> ShownAnswer:
    """Without a request, the form is that of the text's last question."""
    if request is None:
        question = split_questions(reading.text)[-1]
        request = form_request(question, reading, asked_unit(question, reading))
    value, approximate = evaluate_flagged(tree)

    if request.form in PERCENTAGES:
        ratio = value / 100 if not request.exact and _counts_in_percent(tree) else value
        if request.exact or abs(ratio) <= MAX_RATIO:
            percent = _decimal(ratio * 100, request.places, approximate) + "%"
            return ShownAnswer(_in_tenths(ratio, request.form) or percent, "percent", ratio)
    if request.form == "ratio" and value > 0 and not approximate:
        return ShownAnswer(f"{value.numerator}:{value.denominator}", "ratio", value)
    if request.exact and request.places:
        return ShownAnswer(round_half_up(value, request.places), "decimal", value)
    if value.denominator == 1 and not approximate:
        return ShownAnswer(str(value), "integer", value)
    may_be_fraction = not approximate and request.places is None and request.form != "decimal"
    if may_be_fraction and request.form == "mixed" and abs(value) > 1:
        return ShownAnswer(f"{int(value)} {abs(value) % 1}", "fraction", value)
    if may_be_fraction and (request.form in ("fraction", "mixed") or _reads_better_as_fraction(value, tree)):
        return ShownAnswer(str(value), "fraction", value)
    return ShownAnswer(_decimal(value, request.places, approximate), "decimal", value)


def with_unit(display: str, unit: str | None, problem: str) -> str:
    """As a teacher writes it: 26 个, $4.50, 12 cm², 1 box."""
    if not unit:
        return display
    sign = next((sign for sign, name in CURRENCIES.items() if name == unit), None)
    amount = re.fullmatch(r"(≈ )?(-?)(\d+)(?:\.(\d+))?", display)
    if sign and amount and (sign in problem or sign == "$"):
        about, minus, whole, cents = amount.groups("")
        return f"{about}{minus}{sign}{whole}{cents and '.' + cents.ljust(2, '0')}"
    return display + " " * (unit[0] not in "°℃℉") + (singular(unit) if display == "1" else unit)


def in_two_units(value: Fraction, unit: str | None, asked: tuple[str, ...]) -> str | None:
    """4元2角 or 2 hours 10 minutes, for a value in `unit`. None unless it comes out in whole numbers."""
    pair = asked and convertible_pair(*map(units_named, asked))
    own = pair and convertible_pair(units_named(unit or ""), pair[1:])
    if not pair or not own or value <= 0:
        return None
    amounts = divmod(value * own[0].size / pair[1].size, pair[0].size / pair[1].size)
    if amounts[1].denominator != 1:
        return None
    space = " " * asked[0].isascii()
    return space.join(
        f"{amount}{space}{singular(name) if amount == 1 else name}"
        for amount, name in zip(amounts, asked, strict=True)
        if amount
    )


def _without_percentages(wording: str, reading: Reading) -> str:
    """So that "what is ten percent of…" asks for none."""
    for quantity in reading.quantities:
        if quantity.form == "percent":
            wording = wording.replace(fold(quantity.text)[0], "0")
    return " ".join(wording.split())


def _in_tenths(ratio: Fraction, form: str) -> str | None:
    """85% is 八五折 as a price, and 八成五 as a share."""
    if form == "percent" or ratio * 100 not in range(10, 100):
        return None
    tens, ones = ("零一二三四五六七八九"[digit] for digit in divmod(int(ratio * 100), 10))
    ones = ones.strip("零")
    return f"{tens}{ones}折" if form == "discount" else f"{tens}成{ones}"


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
