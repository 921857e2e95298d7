"""Numbers in English words, alone or after digits: forty-two, 2.4 million, two-thirds, half a dozen."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cached_property

from solver.text.characters import before
from solver.text.quantity import Found, plain_form


def _numbered(words: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + step * place for place, word in enumerate(words.split())}


def _any_of(words: Mapping[str, object]) -> str:
    return "(?:" + "|".join(sorted(words, key=len, reverse=True)) + ")"


_ONES = _numbered("zero one two three four five six seven eight nine", 0)
_TEENS = _numbered("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 10)
_TENS = _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10) | {"fourty": 40}
_SMALL = _ONES | _TEENS | _TENS
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_PARTS = (
    _numbered("third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth", 3)
    | _numbered("fifteenth sixteenth seventeenth eighteenth nineteenth twentieth", 15)
    | {"half": 2, "quarter": 4, "thirtieth": 30, "fiftieth": 50, "hundredth": 100, "thousandth": 1000}
)
_MULTIPLES = {"twice": 2, "thrice": 3} | {
    stem + ending: value
    for stem, value in _numbered("doubl tripl quadrupl quintupl", 2).items()
    for ending in ("e", "es", "ed", "ing")
}

_GAP = r"(?: ?- ?|\s{1,3})"
_END = r"(?![a-z])"
_LARGE = rf"(?:{_any_of(_SCALES)}|dozen){_END}"
_MEASURE = r"(?:hour|minute|day|week|month|year|mile|inch|foot|pound|ounce|cup|gallon|teaspoon|tablespoon|acre|ton|(?:kilo)?(?:met|lit)(?:er|re)|kilo(?:gram)?)"
_START = re.compile(
    rf"(?<![a-z])(?=[abdefhmnoqstz])(?:(?:{_any_of(_SMALL | _MULTIPLES)}|half|halved|quarter|{_LARGE})(?:fold)?{_END}"
    rf"|an?(?={_GAP}(?:{_LARGE}|{_any_of(_PARTS)}|pair|couple|{_MEASURE} and a )))"
)
_WORD = re.compile("[a-z]+")
_BELOW_HUNDRED = re.compile(
    rf"(?:({_any_of(_TENS)})(?:{_GAP}?({_any_of(_ONES)})(?!-(?!year|fold|percent)[a-z]+ [a-z]+s{_END}))?|({_any_of(_SMALL)}))"
    rf"(?:fold)?{_END}(?: point((?: {_any_of(_ONES)}{_END}){{1,12}}))?"
)
_ARTICLE = re.compile(rf"an?{_END}")
_SCALE = re.compile(rf"{_GAP}?({_LARGE})")
_OF_A_SCALE = re.compile(rf"(?:(?: of)?{_GAP}a)?{_GAP}({_LARGE})")
_JOINER = re.compile(rf",? and |, (?=[a-z-]+ (?:hundred|thousand))|{_GAP}")
_AND = re.compile(rf"(?: {_MEASURE}s?(?= and a (?:half|quarter)(?! [a-z]* ?{_MEASURE})))?{_GAP}and{_GAP}")
_PART = re.compile(rf"({_GAP})({_any_of(_PARTS)})(s?){_END}(?!{_GAP}(?:grade|place|floor|class))")
_ORDINAL_ENDING = re.compile(rf"(?:{_GAP}(?:first|{_any_of(_PARTS)})|-second){_END}")
_AS_A_SHARE = re.compile(
    rf" (?:of|as|the|that|more|less|off|full|empty|way|an?|his|her|its|their){_END}|{_GAP}(?:{_MEASURE}|{_LARGE})"
)
_BEFORE_MEASURE = re.compile(rf" (?:{_MEASURE}s|times|{_LARGE})")
_ENDS_A_CLAUSE = re.compile(
    rf" ?(?:[,.;?!]|\Z)| (?:is|are|was|were|to|for|on|in|and|than|go|goes|went){_END}"
)
_COINS = re.compile(
    r"\b(?:dimes?|nickels?|penny|pennies|coins?|cents?|change|piggy|(?:costs?|finds?|found|pays?|paid|for) a quarter|quarter (?:each|apiece))\b"
)
_COUPLE = re.compile(
    rf"a (?:pair|couple) (?=of )(?!of (?:[a-z]+ ){{0,2}}(?:shoes|boots|sneakers|sandals|slippers|heels|skates|socks|pants"
    rf"|jeans|shorts|trousers|gloves|mittens|(?:sun)?glasses|scissors|earrings|headphones|pajamas|skis){_END})"
)
_NOT_A_MULTIPLE = re.compile(
    rf"{_GAP}(?:decker|rooms?|beds?|digits?|check|sided|scoops?|cheeseburgers?|jump|doors?){_END}"
)
_NAMES_A_HALF = re.compile(r"\b(?:first|second|1st|2nd|last|latter|each|top|bottom) \Z")
_BEFORE_PRONOUN = re.compile(
    r"\b(?:the|each|every|this|that|which|no|any|another|some|other|next|last|first|second|third|new|old"
    r"|(?:a|the) [a-z]+(?:er|est)|big|small|large|little|red|blue|green) \Z"
)
_AFTER_PRONOUN = re.compile(
    r" (?:of|another|is|was|has|had|can|could|will|would|must|should|who|that|which|with|by one|at a time"
    rf"|(?:day|morning|afternoon|evening|night) ?,){_END}|'s|{_GAP}way"
)
_TAKES_A_COUNT = re.compile(
    r"\b(?:ate|eats?|gave|gives?|lost|loses?|sold|sells?|broke|breaks?|took|takes?|used|uses?|away|but|only) \Z"
)
_LABEL = re.compile(r"\b(?:grade|chapter|route|room|no\.) \Z")


def scan(text: str, digits: Mapping[int, Found]) -> Iterator[Found]:
    """`digits` holds the numbers in digits by their start, since words can go on from one: 2 dozen."""
    reader, done = _Reader(text, digits), 0
    worded = (start for start, found in digits.items() if _GOES_ON.match(text, found.end))
    for start in sorted([*worded, *(match.start() for match in _START.finditer(text))]):
        if start >= done and (found := reader.phrase(start)):
            done = found.end
            yield found


_GOES_ON = re.compile(rf"{_GAP}?(?:{_LARGE}|{_any_of(_PARTS)})|{_AND.pattern}")


class _Reader:
    """Recursive descent: each method reads at a place and returns what it found there, or None."""

    def __init__(self, text: str, digits: Mapping[int, Found]) -> None:
        self.text = text
        self.digits = digits

    @cached_property
    def coins(self) -> bool:
        return bool(_COINS.search(self.text))

    def phrase(self, start: int) -> Found | None:
        text, left = self.text, before(self.text, start)
        match = _WORD.match(text, start)
        word, end = (match[0], match.end()) if match else ("", start)
        if word in _MULTIPLES:
            named = _NOT_A_MULTIPLE.match(text, end) and word != "twice"
            return None if named else Found(Fraction(_MULTIPLES[word]), start, end, "multiple")
        if word == "halved":
            return Found(Fraction(1, 2), start, end, "multiple")
        if word in ("dozen", "hundred", "thousand") and not left.endswith(
            ("many ", "few ", "several ", "nearest ")
        ):
            word_value = Fraction(_SCALES.get(word, 12))
            return Found(word_value, start, end, "integer")
        if word == "dozen":  # how many dozen
            return Found(Fraction(12), start, end, "integer")
        if couple := _COUPLE.match(text, start):
            return Found(Fraction(2), start, couple.end() - 1, "integer")
        if share := self.share(start):
            return None if word == "half" and _NAMES_A_HALF.search(left) else self.of_a_scale(share)
        number = self.scaled(start, 10**15)
        if number is None:
            return None
        if mixed := self.and_a_share(number):
            return self.of_a_scale(mixed)
        written = text[start : number.end]
        if written in ("a", "an") or _LABEL.search(left):
            return None
        if number.value >= 20 and word and _ORDINAL_ENDING.match(text, number.end):
            return None
        pronoun = written == "one" and (
            _BEFORE_PRONOUN.search(left) or _AFTER_PRONOUN.match(text, number.end)
        )
        if pronoun and not _TAKES_A_COUNT.search(left):
            return None
        return number._replace(form="multiple") if written.endswith("fold") else number

    def small(self, start: int) -> Found | None:
        if start in self.digits:
            return self.digits[start]
        if article := _ARTICLE.match(self.text, start):
            return Found(Fraction(1), *article.span(), "integer")
        if not (match := _BELOW_HUNDRED.match(self.text, start)):
            return None
        value = Fraction(sum(_SMALL[word] for word in match.group(1, 2, 3) if word))
        for place, word in enumerate((match[4] or "").split(), 1):
            value += Fraction(_ONES[word], 10**place)
        return Found(value, *match.span(), plain_form(value))

    def scaled(self, start: int, limit: int) -> Found | None:
        """A number whose scale words are all under `limit`."""
        if not (number := self.small(start)):
            return None
        value, end, last = number.value, number.end, 0
        while match := _SCALE.match(self.text, end):
            scale = _SCALES.get(match[1], 12)
            if not last < scale < limit:
                break
            value, end, last = value * scale, match.end(), scale
            if scale != 12 and start not in self.digits and (rest := self.rest(end, scale)):
                value, end = value + rest.value, rest.end
        return Found(value, start, end, plain_form(value)) if last else number

    def rest(self, end: int, scale: int) -> Found | None:
        """The "and five" of "two hundred and five", but not of "two hundred and five hundred"."""
        joiner = _JOINER.match(self.text, end)
        if not joiner or joiner.end() in self.digits or _ARTICLE.match(self.text, joiner.end()):
            return None
        rest = self.scaled(joiner.end(), scale)
        if not rest or rest.value >= scale or self.share(rest.start):
            return None
        following = _SCALE.match(self.text, rest.end)
        return None if following and _SCALES.get(following[1]) == scale else rest

    def share(self, start: int, after_and: bool = False) -> Found | None:
        """Half, a third, three quarters: but not a third car, or three quarters and a dime."""
        text = self.text
        if text.startswith("half", start) and not text[start + 4 : start + 5].isalpha():
            return (
                None
                if text.startswith(("-time", " time "), start + 4)
                else Found(Fraction(1, 2), start, start + 4, "fraction")
            )
        if text.startswith(("quarter of ", "quarter-", "quarter mile", "quarter hour"), start):
            named = _BEFORE_PRONOUN.search(before(text, start)) or before(text, start).endswith("fourth ")
            return None if named else Found(Fraction(1, 4), start, start + 7, "fraction")
        top = self.small(start)
        if not top or top.form != "integer" or not (match := _PART.match(text, top.end)):
            return None
        gap, part, plural = match.groups()
        as_a_share = _AS_A_SHARE.match(text, match.end())
        if start in self.digits:
            fits = text.startswith((" of ", " as "), match.end()) and top.value < _PARTS[part]
        elif top.value > 1 and not plural:
            fits = top.value < min(_PARTS[part], 20) and bool("-" in gap or as_a_share)
        elif part == "half" or after_and and top.value == 1 and not self.coins:
            fits = part != "half" or top.value == 1
        elif part == "quarter":
            fits = top.value < 4 and bool(
                "-" in gap
                or text.startswith(" of ", match.end())
                or ((as_a_share or after_and or top.value == 1) and not self.coins)
            )
        else:
            fits = text[start] != "a" or bool(as_a_share or _ENDS_A_CLAUSE.match(text, match.end()))
        return Found(top.value / _PARTS[part], start, match.end(), "fraction") if fits else None

    def and_a_share(self, number: Found) -> Found | None:
        """Two and a half, 2 and 1/2, an hour and a half, a dozen and a half."""
        joiner = _AND.match(self.text, number.end)
        if (
            not joiner
            or number.form != "integer"
            or before(self.text, number.start).endswith(("between ", "$"))
        ):
            return None
        share = self.share(joiner.end(), after_and=True) or self.digits.get(joiner.end())
        if not share or share.form != "fraction" or share.value >= 1:
            return None
        bare_half = self.text.startswith("half", share.start) and not _BEFORE_MEASURE.match(
            self.text, share.end
        )
        if bare_half or self.text.startswith(" of ", share.end):
            return None  # he had 20 and half of them were red
        unit = 12 if self.text.endswith("dozen", 0, number.end) else 1
        return Found(number.value + share.value * unit, number.start, share.end, "fraction")

    def of_a_scale(self, share: Found) -> Found:
        """Half a dozen, one and a half million."""
        if not (match := _OF_A_SCALE.match(self.text, share.end)):
            return share
        value = share.value * _SCALES.get(match[1], 12)
        return Found(value, share.start, match.end(), plain_form(value))
