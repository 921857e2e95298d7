"""The model's candidates are written out here, so that nothing depends on a model."""

import pytest

from solver.exact import solve_exactly
from solver.expression import evaluate
from solver.joint_answers import Ranked
from solver.parts import assemble, exact_parts
from solver.report import plain_report
from solver.solution import Candidate
from solver.text import read_problem
from solver.text.questions import split_questions
from tests.ui.solutions import solution


def assembled(text, *guesses):
    """Each guess maps expressions to confidences, best first."""
    parts = []
    for question, guess in zip(split_questions(text), guesses, strict=True):
        trees = {
            solution(question.problem.text, expression).tree: chance for expression, chance in guess.items()
        }
        candidates = tuple(Candidate(tree, evaluate(tree), chance, False) for tree, chance in trees.items())
        parts.append(Ranked(question, read_problem(question.problem.text), read_problem(text), candidates))
    return assemble(parts, sure_threshold=0.8)


def answers(solved):
    return [part.answer for part in solved.parts]


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("30是2的百分之几", "1500%"),
        ("Write 0.03 × 100 as a percent", "300%"),
        ("7.896保留两位小数", "7.90"),
        ("把2/3化成百分数（百分号前保留一位小数）", "66.7%"),
        ("0.4=( )折", "四折"),
        ("35%是几成", "三成五"),
        ("simplify 12:18", "2:3"),
        ("把0.6:0.24化成最简整数比", "5:2"),
        ("求比值 12:18", "2/3"),
        ("simplify 12/18", "2/3"),
        ("7/4 as a mixed number", "1 3/4"),
        ("250000=（ ）万", "25 万"),
        ("$4.50 + $2.70", "$7.20"),
    ],
)
def test_an_exact_answer_is_written_as_asked(text, written):
    [part] = exact_parts(solve_exactly(text), text)
    assert part.display_with_unit == written


@pytest.mark.parametrize(
    ("text", "expression", "written"),
    [
        ("A ribbon is 2 m long. Kim cuts off 45 cm. How much is left?", "n0*100-n1", "155 cm"),
        ("A ribbon is 2 m long. Kim cuts off 45 cm. How much is left?", "n0-n1/100", "1.55 m"),
        ("一本2元4角，一支1元8角，一共几元几角？", "n0+n1", "4元2角"),
        ("一本2元4角，一支8角，一共几元几角？", "n0+n1", "3元2角"),
        ("A talk takes 1 h 20 min. How long are 2, in hours and minutes?", "n0*n1", "2 hours 40 minutes"),
        ("A talk takes 40 minutes. How long are 2, in hours and minutes?", "n0*n1", "1 hour 20 minutes"),
        ("一部电影长135分钟，合几小时几分钟？", "n0/60", "2小时15分钟"),
        ("暑假有50天，是几个星期零几天？", "floor(n0/7)", "7个星期1天"),
        ("A class has 12 boys and 18 girls. What is the ratio of boys to girls?", "n0/n1", "2:3"),
    ],
)
def test_the_working_and_the_question_decide_how_a_story_is_answered(text, expression, written):
    assert assembled(text, {expression: 0.9}).display_with_unit == written


def test_half_a_boat_is_never_sure():
    solved = assembled("30 children go boating, 4 to a boat. How many boats are needed?", {"n0/n1": 0.99})
    assert (solved.sure, [warning.code for warning in solved.warnings]) == (False, ["not_whole"])
    assert assembled("30 litres fill 4 cans. How many litres are in each?", {"n0/n1": 0.99}).sure


def test_a_quotient_and_its_remainder_are_one_division():
    solved = assembled("有38个梨，每盒装5个，可以装几盒，还剩几个？", {"n0/n1": 0.9}, {"n0-n1": 0.9})
    assert [part.expression for part in solved.parts] == ["⌊38 ÷ 5⌋", "38 mod 5"]
    assert [part.display_with_unit for part in solved.parts] == ["7 盒", "3 个"]


def test_what_is_left_after_spending_is_no_remainder():
    text = "有20元，花了9元买2支笔。每支多少元？还剩多少元？"
    assert answers(assembled(text, {"n1/n2": 0.9}, {"n0-n1": 0.9})) == [4.5, 11]


def test_of_two_things_with_one_tree_the_less_confident_gives_way():
    small, large = "n0/(n1+1)", "n0/(n1+1)*n1"
    solved = assembled("共有18元，甲是乙的2倍。甲、乙各有多少元？", {small: 0.6, large: 0.3}, {small: 0.9})
    assert answers(solved) == [12, 6]
    assert [part.sure for part in solved.parts] == [False, True]
    assert not solved.sure


def test_things_that_the_story_calls_equal_keep_one_tree():
    guess = {"n0/2": 0.9, "n0": 0.1}
    assert answers(assembled("18元平均分给甲和乙。甲、乙各得多少元？", guess, guess)) == [9, 9]


def test_the_report_has_a_block_for_each_part():
    solved = assembled(
        "A rug is 4 m by 3 m. Find the area and perimeter.", {"n0*n1": 0.9}, {"(n0+n1)*2": 0.9}
    )
    assert [block.splitlines()[:2] for block in plain_report(solved).split("\n\n")] == [
        ["Question:    Find the area.", "Answer:      12 m²"],
        ["Question:    Find the perimeter.", "Answer:      14 m"],
    ]
