from fractions import Fraction

import pytest

from solver.errors import RefusedProblem
from solver.exact import solve_exactly
from solver.expression import evaluate, leaves, to_infix
from solver.text.cleaning import clean


def rows(table):
    return [line.split(" → ") for line in table.strip().splitlines()]


def cases(table):
    return [(text.replace("¶", "\n"), wanted) for texts, wanted in rows(table) for text in texts.split(" | ")]


CALCULATIONS = """
69×23×86= | 69*23*86 | 69 x 23 x 86 = ? | 69X23X86=( ) | 69·23·86=___ | ６９×２３×８６＝ → 136482
脱式计算 840÷[(17+18)×4] | 计算：840÷{（17+18）×4} | 840÷【(17+18)×4】= → 6
Calculate: 36+64÷8×2 | Please work out 36 + 64 / 8 * 2. | 36 plus 64 divided by 8 times 2 → 52
计算下面各题，能简算的要简算。¶3.6×99+3.6 | 用简便方法计算：3.6×100 | 列竖式计算并验算：345+15= → 360
3 tens and 4 ones | 3个十和4个一组成的数是（ ） | How many tens are in 340? → 34
由3个十、4个一组成的数是多少 | 一个数由3个十和4个一组成，这个数是（ ） → 34
和79相邻的两个数是（ ）和（ ） → 78 80
68里面有（ ）个十和（ ）个一 | 68 = _ tens _ ones → 6 8
What is the value of the 7 in 4,732? | What number comes after 699? | 701前面的一个数是几 → 700
最大的两位数和最小的三位数相差多少 | the largest 3-digit number minus 998 → 1
找规律：5，10，15，（ ），（ ） | 5, 10, 15, __, __, 30 → 20 25
What comes next: 3, 6, 12, 24? | 384, 192, 96, ? | 8, 15, 24, 35, ( ) → 48
Find the median of 3, 9, 4, 7, 6 | the range of 3, 9 and 4 | 6、2、6、7的众数是多少 → 6
8×（ ）＜50，括号里最大能填几 | （ ）里最大能填几？49＞7×（ ） → 6
5-8 | -1-2 | 3 x -1 | -(1+2) | negative 5 plus 2 → -3
0.054-(-0.045) → 0.099
6**2 | 6^2 | 6² | 6 squared | 6的平方是多少 | 6的2次方 | 6 to the 2nd power | 4(4+5) | (2+4)(1+5) → 36
√144 | square root of 144 | sqrt(144) | 根号144 | 12x1 → 12
-2^2 → -4
2^3^2 | 3个8的积是多少 | 3个8相乘 | 64个8相加的和 → 512
3/4÷1/2 | 3/4 / 1/2 | ¾ ÷ ½ | 四分之三除以二分之一 | 2/3的倒数是多少 | 12/4/2 → 3/2
2 1/2 + 1 3/4 | 2又1/2+1又3/4 | 2½+1¾ | 2(1/2)+1(3/4) | two and a half plus 1.75 → 17/4
1,200 + 3,800 | 3.5千+1500 | five thousand times one → 5000
What is 20% of 45? | 45的20%是多少 | 45的百分之二十 | one third of 27 | three quarters of 12 | half of 18 → 9
What's 7 more than 15? | 比15多7的数是多少 | Add 15 and 7 | Subtract 8 from 30 | 从30里减去8，差是多少 → 22
Find the sum of 23, 45 and 67. | 23、45与67的和 | 3个45是多少 | Multiply 27 by 5 | Divide 270 by 2 → 135
What is the difference between 38 and 91? | 38与91相差多少 | 91比38多几 | 38比91少多少 → 53
Increase 80 by 15% | 比80多15%的数是( ) | 80增加15%后是多少 | 20% off 115 | 115打八折是多少 → 92
60增加3倍是多少 | 60扩大4倍 | 24扩大到原来的10倍是多少 | 320减去它的25% → 240
12 is 30% of what number? | 什么数的30%是12 | What must be added to 60 to get 100? → 40
72是8的几倍 | 8除72等于多少 | 72里面有几个8 | How many times does 8 go into 72? | How many 8s are in 72? → 9
把72平均分成8份，每份是多少 | How many times bigger is 72 than 8? | 四加五等于几 → 9
25与15的和乘4，积是多少 | 4乘25与15的和 | 4×25与15的和 | 25加15，再乘4 | 25加15的和乘4 → 160
4 times the sum of 25 and 15 | 200减去5与8的积，差是多少 | 200-5与8的积，差=？ | 25加15后乘4 → 160
12与8的和除以它们的差，商是多少 | 3.4与5.1的和除以它们的差 → 5
1+2+3+...+100 | 1+2+3+……+99+100= | 100+99+98+…+1 → 5050
the LCM of 12 and 18 | 求12、18和4的最小公倍数 | lcm(12,18) | lowest common multiple of 4, 12 and 18 → 36
What is the greatest common factor (GCF) of 24, 36 and 60? | gcd(12,180) | 24和36的最大公约数是几 → 12
Find the HCF and LCM of 12 and 18 → 6 36
12和18的最大公因数是( )，最小公倍数是( ) | 求12和18的最大公因数和最小公倍数 → 6 36
Find the average of 80,90,100 | mean of these numbers: 85, 95 → 90
求80、90、100的平均数 | average of 80 90 100 → 90
47÷5=□……□ | 47 ÷ 5 = ? R ? | 47÷5=( )余( ) | 47除以5，商是几，余数是几？ | 求47÷5的商和余数 → 9 2
Find the quotient and remainder: 47 ÷ 5 | Divide 47 by 5. Give the quotient and the remainder. → 9 2
47除以5，商是多少？余数是多少？ | 有余数的除法：47÷5 | 47÷5=( )……( )，商和余数各是多少 → 9 2
Divide with remainder: 47 ÷ 5 → 9 2
47 ÷ 5 with remainder | 47÷5=___...___ | 47除以5商几余几 → 9 2
What is the remainder when 47 is divided by 5? | 47除以5的余数是多少 | 47÷5余几 | 47 mod 5 → 2
Round 3.456 to 2 decimal places | 3.456保留两位小数 → 3.46
3.456精确到百分位是( ) | 3.456≈( )（保留两位小数） → 3.46
Round 4,550 to the nearest hundred. | What is 4567 rounded to the nearest 100? | 把4567四舍五入到百位 → 4600
10÷3≈（得数保留两位小数） | Work out 10 ÷ 3, correct to 2 d.p. | 10÷3=（保留两位小数） → 3.33
Round -2.5 to the nearest whole number → -3
把384500四舍五入到万位约是( )万 | 384500≈( )万 | 380000=( )万 | 把380000改写成用“万”作单位的数 → 38
12:18的比值是多少 | 求比值 12:18 | 12:18= | Simplify the fraction 24/36. | 把12/18约分 → 2/3
3+4= 5+6= | (1) 3+4 (2) 5+6 | 1. 3+4¶2. 5+6 | a) 3+4 b) 5+6 | 3+4, 5+6 | 3+4¶5+6 | 口算：3+4=  5+6= → 7 11
①3+4 ②5+6 | 3+4=( ) 5+6=( ) | What is 3+4? What is 5+6? | 3+4=¶5+6= | 3+4=___¶5+6=___ → 7 11
当a=3时，求2a+5的值 | Evaluate 2a + b when a = 3 and b = 5 | If 2x = 6, what is x + 8? → 11
$\\frac{3}{4} \\times 8$ | **3.** 2*3*1 | <p>2 &times; 3</p> | 2×3 (2分) | 2×3=( ) A. 5 B. 6 C. 7 D. 8 → 6
Multiply: 2 × 3 | Divide. 12 ÷ 2 | 第3题：2×3= | Q1. What is 2×3? | 3。5+2。5= | How much is 2×3 = ? → 6
6 times what is 36 | 50 percent of what is 3 | 被除数是48，除数是8，商是多少 | 2的2倍多2是多少 | 4+(+2) → 6
What is¶2 times 3? | 2 × 3 (2 marks) → 6
"""
EQUATIONS = """
5x=3x+14 x是多少 | 5x=3x+14 x= | 2x + 1 = 15 x = ? → 7
3x+6=24 | Solve for x: 3x + 6 = 24 | 解方程：3X+6=24 | 3x+6=24, x=? | If 3n = 18, what is n? | 24=6+3y → 6
3x-2=16 | (2/3)x-1=3 | 5x-3×4=18 | 3(x+2)=24 | 3×(x+2)=24 | 50%x=3 | x÷2=3 | 4m+3=27 | 3t=18 → 6
x:4=9:6 | 解比例 4:x=6:9 | 3/x=4/8 | x/2+x/3=5 | (x+4)/(x-1)=2 | 5(y-2)=3y+2 | x-1/2x=3 → 6
___-26=47 | ( )-26=47 | □－26＝47 → 73
? - 26 = 47 | 100-○=27 | △+△=146 | Find the missing number: 80 - _ = 7 → 73
132÷□=12 | 7 x ? = 77 | 在□里填上合适的数：□×3=33 | 3/4=( )/44×3 → 11
一个数的3倍加5等于20，求这个数 | 5 more than 3 times a number is 20. Find the number. → 5
某数减去3后乘10，再加上4，结果是24，这个数是多少 | 一个数的4倍比它的2倍多10，求这个数 → 5
i + 2 = 49 | ( )÷5=9……2，被除数是多少 | □÷5=9……2 | 一个数除以5，商是9，余数是2，这个数是多少？ → 47
47÷□=9……2 | 47÷9=( )……2 → 5
3x=6, 2y=10 | (1) 3x=6 (2) x+1=6 | 3x=6¶x+1=6 → 2 5
Solve for x: 2x = 10 | 求x：x/5=1 | When a number is divided by 5, the result is 1. → 5
If you add 5 to a number you get 12. What is the number? → 7
3/4=( )/8=9/( ) → 6 12
"""
CONVERSIONS = """
Convert 5 km to metres | 5 km in m → 5000 m
5km=?m | How many meters are in 5 kilometers? | What is 5 km in m? → 5000 m
How many grams are in 3 kg? | 3 kg is how many grams | 3 kg = ___ g | Change 3 kg into grams. → 3000 g
3.5吨=( )千克 | 3吨500千克等于多少千克 → 3500 千克
4吨-500千克=( )千克 | 三吨半是多少千克 | 把3.5吨换算成千克 → 3500 千克
( )米=300厘米 | 300厘米合多少米 | 把3000毫米改写成用米作单位的数 → 3 米
3米+20厘米=( )厘米 | 3米+20厘米= | 4米-( )厘米=8分米 → 320 厘米
2时15分=( )分 | 2.25小时有多少分钟 | 9/4时=( )分 → 135 分钟
3元5角=( )分 | 3块5=( )分 → 350 分
1米35=( )厘米 → 135 厘米
2.5 L = ___ mL → 2500 mL
3050克=( )千克( )克 → 3 千克 50 克
Convert 135 minutes to hours and minutes | 135 min = __ h __ min → 2 hours 15 minutes
How many minutes in half an hour? | 1/2 of an hour in minutes → 30 minutes
Convert 5 ft 3 in to inches → 63 inches
2 m2 = ___ cm2 | 2 square metres in cm² → 20000 cm²
2.5升=( )立方厘米 → 2500 立方厘米
$3.50 in cents | How many cents is $3.50? → 350 cents
3时=( )分 5千米=( )米 | 3时=( )分¶5千米=( )米 → 180 分钟 5000 米
Add 3 m and 45 cm. Give your answer in cm. | How long is 3 m, 45 cm in cm? → 345 cm
Write in grams: 2.4 kg | How many grams does 2.4 kg equal? | Convert 2.4 kg into grams (g) → 2400 g
1年=( )天 → 365 天
"""
FORMS = """
30是2的百分之几 → 15 percent
15 is what percent of 60? | What percent of 60 is 15? → 1/4 percent
Express 15 as a percentage of 60 | 1/4=( )% → 1/4 percent
25比20多百分之几 | Write 0.25 as a percent. | What is the percent increase from 40 to 50? → 1/4 percent
Write 3/4 as a decimal | 把3/4化成小数 | 75% as a decimal | 用小数表示：3/4 → 3/4 decimal
Convert 0.75 to a fraction | Reduce 15/20 to lowest terms → 3/4 fraction
What fraction of 20 is 15? | 0.75=( )/( ) → 3/4 fraction
45分钟是1小时的几分之几 | 把75%化成最简分数 | Simplify 6/8 → 3/4 fraction
"""
REFUSED = """
12÷0 | 12/0 | 5÷(3-3) | x÷0=3 | 7÷0=□……□ → division_by_zero
2x+3=2x+5 | 0x=5 | 5÷x=0 | 47÷□=5……12 → no_solution
2(x+1)=2x+2 | 0×□=0 → every_solution
x^2=9 | x×x=9 | x(x+1)=6 | 2^x=8 → not_linear
x+y=5 | ( )+( )=10 | □+○=7 → several_unknowns
5 kg to m | 3米=( )千克 | 2 months in days | 5 dollars in yuan → not_convertible
9**9**9 | 10^400 → too_large
√(-4) | gcd(1.5, 3) → no_value
"""
NOT_EXACT = """
Tom has 3 apples and buys 4 more. How many has he?
小明有5个苹果，吃了2个，还剩几个？ | 3 pens cost $6. What does 1 cost?
42 | 5 km | x | 2+3x | 3x-2 | 3+ | (3+4 | 12 15 | 3+4 5 | 3+4=7 | 3+4=5+6 | ? | calculate
3:30 | 3:45+1:20 | 2024-01-05 | 1,5+2,5 | 5 m × 3 m | 3+4 ○ 2+5 | 3/4 ( ) 2/3 | Is 3+4 equal to 2+5?
1, 1, 2, 3, 5, __ | the mode of 1, 2, 3 | 50-( )<8最大能填几
1+2+4+…+64 | 4吨水，用去3吨，剩多少吨 | A是B的1/5，C是B的1/4，A是C的多少 | 6000/59与35的差，商是多少
"""


def answered(text):
    """The answer must not depend on whether the text was cleaned first."""
    exact, again = solve_exactly(text), solve_exactly(clean(text).text)
    assert exact and again
    assert [part.tree for part in exact.parts] == [part.tree for part in again.parts]
    return exact


@pytest.mark.parametrize(
    ("method", "text", "wanted"),
    [("calculation", *case) for case in cases(CALCULATIONS)]
    + [("equation", *case) for case in cases(EQUATIONS)],
)
def test_every_asked_answer_is_exact(method, text, wanted):
    exact = answered(text)
    assert [evaluate(part.tree) for part in exact.parts] == [Fraction(value) for value in wanted.split()]
    assert exact.method == method


@pytest.mark.parametrize(("text", "wanted"), cases(CONVERSIONS))
def test_a_conversion_has_its_unit(text, wanted):
    exact = answered(text)
    assert " ".join(f"{evaluate(part.tree)} {part.unit}" for part in exact.parts) == wanted
    assert exact.method == "conversion"


@pytest.mark.parametrize(("text", "wanted"), cases(FORMS))
def test_the_asked_form_is_reported(text, wanted):
    (part,) = answered(text).parts
    assert f"{evaluate(part.tree)} {part.form}" == wanted


@pytest.mark.parametrize(("text", "code"), cases(REFUSED))
def test_what_has_no_answer_says_why(text, code):
    with pytest.raises(RefusedProblem) as refusal:
        solve_exactly(text)
    assert refusal.value.message.code == code


@pytest.mark.parametrize("text", ["", *NOT_EXACT.strip().replace("\n", " | ").split(" | ")])
def test_other_texts_are_left_alone(text):
    assert solve_exactly(text) is None


@pytest.mark.parametrize("text", ["(" * 140 + "1+1" + ")" * 140, "1+" * 400 + "1", "9" * 900 + "+1"])
def test_sizes_past_the_limits_are_refused(text):
    with pytest.raises(RefusedProblem) as refusal:
        solve_exactly(text)
    assert refusal.value.message.code == "too_large"


@pytest.mark.parametrize(
    ("text", "working"),
    [
        ("3x+6=24", "(24 − 6) ÷ 3"),
        ("132÷□=12", "132 ÷ 12"),
        ("x:4=9:6", "4 × 9 ÷ 6"),
        ("5x+2=3x+10", "(10 − 2) ÷ (5 − 3)"),
        ("□÷5=9……2", "9 × 5 + 2"),
        ("2时15分=( )分", "2 × 60 + 15"),
        ("300 cm in m", "300 ÷ 100"),
    ],
)
def test_the_tree_is_a_pupils_working(text, working):
    assert to_infix(solve_exactly(text).parts[0].tree) == working


def test_leaves_keep_their_labels():
    found = leaves(solve_exactly("20% of 3/4 + 1 1/2").parts[0].tree)
    assert [(leaf.label, leaf.origin) for leaf in found] == [
        ("20%", "text"),
        ("3/4", "text"),
        ("1 1/2", "text"),
    ]


def test_each_part_names_its_own_question():
    assert [part.question for part in solve_exactly("(1) 3 + 4 (2) 2x = 6").parts] == ["3 + 4", "2x = 6"]


def test_lines_are_questions_even_where_joining_them_would_parse():
    parts = solve_exactly("3x=6\n1/2x=4\n计算 3+4\n(5+6)×2").parts
    assert [evaluate(part.tree) for part in parts] == [2, 8, 7, 22]
