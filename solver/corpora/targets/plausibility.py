"""Checks for rows whose answer or solution no person has confirmed."""

import re
from fractions import Fraction

from solver.corpora.records import Row, read_value, value_of
from solver.corpora.targets.rounding import is_supported
from solver.corpora.twins.numerals import mentioned_numbers
from solver.expression import Number, Tree, leaves, walk

SEVERAL_ANSWERS = "asks for several answers"
FRACTION = re.compile(r"(?<![\d./])(?:\d+ )?\d+/\d+(?![\d/]|\.\d)")

_SEVERAL = re.compile(
    r"\?[^?]*\?|\b(?:how|what)\b[^.?]{0,200}\band,? (?:how|what|which|will|if)\b|\brespectively\b"
    r"|\b(?:how many|what is the|what are the) \w+ and (?:the )?\w+ (?:of|does each|will each)\b"
    r"|\bhow many [^.?]{0,30}\bof each\b|\bhours and minutes\b"
    r"|(?:各|分别)[^，,。]{0,14}(?:多少|几)|求[^。]{0,30}(?:各|分别)|[(（][12][)）](?!班)|[①②]"
    r"|(?:多少|几(?!分之|何))[^。]{0,40}(?:多少|(?<!分之)几)|？[^？]*？|求[^，,。]{0,12}长[和与、]宽",
    re.IGNORECASE,
)
_IMPLIED = {  # a number that these words take for granted
    "week": "7 5 4 52 14",
    "day|daily": "24 7",
    "month|year|annual": "12 30 365",
    "hour|minute|second": "60 3600",
    "half": "0.5 1.5",
    "third|triang": "3",
    "quarter|fourth": "4 0.25 25 0.75",
    "quadrupl|square|legs|wheels|tires|quart|gallon": "4",
    "fifth|nickel": "5 0.05",
    "dime|tenth|decade|millimet": "10 0.1",
    "penn[yi]": "0.01",
    "dozen": "12 6",
    "inch|feet|foot": "12 3",
    "yard": "3 36",
    "ounce": "16 8",
    "cub[ei]": "3 6",
    r"kilo|milli|\bk[gm]\b|\bml\b": "1000",
    "circ|radius|diameter": "3.14",
}
_COUNTED = re.compile(r"how many (?:more |fewer |total )?(\w+)", re.IGNORECASE)
_MEASURE = re.compile(
    "hour|minute|second|day|week|month|year|mile|met[er]|inch|feet|yard|pound|ounce|gram|lit[er]|gallon|cup"
    "|quart|pint|spoon|ton|dollar|square|cubic|times|degree|acre|^(?:k[gm]|cm|ml|lbs)$"
)


def asks_for_several(text: str) -> bool:
    return bool(_SEVERAL.search(text))


def vetted(row: Row) -> Row:
    """For English rows. One that asks for several answers loses the one that it has."""
    if asks_for_several(row.text):
        return Row(row.key, row.text, flaw=SEVERAL_ANSWERS)
    return row.flawed(_flaw(row.expression, row.text)) if row.expression else row


def _flaw(tree: Tree, text: str) -> str:
    if isinstance(tree, Number):
        return "only an answer, no equation"
    values = [value_of(node) or Fraction(0) for node in walk(tree)]
    if min(values) <= 0:
        return "a step is negative or zero"
    counted = _COUNTED.findall(text.lower())
    if values[0].denominator != 1 and counted and not _MEASURE.search(counted[-1]) and "/" not in text:
        return "a fraction for a count"
    if not {leaf.value for leaf in leaves(tree)} <= _known_numbers(text):
        return "uses a number that the text lacks"
    return "" if is_supported(tree, text) else "rounds where the text does not ask for it"


def _known_numbers(text: str) -> set[Fraction | None]:
    lower, numbers = text.lower(), mentioned_numbers(text)
    known = {Fraction(1), Fraction(2), Fraction(100), *numbers, *map(read_value, FRACTION.findall(text))}
    if re.search("%|cent", lower):
        known |= {share for n in numbers for share in (n / 100, 1 + n / 100, 1 - n / 100)}
    implied = " ".join(values for words, values in _IMPLIED.items() if re.search(words, lower))
    return known.union(map(read_value, implied.split()))
