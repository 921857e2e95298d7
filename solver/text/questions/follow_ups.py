"""Questions that lean on the one before: "And Tom?", 小红呢？, "How many are left over?"."""

import re

from solver.text.patterns import lazy_pattern
from solver.text.questions.clauses import EN_HOW_MUCH, ZH_HOW_MUCH
from solver.text.questions.passage import Passage

_NUMBER = r"\d[\d.,/]*(?<![.,])"
_REFERS_BACK = lazy_pattern(
    r"剩|余|找[回他她给]|应找|还[差要需有]|再|又|这些|这时|它们|一?共|够"
    r"|\b(?:left|remain\w*|rest|change|these|those|them|they|that|this|then|more(?!.* than)|altogether"
    r"|total|now)\b"
)
_REMAINDER = lazy_pattern(
    r"(?:剩|余|还多|多出)[下余出]?[^\d的]{0,4}(?:多少|几)|剩下的.{0,3}(?:有|是)(?:多少|几)|余数"
    r"|\b(?:left|left-?overs?|remain\w*|spare|change|extra)\b"
)
_USES_UP = lazy_pattern(
    r"[吃用看卖花读修走喝剪][了去掉出]|\b(?:s[eo]l[ld]|read|spen[dt]|ate|eat\w*|used?|los[et])\b"
)
_PACKS = lazy_pattern(r"[能可每]|\b(?:can|could|full|each)\b")
_STATES_RATE = lazy_pattern(r"每[^几多]{0,4}\d|\d.一|\b(?:of|at) \W?\d|\d \w+ (?:each|per)\b")
_ZH_FRAGMENT = lazy_pattern(r"(?:那么?)?(?P<new>.{1,24}?)呢$")
_EN_FRAGMENT = lazy_pattern(
    r"(?:(?:and )?(?:(?:what|how) about |what (?=if ))|and "
    r"|(?=(?:in|for|after|with|at) \W?\d))(?P<new>.{1,60})$"
)
_ZH_MEASURE = lazy_pattern(r"表?面积|周长|体积|边长")
_ZH_PREDICATE = lazy_pattern(
    r"一共|[有是要需得能可应共还每的分做行跑走买吃看花用重长高]|今年|现在|原来|平均|多少|几"
)
_ZH_QUANTITY = lazy_pattern(rf"{_NUMBER}|[两二三四五六七八九十半]")
_EN_AUXILIARY = r"(?:do|does|did|will|would|can|could|is|are|was|were|has|have|had|should|must)"
_NO_NOUN = rf"(?:{_EN_AUXILIARY}|left|remains?|altogether|in|now|more|each|if|\w+ed)"


def refers_back(question: str) -> bool:
    return bool(_REFERS_BACK.search(question))


def asks_remainder(ask: Passage, previous: Passage) -> bool:
    """Whether it asks what is left when things are packed or shared as the previous question says."""
    is_bare = not re.search(r"\d", ask.folded)
    packs = _PACKS.search(previous.folded) or not _USES_UP.search(previous.folded)
    return is_bare and bool(packs and _REMAINDER.search(ask.folded))


def states_rate(ask: Passage) -> bool:
    """As "How many boxes of 6?" does, which then holds for the questions after it."""
    return bool(_STATES_RATE.search(ask.folded))


def stated(ask: Passage, language: str) -> Passage | None:
    """The facts in a question as a statement: "How much do 4 pens cost" tells of 4 pens."""
    if language == "zh":
        if not _ZH_QUANTITY.search(ask.folded):
            return None
        asking = re.search(ZH_HOW_MUCH, ask.folded)
        return (
            ask.replace(asking.span(), "若干") if asking else ask.without(re.compile("[吗求]|够不?"))
        ) + "，"
    if not re.search(r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|twelve|half)\b", ask.folded):
        return None
    opening = re.match(rf"(?:{EN_HOW_MUCH}(?: [a-z]+){{0,3}}? |what )?{_EN_AUXILIARY} |find ", ask.folded)
    return ask[opening.end() :] + "." if opening else ask + "?"


def completed(ask: Passage, previous: Passage, story: Passage, language: str) -> Passage | None:
    """A fragment, put into the previous question in the place of its like. None for a whole question."""
    ask, previous = ask.strip(), previous.strip()
    fragment = (_ZH_FRAGMENT if language == "zh" else _EN_FRAGMENT).match(ask.folded)
    if not fragment or re.search(rf"{ZH_HOW_MUCH}|\b(?:how|what|which|who|find)\b|[谁哪]", fragment["new"]):
        return with_missing_verb(ask, previous) if language == "en" else None
    new = ask.group(fragment, "new")
    if re.match("if |如果|若|要是", new.folded) and not re.search(r"\d", previous.folded):
        return new + ("，" if language == "zh" else ", ") + previous
    if number := re.search(_NUMBER, new.folded):
        return _with_number(new, number, previous, language)
    if language == "zh":
        predicate = _ZH_PREDICATE.search(previous.folded, 1 if previous.folded[:1] in "长高" else 2)
        old = predicate.start() if predicate else 0
        measure = _ZH_MEASURE.search(previous.folded)
        if measure and _ZH_MEASURE.fullmatch(new.folded):
            return previous[: measure.start()] + new + "是多少"
        thing = re.search(r"(?:多少|几)(?:千克|[^千厘分平立小])(..+)$", previous.folded)
        if thing and thing[1] in story.folded and new.folded[:1] not in previous.folded[:old] + "小甲乙丙丁":
            return previous.replace(thing.span(1), new)
        return new + previous[old:]
    if new.text[:1].isupper():
        like = re.search(r"(?<= )[A-Z][a-z]+|\b(?:he|she)\b", previous.text)
    elif new.folded.startswith(("the ", "its ", "his ", "her ")):
        like = re.search(r"\b(?:the|its|his|her) \w+|(?<= )[A-Z][a-z]+", previous.text)
    elif preposition := re.match(r"(?:on|in|for|at) ", new.folded):
        like = re.search(rf"\b{preposition[0]}.*", previous.folded)
    else:
        like = re.search(rf"(?<=how many )(?:\w+ ){{0,2}}?\w+(?= {_EN_AUXILIARY}\b)", previous.folded)
    return previous.replace(like.span(), new) if like else previous + " " + new


def _with_number(new: Passage, number: re.Match[str], previous: Passage, language: str) -> Passage:
    """The number that is followed by the same word gives way, or else the last."""
    olds = list(re.finditer(_NUMBER, previous.folded))
    if not olds:
        return new + "，" + previous if language == "zh" else previous + " " + new
    counted = new.folded[number.end() :][:2]
    alike = [old for old in olds if previous.folded.startswith(counted, old.end())]
    if alike:
        return previous.replace(alike[-1].span(), new.group(number))
    word = re.match(r" ?(?:[a-z]+|小时|分钟|千?.)?", previous.folded[olds[-1].end() :])
    return previous.replace(
        (olds[-1].start(), olds[-1].end() + (word.end() if word else 0)), new[number.start() :]
    )


def with_missing_verb(ask: Passage, neighbour: Passage) -> Passage | None:
    """In "How many cats and how many dogs does she have?", both questions have the one verb."""
    ask = ask.strip()
    short = re.fullmatch(rf"(?:and )?{EN_HOW_MUCH}(?: (?!{_NO_NOUN}\b)[\w$-]+){{0,3}}", ask.folded)
    verb = re.search(rf" {_EN_AUXILIARY} .*", neighbour.folded)
    return ask + neighbour.group(verb) if short and verb else None
