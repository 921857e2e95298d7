"""Signs that a story does not give what its question needs. Each must be rare in solvable problems."""

import re

from solver.text.patterns import lazy_pattern
from solver.text.questions.splitting import Question
from solver.text.reading import Reading

# Words that bring a number of their own, or make one number enough.
_IMPLIES_NUMBER = lazy_pattern(
    r"[正圆倍半双对腿脚轮角数年楼层锯剪段率折相同最环排握赛结摸]"
    r"|周(?!长[是为有多])|(?<!的)面积|上学|一样|平均|星期"
    r"|比.*(?:分之|比)|[%:=+*×÷]|/(?![hs]\b|小?时)"
    r"|\b(?:square|circ|cub|triang|\w+gon|equ|evenly|against|same|twice|doubl|tripl|half|halv|dozen|pair"
    r"|couple|leg|wheel|feet|hand|finger|eye|ear|wing|week|daily|year(?!s? (?:old|young)er)|number|integer"
    r"|angle|cut|round|both|digit|factor|multiple|coin|penn|nickel|dime|quarter|another|as (?:many|much))"
)
_MONEY = r"[$£€¥₹¢]|\d ?[pc]\b|dollar|cent|pound|pence|penn|euro|yuan|rupee|\brs\b|buck|dime|nickel|quarter"
_LENGTH = (
    r"(?<![a-z])(?:[kcm]?m|km?ph|mph|ft|yds?|in)\b|met(?:er|re)|mile|inch|f[eo]{2}t|yard|block|step|lap|pace"
    r"|unit|floor|light"
)
_MASS = r"(?<![a-z])(?:[km]?gs?|lbs?|oz|t)\b|gram|kilo|pound|ounce|ton|stone|weigh|heav|light|mass"
_BARE_NUMBER = r"\d ?(?:[,，。、?]|\.(?!\d)|$)"  # which may be of any unit
# What is asked for, and what the rest of the problem must then mention.
_MUST_MENTION = [
    (lazy_pattern(asked), lazy_pattern(mentioned))
    for asked, mentioned in (
        (r"(?:多少|几)(?:元|钱)", r"[元角分块毛钱万币¥$]|\d.*\d.*\d"),
        (r"(?:多少|几)岁|年龄是", r"[岁年龄]"),
        (r"(?:体?重量?是?)?(?:多少|几)(?:千克|克|吨)|多重", r"[克吨斤重磅两gt]"),
        (r"(?:多少|几)[千厘分毫]?米|多远", rf"[米里尺寸丈亩升速m]|公[分顷]|{_BARE_NUMBER}"),
        (r"\bhow far\b", rf"{_LENGTH}|{_BARE_NUMBER}|{_MONEY}"),
        (r"\bhow (?:much\b.*\bweigh|heavy)\b", rf"{_MASS}|{_BARE_NUMBER}"),
        (r"\bhow old\b", r"\b(?:old|young|age|year|born|month|birthday|turn|(?:is|was|am) \d+\W*(?:and|$))"),
        (
            r"\bhow much\b.*\b(?:cost|pay|change|spend|earn)\b",
            rf"{_MONEY}|cost|pa[iy]|price|charg|spen[dt]|earn|\b(?:time|hour|minute)|\d.*\d.*\d",
        ),
    )
]
# An unknown change that the story ends on.
_ENDS_VAGUELY = lazy_pattern(
    r"(?:[了走掉出去来](?:一些|一部分|几[个只本支人块])[^\d,，。]{0,6}"
    r"|\b(?:gives?|gave|eats?|ate|sells?|sold|loses?|lost|buys?|bought|spen[dt]s?|use[sd]?|gets?|got)"
    r" (?:away |\w+ )?(?:some|a few|several)\b[^\d,.]{0,30}"
    r"|\bsome (?:more )?(?:\w+ ){1,3}(?:away|off|on|in))\W*$"
)
_ASKS_OUTCOME = lazy_pattern(r"还[剩有]|现在|一共|\b(?:left|now|remain|in all|altogether|total)")
_PERSON = lazy_pattern(r"小[明红丽华刚军强芳亮英兰东林]|[甲乙丙]")
_SUBJECT = lazy_pattern(r"\b(?:does|did|will|has|is) ([A-Z][a-z]+)\b(?! [A-Z])")


def lacks_facts(question: Question, reading: Reading) -> bool:
    whole, asked = question.problem.folded, question.asked
    numbers = sum(len(quantity.parts) or 1 for quantity in reading.quantities)
    if numbers == 1 and not reading.prompts and question.story and not _IMPLIES_NUMBER.search(whole):
        return True
    if any(
        wanted.search(asked) and not mentioned.search(question.story + _without(wanted, asked))
        for wanted, mentioned in _MUST_MENTION
    ):
        return True
    if re.search(r"\d", asked):
        return False
    ends_vaguely = _ENDS_VAGUELY.search(question.story) and _ASKS_OUTCOME.search(asked)
    return bool(ends_vaguely) or _asks_about_a_stranger(question)


def _without(wanted: re.Pattern[str], asked: str) -> str:
    """The question without the words that ask. Its numbers and their units stay."""
    return wanted.sub(lambda match: " ".join(re.findall(r"\S?\d+ ?\w*", match[0])), asked)


def _asks_about_a_stranger(question: Question) -> bool:
    """The story tells of one person, and the question asks about another."""
    if question.language == "zh":
        told, asked = (set(_PERSON.findall(words)) for words in (question.story, question.asked))
        is_new = told and asked and told.isdisjoint(asked)
        return bool(is_new) and not re.search("[两三]人|们", question.story)
    subject = _SUBJECT.search(question.words)
    owner = re.match(r"([A-Z][a-z]+) (?:has|had)\b", question.problem.text)
    return bool(
        subject
        and owner
        and owner[1] not in ("He", "She")
        and subject[1][:2].lower() != question.story[:2]  # a short or misspelt name
        and subject[1].lower() not in question.story
        and not re.search(r"\b(?:his|her)\b", question.story)
    )
