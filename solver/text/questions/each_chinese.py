"""各 and 分别: one Chinese question about several things becomes a question about each."""

import re

from solver.text.patterns import lazy_pattern
from solver.text.questions.clauses import BLANK, ZH_HOW_MUCH, ratio_in
from solver.text.questions.passage import Passage

_EACH = lazy_pattern(
    rf"(?:分别|各自?)(?![种个班组人年队车边段层]"
    rf"|[买取拿有]?[一两\d]+[^天小次])(?=[^,，]{{0,12}}(?:{ZH_HOW_MUCH}|{BLANK}|是什么))"
)
_EACH_KIND = lazy_pattern(r"各(?:个|种)?(?P<kind>年级|[班组人队车边段层])")
_LEAD = lazy_pattern(r"(?:请问|问|那么|则|你知道|分别求出?|求出?)?:?(?:原来|现在|今年|去年|实际|这时|平均)?")
_AND = lazy_pattern(r"(?<![的之饱])[和与及跟](?![是为])|、")
_TRAILING = lazy_pattern(r"原来|原有|现在|今年|去年|实际|平均|每|一次|一天|应该?|最多|至少")
_SERIES = r"[甲乙丙丁]{2,4}|男女|大中?小|上中?下|鸡兔|长宽高?|[一二三四五六]{2,3}(?=[年班月两三])|[abc]{2,3}"
_HOW_MANY_THINGS = lazy_pattern(
    r"(?:兄弟|姐妹|父子|母女"
    r"|师徒)?这?(?P<count>[两二三四234])(?P<classifier>[个种位名]?)(?P<noun>[^的]{0,4}?)(?=的|$)"
)
_THEY = lazy_pattern(r"[他她它]们|^$|兄弟俩?|姐妹俩?|父子俩?|母女俩?|师徒俩?|每种\w*|每[段份块]$")
_MEASURE = (
    "(?:表面积|侧面积|底面积|面积|周长|体积|容积|棱长总?和|直径|半径|长|宽|高|商|余数|最大公[因约]数|最小公倍数"
    "|平均数|中位数|单价|总价|定价|进价|售价|利息|速度)"
)
_MEASURES = lazy_pattern(rf"{_MEASURE}(?:[和与及、]{_MEASURE})+(?=(?:[是为](?:多少|几).{{0,4}})?$)")
_ALIKE = lazy_pattern(r"同样多|相等|相同|一样多|平均分")
_COUNTS = {"两": 2, "二": 2, "三": 3, "四": 4, "2": 2, "3": 3, "4": 4}

_PARTNERS = (
    "男生 女生|男同学 女同学|男 女|哥哥 弟弟|姐姐 妹妹|哥哥 妹妹|姐姐 弟弟|师傅 徒弟|爸爸 儿子"
    "|父亲 儿子|妈妈 女儿|上层 中层 下层|上层 下层|客车 货车|快车 慢车|鸡 兔|大数 小数"
)
_NOT_A_NAME = "共一的两三是有各同在去按比和与及跟、把从给了分为买养种栽里中都每合相年,，。.;:?0123456789 "
_NAME = rf"(?:[一三两](?=[班年组队车]))?[^{_NOT_A_NAME}]{{1,5}}"
_LIST = lazy_pattern(rf"{_NAME}(?:[和与、]{_NAME})+")
_COMPARISON = lazy_pattern(
    rf"({_NAME})(?:的[^,，。比是]{{1,3}})?(?:比|是)({_NAME}?)(?=[多少大小贵长短重轻高的])"
)


def single_questions(ask: Passage, story: Passage) -> list[Passage]:
    """Just `ask` if it wants one answer, and nothing if its things cannot be found."""
    bare = ask.strip()
    lead = _LEAD.match(bare.folded)
    start = lead.end() if lead else 0
    each = _EACH.search(bare.folded, start)
    if not each:
        return _measures(bare) or _listed_after_find(bare, start) or _each_kind(bare, story) or [ask]

    subject, rest = bare[start : each.start()], bare[each.end() :]
    things = _listed(subject, story)
    if not things and (objects := re.fullmatch(r"(.{0,4}(?:多少|几).)(.+[和与、].+)", rest.folded)):
        opening = bare[: each.start()] + rest.group(objects, 1)
        return [opening + thing for thing in rest.group(objects, 2).split(_AND)]
    if not things:
        is_each = subject.folded.startswith(("每人", "每个", "从每"))
        if is_each and ratio_in(story.folded) and (things := _things_in(story, None, "")):
            return [bare[:start] + thing + rest for thing in things]
        if is_each or _are_alike(story.folded):
            return [ask]
        things = _unnamed(subject, story)
    return [bare[:start] + thing + _with_own_unit(thing, rest) for thing in things]


def _are_alike(story: str) -> bool:
    return bool(_ALIKE.search(story)) and not re.search("[比倍给:]", story.replace("分给", ""))


def _with_own_unit(thing: Passage, rest: Passage) -> Passage:
    """周长和面积各是多少米 names a unit that fits only one of them."""
    unit = re.search(r"(?<=多少)(?:[平立]方)?[千分厘毫]?米", rest.folded)
    fits = unit and ("方" in unit[0]) == thing.folded.endswith("积")
    return rest[: unit.start()] if unit and not fits else rest


def _measures(ask: Passage) -> list[Passage]:
    """求它的周长和面积 needs no 各."""
    match = _MEASURES.search(ask.folded)
    if not match:
        return []
    measures = ask.group(match).split(re.compile(r"(?<!棱长)(?<!总)和|[与及、]"))
    return [ask[: match.start()] + one + _with_own_unit(one, ask[match.end() :]) for one in measures]


def _listed_after_find(ask: Passage, start: int) -> list[Passage]:
    """求钢笔和笔记本的单价"""
    wanted = re.search(r"的(?:单价|速度|年龄)$", ask.folded) or ask.folded.startswith("分别求")
    if "求" not in ask.folded[:start] or not wanted:
        return []
    return [thing + "是多少" for thing in _listed(ask[start:], Passage())]


def _each_kind(ask: Passage, story: Passage) -> list[Passage]:
    """各班分得多少本"""
    match = _EACH_KIND.search(ask.folded)
    if not match or not ratio_in(story.folded):
        return []
    things = _things_in(story, None, match["kind"])
    return [ask.replace(match.span(), thing) for thing in things]


def _listed(subject: Passage, story: Passage) -> list[Passage]:
    """The things that the question names, each with the words that they share."""
    things = subject.split(_AND)
    if len(things) == 1 and (series := re.search(_SERIES, subject.folded)):
        before, after = subject[: series.start()], subject[series.end() :]
        if series[0] in ("男女", "大小") and not after:
            after += "生" if series[0] == "男女" else ""
        after = after.without(re.compile(r"^这?[两二三四234][个种]?(?:人)?"))
        return [before + subject[n : n + 1] + after for n in range(*series.span())]
    if len(things) < 2:
        return []

    first, *middle, last = things
    before = Passage()
    if "的" in first.folded[:-1] and "的" not in last.folded:
        cut = first.folded.rindex("的") + 1
        before, first = first[:cut], first[cut:]
    shared = re.compile(
        rf"这?[两二三四234][个种]?(?!年级|班)|{_TRAILING.pattern}" + "|的" * ("的" not in first.folded)
    )
    match = shared.search(last.folded, 1)
    cut = match.start() if match else len(last)
    if len(first) == 1 and re.match("[甲乙丙a-c一二三四五大上男]", first.folded):
        cut = 1  # 甲、乙两车, 四、五年级
    elif not match and last.folded not in story.folded and last.folded[: len(first)] in story.folded:
        cut = len(first)
    after = last[cut:].without(re.compile(r"^这?[两二三四234][个种]?(?!年级|班)人?"))
    return [before + thing + after for thing in (first, *middle, last[:cut])]


def _unnamed(subject: Passage, story: Passage) -> list[Passage]:
    """两人, 三个班 or 他们: the story says who they are."""
    trailing = _TRAILING.search(subject.folded, 1)
    cut = trailing.start() if trailing else len(subject)
    counted = _HOW_MANY_THINGS.search(subject.folded[:cut])
    they = counted or _THEY.search(subject.folded[:cut])
    if not they:
        return []
    count = _COUNTS[counted["count"]] if counted else None
    noun = counted["noun"] if counted else ""
    piece = counted["classifier"] + noun if counted else they[0][1] if they[0] in ("每段", "每块") else "份"
    things = _things_in(story, count, noun) or _by_order(story, count, piece)
    return [subject.replace(they.span(), thing) for thing in things]


def _things_in(story: Passage, count: int | None, noun: str) -> list[Passage]:
    text = story.folded
    count = count or len(ratio_in(text))
    noun = "" if noun == "人" else noun
    stems = [Passage() + stem + noun for stem in "甲乙丙丁" if stem in text]
    partners = (
        sorted(group.split(), key=text.find)
        for group in _PARTNERS.split("|")
        if all(word in text for word in group.split())
    )
    series = re.search(r"((?:[一二三四五六][、和])+[一二三四五六])(?:[两三]个)?(年级|[班组队层月])", text)
    found = [
        stems,
        [Passage() + numeral + series[2] for numeral in re.sub("[、和]", "", series[1])] if series else [],
        *(_trimmed(story.group(match), story) for match in _LIST.finditer(text)),
        *([Passage() + word for word in group] for group in partners),
        _distinct(story, r"小[明红华刚丽强军芳亮东林英兰玲方云雨宇杰敏伟李王张]"),
        _distinct(story, rf"第?[一二三四五六]{re.escape(noun)}|[大小]{re.escape(noun)}") if noun else [],
        *(_trimmed_pair(story, match) for match in _COMPARISON.finditer(text)),
    ]
    return next((things for things in found if len(things) == (count or max(len(things), 2))), [])


def _distinct(story: Passage, pattern: str) -> list[Passage]:
    return list({match[0]: story.group(match) for match in re.finditer(pattern, story.folded)}.values())


def _trimmed(listing: Passage, story: Passage) -> list[Passage]:
    """Chinese has no spaces, so a name at a list's edge ends where the story's other mention of it does."""
    first, *middle, last = listing.split(re.compile("[和与、]"))
    again = [n for n in range(len(first) - 1) if story.folded.count(first.folded[n:]) > 1]
    first = first[again[0] :] if again else first[-max(len(last), 2) :]
    again = [n for n in range(len(last), 1, -1) if story.folded.count(last.folded[:n]) > 1]
    return [first, *middle, last[: again[0]] if again else last[: max(len(first), 2)]]


def _trimmed_pair(story: Passage, comparison: re.Match[str]) -> list[Passage]:
    first, second = story.group(comparison, 1), story.group(comparison, 2)
    return sorted([first[-max(len(second), 2) :], second], key=lambda thing: story.folded.find(thing.folded))


def _by_order(story: Passage, count: int | None, noun: str) -> list[Passage]:
    if ratio := ratio_in(story.folded):
        return [Passage() + f"第{ordinal}{noun}" for ordinal in "一二三四"[: len(ratio)]]
    if noun.endswith("数") and (count == 2 or (count == 3 and "连续" in story.folded)):
        return [
            Passage() + f"{size}的数"
            for size in (("较大", "较小") if count == 2 else ("最小", "中间", "最大"))
        ]
    return (
        [Passage() + f"第{ordinal}{noun}" for ordinal in "一二三四"[:count]]
        if count and "第" in story.folded
        else []
    )
