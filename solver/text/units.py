"""The one table of units: their exact sizes, how people spell them, and how an answer shows them.

A spelling can name several units, as 分 and "pound" do, so looking one up gives a tuple, likeliest first.
`convertible_pair` then picks the two that belong together.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import product
from typing import NamedTuple

from solver.text.characters import lowered

# Under each "dimension: base", a row is: size in the base | system | English | Chinese.
# The first spelling is the one shown. "(s)" marks a plural ending, and "?" a spelling that more often
# means another unit. Squares and cubes of lengths are added below.
_TABLE = """
length: metre
0.001     | metric | mm, millimetre(s), millimeter(s) | 毫米
0.01      | metric | cm, cms, centimetre(s), centimeter(s) | 厘米, 公分
0.1       | metric | dm, decimetre(s), decimeter(s) | 分米
1         | metric | m, metre(s), meter(s) | 米, 公尺
1000      | metric | km, kms, kilometre(s), kilometer(s) | 千米, 公里
0.0254    | us | inch(es), in | 英寸
0.3048    | us | foot, feet, ft | 英尺
0.9144    | us | yard(s), yd(s) | 码
1609.344  | us | mile(s), mi | 英里
1852      | us | nautical mile(s) | 海里
1/30      | market | cun | 寸
1/3       | market | chi | 尺
10/3      | market | zhang | 丈
500       | market | li | 里, 华里
mass: gram
0.001     | metric | mg, milligram(s), milligramme(s) | 毫克
1         | metric | g, gm(s), gram(s), gramme(s) | 克
1000      | metric | kg, kgs, kilo(s), kilogram(s), kilogramme(s) | 千克, 公斤
1000000   | metric | tonne(s), t, ton(s), metric ton(s) | 吨, 公吨
28.349523125 | us | ounce(s), oz | 盎司
453.59237 | us | pound(s), lb(s) | 磅
6350.29318 | us | stone(s), st | 英石
907184.74 | us | ?ton(s), short ton(s) | 短吨
50        | market | liang | 两
500       | market | jin | 斤, 市斤
volume: litre
0.001     | metric | mL, millilitre(s), milliliter(s) | 毫升
0.01      | metric | cL, centilitre(s), centiliter(s) | 厘升
0.1       | metric | dL, decilitre(s), deciliter(s) | 分升
1         | metric | L, litre(s), liter(s) | 升, 公升
1000      | metric | kL, kilolitre(s), kiloliter(s) | 千升
0.00492892159375 | us | teaspoon(s), tsp | 茶匙
0.01478676478125 | us | tablespoon(s), tbsp | 汤匙
0.0295735295625  | us | fluid ounce(s), fl oz, fl. oz, ?ounce(s), ?oz | 液量盎司, ?盎司
0.2365882365 | us | cup(s), c | 杯
0.473176473  | us | pint(s), pt(s) | 品脱
0.946352946  | us | quart(s), qt(s) | 夸脱
3.785411784  | us | gallon(s), gal | 加仑
area: square metre
10000        | metric | hectare(s), ha | 公顷
4046.8564224 | us | acre(s) | 英亩
2000/3       | market | mu | 亩
time: second
0.001     | time | millisecond(s), ms | 毫秒
1         | time | second(s), sec(s), s | 秒, 秒钟
60        | time | minute(s), min(s), ?m | 分钟, 分
900       | time | quarter-hour(s) | 刻钟, 刻
3600      | time | hour(s), hr(s), h | 小时, 时, 个小时, 钟头, 个钟头
86400     | time | day(s) | 天, 日, 昼夜
604800    | time | week(s), wk(s) | 周, 星期, 个星期, 礼拜, 个礼拜
1209600   | time | fortnight(s) | 双周
time: month
1         | time | month(s) | 个月, 月
3         | time | ?quarter(s) | 季度, 个季度
12        | time | year(s), yr(s) | 年
120       | time | decade(s) | 年代
1200      | time | century, centuries | 世纪, 个世纪
money: yuan
0.01      | money | fen | ?分, 分钱
0.1       | money | jiao | 角, 毛, 角钱, 毛钱
1         | money | yuan, ¥, rmb | 元, 块, 元钱, 块钱
money: dollar
0.01      | money | cent(s), ¢, ?c, penny, pennies | 美分
0.05      | money | nickel(s) | 五美分硬币
0.1       | money | dime(s) | 十美分硬币
0.25      | money | quarter(s) | 二十五美分硬币
1         | money | $, dollar(s), usd | 美元
money: pound
0.01      | money | p, pence, ?penny, ?pennies | 便士
1         | money | £, ?pound(s), gbp | 英镑
money: euro
0.01      | money | ?cent(s), ?c, euro cent(s) | 欧分
1         | money | €, euro(s), eur | 欧元
money: rupee
0.01      | money | paisa, paise | 派沙
1         | money | ₹, rupee(s), rs | 卢比
"""
_PLURALS = {"foot": "feet", "century": "centuries", "paisa": "paise"}
_SYMBOLS = {"foot": "ft", "inch": "in", "yard": "yd", "mile": "mi"}
_WITH_POWERS = ("mm", "cm", "dm", "m", "km", *_SYMBOLS)
CURRENCY_SIGNS = "$£€₹¥"  # these stand before their number


@dataclass(frozen=True)
class Unit:
    """Two units convert only if they have the same `base`: months are not days, and yuan are not dollars."""

    dimension: str  # length, mass, volume, area, time or money
    base: str
    size: Fraction  # in the base
    system: str  # metric, us, market, time or money
    en: str
    en_plural: str
    zh: str

    def display(self, language: str, value: Fraction | float | None = None) -> str:
        """How the unit is shown beside `value`."""
        return self.zh if language == "zh" else self.en if value == 1 else self.en_plural


class Mention(NamedTuple):
    """A spelling in a text, and the units that it may name."""

    units: tuple[Unit, ...]
    start: int
    end: int


def units_named(spelling: str) -> tuple[Unit, ...]:
    """The units that `spelling` may name, likeliest first; none if it is no unit. Case does not matter."""
    return _index().get(" ".join(lowered(spelling).split()).removesuffix("."), ())


def convertible_pair(firsts: Iterable[Unit], seconds: Iterable[Unit]) -> tuple[Unit, Unit] | None:
    """One unit of each that convert into each other: 分 beside 元 is money, and beside 秒 it is time."""
    pairs = [(first, second) for first, second in product(firsts, seconds) if first.base == second.base]
    return min(pairs, key=lambda pair: pair[0].system != pair[1].system, default=None)


def convert(value: Fraction, source: Unit, target: Unit) -> Fraction:
    if source.base != target.base:
        raise ValueError(f"{source.en_plural} do not convert into {target.en_plural}")
    return value * source.size / target.size


def unit_at(folded: str, place: int) -> Mention | None:
    """The longest spelling at `place`, or after one space there, in a text that is already in lower case."""
    start = place + folded.startswith(" ", place)
    for length in _lengths().get(folded[start : start + 1], ()):
        end = start + length
        if end <= len(folded) and (units := _index().get(folded[start:end])):
            last, following = folded[end - 1], folded[end : end + 1]
            runs_on = "a" <= following <= "z" and last.isascii() and last.isalnum()
            if not runs_on and not (last.isdigit() and following.isdigit()):  # 1m35 holds no m³
                return Mention(units, start, end)
    return None


def _rows() -> Iterator[tuple[str, str, Fraction, str, list[str], list[str]]]:
    dimension = base = ""
    for line in _TABLE.strip().splitlines():
        if "|" not in line:
            dimension, base = line.split(": ")
            continue
        written, system, english, chinese = (cell.strip() for cell in line.split("|"))
        size, en, zh = Fraction(written), english.split(", "), chinese.split(", ")
        yield dimension, base, size, system, en, zh
        if (name := _both_numbers(en[0])[0]) in _WITH_POWERS:
            symbol = _SYMBOLS.get(name, name)
            squares = _powers(symbol, en, "²", "2", ("square ", "sq ", "sq. ", "sq", "sq."), " squared")
            cubes = _powers(symbol, en, "³", "3", ("cubic ", "cu ", "cu. "), " cubed") + ["cc"] * (
                name == "cm"
            )
            yield "area", "square metre", size**2, system, squares, [f"平方{word}" for word in zh]
            yield "volume", "litre", size**3 * 1000, system, cubes, [f"立方{word}" for word in zh]


def _powers(
    symbol: str, words: list[str], sign: str, digit: str, fronts: Iterable[str], back: str
) -> list[str]:
    marked = [symbol + ending for ending in (sign, digit, f"^{digit}", f"**{digit}")]
    plain = [form for word in words for form in _both_numbers(word)]
    return marked + [front + word for front in fronts for word in plain] + [word + back for word in plain]


def _both_numbers(spelling: str) -> tuple[str, str]:
    singular, _, ending = spelling.removeprefix("?").partition("(")
    return singular, _PLURALS.get(singular, singular + ending.removesuffix(")"))


@cache
def _index() -> dict[str, tuple[Unit, ...]]:
    named = []
    for dimension, base, size, system, en, zh in _rows():
        unit = Unit(dimension, base, size, system, *_both_numbers(en[0]), zh[0].removeprefix("?"))
        named += [(word[0] == "?", form.lower(), unit) for word in en + zh for form in _both_numbers(word)]
    index: dict[str, tuple[Unit, ...]] = {}
    for _, spelling, unit in sorted(named, key=lambda entry: entry[0]):
        if unit not in index.get(spelling, ()):
            index[spelling] = (*index.get(spelling, ()), unit)
    return index


@cache
def _lengths() -> dict[str, list[int]]:
    """The spellings' lengths by first character, longest first. A pattern of them all compiles slowly."""
    lengths: dict[str, set[int]] = {}
    for spelling in _index():
        lengths.setdefault(spelling[0], set()).add(len(spelling))
    return {first: sorted(found, reverse=True) for first, found in lengths.items()}
