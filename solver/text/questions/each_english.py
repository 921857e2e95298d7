"""Lists, "each" and "respectively": one English question about several things becomes one about each."""

import re

from solver.text.patterns import lazy_pattern
from solver.text.questions.clauses import ratio_in
from solver.text.questions.passage import Passage

_AND = lazy_pattern(r",? and |, ")
_VERB = r"(?:do|does|did|will|would|can|could|should|must|is|are|was|were|has|have|had)"
_ASK = r"(?:find|calculate|work out|determine|compute|what(?:'s| is| are| was| were| will be))"
_MEASURE = (
    r"(?:area|perimeter|volume|circumference|radius|diameter|length|width|breadth|height|mean|median|range"
    r"|quotient|remainder|sum|difference|product|cost|price|discount|tax|tip|total|profit|interest|amount"
    r"|change|speed|time|distance|gcf|gcd|hcf|lcm|factor|multiple)"
)
_ONE_MEASURE = rf"(?:(?:the|its|their|his|her) )?(?:(?!of |and |between )[a-z]+ ){{0,2}}{_MEASURE}"
_MEASURES = lazy_pattern(
    rf"{_ASK} (?:both )?(?P<list>{_ONE_MEASURE}(?:, {_ONE_MEASURE}){{0,3}},? and {_ONE_MEASURE})"
    r"(?= of | for | in |,|$)"
)
_THING = r"(?:(?:the|an?|one|each|his|her|mrs?\.?) )?(?:(?!and )[\w'-]+ )?(?!and )[\w'-]+"
_THINGS = rf"(?P<list>{_THING}(?:, {_THING}){{0,3}},? and {_THING}?)"
_EACH_LISTED = [
    lazy_pattern(pattern)
    for pattern in (
        rf"\b{_VERB} (?:each of )?{_THINGS}(?P<each> each)\b",
        rf"\b{_VERB} (?P<each>each of ){_THINGS}(?= \w+$|$)",
        rf"how many {_THINGS} {_VERB}\b.*?(?P<each>,? respectively)",
        rf"\b(?:{_VERB}|of) {_THINGS}(?: \w+)??(?P<each>,? respectively)",
        rf"{_ASK} the (?:\w+ )?(?:age|price|speed|share|weight|length)(?P<each>s) of {_THINGS}$",
        rf"{_ASK} the \w+ of (?P<each>)(?=each .* and each ){_THINGS}$",
        rf"how old (?P<each>)are {_THINGS}(?: now| today)?$",
    )
]
_GETS = (
    r"(?:get|got|have|receive|pay|earn|cost|weigh|share|collect|make|save|score|read|sell|eat|take|own"
    r"|spend|age)"
)
_EACH_UNNAMED = lazy_pattern(
    rf"(?P<kinds>how (?P<amount>many|much) (?:\w+ )?of each(?: (?!{_VERB} )\w+(?: of \w+)?(?= {_VERB} |$))?)"
    rf"|(?:\b{_VERB}|\bof|\bin|\bon|^find) (?P<each>each(?: of (?:them|the(?: two| three)? \w+)"
    rf"|(?= {_GETS}\b|$)"
    rf"| (?P<noun>[\w']+)(?= {_GETS}\b| (?:now|be)$|$)))"
    rf"|\b{_VERB} (?P<they>they each|they(?= \w+ each$))"
    rf"|(?:{_ASK}|how (?:old|long) are) "
    r"(?P<all>(?:the|both|these) (?:two |three )?(?P<plural>number|integer|piece|part|angle|share)s$)"
    r"|^what (?:are|were) (?P<them>they)$"
    rf"|{_ASK} (?P<their>their (?:\w+ )?(?P<measure>age|share|speed|weight)s)$"
)
_SHARING = lazy_pattern(r"(?:share|divide|split) [^?]{1,80} ratio [^?]{3,40}")
_BOTH_KINDS = lazy_pattern(r"how many (?P<each>)(?P<list>[a-z]+ and [a-z]+) " + _VERB)
_COMPARES = lazy_pattern(r"\b(?:twice|times|than|double|half as|difference|differ|consecutive)\b")
_TOTALS = lazy_pattern(
    r"\b(?:together|altogether|total|sum|add up|shares?d?|split|between|combined|cut|in all|and|two|three)\b"
)
_ALIKE = lazy_pattern(r"\b(?:equal(?:ly)?|evenly|same|identical|each|every|per|apiece)\b")
_NAME = r"(?:(?:Mrs?|Ms)\.? )?[A-Z][a-z]*|(?:[Hh]is|[Hh]er) [a-z]+"
_NAMES = lazy_pattern(rf"\b(?:{_NAME})(?:, (?:{_NAME})){{0,3}},? and (?:{_NAME})\b")
_KIND = r"(?:(?:an?|the) )?[a-z]+"
_KINDS = [
    lazy_pattern(
        rf"\b(?:ratio of|as many) (?:the )?(?P<list>{_KIND}(?: [a-z]+)?(?: (?:to|as) {_KIND}){{1,2}})"
    ),
    lazy_pattern(
        r"\b(?P<list>(?:[a-z]+s, ){0,2}(?:[a-z]+s|men|children|sheep|red|blue|green|adult) and [a-z]+)\b"
    ),
    lazy_pattern(r"\b(?P<list>an? [a-z]+ and an? [a-z]+)\b"),
    lazy_pattern(r"\b(?:more|fewer) (?P<list>[a-z]+ than [a-z]+)\b"),
]
_PRICED_KINDS = lazy_pattern(  # adult tickets cost $5 and child tickets $3
    r"\b(?P<first>[a-z]+ (?P<noun>[a-z]+s)) (?:cost|are)\b.{1,30}?\b(?P<second>[a-z]+ (?P=noun))\b"
)
_PEOPLE = lazy_pattern("|one|person|child|boy|girl|friend|brother|sister|man|woman|kid|partner|share")
_COMPARATIVE = lazy_pattern(r"\bthe ((?:old|eld|young|long|short|larg|small|bigg|heavi|light)er)\b")
_ORDINALS = ("first", "second", "third", "fourth")


def with_question(problem: Passage) -> Passage:
    """An order such as "Share 72 in the ratio 5:4" asks for each share."""
    if not _SHARING.fullmatch(problem.folded) or re.search(
        r"\b(?:find|how|what|work|calculate)\b", problem.folded
    ):
        return problem
    return problem.strip() + ". Find the shares."


def single_questions(ask: Passage, story: Passage) -> list[Passage]:
    """Just `ask` if it wants one answer, and nothing if its things cannot be found."""
    bare = ask.strip()
    if measures := _MEASURES.search(bare.folded):
        listed = bare.group(measures, "list").split(_AND)
        named = [
            one if re.match("(?:the|its|their|his|her) ", one.folded) else "the " + one for one in listed
        ]
        return [_singular_verb(bare.replace(measures.span("list"), one)) for one in named]
    for pattern in _EACH_LISTED:
        if match := pattern.search(bare.folded):
            return [_about(bare, match, thing) for thing in bare.group(match, "list").split(_AND)]
    if (match := _BOTH_KINDS.match(bare.folded)) and _only_related(match["list"], bare.folded, story.folded):
        return [_about(bare, match, thing) for thing in bare.group(match, "list").split(_AND)]
    if match := _EACH_UNNAMED.search(bare.folded):
        return _unnamed(bare, match, story) or ([] if match["kinds"] or match["their"] else [ask])
    return [ask]


def _only_related(kinds: str, ask: str, story: str) -> bool:
    """Asked for "boys and girls", one gives their sum, unless the story has only that and a comparison."""
    has_own_number = any(
        re.search(rf"\d (?!more|fewer|times)(?:\w+ )?{kind}", story) for kind in kinds.split(" and ")
    )
    wants_sum = re.search("total|together|in all|combined", ask)
    return not has_own_number and not wants_sum and bool("ratio" in story or _COMPARES.search(story))


def _about(ask: Passage, match: re.Match[str], thing: Passage) -> Passage:
    for span, new in sorted(
        [(match.span("each"), Passage()), (match.span("list"), thing)], key=lambda edit: edit[0]
    )[::-1]:
        ask = ask.replace(span, new)
    return ask if ask.folded.startswith(f"how many {thing.folded}") else _singular_verb(ask)


def _singular_verb(ask: Passage) -> Passage:
    verb = re.search(r"\b(?:do|are|were)\b(?! there| in | on )", ask.folded)
    return ask.replace(verb.span(), {"do": "does", "are": "is", "were": "was"}[verb[0]]) if verb else ask


def _unnamed(ask: Passage, match: re.Match[str], story: Passage) -> list[Passage]:
    text = story.folded
    if match["kinds"]:
        return [ask.replace(match.span("kinds"), f"how {match['amount']} " + kind) for kind in _kinds(story)]
    ratio = ratio_in(text) if "ratio" in text else []
    differ = ratio or (_COMPARES.search(text) and _TOTALS.search(text) and not _ALIKE.search(text))
    if not differ and not (match["all"] or match["their"] or (match["them"] and "numbers" in text)):
        return []

    count = len(ratio)
    noun = (match["noun"] or match["plural"] or "number" * bool(match["them"])).removesuffix("'s")
    people = _names(story) if _PEOPLE.fullmatch(noun) else []
    things = people or (_kinds(story) if noun in ("", "one", "item") else [])
    if not things or count not in (0, len(things)):
        things = _by_order(text, count, noun or "person")
    elif noun == "share":
        things = [thing + "'s share" for thing in things]
    if match["their"]:
        return [
            _singular_verb(ask.replace(match.span("their"), f"the {match['measure']} of " + one))
            for one in things
        ]

    start, end = match.span(next(name for name in ("each", "they", "them", "all") if match[name]))
    ask = ask.without(re.compile(" each$")) if match["they"] else ask
    owns = "'s" if (match["noun"] or "").endswith("'s") else ""
    return [_singular_verb(ask.replace((start, end), thing + owns)) for thing in things]


def _names(story: Passage) -> list[Passage]:
    if listed := _NAMES.search(story.text):
        return story.group(listed).split(_AND)
    compared = re.search(rf"\b({_NAME}) [^.]{{1,60}} (?:than|as) ({_NAME})\b", story.text)
    return [story.group(compared, 1), story.group(compared, 2)] if compared else []


def _kinds(story: Passage) -> list[Passage]:
    """In the order of their first mention."""
    for pattern in _KINDS:
        if match := pattern.search(story.folded):
            kinds = story.group(match, "list").split(re.compile(r",? (?:and|to|as|than) |, "))
            kinds = [
                "the " + kind.without(re.compile("^an? ")) if re.match("an? ", kind.folded) else kind
                for kind in kinds
            ]
            return sorted(kinds, key=lambda kind: story.folded.find(kind.folded.removeprefix("the ")))
    priced = _PRICED_KINDS.search(story.folded)
    return [story.group(priced, "first"), story.group(priced, "second")] if priced else []


def _by_order(story: str, count: int, noun: str) -> list[Passage]:
    described = dict.fromkeys(
        re.findall(rf"\bthe (\w+) {re.escape(noun)}\b", story) or _COMPARATIVE.findall(story)
    )
    if len(described) == (count or max(len(described), 2)):
        words = tuple(described)
    elif count or "second" in story:
        words = _ORDINALS[: count or 2 + ("third" in story)]
    elif re.search(r"\b(?:two|2) (?:\w+ ){0,2}" + re.escape(noun), story) or re.search(
        r"\b(?:other|another)\b", story
    ):
        words = ("longer", "shorter") if noun == "piece" else ("larger", "smaller")
    else:
        words = ("smallest", "middle", "largest") if re.search(r"\b(?:three|3) consecutive", story) else ()
    return [Passage() + f"the {word} {noun}" for word in words]
