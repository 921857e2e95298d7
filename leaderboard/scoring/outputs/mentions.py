"""The values that one sentence mentions, and which of them it concludes with."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from leaderboard.scoring.outputs.notation import BOX, BOX_END, HAN, SPELLED, STRESS
from solver.errors import ExpressionError
from solver.expression import Operation, evaluate, parse, to_infix

_NUMBER = r"(?:\d++ \d++/\d++|\d++(?:\.\d++)?+|(?<![\w.])\.\d++)%?"
_OPERAND = (
    rf"(?:(?:floor|ceil)?[(⌊⌈] ?|-(?=[\d(.])){{0,8}}+"
    rf"(?:(?:gcd|lcm) ?\([\d, ]{{1,80}}\)|{_NUMBER})(?: ?[)⌋⌉]){{0,8}}+"
)
_ARITHMETIC = re.compile(
    rf"[{STRESS}{SPELLED}]{{0,2}}({_OPERAND}(?:(?: ?(?://|[-+*/^]|mod) ?|:(?=\d)){STRESS}?{_OPERAND})*+)"
)
_FRACTION = re.compile(r"\(?-?\(?\d+/\d+\)?\)?")
_ASIDE = re.compile(
    rf"\([^()]*[a-z{HAN}=][^()]*\)|(?<=[\w%])(?<!gcd|lcm|oor|eil|mod) ?\([^()]*\)(?! ?[-+*/=])"
)
_REASON = re.compile(
    r"\b(?:because|since|given that|assuming|which|where|including|i\.e|that is,)|, (?:as|with|if)\b"
    r"| - [a-z]|因为|由于|其中|也就是|, ?(?:比|即|相当于|合)",
    re.I,
)
_WORKING = re.compile(
    r"[\d)] ?[-+*/] ?[\d(]|\b(?:add|subtract|multipl|divid|plus|minus|times|(?:groups|packs|rows) of)", re.I
)
_THEREFORE = re.compile(r"\b(?:so|therefore|thus|hence)\b|所以|因此|故", re.I)


def _ending(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{pattern})[ {BOX}]*\Z", re.I)


_ROUGHLY = r"(?: ?(?:about|approximately|around|roughly|exactly|only|just|now|still|also|大?约|了))*"
_EQUALS = _ending(rf"(?:[=≈→]|\bequals?(?: to)?|等于){_ROUGHLY}")
_DENIED = _ending(r"\bnot|n't|rather than|instead of|不是|而非|不等于|≠")
_STATED = _ending(
    r"(?:\b(?:is|are|was|were|be|ha[sd]|have|gets?|got|needs?|costs?|pays?|paid|takes?"
    r"|earns?|saves?|spen[dt]s?|(?:giv|mak|leav)(?:es?|ing)(?: (?:us|him|her|them|you|it))?(?: with)?"
    r"|receives?|keeps?|(?:left|up) with|(?:total|profit|area|speed|average|sum|cost) of"
    rf"|(?:comes?|up|down|rounds?|total) to)|[:是为共有剩得需要]|剩下){_ROUGHLY}"
)
_CIRCUMSTANCE = _ending(
    r"\b(?:after|in|for|over|on|among|between|across|of|from|per|each|every|at|with|than|into|within|during|all"
    r"|the|these|those|his|her|their|its|original|first|last|other|if|when)|(?:after|by|for|of) \w+ing"
    r"|\b(?:to|for) [a-z]+|[第每这那在从把比按]|原来的?"
)
_ALTERNATIVE = re.compile(
    r"([^\d,]{0,16}?),? ?(?:\bor(?: maybe| perhaps| possibly| [a-z] ?=)?|或者?是?|也可能是|还是"
    rf"|\bto\b|[~到至])[ {BOX}]*"
)
_LOOK_BACK = 40


class Mention(NamedTuple):
    value: Fraction | None  # None where the arithmetic has none, as in 1/0
    expression: str = ""
    before: str = ""
    after: str = ""  # up to the next mention
    stressed: bool = False
    spelled: bool = False

    @property
    def is_article(self) -> bool:
        """As "one" and 一 mostly are."""
        return self.spelled and self.value == 1

    @property
    def is_stated(self) -> bool:
        return bool(_STATED.search(self.before))

    @property
    def is_result(self) -> bool:
        return bool(_EQUALS.search(self.before))


def mentions(sentence: str) -> list[Mention]:
    """In order. A value that the sentence denies, as in "not 30", is none of them."""
    spans = list(_ARITHMETIC.finditer(sentence))
    found: list[Mention] = []
    for span, following in pairwise([*spans, None]):
        assert span is not None
        before = sentence[max(0, span.start() - _LOOK_BACK) : span.start()]
        after = sentence[span.end() : following.start() if following else None]
        value, expression = _worked_out(span[1]) if not after.lstrip().startswith("π") else (None, "")
        if found and found[-1].after.strip() == "≈" and found[-1].is_result and not found[-1].expression:
            continue  # the exact result stands, and not its rounding
        if found and found[-1].after.strip() == "=" and found[-1].value == value:
            expression = expression or found[-1].expression
        if not _DENIED.search(before):
            found.append(Mention(value, expression, before, after, STRESS in span[0], SPELLED in span[0]))
    return found


def _worked_out(span: str) -> tuple[Fraction | None, str]:
    span = span.replace(STRESS, "").replace(":", "/")
    surplus = span.count("(") - span.count(")")  # of an aside that the span opens or closes
    span = span.replace("(", "", surplus) if surplus > 0 else span[::-1].replace(")", "", -surplus)[::-1]
    with suppress(ExpressionError):
        tree = parse(span)
        is_working = isinstance(tree, Operation) and not _FRACTION.fullmatch(span)
        return evaluate(tree), to_infix(tree) if is_working else ""
    return None, ""


def main_clause(sentence: str) -> str:
    """Without its asides and reasons, as long as a value is left."""
    if _ARITHMETIC.search(bare := _ASIDE.sub(_unless_arithmetic, sentence)):
        sentence = bare
    for word in reversed(list(_THEREFORE.finditer(sentence))):
        if _ARITHMETIC.search(sentence, word.end()):
            sentence = sentence[word.end() :]
            break
    first = _ARITHMETIC.search(sentence)
    reason = first and _REASON.search(sentence, first.end())
    if not first or not reason:
        return sentence
    goes_on = reason[0] == "which" and re.match(
        r" (?:is|gives|makes|leaves|equals|means|rounds)", sentence[reason.end() :]
    )
    return (
        sentence if goes_on and _WORKING.search(sentence, 0, reason.start()) else sentence[: reason.start()]
    )


def _unless_arithmetic(aside: re.Match[str]) -> str:
    return aside[0] if re.fullmatch(r"[\d (),]*(?:mod|gcd|lcm)[\d (),]*", aside[0]) else " "


def concluded(
    found: list[Mention], results: Sequence[Fraction | None], known: Collection[Fraction | None]
) -> int:
    """The place of the likeliest answer. `results` were worked out earlier, and `known` mentioned earlier."""
    own = [place for place, each in enumerate(found) if each.is_result]
    latest = found[own[-1]].value if own else results[-1] if results else None

    def weight(place: int) -> tuple[float, int]:
        each = found[place]
        stated = each.is_stated
        evidence = (
            (6, each.stressed and not (own and place < own[-1])),
            (4, each.value == latest and not (own and place < own[-1])),
            (5, bool(own) and place > own[-1] and stated and each.value not in known),
            (-9, bool(own) and place < own[-1]),
            (1.5, stated),
            (-3, not stated and bool(_CIRCUMSTANCE.search(each.before))),
            (-2, each.value in known and each.value != latest),
            (-4 if each.is_article else -1, each.spelled),
        )
        return sum(points for points, holds in evidence if holds), place

    return max(range(len(found)), key=weight)


def is_hedged(found: list[Mention], place: int) -> bool:
    """As in "14 or 16", but not in "0.5 or 50%" or "90 minutes or 1.5 hours"."""
    end = place
    while end < len(found) - 1 and found[end].after == ", ":  # a list, as in "10, 12 or 14"
        end += 1
    for one, other in pairwise(found[max(place - 1, 0) : end + 2]):
        link = _ALTERNATIVE.fullmatch(one.after)
        between = one.before.endswith("between ") and one.after.strip() == "and"
        if (link or between) and one.value is not None and other.value is not None:
            unit = link[1].strip(f" {BOX_END}") if link else ""
            same_unit = not unit or other.after.strip(f" {BOX_END}").startswith(unit.removesuffix("s"))
            rounded = one.value.denominator > 1 and abs(one.value - other.value) <= abs(one.value) / 50
            if (
                same_unit
                and one.value != other.value
                and not rounded
                and not one.before.endswith(("from ", "out of "))
            ):
                return True
    return False
