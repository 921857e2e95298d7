"""Compound measures, such as 3元5角 and 5 ft 3 in: one amount, in the unit that suits the problem."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from solver.text.characters import before, lowered
from solver.text.cleaning import Cleaned, clean
from solver.text.patterns import lazy_pattern
from solver.text.quantity import Found, Quantity, plain_form
from solver.text.units import CURRENCY_SIGNS, Mention, Unit, convertible_pair, unit_at, units_named

_JOINER = lazy_pattern(r"(?:\.? |,? and |, (?=\d+ (?:in|oz|ounce|min|sec))|-|[零又])?")
_IMPLIED_ONE = lazy_pattern(r"\ban?(?= [a-z]{4,9} and )|(?<![第每这那同])一(?=块|(?:[年天周]|个?星期)[零又])")
_COINS = lazy_pattern(r"nickel|dime|quarter|penn")
_DURATION = lazy_pattern(r"(?:[用需要了共]|经过|用时|行驶|[花用]去)\Z")
_TWO_AMOUNTS = lazy_pattern(r"(?:between|(?:sides|lengths|weights|times) (?:are|of)) \Z")
_EACH_PERIOD = lazy_pattern(r" (?:a|per|each|every) ")
_PREPOSITION = lazy_pattern(r"in (?:the|an?|each|every|all|total|his|her|their|one|it|\d+)\b")
_FEET_AND_INCHES = {"'": units_named("foot"), '"': units_named("inch")}
_HOUR = 3600

_ASKS = lazy_pattern(
    r"(?:多少|几|\( ?\)|_|□|\bhow many(?: more| fewer| less| total)?|\b(?:in|into|number of)(?= ))"
    r"(?: ?(?:[平立]方|square|cubic))?"
)
_AND_HOW_MANY = lazy_pattern(r"[零又]?(?:多少|几|\( ?\)|_+|□)| and(?= )")
_RECKONS_IN_DOZENS = lazy_pattern(r"(?:多少|几|每)打|[一1]打[^,，。]{0,6}(?:12|十二)")
_PER = lazy_pattern(r"[每/]|\b(?:per|an?|each|every)(?= )")


class _Part(NamedTuple):
    number: Found
    mention: Mention


class Compound(NamedTuple):
    """`found` is the whole, in the first unit."""

    found: Found
    unit: str
    parts: tuple[tuple[Fraction, Unit], ...]


def find_compounds(text: str, numbers: Sequence[Found]) -> Iterator[Compound]:
    """Among the numbers of a folded text."""
    taken = {place for number in numbers for place in (number.start, number.end - 1)}
    ones = [
        Found(Fraction(1), *m.span(), "integer")
        for m in _IMPLIED_ONE.finditer(text)
        if m.start() not in taken
    ]
    ordered = sorted([*numbers, *ones], key=lambda number: number.start)
    run: list[_Part] = []
    for number, following in zip(ordered, [*ordered[1:], None], strict=False):
        if not run and not (following and following.start - number.end < 20):
            continue
        mention = _unit_after(text, number.end)
        if (sign := before(text, number.start, 1)) and sign in CURRENCY_SIGNS and not mention:
            mention = Mention(units_named(sign), number.end, number.end)
            number = number._replace(start=number.start - 1)
        if (
            run
            and mention
            and number not in ones
            and (pair := _goes_on(text, run[-1], _Part(number, mention)))
        ):
            run[-1] = _Part(run[-1].number, run[-1].mention._replace(units=pair[:1]))
            run.append(_Part(number, mention._replace(units=pair[1:])))
            continue
        yield from _compound(text, run)
        run = [_Part(number, mention)] if mention else []
    yield from _compound(text, run)


def _unit_after(text: str, place: int) -> Mention | None:
    if units := _FEET_AND_INCHES.get(text[place : place + 1]):
        return Mention(units, place, place + 1)
    mention = unit_at(text, place)
    return None if mention and _PREPOSITION.match(text, mention.start) else mention


def _goes_on(text: str, first: _Part, second: _Part) -> tuple[Unit, Unit] | None:
    """The two units, if the second amount is the small change of the first."""
    if not _JOINER.fullmatch(text, first.mention.end, second.number.start):
        return None
    if not (pair := convertible_pair(first.mention.units, second.mention.units)):
        return None
    large, small = pair
    whole, rest, ratio = first.number.value, second.number.value, large.size / small.size
    if large.system != small.system or not 1 < ratio <= 10_000 or not 0 < rest < ratio:
        return None
    if whole.denominator != 1 or whole < 0 or _COINS.search(text, first.mention.start, second.mention.end):
        return None
    left = before(text, first.number.start)
    names = [text[part.mention.start : part.mention.end] for part in (first, second)]
    is_date = names[0] == "日" or names[1] in ("月", "日", "季度") or (names[0] == "年" and whole > 999)
    is_clock = names[0] == "时" and not (_DURATION.search(left) or left.endswith("天", 0, len(left) - 1))
    is_rate = large.base == "second" and large.size > _HOUR and _EACH_PERIOD.match(text, second.mention.end)
    are_two = _TWO_AMOUNTS.search(left) or text.startswith(
        (" respectively", ", respectively"), second.mention.end
    )
    return None if is_date or is_clock or is_rate or are_two or left.endswith("第") else pair


def _compound(text: str, run: list[_Part]) -> Iterator[Compound]:
    if len(run) > 1:
        parts = tuple((part.number.value, part.mention.units[0]) for part in run)
        value, first = _total(parts, parts[0][1]), run[0].mention
        found = Found(value, run[0].number.start, run[-1].mention.end, plain_form(value))
        unit = text[first.start : first.end] or text[found.start]
        yield Compound(found, {"'": "feet", "时": "小时", "块": "元"}.get(unit, unit), parts)


def _total(parts: Sequence[tuple[Fraction, Unit]], unit: Unit) -> Fraction:
    return sum((number * part.size for number, part in parts), Fraction(0)) / unit.size


def in_simplest_units(text: str, quantities: Sequence[Quantity]) -> tuple[Quantity, ...]:
    """With each compound measure in the unit that is asked for, or else that the other amounts use."""
    if "打" in text and _RECKONS_IN_DOZENS.search(text):
        quantities = [_in_dozens(quantity) if "打" in quantity.text else quantity for quantity in quantities]
    compounds = [quantity for quantity in quantities if quantity.parts]
    if not compounds:
        return tuple(quantities)
    cleaned = clean(text)
    folded = lowered(cleaned.text)
    for quantity in compounds:
        start, end = cleaned.span_of(quantity.start, quantity.end)
        folded = folded[:start] + "\0" * (end - start) + folded[end:]
    ends = [cleaned.span_of(quantity.start, quantity.end)[1] for quantity in quantities if not quantity.parts]
    # An answer in two units, such as 几元几角, can be worked out in either.
    asked = [] if two_units(folded) else _spellings(folded, [m.end() for m in _ASKS.finditer(folded)])
    used = _spellings(folded, ends + [match.end() for match in _PER.finditer(folded)])
    used += [sign for sign in folded if sign in CURRENCY_SIGNS]
    used += ["小时"] * ("时速" in folded) + ["hours"] * bool(re.search(r"\b(?:mph|km?ph)\b", folded))
    largest = sorted(compounds, key=lambda quantity: -quantity.parts[0][1].size)
    spellings = [*asked, *(name for name, _ in Counter(used).most_common()), *(q.unit for q in largest)]
    choices = [(spelling, unit) for spelling in dict.fromkeys(spellings) for unit in units_named(spelling)]
    return tuple(_converted(quantity, choices) if quantity.parts else quantity for quantity in quantities)


def two_units(folded: str) -> tuple[str, ...]:
    """The spellings of 几元几角 or "in hours and minutes", the larger first; none if it asks otherwise."""
    return tuple(folded[mention.start : mention.end] for mention in _two_units(folded))


def asking_one_unit(cleaned: Cleaned, converts: bool) -> Cleaned:
    """The model gives one number, so 几元几角 becomes 几角 in a story that has 角, and 几元 in any other.

    A story that only `converts` one amount is asked for the larger unit.
    """
    folded = lowered(cleaned.text)
    if not (mentions := _two_units(folded)):
        return cleaned
    large, small = mentions
    if not converts and folded.count(folded[small.start : small.end].removesuffix("s")) > 1:
        return cleaned.edited([(large.start, small.start, "")])
    return cleaned.edited([(large.end, small.end, "")])


def _two_units(folded: str) -> tuple[Mention, ...]:
    for asks in _ASKS.finditer(folded):
        first = unit_at(folded, asks.end())
        link = first and _AND_HOW_MANY.match(folded, first.end)
        if first and link and (second := unit_at(folded, link.end())):
            pair = convertible_pair(first.units, second.units)
            if pair and pair[0].size > pair[1].size:
                return first, second
    return ()


def _in_dozens(quantity: Quantity) -> Quantity:
    return replace(quantity, value=quantity.value / 12, form=plain_form(quantity.value / 12), unit="打")


def _spellings(text: str, places: Sequence[int]) -> list[str]:
    mentions = (unit_at(text, place) for place in places)
    spellings = [text[m.start : m.end] for m in mentions if m and not _PREPOSITION.match(text, m.start)]
    # These mostly count things.
    return [name for name in spellings if name not in ("块", "两", "杯") and not _COINS.match(name)]


def _converted(quantity: Quantity, choices: Sequence[tuple[str, Unit]]) -> Quantity:
    own = quantity.parts[0][1]
    for spelling, unit in choices:
        # The days of "1 h 20 min a day" count repeats, and are no unit for that time.
        is_period = unit.base == "second" and unit.size > _HOUR >= own.size
        is_metre = spelling == "m" and unit.base == "second" and spelling != quantity.unit
        if (unit.base, unit.system) == (own.base, own.system) and not is_period and not is_metre:
            value = _total(quantity.parts, unit)
            return replace(quantity, value=value, form=plain_form(value), unit=spelling)
    return quantity
