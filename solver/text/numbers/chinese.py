"""Numbers in Chinese numerals, alone or mixed with digits: 三千零五十, 1.5万, 三分之一, 八折, 两个半."""

import re
from collections.abc import Iterator
from fractions import Fraction

from solver.text.characters import before, blank_out
from solver.text.numbers.chinese_words import CLASSIFIER, NOT_NUMBERS, NUMERALS, UNIT
from solver.text.patterns import lazy_pattern
from solver.text.quantity import Found, plain_form

_VALUES = {numeral: value for value, numeral in enumerate(NUMERALS)} | {"两": 2, "〇": 0}
_SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
_HALF = Fraction(1, 2)

_ONE_TO_NINE = "[一二三四五六七八九]"
_ARABIC = r"(?<![\d.])(?:\d{1,3}(?:,\d{3}){1,5}|\d{1,20})(?:\.\d{1,20})?(?!\d)"
# The 千 of 千米 belongs to the unit, except in 一万二千米.
_SCALE = r"(?:[百万亿]|千(?![米克瓦卡焦帕伏赫兆层足]|km)|(?<=万[\d一二两三四五六七八九])千)"
_RUN = (
    rf"(?:{_ARABIC} ?(?={_SCALE})|[零〇一二两三四五六七八九十]|{_SCALE}"
    rf"|(?<=[百千万亿零])\d{{1,4}}(?![\d.%/])){{1,30}}+"
    r"(?:点(?!零.分)[零〇一二三四五六七八九]{1,12}+(?![十刻])[万亿]?)?"
)
_NUMBER = rf"(?:{_RUN}|{_ARABIC})"
# In 3瓶半升的水, the half is the size of a bottle.
_HALVED_UNIT = (
    rf"(?:{UNIT}|[天年月周点圈页勺]|星期|[块张根杯碗瓶桶袋箱盒包](?!半{UNIT})|个(?!半(?:[斤米升]|千克|公斤)))"
)
_AFTER_DIGITS = (
    r"(?:\ ?[百千万亿分折成又打]|[块元米][\d一二三四五六七八九]|\D{1,3}半)"  # skips plain digits quickly
)
_AFTER_VERB = (  # 打 is also the verb of 打折 and 打球
    r"(?:[折字印扫了算开电工败完破碎到得中赢来给]|.?球(?![拍鞋])(?<![网毛]球)"
    r"|[\d.一二三四五六七八九对]{1,3}折)"
)
_FORMAL = lazy_pattern(
    r"[壹贰貳叁參肆伍陆陸柒捌玖拾](?:[拾佰仟万亿][零壹贰貳叁參肆伍陆陸柒捌玖拾佰仟万亿]{0,30}+圆?|圆|(?=元(?!旦)|角)|(?<=[角零].)(?=分))"
    r"|拾[壹贰叁肆伍陆柒捌玖]圆?"
)
_EVERYDAY = str.maketrans("壹贰貳叁參肆伍陆陸柒捌玖拾佰仟圆", "一二二三三四五六六七八九十百千元")
_PHRASE = lazy_pattern(
    rf"""(?=[零〇一二两三四五六七八九十百千万亿半对翻加双]|(?<![\d.])\d[\d.,]{{0,30}}+{_AFTER_DIGITS})(?:
      (?:(?P<whole>{_NUMBER})又)?(?P<bottom>{_NUMBER})\ ?分之\ ?(?P<top>{_NUMBER})?
    | (?P<discount>{_ONE_TO_NINE}(?:点?{_ONE_TO_NINE})?|{_ARABIC})\ ?折(?![叠线扇痕纸成合算返])
    | (?P<tenths>[一二两三四五六七八九十]|{_ARABIC}(?!成人))成(?![员绩本为功立长年])
      (?P<hundredths>半|{_ONE_TO_NINE}(?!{UNIT}|{CLASSIFIER}))?
    | (?:(?P<dozens>{_NUMBER})\ ?|半)(?P<dozen>打)(?!{_AFTER_VERB})(?P<half_dozen>半)?
    | (?P<and_half>{_NUMBER}){_HALVED_UNIT}半(?![圆径球场决价成])
    | (?P<main>{_NUMBER})[块元米](?P<tenth>{_ONE_TO_NINE}{{1,2}}?|\d{{1,2}})
      (?=[,，。;?钱的每高]|\.(?!\d)|一[^十百千万]|\Z)
    | (?P<half>一半(?![径圆])|(?<![上下前后])半(?=[年月场天部])
      |半(?![年月场天部点球])(?={UNIT}|{CLASSIFIER}|[价数程满]))
    | (?P<half_price>(?<=打)对折)
    | (?P<doubled>翻了?(?:(?P<doublings>[一两二三四])番|[番倍])|加倍|双倍)
    | (?P<number>{_RUN})
    )""",
    re.VERBOSE | re.ASCII,
)
_PIECE = lazy_pattern(r"[\d.,]+|\S")
_BEFORE_UNIT = lazy_pattern(rf" ?{UNIT}")
_BEFORE_MEASURE = lazy_pattern(rf"[多余]?(?:{UNIT}|{CLASSIFIER})")
_BEFORE_PAIRED = lazy_pattern("[边旁侧端头数班队科]")  # 路的两旁 doubles the trees
_AFTER_OPERATOR = lazy_pattern(r"(?:[加减乘除是为比得多少和与负]|加上|减去|[乘除]以|等于|[大小]于)\Z")
_BEFORE_OPERATOR = lazy_pattern(
    r"[加减乘除]|等于|比[一二三四五六七八九十]|的[\d一二两三四五六七八九十和差积商]"
)
_BEFORE_PAUSE = lazy_pattern(r"[,，。.;?、!和与得是大小多少]|的数|\Z")
_AFTER_COUNTING_VERB = lazy_pattern(
    r"(?:[了多少剩余差走掉去出加添隔各]|剩下|[只还各又再共][有买要给放拿]|[送借分]?给.{0,2})\Z"
)
_COUNTED_ONE = lazy_pattern(
    rf"{CLASSIFIER}(?:[,，。.;?]|\Z|[^\d,，。.的]{{1,5}}[和与、][\d两三四五六七八九])"
)
_DESCRIBED = lazy_pattern("[^,，。.和与、]{1,10}的")  # 看了一本书的一半
_AFTER_OTHER_COUNT = lazy_pattern(r"[\d两三四五六七八九十][^\d,，。.]{2,6}[和与、]\Z")
_AFTER_PRICE = lazy_pattern(r"[\d一二两三四五六七八九十][元块角毛]钱?\Z|[\d五]\Z")


def with_everyday_numerals(text: str) -> str:
    """叁佰贰拾元, as a receipt has it, becomes 三百二十元; 队伍 and 收拾 stay."""
    return _FORMAL.sub(lambda match: match[0].translate(_EVERYDAY), text)


def scan(text: str) -> Iterator[Found]:
    text = blank_out(NOT_NUMBERS, text)
    for match in _PHRASE.finditer(text):
        if match["number"]:
            yield from _number(match)
        elif read := _phrase(match):
            yield Found(read[0], *match.span(), read[1])


def _phrase(match: re.Match[str]) -> tuple[Fraction, str] | None:
    if match["bottom"]:
        bottom, top, whole = _parse(match["bottom"]), _parse(match["top"]), _parse(match["whole"])
        if not bottom or top is None:  # 百分之几 is the question
            return None
        return (whole or 0) + top / bottom, "percent" if match["bottom"] in "百千万" else "fraction"
    if match["discount"]:
        paid = _parse(match["discount"]) or _digit_by_digit(match["discount"])
        return (paid / (10 if paid <= 10 else 100), "discount") if paid and paid < 100 else None
    if match["tenths"]:
        tenths = _parse(match["tenths"]) or Fraction(0)
        hundredths = 5 if match["hundredths"] == "半" else _VALUES.get(match["hundredths"], 0)
        return (tenths / 10 + Fraction(hundredths, 100), "percent") if tenths <= 10 else None
    if match["dozen"]:
        dozens = _parse(match["dozens"]) if match["dozens"] else _HALF
        if dozens is None:
            return None
        value = 12 * (dozens + _HALF * bool(match["half_dozen"]))
        return value, plain_form(value)
    if match["and_half"]:
        whole = _parse(match["and_half"])
        return None if whole is None else (whole + _HALF, "fraction")
    if match["main"]:  # 三块五, 一米七五
        whole, decimals = _parse(match["main"]), _digit_by_digit(match["tenth"])
        if whole is None or decimals is None:
            return None
        return whole + decimals / 10 ** len(match["tenth"]), "decimal"
    if match["doubled"]:
        return Fraction(2 ** _VALUES.get(match["doublings"], 1)), "multiple"
    return _HALF, "discount" if match["half_price"] else "fraction"


def _number(match: re.Match[str]) -> Iterator[Found]:
    text, written, (start, end) = match.string, match[0], match.span()
    if written[0] in "百千万亿" and not (written[0] == "百" and before(text, start, 1) == "每"):
        return  # 多少万元, 几百, 百米赛跑
    if (written[0] in "十两" and before(text, start, 1) in tuple("几0123456789")) or text.startswith(
        "几", end
    ):
        return  # 几十个, 3两, 十几个
    if written[0] == "零" and len(written) > 1 and written[1] != "点":  # 一年零三个月
        written, start = written[1:], start + 1
    value = _parse(written)
    if value is None and len(written) == 4 and text.startswith("年", end):
        value = _digit_by_digit(written)
    if value is None and len(written) > 1 and written[-1] in "两一":
        # 五六两个年级 ends in a count; 二两 and 二十五一斤 begin with one.
        if text.startswith(("个", "班", "队", "组"), end) and written[-1] == "两":
            yield Found(Fraction(2), end - 1, end, "integer")
        elif (written[-1] == "两" or len(written) > 2) and (value := _parse(written[:-1])):
            yield Found(value, start, end - 1, plain_form(value))
    elif value is not None and (len(written) > 1 or _counts(text, start, end)):
        yield Found(value, start, end, plain_form(value))


def _counts(text: str, start: int, end: int) -> bool:
    """Whether a lone numeral states an amount. Most do not: 一共, 四川, 三好学生, 二班."""
    numeral, left = text[start], before(text, start, 10)
    after_operator = _AFTER_OPERATOR.search(left)
    if _BEFORE_OPERATOR.match(text, end) and (after_operator or not left[-1:].isalpha()):
        return True
    if (
        after_operator
        and _BEFORE_PAUSE.match(text, end)
        and not (numeral == "一" and text[end : end + 1] in tuple("大小"))
    ):
        return True
    if numeral in "零〇":
        return text.startswith(("度", "摄氏度", "分"), end)
    if numeral == "一":
        return _one_counts(text, left, end)
    if numeral == "两" and _BEFORE_PAIRED.match(text, end):
        return True
    if numeral == "二" and text.startswith(("组", "小组", "期", "级", "层", "车"), end):
        return False  # a count would be 两
    return bool(_BEFORE_MEASURE.match(text, end))


def _one_counts(text: str, left: str, end: int) -> bool:
    """一 with a measure word is mostly the article: 一条路. It counts in 吃了一个 and 一张桌子和4把椅子."""
    if (_AFTER_PRICE.search(left) and not _BEFORE_UNIT.match(text, end)) or left.endswith(
        ("每", "这", "那", "另", "哪", "某")
    ):
        return False
    if _BEFORE_UNIT.match(text, end):
        return True
    if not _BEFORE_MEASURE.match(text, end) or text[end] in "批点堆家" or _DESCRIBED.match(text, end):
        return False
    return bool(
        _AFTER_COUNTING_VERB.search(left) or _AFTER_OTHER_COUNT.search(left) or _COUNTED_ONE.match(text, end)
    )


def _digit_by_digit(written: str) -> Fraction | None:
    digits = "".join(str(_VALUES.get(character, character)) for character in written)
    return Fraction(digits) if digits.isdecimal() else None


def _parse(written: str | None) -> Fraction | None:
    """The value of a run of numerals, or None if it is no single number: 五一, 三四, 七七八八."""
    if not written:
        return None
    whole, _, decimals = written.partition("点")
    value = _value(_PIECE.findall(whole))
    if value is None or not decimals:
        return value
    digits = decimals.rstrip("万亿")
    return (value + (_digit_by_digit(digits) or Fraction(0)) / 10 ** len(digits)) * _SCALES.get(
        decimals[-1], 1
    )


def _value(pieces: list[str]) -> Fraction | None:
    """Split at the largest scale: what is left of it multiplies it, and what is right is added."""
    scale = max(_SCALES.get(piece, 0) for piece in pieces)
    if not scale:
        if len(pieces) > 1:
            return None
        return Fraction(_VALUES[pieces[0]] if pieces[0] in _VALUES else pieces[0].replace(",", ""))
    place = [_SCALES.get(piece) for piece in pieces].index(scale)
    left, right = pieces[:place], pieces[place + 1 :]
    times = _value(left) if left else Fraction(1)
    skips_a_place = right[:1] in (["零"], ["〇"])
    right = right[skips_a_place:]
    rest = _value(right) if right else Fraction(0)
    if times is None or rest is None or rest >= scale or (right == ["两"] and not skips_a_place):
        return None
    if len(right) == 1 and len(right[0]) == 1 and rest < 10 and not skips_a_place:
        rest *= scale // 10  # 两千五 drops its last 百
    return times * scale + rest
