"""What sort of thing an answer's unit is: money, a measure, or things that are counted whole."""

import re

from solver.text.patterns import lazy_pattern
from solver.text.units import units_named

CURRENCIES = {"$": "dollars", "£": "pounds", "€": "euros", "₹": "rupees", "¥": "yuan"}

_WHOLE_THINGS = (
    "个只人名位本棵株辆张支枝朵条头匹台件箱盒袋包块页道颗粒双套瓶间排组次把根盆筐枚份节段束串艘架顶座层"
    "行列队班户场种篇首封幅盏扇面床副趟下票题字级站捆篮盘笼批堆册片步球环门项部所家船车幢栋"
)
CLASSIFIERS = _WHOLE_THINGS + "岁倍度杯碗桶罐壶勺圈卷缸打"

IRREGULAR_PLURALS = {
    "children": "child", "people": "person", "men": "man", "women": "woman", "feet": "foot", "teeth": "tooth",
    "mice": "mouse", "geese": "goose", "pence": "penny", "dice": "die", "shelves": "shelf", "loaves": "loaf",
    "leaves": "leaf", "buses": "bus", "cookies": "cookie", "brownies": "brownie", "movies": "movie",
    **{word: word for word in ("sheep", "fish", "goldfish", "deer", "cattle", "staff")},
}  # fmt: skip
_DIVISIBLE = lazy_pattern(r"times|points|degrees|laps|calories|servings|\w*spoons|scoops|units|glasses")


def counts_things(unit: str | None) -> bool:
    """Whether an amount of it is whole, as boats are and litres are not."""
    if not unit or not unit.isascii():
        return bool(unit and unit in _WHOLE_THINGS)
    return (
        singular(unit) != unit and not units_named(unit.split(" per ")[0]) and not _DIVISIBLE.fullmatch(unit)
    )


def is_money(unit: str | None, problem: str) -> bool:
    """Pounds are money only beside a pound sign, and 块 and 分 more often count pieces and points."""
    if unit == "pounds":
        return "£" in problem
    named = units_named((unit or "").lstrip("万亿"))
    return unit != "块" and bool(named) and named[0].dimension == "money"


def singular(unit: str) -> str:
    front, space, word = unit.rpartition(" ")
    if word in IRREGULAR_PLURALS:
        return front + space + IRREGULAR_PLURALS[word]
    if len(word) < 4 or "/" in word:
        return unit
    return re.sub(r"(?<=x|o)es$|(?<=ch|sh|ss)es$|(?<!s)s$", "", re.sub(r"(?<=\w\w)ies$", "y", unit))
