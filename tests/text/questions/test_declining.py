import pytest

from solver.errors import RefusedProblem
from solver.text import PromptTable, default_prompt_table, read_problem
from solver.text.questions import reason_to_decline, split_questions

PROMPTS = PromptTable(default_prompt_table())


def reason(text):
    try:
        reading = read_problem(text, PROMPTS)
    except RefusedProblem:
        reading = None
    [question] = split_questions(text)
    message = reason_to_decline(question, reading)
    return message and message.code


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("小明有50元，一个足球48元，他的钱够不够？", "yes_no"),
        ("Ella has $20 and a game costs $24. Can she buy it?", "yes_no"),
        ("小红跑了200米，小丽跑了180米，谁跑得远？", "which_or_who"),
        ("Which is cheaper, 3 pens for $6 or 5 pens for $9?", "which_or_who"),
        ("电影下午3:20开始，放映90分钟，什么时候结束？", "clock_or_date"),
        ("今天是星期三，再过10天是星期几？", "clock_or_date"),
        ("School starts at 8:45 and lasts 6 hours. When does it end?", "clock_or_date"),
        ("画一个长5厘米、宽3厘米的长方形。", "drawing"),
        ("Draw a triangle.", "drawing"),
        ("Put these in order from smallest to largest: 0.5, 1/3, 0.45", "in_words"),
        ("如图，求阴影部分的面积。", "missing_figure"),
        ("Look at the bar chart. How many more chose apples than pears?", "missing_figure"),
        ("小明有8个苹果，吃了一些，还剩几个？", "missing_facts"),
        ("船上有26只绵羊和10只山羊，船长几岁？", "missing_facts"),
        ("Is 348 divisible by 3", "yes_no"),
        ("2024年是平年还是闰年", "which_or_who"),
        ("火车9:20出发，2小时后到达，到达时间是（ ）。", "clock_or_date"),
        ("写出24的所有因数", "in_words"),
        ("What are the first 5 multiples of 7?", "in_words"),
        ("3+4 ○ 2+5", "comparison"),
        ("5×6（ ）4×8", "comparison"),
        ("Put < > or = : 45 __ 54", "comparison"),
        ("1, 1, 2, 3, 5, 8, __", "number_pattern"),
        ("Estimate 49 x 21", "estimate"),
        ("(25+17×3=", "unreadable"),
        ("Convert 30 degrees Celsius to Fahrenheit", "not_convertible"),
        ("Max has 12 cars and 5 trucks. How many cars does Leo have?", "missing_facts"),
        ("有12只鸟和5只松鼠，飞走了一些鸟，还剩几只鸟？", "missing_facts"),
        ("Joe buys 3 erasers and 2 books. How much does he spend?", "missing_facts"),
        ("A car drives for 3 hours and stops for 1 hour. How far does it go?", "missing_facts"),
        ("Sam buys 4 notebooks. How much does he pay?", "missing_facts"),
    ],
)
def test_the_kind_is_named(text, code):
    assert reason(text) == code


@pytest.mark.parametrize(
    "text",
    [
        "绳子长9米，用去4米。你知道还剩多少米吗？",
        "两地相距120千米，每时行60千米，几时可以到达？",
        "如图，长方形长8米，宽5米，面积是多少？",
        "画一个直径是4厘米的圆，它的周长是多少厘米？",
        "正方形的边长是5米，周长是多少米？",
        "小明8:00出发，8:25到校，路上用了多少分钟？",
        "Al, who is 9, has 5 pens and buys 3. Can you work out how many he has?",
        "One club meets every 8 days and one every 12. When will they next meet together?",
        "一个包裹重3千克50克，是多少克？",
        "Al has 9 figs. He eats some. Now he has 4. How many did he eat?",
        "Al reads 5 pages a day. How many pages does he read in a week?",
    ],
)
def test_a_solvable_problem_that_sounds_like_one_of_them_is_kept(text):
    assert reason(text) is None


def test_an_earlier_question_is_no_missing_fact():
    for question in split_questions("绳子长20米，先用去1/4，再用去1/5。两次共用去多少米？还剩多少米？"):
        assert reason_to_decline(question, read_problem(question.problem.text, PROMPTS)) is None
