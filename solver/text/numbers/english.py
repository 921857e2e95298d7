"""Numbers in English words, alone or after digits: forty-two, 2.4 million, two-thirds, half a dozen."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cached_property

from solver.text.characters import before
from solver.text.numbers import english_words as words
from solver.text.numbers.english_words import (
    END,
    GAP,
    MEASURE,
    MULTIPLES,
    ONES,
    PARTS,
    SCALE,
    SCALES,
    SMALL,
    any_of,
)
from solver.text.patterns import lazy_pattern
from solver.text.quantity import Found, plain_form

_START = lazy_pattern(
    r"(?<![a-z])(?=[abdefhmnoqstz])"  # the first letters, to pass over most words quickly
    rf"(?:(?:{any_of(SMALL | MULTIPLES)}|half|halved|quarter|{SCALE})(?:fold)?{END}"
    rf"|an?(?={GAP}(?:{SCALE}|{any_of(PARTS)}|pair|couple|{MEASURE} and a )))"
)
_WORD = lazy_pattern("[a-z]+")
_NOT_A_PRICE_TAG = rf"(?!-(?!year|fold|percent)[a-z]+ [a-z]+s{END})"  # twenty five-dollar bills
_BELOW_HUNDRED = lazy_pattern(
    rf"(?:({any_of(words.TENS)})(?:{GAP}?({any_of(ONES)}){_NOT_A_PRICE_TAG})?|({any_of(SMALL)}))"
    rf"(?:fold)?{END}(?:[ -]point((?:[ -]{any_of(ONES)}{END}){{1,12}}))?"
)
_ARTICLE = lazy_pattern(rf"an?{END}")
_HALF = lazy_pattern(r"half(?![^\W\d_]|-time| time )")
_BARE_QUARTER = lazy_pattern(r"quarter(?= of |-| mile| hour)")
_SCALE = lazy_pattern(rf"{GAP}?({SCALE})")
_OF_A_SCALE = lazy_pattern(rf"(?:(?: of)?{GAP}a)?{GAP}({SCALE})")
_JOINER = lazy_pattern(rf",? and |-and-|, (?=[a-z-]+ (?:hundred|thousand))|{GAP}")
_AND = lazy_pattern(rf"(?: {MEASURE}s?(?= and a (?:half|quarter)(?! [a-z]* ?{MEASURE})))?{GAP}and{GAP}")
_PART = lazy_pattern(rf"({GAP})({any_of(PARTS)})(s?){END}(?!{GAP}(?:grade|place|floor|class))")
_GOES_ON = lazy_pattern(rf"{GAP}?(?:{SCALE}|{any_of(PARTS)})|{_AND.pattern}")


def scan(text: str, digits: Mapping[int, Found]) -> Iterator[Found]:
    """`digits` holds the numbers in digits by their start, since words can go on from one: 2 dozen."""
    reader, done = _Reader(text, digits), 0
    worded = (start for start, found in digits.items() if _GOES_ON.match(text, found.end))
    for start in sorted([*worded, *(match.start() for match in _START.finditer(text))]):
        if start >= done and (found := reader.phrase(start)):
            done = found.end
            yield found


class _Reader:
    """Recursive descent: each method reads at a place and returns what it found there, or None."""

    def __init__(self, text: str, digits: Mapping[int, Found]) -> None:
        self.text = text
        self.digits = digits

    @cached_property
    def about_coins(self) -> bool:
        return bool(words.COINS.search(self.text))

    def phrase(self, start: int) -> Found | None:
        text, left = self.text, before(self.text, start)
        match = _WORD.match(text, start)
        word, end = (match[0], match.end()) if match else ("", start)
        if word in MULTIPLES:
            named = word != "twice" and words.AFTER_DOUBLE_AS_A_NAME.match(text, end)
            return None if named else Found(Fraction(MULTIPLES[word]), start, end, "multiple")
        if word == "halved":
            return Found(Fraction(1, 2), start, end, "multiple")
        if word == "dozen" or (word in ("hundred", "thousand") and not words.BEFORE_VAGUE_SCALE.search(left)):
            rest = None if word == "dozen" else self.rest(end, SCALES[word])
            return Found(
                SCALES[word] + (rest.value if rest else Fraction(0)),
                start,
                rest.end if rest else end,
                "integer",
            )
        if pair := words.PAIR.match(text, start):
            return Found(Fraction(2), *pair.span(), "integer")
        if share := self.share(start):
            return None if word == "half" and words.BEFORE_NAMED_HALF.search(left) else self.of_a_scale(share)
        if not (number := self.scaled(start, 10**15)):
            return None
        if mixed := self.and_a_share(number):
            return self.of_a_scale(mixed)
        if not self.counts(number, left):
            return None
        return number._replace(form="multiple") if text.endswith("fold", start, number.end) else number

    def counts(self, number: Found, left: str) -> bool:
        """False for an article, a label (grade five), an ordinal (twenty-first) and the pronoun "one"."""
        text, written = self.text, self.text[number.start : number.end]
        if written in ("a", "an") or words.BEFORE_LABEL.search(left):
            return False
        if written == "one" and not words.BEFORE_COUNT.search(left):
            return not (words.BEFORE_PRONOUN.search(left) or words.AFTER_PRONOUN.match(text, number.end))
        return (
            number.value < 20
            or number.start in self.digits
            or not words.ORDINAL_ENDING.match(text, number.end)
        )

    def small(self, start: int) -> Found | None:
        if start in self.digits:
            return self.digits[start]
        if article := _ARTICLE.match(self.text, start):
            return Found(Fraction(1), *article.span(), "integer")
        if not (match := _BELOW_HUNDRED.match(self.text, start)):
            return None
        value = Fraction(sum(SMALL[word] for word in match.group(1, 2, 3) if word))
        for place, word in enumerate(_WORD.findall(match[4] or ""), 1):
            value += Fraction(ONES[word], 10**place)
        return Found(value, *match.span(), plain_form(value))

    def scaled(self, start: int, limit: int) -> Found | None:
        """A number whose scale words are all under `limit`."""
        if not (number := self.small(start)):
            return None
        value, end, last = number.value, number.end, 0
        while match := _SCALE.match(self.text, end):
            scale = SCALES[match[1]]
            if not last < scale < limit:
                break
            value, end, last = value * scale, match.end(), scale
            if match[1] != "dozen" and (rest := self.rest(end, scale, start in self.digits)):
                value, end = value + rest.value, rest.end
        return Found(value, start, end, plain_form(value)) if last else number

    def rest(self, end: int, scale: int, in_digits: bool = False) -> Found | None:
        """The "and five" of "two hundred and five", but not of "two hundred and five hundred"."""
        joiner = _JOINER.match(self.text, end)
        if (
            not joiner
            or (joiner.end() in self.digits) != in_digits
            or _ARTICLE.match(self.text, joiner.end())
        ):
            return None
        if in_digits and (joiner[0] != " " or not _SCALE.match(self.text, self.digits[joiner.end()].end)):
            return None  # digits go on only as in "6 thousand 2 hundred"
        rest = self.scaled(joiner.end(), scale)
        if not rest or rest.value >= scale or self.share(rest.start):
            return None
        following = _SCALE.match(self.text, rest.end)
        return None if following and SCALES[following[1]] == scale else rest

    def share(self, start: int, after_and: bool = False) -> Found | None:
        """Half, a third, three quarters."""
        if half := _HALF.match(self.text, start):
            return Found(Fraction(1, 2), *half.span(), "fraction")
        if quarter := _BARE_QUARTER.match(self.text, start):
            left = before(self.text, start)
            named = words.BEFORE_PRONOUN.search(left) or left.endswith("fourth ")
            return None if named else Found(Fraction(1, 4), *quarter.span(), "fraction")
        top = self.small(start)
        if not top or top.form != "integer" or not (bottom := _PART.match(self.text, top.end)):
            return None
        if not self.is_share(top, bottom, after_and):
            return None
        return Found(top.value / PARTS[bottom[2]], start, bottom.end(), "fraction")

    def is_share(self, top: Found, bottom: re.Match[str], after_and: bool) -> bool:
        """False for a third car, two fifth graders, and three quarters with a dime."""
        text, end, (gap, part, plural) = self.text, bottom.end(), bottom.groups()
        used_as_share = bool(words.AFTER_SHARE.match(text, end))
        if top.start in self.digits:
            return text.startswith((" of ", " as "), end) and top.value < PARTS[part]
        if top.value > 1 and not plural:
            return top.value < min(PARTS[part], 20) and ("-" in gap or used_as_share)
        if part == "half":
            return top.value == 1
        if part == "quarter":
            no_coin = (used_as_share or after_and or top.value == 1) and not self.about_coins
            return top.value < 4 and ("-" in gap or text.startswith(" of ", end) or no_coin)
        if text[top.start] != "a" or (after_and and not self.about_coins):
            return True
        return used_as_share or bool(words.AFTER_NOUN.match(text, end))

    def and_a_share(self, number: Found) -> Found | None:
        """Two and a half, 2 and 1/2, an hour and a half, a dozen and a half."""
        text = self.text
        joiner = _AND.match(text, number.end)
        if not joiner or number.form != "integer" or text.endswith(("between ", "$"), 0, number.start):
            return None
        if words.BEFORE_NUMBERED.search(before(text, number.start)):
            return None  # 90 in week one and a third fewer in week two
        share = self.share(joiner.end(), after_and=True) or self.digits.get(joiner.end())
        if not share or share.form != "fraction" or share.value >= 1:
            return None
        bare_half = text.startswith("half", share.start) and not words.AFTER_MIXED_NUMBER.match(
            text, share.end
        )
        if bare_half or text.startswith(" of ", share.end):
            return None  # he had 20 and half of them were red
        scale = SCALES.get(text[number.start : number.end].rpartition(" ")[2], 1)
        value = number.value + share.value * scale
        return Found(value, number.start, share.end, "fraction" if scale == 1 else plain_form(value))

    def of_a_scale(self, share: Found) -> Found:
        """Half a dozen, one and a half million."""
        if not (match := _OF_A_SCALE.match(self.text, share.end)):
            return share
        value = share.value * SCALES[match[1]]
        return Found(value, share.start, match.end(), plain_form(value))
