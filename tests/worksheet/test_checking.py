from dataclasses import replace

import pytest

from solver.errors import FileError
from solver.worksheet.checking import check
from tests.ui.solutions import solution


def solved(text, *parts):
    """Each part is an expression and its unit."""
    several = tuple(replace(solution(text, expression), unit=unit) for expression, unit in parts)
    return replace(several[0], several=several if len(several) > 1 else ())


SUM = "A town has 45000 people and 245 move in. How many live there now?"
THIRD = "Cut 10 m into 3 parts. How long is each?"
PASSED = "17 of 20 pupils passed. What percent passed?"
SHARE = "把30个苹果每4个装一袋，可以装几袋，还剩几个？"
PENS = "Ann has 8 pens and Bo has 3 times as many. How many has each?"
# A problem, its parts, and the answers that agree, agree when rounded, and differ.
CASES = [
    (
        SUM,
        [("n0+n1", "people")],
        "45245|45,245 people|45245.0|45000+245=45245|45245 (45000 + 245)|45245 in all",
        "≈4.5万",
        "45246|45245.1|45000|4.4万",
    ),
    (
        THIRD,
        [("n0/n1", "m")],
        "10/3|3 1/3 m|3.3333333333333335",
        "3.3|3.33 m|333.3 cm|about 3 m|3.333",
        "3|3.4|3.34|3.30|3.33 cm",
    ),
    (
        "Share 7 cakes among 2. How many each?",
        [("n0/n1", None)],
        "3.5|3½|7/2|3 R 1|3……1",
        "",
        "4|3.50001|3.51|350|3 R 2",
    ),
    (
        "Cut 10 m into 3. How long is each, to the nearest whole metre?",
        [("n0/n1", "m")],
        "10/3",
        "3|3 m",
        "4",
    ),
    (
        "一根绳长300厘米，剪去45厘米，还剩多少厘米？",
        [("n0-n1", "厘米")],
        "255|255厘米|255（厘米）|2.55米|2米55厘米|255 cm|答：还剩255厘米。|剪去45厘米后还剩255厘米"
        "|300-45=255（厘米）答：还剩255厘米。",
        "2.6米",
        "255米|255千克|255平方厘米|2米5厘米",
    ),
    (
        "某市有1200000人，迁入50000人，现在有多少人？",
        [("n0+n1", "人")],
        "125万人|1250000|1,250,000人|一百二十五万",
        "",
        "125人|126万人",
    ),
    (
        "去年产量是120，今年多5，今年是多少万吨？",
        [("n0+n1", "万吨")],
        "125|125万吨|1250000吨",
        "",
        "125吨|125万千克",
    ),
    (
        "看书120分钟，又看80分钟，一共多少分钟？",
        [("n0+n1", "分钟")],
        "3小时20分|3时20分|200分|3 h 20 min|12000秒",
        "3.3小时",
        "3小时|200小时|3小时2分|200元",
    ),
    (
        "A pen is $1.50. What do 3 cost?",
        [("n0*n1", "dollars")],
        "$4.50|4.5|450 cents|450¢|4 dollars and 50 cents",
        "",
        "4.5 cents|$45",
    ),
    ("一支笔1.5元，3支多少元？", [("n0*n1", "元")], "4元5角|45角|¥4.5|450分|3支一共4.5元", "", "4.5角"),
    (
        "A car goes 72 km in 2 hours. How fast is it?",
        [("n0/n1", "km/h")],
        "36|36 km/h|10 m/s|36千米/时|36 km per hour|36 kph",
        "",
        "36 m/s|36 mph",
    ),
    (
        "A rug is 4 m by 3 m. What is its area?",
        [("n0*n1", "m²")],
        "12 m²|12 m2|12 square metres|12平方米|120000 cm²",
        "",
        "12 m|12 cm²",
    ),
    (PASSED, [("n0/n1", None)], "85%|85|0.85|17/20", "", "8.5|0.85%|86%"),
    (PASSED, [("n0/n1*100", None)], "85%|85|0.85", "", "8.5"),
    ("1 of 3 passed. What percent passed?", [("n0/n1", None)], "1/3", "33%|33.3%|33.33|0.333", "34%"),
    ("It is 3 degrees and falls by 7. What is it now?", [("n0-n1", None)], "-4|−4|-4°C", "", "4"),
    (
        SHARE,
        [("(n0-2)/n1", "袋"), ("2", "个")],
        "7……2|7…2|7......2|7 R 2|7r2|7 remainder 2|7余2|7袋余2个|30÷4=7（袋）……2（个）|7袋，还剩2个|7, 2",
        "",
        "7……3|2……7|8 R 2",
    ),
    (
        PENS,
        [("n0", "pens"), ("n0*n1", "pens")],
        "8, 24|8,24|8，24|8; 24|8 and 24|(a) 8 (b) 24|（1）8 （2）8×3=24|a) 8 pens b) 24 pens|8 24|x=8, y=24",
        "",
        "8, 25|24, 8",
    ),
]


@pytest.mark.parametrize(("text", "parts", "agrees", "rounded", "differs"), CASES, ids=range(len(CASES)))
def test_verdicts(text, parts, agrees, rounded, differs):
    lists = {"agrees": agrees, "rounded": rounded, "differs": differs}
    wanted = {
        answer: verdict for verdict, answers in lists.items() for answer in answers.split("|") if answer
    }
    assert {answer: check(solved(text, *parts), answer) for answer in wanted} == wanted


def test_a_guess_marks_no_answer_wrong():
    guess = solution(SUM, "n0+n1", sure=False)
    assert [check(guess, answer) for answer in ("45245", "45246")] == ["agrees", "could not check"]


@pytest.mark.parametrize(
    ("text", "parts", "answer"),
    [
        (PENS, [("n0", None), ("n0*n1", None)], "Bo 24, Ann 8"),
        ("It takes 30 days, 2 times. How many days?", [("n0*n1", "days")], "2 months"),
        ("A rope is 200 cm long, and gains 55 cm. How long is it?", [("255", None)], "2.55 m"),
    ],
)
def test_what_cannot_be_told_is_not_called_different(text, parts, answer):
    assert check(solved(text, *parts), answer) == "could not check"


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("n/a", "not one number"),
        ("3:4", "not one number"),
        ("4π", "not one number"),
        ("#DIV/0!", "not one"),
        ("2-Jan", "date"),
        ("8, 24", "2 numbers"),
        ("3,5", "two ways"),
    ],
)
def test_an_answer_that_cannot_be_read_says_why(answer, cause):
    with pytest.raises(FileError, match=cause):
        check(solved(SUM, ("n0+n1", None)), answer)
