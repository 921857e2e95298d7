import pytest

from solver.text import read_problem
from solver.text.questions import asked_unit, split_questions
from solver.text.questions.unit_kinds import counts_things


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        ("有30个梨，吃了4个，还剩几个？", "个"),
        ("每天修2千米，3天修多少千米？", "千米"),
        ("每本6元，4本要多少钱？", "元"),
        ("一瓶3元5角，4瓶要多少钱？", "元"),
        ("每年收入4万元，3年收入多少万元？", "万元"),
        ("每盒6支铅笔，3盒有多少铅笔？", "支"),
        ("长8米，宽5米，面积是多少？", "平方米"),
        ("3小时行180千米，速度是多少？", "千米/时"),
        ("20人中有17人及格，及格的占百分之几？", None),
        ("一根长2米，一根长30厘米，一共多长？", None),
        ("Al has 5 red marbles and buys 3. How many more red marbles has he now?", "marbles"),
        ("Al has 5 glue sticks and buys 3. How many glue sticks has he?", "glue sticks"),
        ("Al has 9 figs and eats 3. How many are left?", "figs"),
        ("Al has 5 bags of 8 figs and eats 3. How many are left?", "figs"),
        ("Al eats 6 figs a day. How many does he eat in 3 weeks?", "figs"),
        ("How many 50 kg bags make 3 tonnes?", "bags"),
        ("Buses hold 45 people. How many are needed for 200 people?", None),
        ("一个数是6，另一个数是它的3倍，另一个数是多少？", None),
        ("Pens are $3. How much do 5 cost?", "dollars"),
        ("Pens are 30p. How much do 3 cost?", "pence"),
        ("A rug is 4 m by 3 m. What is its area?", "m²"),
        ("A rug is 4 feet by 3 feet. What is its area?", "square feet"),
        ("A rug is 4 m by 3 m. Find its perimeter in centimetres.", "centimetres"),
        ("A jug has 900 mL and 200 mL is poured out. How much is left?", "mL"),
        ("A train goes 240 km in 3 hours. What is its speed?", "km/h"),
        ("A train goes 240 km at 80 km/h. How long does it take?", "hours"),
        ("Al is 9 and Bo is 2 years older. How old is Bo?", "years"),
        ("Of 8 slices 2 are eaten. What fraction is eaten?", None),
        ("A number is 3 more than 5. What is it?", None),
    ],
)
def test_the_unit_is_the_one_asked_for_or_none(text, unit):
    [question] = split_questions(text)
    assert asked_unit(question, read_problem(text)) == unit


def test_boats_are_counted_and_litres_are_not():
    assert all(map(counts_things, ["boats", "children", "条", "人"]))
    assert not any(map(counts_things, ["litres", "hours", "miles per hour", "times", "米", "倍", None]))
