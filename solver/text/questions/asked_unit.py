"""The unit that a question asks for, spelled as the problem spells it."""

import re
from collections.abc import Collection
from fractions import Fraction
from itertools import permutations
from typing import NamedTuple

from solver.text.characters import fold
from solver.text.measures import two_units
from solver.text.patterns import lazy_pattern
from solver.text.questions.clauses import BLANK
from solver.text.questions.splitting import Question
from solver.text.questions.unit_kinds import CLASSIFIERS, CURRENCIES, IRREGULAR_PLURALS, singular
from solver.text.reading import Reading, with_stand_ins
from solver.text.units import CURRENCY_SIGNS, Unit, unit_at, units_named

_ZH_ASKING = lazy_pattern(rf"(?:多少|几|{BLANK}) ?(?P<scale>[万亿]?)")
_NO_UNIT = lazy_pattern(
    r"分之[几多]|几[折成]|(?<![效速])率[是为有约达]|比值?[是为]|几比几|[的之]比\W*$|多少 ?%"
    r"|\bwhat (?:is the |was the )?(?:\w+ )?(?:per ?cent|fraction|ratio|probability|part of)"
    r"|\bhow (?:much|many) per ?cent"
)
_NUMBER_END = lazy_pattern(
    r"[\d½¼¾]\)?|[一两二三四五六七八九十百半]|\b(?:one|two|three|four|five|six|seven|eight|nine|ten"
    r"|twelve|\w+teen|\w+ty|hundred)\b"
)

# What a question without a unit asks about. The first that matches wins.
_DIMENSIONS = {
    dimension: lazy_pattern(pattern)
    for dimension, pattern in {
        "age": r"年龄|多大了|今年多大|\bhow old|\bages?\b|\bhow much (?:old|young)er",
        "temperature": r"温度|气温|温差|\btemperature|\bhow (?:much )?(?:warm|cold|hot)",
        "angle": r"角[是为的等]|度数|\bangle\b",
        "speed": r"速度|\bhow fast|\bspeed\b(?! of \d)",
        "money": r"钱|价|费|利[息润]|找[回给]|[应要共]付"
        r"|\b(?:money|costs?|price|pay|paid|change|earn\w*|profit|bill|owe"
        r"|interest|worth|discount|tax|tip|cheaper|expensive|salary|charge)\b",
        "time": r"时间|多久|\bhow much (?:\w+ )?time|\bhow (?:long|much longer)\b.*\b(?:take|took|last|spend"
        r"|spent|until|before)\b|\bhow long (?:did|does|do|will|would|has|had|can)|\bthe (?:\w+ )?time\b",
        "area": r"面积|占地|\barea\b",
        "volume": r"[体容]积|\b(?:volume|capacity)\b",
        "mass": r"多重|[重质]量|体重|\b(?:weigh\w*|mass|heav\w+|lighter)\b",
        "length": r"多[长远高宽深厚]|周长|[边全]长|[长宽高底][是为度]|[求身腰][长宽高底]|[直半]径|距离|路程"
        r"|\bhow (?:much )?(?:far|long|tall|high|wide|deep|thick|short|further)"
        r"|\b(?:perimeter|circumference|length|width|height|depth|distance|radius|diameter|base)\b",
    }.items()
}
_OTHER_UNITS = {
    "age": (r"岁|\b(?:years?|old|aged?)\b", "岁", "years"),
    "angle": (r"°|度|角|degree|angle", "度", "degrees"),
}

_PER_TIME = lazy_pattern(
    r"(?:每|per |an? |each |every |/)(小时|分钟|秒|天|hour|minute|second|day|week|h\b)|mph"
)
_PREPOSITION = lazy_pattern(r"in (?!long|wide|tall|high|by)[a-z\d]")
_HOLDERS = lazy_pattern(  # "How many are in 3 boxes?" counts no boxes
    rf"(?:{_NUMBER_END.pattern}|\b(?:an?|each|every|per|in the))((?: [a-z-]+){{1,2}})"
)
_HOW_MANY = lazy_pattern(
    r"\b(?:how many|(?<!times the )number of|(?<=the )fewest) "
    r"(?:(?:full |whole |complete )?[$£€]?\d[\d./]*(?:-[a-z]+| ?(?:[kcm]?[gml]|p)\b)? )?"  # 50 kg bags
    r"(?P<words>[a-z' ²³/-]+)"
)


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


_QUALIFIERS = _words(
    "more fewer less total extra additional other different full whole complete such new of the these those"
    " his her their its"
)
_NOT_NOUNS = _words(
    "is are was were do does did will would can could should must has have had in on at to for from by with"
    " and or if mrs ms each per left remain remains altogether there he she they it we you i that than go"
    " goes fit get gets now"
)
_ADJECTIVES = _words(
    "red blue green yellow white black brown pink purple big small large little old young good broken empty"
)
_OTHER_THINGS = (
    lazy_pattern(  # than those that the story counts: "How many emus are…", "How many are needed?"
        rf"how many(?: more| fewer| less)?+ (?:(?!(?:of|an?|{'|'.join(sorted(_NOT_NOUNS))})\b)[a-z-]+"
        r"(?: [a-z-]+){0,4}? (?:is|are|was|were|do|does|did|will|can)\b|(?:can|should|must) be |are needed)"
    )
)
# Units that are far more often ordinary words.
_ORDINARY = _words("两 里 分 块 周 月 日 second quarter st")


class _Stated(NamedTuple):
    unit: Unit
    spelling: str


def asked_unit(question: Question, reading: Reading, rates: Collection[Fraction] = ()) -> str | None:
    """None where the question leaves it unclear, or asks for a share or a plain number.

    `reading` is that of the question's problem, in which a compound measure has just one unit. `rates` are
    the factors that the working converts by: with 100, a story in metres and centimetres ends in centimetres.
    """
    compounds = [quantity for quantity in reading.quantities if quantity.parts]
    asked, whole = question.asked, fold(with_stand_ins(reading.text, compounds, "1").text)[0]
    if _NO_UNIT.search(asked):
        return None
    language, stated = question.language, _stated_units(whole, question.language, rates)
    if both := two_units(asked):
        return _plain_chinese(both[both[1] in whole and len(reading.quantities) > 1])  # see asking_one_unit
    if named := _named_in_chinese(asked, whole) if language == "zh" else _named_in_english(asked, whole):
        return _as_written(named, question)
    dimension = next((name for name, pattern in _DIMENSIONS.items() if pattern.search(asked)), None)
    if "how many" in asked:
        return None if _OTHER_THINGS.search(asked) else _only_thing_counted(whole, asked)
    if re.search(r"\bscore\b", asked) and "point" in whole:
        return "points"
    unit = _implied(dimension, whole, stated, language)
    if not unit and dimension == "length" and "how long" in asked:
        unit = _implied("time", whole, stated, language)
    if not unit and not dimension and re.search(r"\b(?:sum|total|difference|average|mean)\b", asked):
        unit = _only_thing_counted(whole, asked)
    return unit and _as_written(unit, question)


def _as_written(unit: str, question: Question) -> str:
    """mL and L keep their capitals."""
    if unit in ("l", "ml") and (written := re.search(rf"(?<![a-z]){unit}\b", question.problem.folded)):
        return question.problem.group(written).text
    return unit


def _named_in_chinese(asked: str, whole: str) -> str | None:
    asking = [*_ZH_ASKING.finditer(asked)]
    if not asking:
        return None
    scale, place = asking[-1]["scale"], asking[-1].end()
    rest = asked[place:]
    if rest.startswith(("时间", "钱")):
        return None
    if mention := unit_at(asked, place):
        spelling = _plain_chinese(asked[mention.start : mention.end])
        per = re.match(r"[/每](?:小时|分钟|[时分秒h]|min|s)", asked[mention.end :])
        return scale + spelling + (per[0] if per else "")
    if rest[:1] and rest[0] in CLASSIFIERS:
        return scale + rest[0]
    if rest.startswith(("°", "℃", "摄氏度")):
        return "℃" if re.match("°c|℃|摄", rest) else "度"
    if noun := re.match(r"[^\W\da-z_]{1,2}", rest):  # 多少苹果 are counted as the story counts them
        counted = re.search(
            rf"\d([{CLASSIFIERS}])[^\d,，。]{{0,2}}{noun[0]}|{noun[0]}[^\d,，。]{{0,2}}\d+([{CLASSIFIERS}])",
            whole,
        )
        return (counted[1] or counted[2]) if counted else "人" if noun[0] in ("学生", "同学") else None
    return None


def _plain_chinese(spelling: str) -> str:
    return {"个小时": "小时", "时": "小时", "块钱": "元"}.get(spelling, spelling.removesuffix("钱"))


def _named_in_english(asked: str, whole: str) -> str | None:
    for request in re.finditer(r"\b(?:in|into|(?<=/[hs] )to) (?=[a-z])", asked):
        mention = unit_at(asked, request.end())
        if (
            mention
            and "how many" not in asked
            and not re.match(r"(?:second|c|p|s|t|in)\b", asked[mention.start :])
        ):
            return _with_rate(asked, mention.start, mention.end)
    if blank := re.search(rf"(?:{BLANK}) ?(?P<words>[a-z' ]+)", asked) or _HOW_MANY.search(asked):
        words = blank["words"].split()
        while words and words[0] in _QUALIFIERS:
            del words[0]
        phrase = " ".join(words)
        if (mention := unit_at(phrase, 0)) and not _is_plural(
            phrase[mention.end :].lstrip(" -").partition(" ")[0]
        ):
            return _with_rate(phrase, 0, mention.end)
        return _noun(words, whole)
    return None


def _with_rate(text: str, start: int, end: int) -> str:
    per = re.match(r"(?: per |/)(?:hour|hr|h|minute|min|second|sec|s)\b", text[end:])
    is_length = units_named(text[start:end])[0].dimension == "length"
    return text[start : end + (per.end() if per and is_length else 0)]


def _noun(words: list[str], whole: str) -> str | None:
    """The plural that heads the words, with the word before it if the two always go together."""
    for n, word in enumerate(words[:4]):
        if word in _NOT_NOUNS or word == "of":
            break
        following = words[n + 1] if n + 1 < len(words) else ""
        if _is_plural(word) and not (word in IRREGULAR_PLURALS and _is_plural(following)):
            pair = f"{words[n - 1]} {word}"
            is_compound = n and words[n - 1] not in _ADJECTIVES and words[n - 1].isalpha()
            return pair if is_compound and whole.count(pair) == whole.count(word) > 1 else word
    return None


def _is_plural(word: str) -> bool:
    return word in IRREGULAR_PLURALS or (
        bool(re.fullmatch(r"[a-z-]+[^s'u]s", word)) and word not in _NOT_NOUNS | _QUALIFIERS
    )


def _only_thing_counted(whole: str, asked: str) -> str | None:
    """For "How many are left?": the story's first things, unless it also counts what holds them."""
    nouns = [
        _noun(re.findall(r"[a-z'-]+", re.split(r"[\d.,;?!]", whole[number.end() :][:60])[0]), whole)
        for number in _NUMBER_END.finditer(whole)
    ]
    counted = [noun for noun in dict.fromkeys(nouns) if noun and noun != "times"]
    counted = [noun for noun in counted if not units_named(noun)] or counted
    if "how many" in asked:  # 5 bags of 8 toffees are toffees
        counted = [noun for noun in counted if not re.search(rf"{noun} (?:of|with) \d", whole)]
    if not re.search(r"\b(?:left|now)\b", asked):
        holders = {
            word for words in _HOLDERS.findall(asked.partition("how many")[2]) for word in words.split()
        }
        counted = [noun for noun in counted if holders.isdisjoint((noun, singular(noun)))]
    if len(counted) > 1 and re.search(r"\b(?:shar|divid|split|equally|among|each \w+ get)", whole):
        del counted[1:]
    return counted[0] if len(counted) == 1 else None


def _implied(dimension: str | None, whole: str, stated: list[_Stated], language: str) -> str | None:
    """The story's unit of this dimension, if it has just one."""
    if dimension in _OTHER_UNITS:
        pattern, zh, en = _OTHER_UNITS[dimension]
        return (zh if language == "zh" else en) if re.search(pattern, whole) else None
    if dimension == "temperature":
        scale = re.search(r"°[cf]|[℃℉度]|degrees", whole)
        return scale and (scale[0].upper() if "°" in scale[0] else scale[0])
    if dimension == "speed":
        return _speed(whole, stated, language)
    if dimension is None:
        return _of_any_dimension(whole, stated, language)
    if alike := _of(stated, dimension):
        return _only(alike, language)
    if dimension in ("area", "volume"):
        return _power_of(_only(_of(stated, "length"), language), dimension, language)
    if dimension == "length" and (powers := _of(stated, "area", "volume")):
        root = re.sub(r"^(?:[平立]方|square |cubic |sq\.? )|[²³23]$", "", powers[0].spelling)
        return root if root != powers[0].spelling else None
    if dimension == "time" and (rate := _PER_TIME.search(whole)):
        return "hours" if rate[1] in ("h", None) else rate[1] + "s" * (language == "en")
    return None


def _of(stated: list[_Stated], *dimensions: str) -> list[_Stated]:
    return [one for one in stated if one.unit.dimension in dimensions]


def _of_any_dimension(whole: str, stated: list[_Stated], language: str) -> str | None:
    if language == "en":
        measures = _of(stated, "money") or _of(stated, "length", "mass", "area", "volume")
        return _only(measures or (stated if "how much" in whole else []), language)
    classifiers = set(re.findall(rf"(?<!第)\d([{CLASSIFIERS}])", whole)) - {"倍"}
    if not classifiers:
        return _only(stated, language)
    return classifiers.pop() if len(classifiers) == 1 and not stated else None


def _stated_units(whole: str, language: str, rates: Collection[Fraction]) -> list[_Stated]:
    """Without those that the working converts into another of them."""
    stated = [
        _Stated(units_named(sign)[0], CURRENCIES[sign] if language == "en" or sign != "¥" else "元")
        for sign in CURRENCY_SIGNS
        if sign in whole
    ]
    for number in _NUMBER_END.finditer(whole):
        if mention := unit_at(whole, number.end() + whole.startswith("-", number.end())):
            spelling = whole[mention.start : mention.end]
            if spelling not in _ORDINARY and not _PREPOSITION.match(whole, mention.start):
                stated.append(_Stated(mention.units[0], spelling))
    units = {one.unit for one in stated}
    converted = {a for a, b in permutations(units, 2) if a.base == b.base and a.size / b.size in rates}
    return [one for one in stated if one.unit not in converted]


def _only(stated: list[_Stated], language: str) -> str | None:
    if len({one.unit for one in stated}) != 1:
        return None
    unit, spelling = max(stated, key=lambda one: len(one.spelling))
    if language == "zh":
        return _plain_chinese(spelling)
    if (
        unit.system != "metric"
        and unit.en_plural not in CURRENCY_SIGNS
        and unit.en.isalpha()
        and spelling not in ("lb", "lbs", "oz", "ft")
    ):
        return "pence" if unit.en == "p" else unit.en_plural
    return (
        spelling + "s"
        if len(spelling) > 3 and spelling.isalpha() and not spelling.endswith("s")
        else spelling
    )


def _power_of(length: str | None, dimension: str, language: str) -> str | None:
    if not length:
        return None
    if not length.isascii():
        return ("平方" if dimension == "area" else "立方") + length
    if len(length) <= 2:
        return length + ("²" if dimension == "area" else "³")
    return ("square " if dimension == "area" else "cubic ") + length


def _speed(whole: str, stated: list[_Stated], language: str) -> str | None:
    if given := re.search(
        r"\bmph\b|km/h|m/s|千?米/(?:小?时|分钟?|秒)|(?:km|miles|met\w+s|kilomet\w+s|feet) per (?:hour"
        r"|minute|second)",
        whole,
    ):
        return given[0]
    length = _only(_of(stated, "length"), language)
    time = _implied("time", whole, stated, language)
    if not length or not time:
        return None
    if language == "zh":
        return f"{length}/{time.removeprefix('小').removesuffix('钟')}"
    short = {"hours": "h", "minutes": "min", "seconds": "s"}.get(time)
    return f"{length}/{short}" if short and len(length) <= 2 else f"{length} per {time.removesuffix('s')}"
