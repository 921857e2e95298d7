import json

import pytest

from solver.errors import CheckpointError
from solver.text import PromptTable, default_prompt_table, read_problem

TABLE = PromptTable(default_prompt_table())
HOUR = {"term": "hour", "words": ["hour"]}
RULE = {"key": "hour", "needs": [["hour"]], "zh": "1小时=60分", "en": "1 hour = 60 minutes"}


def supplied(text, table=TABLE):
    return [quantity.value for prompt in read_problem(text, table).prompts for quantity in prompt.quantities]


@pytest.mark.parametrize(
    ("text", "constants"),
    [
        ("每小时行48千米，25分钟行多少千米？", [60]),
        ("She reads 9 pages daily. How many in a week?", [7]),
        ("A 3km path has a post every 50 m.", [1000]),
        ("2L果汁，每杯250mL", [1000]),
        ("4公顷是多少平方米？", [10000]),
        ("3吨煤用去400千克", [1000]),
        ("有5元，花了8角", [10]),
        ("He has 6 dimes. How many cents?", [10]),
        ("鸡兔同笼，共20个头", [2, 4]),
        ("How many legs do 3 spiders have?", [8]),
        ("5辆三轮车有几个轮子？", [3]),
        ("三角形的两个内角是50°和60°", [180]),
        ("正方体棱长5厘米，求表面积", [6]),
        ("去年产值20万元，今年翻倍，是多少万元？", [10000]),
    ],
)
def test_prompt_supplies_the_missing_constant(text, constants):
    assert supplied(text) == constants


@pytest.mark.parametrize(
    "text",
    [
        "甲走5千米，乙走3千米",
        "3小时做的零件平均分给4人",
        "2小时看了全书的三分之一",
        "5千克苹果和3千克梨",
        "有5只鸡和3只兔",
        "The second shift lasts 8 hours.",
        "I'm 5 km from the program's office.",
        "He works 3 hours a day for 4 days.",
        "圆的半径是2，圆周率取3.14",
    ],
)
def test_no_prompt_fires_on_a_lookalike(text):
    assert supplied(text) == []


@pytest.mark.parametrize(
    ("text", "sentence"), [("2小时，5分钟", "1小时=60分"), ("2 hours or 5 min", "1 hour = 60 minutes")]
)
def test_prompt_is_in_the_language_of_the_problem(text, sentence):
    (prompt,) = read_problem(text, TABLE).prompts
    (quantity,) = prompt.quantities
    assert prompt.text == sentence
    assert sentence[quantity.start : quantity.end] == "60"


def test_at_most_four_prompts_fire():
    text = "1 year, 2 months, 3 weeks, 4 days, 5 hours, 6 minutes and 7 seconds"
    assert len(read_problem(text, TABLE).prompts) == 4


def test_without_a_table_no_prompt_fires():
    assert supplied("2 hours or 5 minutes", None) == supplied("2 hours 5 minutes", PromptTable([])) == []


def test_table_survives_json_and_has_unique_keys():
    rows = json.loads(json.dumps(default_prompt_table()))
    keys = [row["key"] for row in rows if "key" in row]
    assert len(keys) == len(set(keys))
    assert supplied("2 hours or 5 minutes", PromptTable(rows)) == [60]


def test_keywords_are_plain_text_and_not_patterns():
    table = PromptTable([{"term": "hour", "words": ["(h+)+"]}, RULE])
    assert (supplied("2 hhh", table), supplied("2 (h+)+", table)) == ([], [60])


@pytest.mark.parametrize(
    ("rows", "complaint"),
    [
        ({"term": "hour"}, "list of objects"),
        ([HOUR, "hour"], "list of objects"),
        ([RULE], "unknown term 'hour'"),
        ([HOUR | {"words": [""]}], "'words' must be a list of words"),
        ([HOUR, RULE | {"needs": []}], "term groups"),
        ([HOUR, RULE | {"zh": None}], "short text in 'zh'"),
        ([HOUR, RULE | {"en": "1 hour = 50 minutes"}], "same numbers"),
    ],
)
def test_faulty_table_is_refused_with_the_cause(rows, complaint):
    with pytest.raises(CheckpointError, match=complaint):
        PromptTable(rows)
