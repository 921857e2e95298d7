"""Every word and sign that the grammar knows. One word from outside this list makes a text a story."""

from fractions import Fraction
from functools import cache
from typing import Any

# A row is "KIND: spellings", or "KIND=value: spellings". A spelling may be of several kinds, and
# a ~ in it stands for a space. SKIP words are instructions that change no answer, and are dropped.
# BETWEEN words may stand outside a question, and a STOP parts two questions.
_TABLE = """
PLUS: + ➕ ﹢ plus add added~to is~added~to must~be~added~to should~be~added~to 加 加上 添上
MINUS: - — ➖ minus take~away subtract less 减 减去 减掉
TIMES: * × · ⋅ ∙ • ✕ ✖ ⨯ ∗ x times multiplied~by multiply~by lots~of groups~of is~multiplied~by 乘 乘以 乘上
OVER: / ÷ ➗ is~divided~by over divided~by divide~by out~of shared~by shared~between shared~among 除以
SLASH: /
CHANGED=+: is~increased~by increased~by 增加
CHANGED=-: is~decreased~by decreased~by reduced~by 减少
JOINED=+: 相加 连加 合起来 合在一起 加起来 组成 组成的 组成的数
JOINED=-: 相差 相减
JOINED=*: 相乘 连乘
INTO: 除 去除
NEGATIVE: - negative minus 负
MOD: mod modulo
RAISED: ^ ** to~the~power~of to~the~power raised~to~the~power~of raised~to~the~power raised~to
POWER: power 次方 次幂
EXPONENT=2: squared 平方
EXPONENT=3: cubed 立方
EXPONENT=1/2: 平方根 算术平方根
EXPONENT=1/3: 立方根
EXPONENT=-1: 倒数
POWER_OF=2: square~of square
POWER_OF=3: cube~of cube
POWER_OF=1/2: √ sqrt square~root~of square~root root 根号
POWER_OF=1/3: ∛ cbrt cube~root~of cube~root
POWER_OF=-1: reciprocal~of
MULTIPLE=2: twice double
MULTIPLE=3: triple treble thrice
HALF: half halve 一半 半
PERCENT: % percent per~cent percentage
TENTHS=discount: 折
TENTHS=tenths: 成
OPEN: ( [ { 【 〔
CLOSE: ) ] } 】 〕
RATIO: : 比
EQUALS: = you~get is are equals equal is~equal~to are~equal~to equal~to makes make gives is~the~same~as
EQUALS: is~equivalent~to will~be to~get to~make to~give 还剩 剩 剩下 还剩下 就是 变成 等于 是 为 得 得到 合
EQUALS: 由 相当于 等同于 折合 占 可得
ALIKE: 相等 一样长 一样重 一样多 同样多
ABOUT: ≈ 约等于 约是 约为 大约是
DOTS: ... .... ...... … …… ⋯ ⋯⋯ ···
REMAINDER: 有余数的 带余 remainder~too remainder~as~well
THE_REMAINDER: remainder 余数
REMAINDER: ... .... ..... ...... … …… ⋯ ⋯⋯ ··· ······ 。。。 。。。。。。 r rem remainder with~remainder
REMAINDER: with~a~remainder with~remainders with~a~remainder~of 余 余数
QUOTIENT: quotient 商
RESULT=+: sum total 和 总和
RESULT=-: difference 差
RESULT=*: product 积 乘积
RESULT=/: quotient ratio 商 比值
OUTCOME: result answer 结果 得数 答案
COMMON=gcd: gcd gcf hcf g.c.d. h.c.f. greatest~common~factor greatest~common~divisor highest~common~factor
COMMON=gcd: highest~common~divisor largest~common~factor biggest~common~factor 最大公因数 最大公约数
COMMON=gcd: 最大公因子
COMMON=lcm: lcm l.c.m. least~common~multiple lowest~common~multiple smallest~common~multiple 最小公倍数
AVERAGE: average mean arithmetic~mean 平均数 平均值
VERB=+: add add~up add~together sum total
VERB=*: multiply
SUBTRACT: subtract take take~away deduct
DIVIDE: divide share split
FROM: from away~from 从
TAKEN_FROM: must~be~subtracted~from is~subtracted~from subtracted~from taken~from taken~away~from
CHANGE=+: increase
CHANGE=-: decrease reduce
SCALED=*: 扩大
SCALED=/: 缩小
GROWN_TO: 扩大到它的 扩大到 扩大到原来的 扩大为原来的
SHRUNK_TO: 缩小到它的 缩小到 缩小到原来的 缩小为原来的
SHARED: 平均分成 平均分为
SHARES: 份
SCALE=10000: 万
SCALE=100000000: 亿
MORE=+: more greater larger bigger longer heavier 多 大 长 重
MORE=-: less fewer smaller shorter lighter 少 小 短 轻
THAN: than 比
OFF: off
BY: by between among
OF: of between
AND: & and 零 又 和 与 跟 及 同
COMMA: , ， 、
DE: 的 之
FOLD: 倍
DISCOUNT: 打
THEN: then and~then 后 后再 再 然后 然后再
THEIR: 它们 他们 这两个数 这两数
IT: 它
NUMBER_WORD: 数 number
A: a an
AS: as in to into 成 为 化成 化为 写成 改写成 改写为 转化成 转化为 转换成 转换为 换算成 换算为 换成 变成
AS: 折合成 转 用
IN: in are~in is~in are~there~in is~there~in make make~up are~in~one 里 里面 中
DIGIT: digit -digit 位数
EXTREME=+: largest biggest greatest 最大
EXTREME=-: smallest least 最小
NEIGHBOUR=+: after comes~after just~after comes~just~after number~comes~after 后面的一个数 后面一个数 后一个数
NEIGHBOUR=-: before comes~before just~before comes~just~before number~comes~before
NEIGHBOUR=-: 前面的一个数 前面一个数 前一个数
NEIGHBOURS: 相邻的两个数 相邻的数 的相邻数
STATISTIC=median: median 中位数
STATISTIC=mode: mode 众数
STATISTIC=range: range 极差
BELOW: <
ABOVE: >
AT_MOST: 最大能填 最大可以填 最大填 最大能填几 里最大能填几
NEXT: next~number next~term comes~next number~comes~next 下一个数 下一个
HAS: has 是由 包含有 有 含有 包含
GOES_INTO: go~into goes~into fit~into
EACH: 's s 个
FORM=decimal: decimal decimals decimal~form decimal~number 小数
FORM=fraction: fraction fractions fraction~form simplified~fraction improper~fraction top-heavy~fraction
FORM=fraction: 分数 最简分数 假分数
FORM=simplest: simplest~form lowest~terms simplest~terms 最简形式
FORM=mixed: mixed~number mixed~numbers mixed~fraction mixed~numeral 带分数
FORM=ratio: ratio 最简比 最简整数比 最简单的整数比 整数比
FORM=discount: 折扣 折数
FORM=tenths: 成数
FORM=percent: % percent per~cent percentage percents 百分数 百分比 百分率
SIMPLIFY=simplest: simplify reduce ratio 化简 约分 化简比
SIMPLIFY=fraction: 比值 求比值
ROUND: round rounded rounding round~off rounded~off correct 保留 精确 精确到 四舍五入 四舍五入到 保留到 省略
NEAREST: nearest
DECIMAL_PLACES: decimal~place decimal~places dp d.p. d.p 位小数
PLACE=1: whole~number whole integer one ones unit units 整数 个位
PLACE=10: ten tens 十 十位 整十 整十数
PLACE=100: hundred hundreds 百 百位 整百 整百数
PLACE=1000: thousand thousands 千 千位 整千 整千数
PLACE=10000: ten~thousand ten~thousands 万 万位
PLACE=100000: hundred~thousand 十万位
PLACE=1000000: million millions 百万位
PLACE=100000000: 亿 亿位
PLACE=1/10: tenth tenths 十分位
PLACE=1/100: hundredth hundredths 百分位
PLACE=1/1000: thousandth thousandths 千分位
WHAT: what what~number which~number how~much how~many 多少 几 什么数 哪个数 多少个 啥
WHAT=percent: what~percent what~percentage what~per~cent what~% how~many~percent 百分之几 百分之多少
WHAT=discount: 几折 多少折 打几折
WHAT=tenths: 几成
WHAT=fraction: what~fraction what~part 几分之几
SOME: a~number some~number a~certain~number the~number this~number that~number it itself 有一个数 一个数
SOME: 某数 某个数 这个数 这数 该数 此数 那个数 它 原数
SHAPE: □ ☐ ○ △ ◯ 〇 ☆ ★ ◇ ■ ▲ ● ▢ ◻ ⬜ 口 囗
BLANK: ?
FIND: find for calculate evaluate work~out determine what~is what's whats 求 求出 则 那么 计算
WHEN: when if where given given~that for 当 如果 已知 若 设
AT_THAT: 时
DIVIDEND: 被除数
DIVISOR: 除数
BETWEEN: , ; : . ! ? ' ` ， 、 。 what what's whats what~is what~are how~much is are equal equals of and in
BETWEEN: to for when if given given~that find calculate evaluate work~out determine simplify round reduce
BETWEEN: then ratio add the~number it you~get round~off subtract multiply divide how~long how~far how~heavy
BETWEEN: what~number 多少 几 啥 是 为 得 等于 的 用 求 求出 计算 则 那么 当 如果 已知 若 化简 约分 化简比
BETWEEN: 求比值 四舍五入 里 中 再 每份 后 以后 还剩 剩 剩下 还剩下
BETWEEN: 由 组成 组成的 i with 被除数 除数
STOP: , ; . ! ? ， 、 。 and
SKIP: " 「 」 in~the~box in~the~blank goes~in belongs~in math maths homework quick quickly want~to~know
SKIP: need~to~know the please pls thanks thank~you hi hello can~you could~you help~me help tell~me compute
SKIP: solve work value values do does you we get convert change express write rewrite give turn following
SKIP: this these each equation equations expression proportion missing~number missing~numbers missing~value
SKIP: unknown fill~in blank blanks box complete show~your~work show~your~working show~working show~steps
SKIP: step~by~step mentally exactly its your there numbers using use long~division long~multiplication
SKIP: column~method order~of~operations bodmas pemdas bidmas together without~a~calculator question problem
SKIP: calculation place altogether that~makes true for~me 在□里 在□中 在□内 在○里 在()里 在(~)里 括号里
SKIP: 方框里 这道题 这题 怎么做 怎样算 老师 你喜欢的 合适的 适当的 简便的 简单的 这三个数 这四个数 这五个数
SKIP: 这几个数 三个数 四个数 五个数 写出 过程 步骤 请 请问 请你 帮我 帮忙 你好 谢谢 一下 算 算出 算一算 算算
SKIP: 口算 心算 笔算 脱式 递等式 简便 简算 巧算 速算 运算 方法 竖式 列竖式 列式 列方程 综合算式 算式 式子
SKIP: 方程 比例 解 解答 求解 未知数 填空 填一填 填 填上 填入 在 括号 方框 横线上 合适的数 适当的数 下面 下列
SKIP: 各题 题 题目 直接写出得数 直接写得数 能简算的要简算 能简便的要简便 怎样简便就怎样算 并验算 验算 并检验
SKIP: 检验 把 将 值 呢 呀 啊 所得 单位换算 换算 表示 分别 各 一共 总共 应该 正好 恰好 怎么算 问 混合 四则 还
SKIP: 就 应 作单位 为单位 作单位的数 为单位的数 后面的尾数 算法 乘法分配律 乘法结合律 运算定律 短除法 两数
SKIP: 两个数 近似数 法
SKIP: how~do~i how~do~you how~to how~can~i how~would~you i~need~help~with can~someone 怎么解 怎么写 教教我
SKIP: 怎么 怎样 下面的 下列的 下面的比 下面各比 下列各比
SKIP: hey ok okay 百分号前 找规律 按规律 填数 接着写 sequence pattern continue
SKIP: method show~your~method without~using~a~calculator need equally number~sentence letter check
SKIP: 各式 各组数 每组数 带*的要验算 除法 乘法 加法 减法
"""
_NUMERIC = ("EXPONENT", "POWER_OF", "MULTIPLE", "PLACE", "SCALE")


@cache
def lexicon() -> dict[str, dict[str, Any]]:
    """Each spelling's kinds, with its value as each."""
    words: dict[str, dict[str, Any]] = {}
    for line in _TABLE.strip().splitlines():
        head, spellings = line.split(": ", 1)
        kind, _, value = head.partition("=")
        for spelling in spellings.split():
            meaning = Fraction(value) if kind in _NUMERIC else value or None
            words.setdefault(spelling.replace("~", " "), {})[kind] = meaning
    return words


@cache
def _lengths() -> dict[str, list[int]]:
    lengths: dict[str, set[int]] = {}
    for spelling in lexicon():
        lengths.setdefault(spelling[0], set()).add(len(spelling))
    return {first: sorted(found, reverse=True) for first, found in lengths.items()}


def word_at(text: str, start: int) -> str:
    """The longest known spelling at `start`; empty if there is none."""
    for length in _lengths().get(text[start], ()):
        word = text[start : start + length]
        runs_on = "a" <= word[-1] <= "z" and "a" <= text[start + length : start + length + 1] <= "z"
        if word in lexicon() and not runs_on:
            return word
    return ""
