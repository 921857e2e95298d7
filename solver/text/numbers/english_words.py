"""English number words, and the words around them that decide whether they state an amount."""

from collections.abc import Iterable

from solver.text.patterns import lazy_pattern


def any_of(words: Iterable[str]) -> str:
    return "(?:" + "|".join(sorted(words, key=len, reverse=True)) + ")"


def _one_of(words: str) -> str:
    return any_of(words.split())


def _numbered(words: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + step * place for place, word in enumerate(words.split())}


ONES = _numbered("zero one two three four five six seven eight nine", 0)
TEENS = _numbered("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 10)
TENS = _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10) | {"fourty": 40}
SMALL = ONES | TEENS | TENS
SCALES = {"dozen": 12, "hundred": 100, "lakh": 10**5, "lakhs": 10**5, "crore": 10**7, "crores": 10**7} | {
    word: 1000**power for word, power in _numbered("thousand million billion trillion", 1).items()
}
PARTS = (
    _numbered("third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth", 3)
    | _numbered("fifteenth sixteenth seventeenth eighteenth nineteenth twentieth", 15)
    | {"half": 2, "quarter": 4, "thirtieth": 30, "fiftieth": 50, "hundredth": 100, "thousandth": 1000}
)
MULTIPLES = {"twice": 2, "thrice": 3} | {
    stem + ending: value
    for stem, value in _numbered("doubl tripl quadrupl quintupl", 2).items()
    for ending in ("e", "es", "ed", "ing")
}

GAP = r"(?: ?- ?|\s{1,3})"
END = r"(?![a-z])"
SCALE = any_of(SCALES) + END
MEASURE = _one_of(
    "hour minute day week month year mile inch foot pound ounce cup gallon teaspoon tablespoon acre ton"
    " meter metre liter litre kilometer kilometre kiloliter kilolitre kilo kilogram"
)
_SOLD_IN_PAIRS = _one_of(
    "shoes boots sneakers sandals slippers heels skates socks pants jeans shorts trousers gloves mittens"
    " glasses sunglasses scissors earrings headphones pajamas skis"
)

PAIR = lazy_pattern(rf"a (?:pair|couple)(?= of )(?! of (?:[a-z]+ ){{0,2}}{_SOLD_IN_PAIRS}{END})")
COINS = lazy_pattern(
    r"\b(?:dimes?|nickels?|penny|pennies|coins?|cents?|change|piggy"
    r"|(?:costs?|finds?|found|pays?|paid|for) a quarter|quarter (?:each|apiece))\b"
)

# What follows a word. These are matched at its end.
AFTER_SHARE = lazy_pattern(
    rf" {_one_of('of as the that more less off full empty way a an his her its their')}{END}"
    rf"|{GAP}(?:{MEASURE}|{SCALE})"
)
AFTER_MIXED_NUMBER = lazy_pattern(rf" (?:{MEASURE}s|times|{SCALE})")
AFTER_NOUN = lazy_pattern(rf" ?(?:[,.;?!]|\Z)| (?:is|are|was|were|to|for|on|in|and|than|go|goes|went){END}")
AFTER_PRONOUN = lazy_pattern(
    r" (?:of|another|is|was|has|had|can|could|will|would|must|should|who|that|which|with|by one|at a time"
    rf"|(?:day|morning|afternoon|evening|night) ?,){END}|'s|{GAP}way"
)
AFTER_DOUBLE_AS_A_NAME = lazy_pattern(
    rf"{GAP}(?:decker|rooms?|beds?|digits?|check|sided|scoops?|cheeseburgers?|jump|doors?){END}"
)
ORDINAL_ENDING = lazy_pattern(rf"(?:{GAP}(?:first|{any_of(PARTS)})|-second){END}")

# What comes before a word. These are searched for at the end of the text so far.
BEFORE_NAMED_HALF = lazy_pattern(r"\b(?:first|second|1st|2nd|last|latter|each|top|bottom) \Z")
BEFORE_PRONOUN = lazy_pattern(
    r"\b(?:the|each|every|this|that|which|no|any|another|some|other|next|last|first|second|third|new|old"
    r"|(?:a|the) [a-z]+(?:er|est)|big|small|large|little|red|blue|green) \Z"
)
BEFORE_COUNT = lazy_pattern(
    r"\b(?:ate|eats?|gave|gives?|lost|loses?|sold|sells?|broke|breaks?|took|takes?|used|uses?"
    r"|away|but|only) \Z"
)
BEFORE_LABEL = lazy_pattern(r"\b(?:grade|chapter|route|room|no\.) \Z")
BEFORE_NUMBERED = lazy_pattern(r"\b(?:in|on|during) (?:day|week|month|year|round|game|level|page) \Z")
BEFORE_VAGUE_SCALE = lazy_pattern(r"(?:many|few|several|nearest) \Z")
