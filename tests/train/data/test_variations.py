from fractions import Fraction
from random import Random

import pytest

from solver import find_quantities
from solver.corpora import Problem, load_split
from solver.expression import evaluate, leaves, parse
from train.data.made import SCHOOL_DEV, school_dev
from train.data.variations.distractors import with_distractor
from train.data.variations.earlier_steps import earlier_questions


def problem(text):
    return Problem("own/1", text, "en" if text.isascii() else "zh", Fraction(7), parse("12-5"), "own")


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("story", "question"),
    [
        ("Ann has 12 apples. She eats 5. ", "How many apples does Ann have left?"),
        ("A shop sold 12 fans on Monday. It sold 5 on Friday. ", "How many more on Monday than on Friday?"),
        ("商店运来苹果12箱，卖出5箱，", "苹果还有多少箱？"),
    ],
)
def test_a_distractor_adds_one_new_number_and_keeps_the_question(story, question, seed):
    varied = with_distractor(problem(story + question), Random(seed))
    values = [quantity.value for quantity in find_quantities(varied.text)]
    assert len(set(values)) == len(values) == 3 and {12, 5} < set(values)
    assert varied.text.endswith(question) and varied.expression == parse("12-5")


@pytest.mark.parametrize(
    "text",
    [
        "There are 12 pets. 5 are cats. The rest are dogs. How many dogs are there?",
        "Ann has 12 apples. She eats 5. How many are left?",
        "篮子里共有水果12个，苹果5个，其余是梨。梨比苹果多几个？",
    ],
)
def test_a_story_whose_answer_could_change_gets_none(text):
    assert with_distractor(problem(text), Random(0)) is None


def test_an_earlier_step_asks_less_than_its_story_did(public_data):
    originals = {problem.id: problem for problem in load_split("gsm8k-en", "train").problems[:200]}
    earlier = list(earlier_questions(originals.values()))
    assert len(earlier) > 30
    for asked in earlier:
        assert asked.text.endswith("?") and asked.text != originals[asked.source].text
        assert evaluate(asked.expression) == asked.answer
    fewer = [len(leaves(p.expression)) < len(leaves(originals[p.source].expression)) for p in earlier]
    assert sum(fewer) > 0.9 * len(fewer)


@pytest.mark.parametrize("name", SCHOOL_DEV)
def test_a_school_dev_set_has_a_thousand_problems_with_the_new_operators(name):
    problems = school_dev(name)
    assert len({problem.text for problem in problems}) >= 1000
    assert {"unused", "rounding", "factors"} <= {problem.kind for problem in problems}
