"""Adds a number that the question does not need, about another thing, person or day of the same story.

The answer holds because the question names the thing, person or day that it asks about, and the new clause
is about another. Stories that speak of a total or a rest are left alone, since any clause could change those.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from solver.corpora import Problem
from train.data.stories.names import NAMES

_KINDS = {
    "en": (
        "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
        "January February March April June July August September October November December",
        "red blue green yellow purple pink black white brown",
        "apples oranges pears peaches bananas plums lemons mangoes strawberries cherries",
        "cookies cupcakes muffins cakes pies brownies sandwiches donuts pancakes candies",
        "pencils pens crayons erasers markers notebooks rulers books magazines",
        "marbles stickers stamps cards balloons shells beads blocks rocks buttons dolls",
        "cats dogs rabbits ducks chickens cows goats horses pigs birds frogs",
        "roses tulips daisies lilies sunflowers",
    ),
    "zh": (
        "一年级 二年级 三年级 四年级 五年级 六年级",
        "星期一 星期二 星期三 星期四 星期五 星期六",
        "红花 黄花 蓝花 紫花 白花",
        "苹果 梨 桃 橘子 香蕉 西瓜 葡萄 芒果",
        "杨树 柳树 松树 柏树 槐树 杏树",
        "白菜 萝卜 黄瓜 西红柿 茄子 土豆",
        "足球 篮球 排球 皮球 乒乓球",
        "故事书 科技书 连环画 文艺书 漫画书 童话书",
        "铅笔 钢笔 圆珠笔 毛笔 彩笔",
        "大米 面粉 玉米 大豆 小麦",
        "上衣 裤子 裙子 衬衫",
    ),
}
_THINGS = " ".join(_KINDS["en"][3:]).split()
_CLAUSE = {"en": re.compile(r".+?(?:[.?!](?= |$)|$) ?"), "zh": re.compile(r".+?(?:[，。．；？]|$)")}
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_SPEAKS_OF_ALL = re.compile(
    r"\b(?:rest|others?|remaining|average|they|both|together|twice|half)\b|其[余他它中]|剩下的|[共总全两]|平均数|这[件个本]"
)
_LEANS_ON_ANOTHER = re.compile(
    r"\b(?:than|times|of|more|less|fewer|now|then|left|if|and|he|she|his|her|him|to|from|away|there)\b"
    r"|[比是占又还再剩的多少和与、给换半倍%/(]|如果|现在|后来"
)
_OWNS = re.compile(r"([A-Z][a-z]+) (?:has|had|bought|picked|collected|made|baked|found|read|scored|earned) ")
_HOLDS = re.compile(r"\b(?:has|had|have|bought|got|found|collected|sold|picked|ordered) \d")
_CHINESE_NAME = re.compile("小[明红华丽刚强芳军亮林兰东英]")
_ASKED_THING = re.compile(r"[Hh]ow many (?:more )?([a-z]+s)\b")
_MEASURE_OR_CLASS = re.compile(
    r"(?:item|thing|piece|fruit|animal|pet|toy|flower|treat|sweet|snack|dollar|cent|point|time|hour|minute"
    r"|second|day|week|month|year|mile|[a-z]*meter|inche|yard|pound|ounce|[a-z]*gram|cup|gallon|[a-z]*liter)s"
)


def with_distractor(problem: Problem, rng: Random) -> Problem | None:
    """None if the problem offers no safe place for one."""
    *story, question = _CLAUSE[problem.language].findall(problem.text)
    if _SPEAKS_OF_ALL.search(problem.text):
        return None
    options = list(_other_clauses(story, question, problem.language, rng))
    if problem.language == "en":
        options += _other_things(story, question, rng)
    if not options:
        return None
    text = "".join([*rng.choice(options), question])
    return replace(problem, id=f"{problem.id}/distractor", text=text, pair="")


def _other_clauses(story: list[str], question: str, language: str, rng: Random) -> Iterator[list[str]]:
    """A clause said again of someone or something else: before the first, where no pronoun can follow it."""
    text = "".join([*story, question])
    for place, clause in enumerate(story):
        if len(_NUMBER.findall(clause)) != 1 or _LEANS_ON_ANOTHER.search(clause.lower()):
            continue
        for word, kind in _keywords(clause, language):
            others = [other for other in kind if other not in text]
            if _mentions(question, word) and others:
                added = clause.replace(word, rng.choice(others))
                added = _NUMBER.sub(lambda number: _near(number[0], text, rng), added)
                yield [*story[:place], added, *story[place:]]
                if not re.search(r"\b(?:he|she|his|her)\b|[他她]", question) and "?" not in story[-1]:
                    yield [*story, added]


def _keywords(clause: str, language: str) -> Iterator[tuple[str, Sequence[str]]]:
    for kind in map(str.split, _KINDS[language]):
        yield from ((word, kind) for word in kind if _mentions(clause, word))
    if owner := _OWNS.match(clause):
        yield owner[1], [*NAMES["en"]["female"], *NAMES["en"]["male"]]
    if name := _CHINESE_NAME.match(clause):
        yield name[0], [*NAMES["zh"]["female"], *NAMES["zh"]["male"]]


def _mentions(text: str, word: str) -> bool:
    return bool(re.search(rf"(?<![A-Za-z]){word}(?![A-Za-z])", text))


def _other_things(story: list[str], question: str, rng: Random) -> Iterator[list[str]]:
    """ "5 apples" becomes "5 apples and 8 pears"."""
    asked = _ASKED_THING.search(question)
    if not asked or _MEASURE_OR_CLASS.fullmatch(asked[1]):
        return
    text = "".join([*story, question])
    kind = next((kind.split() for kind in _KINDS["en"] if asked[1] in kind.split()), _THINGS)
    others = [thing for thing in kind if thing[:-1] not in text]
    counted = re.compile(rf"(?<![\d,/$])(\d+) {asked[1]}(?=\.| (?:in|on|at|from|to|for)\b)")
    for place, clause in enumerate(story):
        if others and (kind is not _THINGS or _HOLDS.search(clause)) and (found := counted.search(clause)):
            both = rng.sample([found[0], f"{_near(found[1], text, rng)} {rng.choice(others)}"], 2)
            yield [*story[:place], clause.replace(found[0], " and ".join(both), 1), *story[place + 1 :]]


def _near(written: str, text: str, rng: Random) -> str:
    """A number of the same size and places that the text does not have."""
    places, taken = len(written.partition(".")[2]), set(map(float, _NUMBER.findall(text)))
    value = round(float(written) * rng.uniform(0.5, 1.8), places)
    while value in taken or (value < 2 and not places):
        value += 1
    return f"{value:.{places}f}"
