from fractions import Fraction

import pytest

from solver.corpora.targets.fitting import fit_expression
from solver.expression import parse, to_infix
from solver.inputs.wording import SLOT, with_slots
from solver.text import PromptTable, default_prompt_table, find_quantities, read_problem

TABLE = PromptTable(default_prompt_table())


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("3元5角8分", "3.58"),
        ("3元零5分", "3.05"),
        ("一米三十五厘米", "1.35"),
        ("1m35cm", "1.35"),
        ("2小时30分", "2.5"),
        ("2分30秒", "2.5"),
        ("3千克200克", "3.2"),
        ("5 ft 3 in", "5.25"),
        ("5'3\" tall", "5.25"),
        ("2 h 15 min", "2.25"),
        ("two hours and fifteen minutes", "2.25"),
        ("an hour and 20 minutes", "4/3"),
        ("3 dollars and 50 cents", "3.5"),
        ("£3 and 50p", "3.5"),
        ("4 lb 6 oz", "4.375"),
        ("4 pounds 6 pence", "4.06"),
        ("8时30分出发", "8 30"),
        ("用了1时30分", "1.5"),
        ("2020年3月", "2020 3"),
        ("长2米，5厘米宽", "2 5"),
        ("3 quarters and 2 dimes", "3 2"),
        ("between 1 m and 50 cm", "1 50"),
        ("works 5 days 8 hours a day", "5 8"),
        ("3 km 20 minutes", "3 20"),
    ],
)
def test_a_compound_measure_is_one_amount_in_its_larger_unit(text, values):
    assert [quantity.value for quantity in find_quantities(text)] == list(map(Fraction, values.split()))


@pytest.mark.parametrize(
    ("text", "values", "worded"),
    [
        ("弟弟高1米35厘米，哥哥比他高8厘米，哥哥高多少厘米？", "135 8", "弟弟高N厘米,"),
        ("每小时60千米，2小时30分行多少千米？", "60 2.5", ",N小时行"),
        ("每分钟走60米，1小时20分走多少米？", "60 80", ",N分钟走"),
        ("绳长2米5分米，用去8分米5厘米，还剩多长？", "2.5 0.85", "用去N米,"),
        ("A pen is $3 and 50 cents. How many cents are 2?", "350 2", "is N cents."),
        ("A pen is 3 dollars and 50 cents. What is left of $10?", "3.5 10", "is $N."),
        ("Al reads 1 h 30 min a day. How long in 4 days?", "1.5 4", "reads N h a day"),
        ("Al is 5 ft 3 in tall. How many inches are 2 of him?", "63 2", "is N inches tall"),
    ],
)
def test_the_model_reads_it_in_the_simplest_unit_and_needs_no_prompt(text, values, worded):
    reading = read_problem(text, TABLE)
    assert [quantity.value for quantity in reading.quantities] == list(map(Fraction, values.split()))
    assert worded in with_slots(text, reading.quantities).replace(SLOT, "N")
    assert {prompt.key for prompt in reading.prompts} <= {"day-hour"}


@pytest.mark.parametrize(
    ("text", "values", "prompts"),
    [("有7打笔，用去5支，还剩几支？", [84, 5], []), ("有7打笔，用去5打，还剩几打？", [7, 5], ["dozen"])],
)
def test_dozens_are_multiplied_out_unless_the_problem_reckons_in_them(text, values, prompts):
    reading = read_problem(text, TABLE)
    assert [quantity.value for quantity in reading.quantities] == values
    assert [prompt.key for prompt in reading.prompts] == prompts


@pytest.mark.parametrize(
    ("text", "equation", "fitted"),
    [
        ("每小时48千米，2小时30分行多少千米？", "48*(2+30/60)", "48*2.5"),
        ("每小时48千米，2小时30分行多少千米？", "48*(2*60+30)/60", "48*2.5"),
        ("高1米35厘米，又长8厘米，现在多少厘米？", "1*100+35+8", "135+8"),
        ("高1米35厘米，又长8厘米，现在多少厘米？", "1.35*100+8", "135+8"),
        ("有7打铅笔，分给4人，每人几支？", "7*12/4", "84/4"),
    ],
)
def test_an_equation_that_spells_the_measure_out_still_fits(text, equation, fitted):
    tree = fit_expression(parse(equation), read_problem(text).quantities, {Fraction(1), Fraction(100)})
    assert to_infix(tree) == to_infix(parse(fitted))


def test_a_question_in_two_units_is_answered_in_the_larger():
    assert read_problem("有5元，花了2元4角，还剩几元几角？").quantities[1].value == Fraction("2.4")


def test_a_rate_is_no_small_change_of_the_amount_before_it():
    reading = read_problem("A dog runs six m a second and a cat 4. How much faster is it?")
    assert [quantity.value for quantity in reading.quantities] == [6, 4]
