"""Problems as training rows, and their augmentation."""

import sys
from fractions import Fraction
from pathlib import Path

import pytest

from solver.corpora import Problem
from solver.expression import evaluate, parse, to_infix
from solver.text import find_quantities
from tests.tiny import tiny_model
from train.data.augment import in_text_order, unpunctuated
from train.data.examples import build_examples, shaping_files
from train.settings import Recipe


def problem(text, expression):
    return Problem(text, text, "en", Fraction(0), expression and parse(expression), "test")


@pytest.mark.parametrize(
    "text", ["有1,200元，花了3.5元。还剩多少？", "Ann has 1,200. She spends 3.5, and then?"]
)
def test_punctuation_goes_and_numbers_stay(text):
    bare = unpunctuated(text)
    assert [quantity.value for quantity in find_quantities(bare)] == [1200, Fraction(7, 2)]
    assert not set("，。？?") & set(bare) and ". " not in bare


@pytest.mark.parametrize(
    ("written", "ordered"),
    [
        ("7+5", "5 + 7"),
        ("9*(7+5)", "(5 + 7) × 9"),
        ("7-5", "7 − 5"),
        ("9/5", "9 ÷ 5"),
        ("7*3.14", "7 × 3.14"),
    ],
)
def test_only_sums_and_products_follow_the_text(written, ordered):
    tree = in_text_order(parse(written), find_quantities("5 and 7 and 9"))
    assert to_infix(tree) == ordered and evaluate(tree) == evaluate(parse(written))


def test_every_row_left_out_is_counted(offline):
    expressions = {"5 and 7": "5+7", "5 and 8": None, "5 and 9": "5*41", "6 and 7": "6^7", "no number": "1+1"}
    expressions["7 and 9"] = "7+9+7+9+7+9"
    _, inputs = tiny_model(operators=["+", "*"])
    rows, dropped = build_examples([problem(*pair) for pair in expressions.items()], inputs, Recipe())
    assert len(rows) == 1 and list(dropped) == [1, 2, 3, 4, 5] and len(set(dropped.values())) == 5


def test_augmentation_changes_the_inputs_but_never_the_targets(offline):
    problems, (_, inputs) = [problem("Ann has 5 pens, and buys 7. How many?", "5+7")], tiny_model()
    plain, bare, spelled = (
        {
            name: array.tolist()
            for name, array in build_examples(problems, inputs, Recipe(**change))[0][0].items()
        }
        for change in ({}, {"unpunctuated_share": 1.0}, {"spelled_share": 1.0})
    )
    assert plain["targets"] == bare["targets"] == spelled["targets"]
    assert len(bare["piece_ids"]) < len(plain["piece_ids"])
    assert spelled["piece_ids"] == plain["piece_ids"] and spelled["features"] != plain["features"]


def test_the_caches_fingerprint_covers_all_the_code_that_makes_a_row(offline):
    problems, (_, inputs) = (
        [problem("Half of 20% of 3万 for 2 hours?", "30000*20/100/2"), problem("5, 5", None)],
        tiny_model(),
    )
    ran = set()
    sys.setprofile(lambda frame, event, argument: ran.add(frame.f_code.co_filename))
    try:
        build_examples(problems, inputs, Recipe(order_operands=True))
    finally:
        sys.setprofile(None)
    root = Path(__file__).parents[3]
    ours = {
        path for path in map(Path, ran) if root / "solver" in path.parents or root / "train" in path.parents
    }
    assert root / "solver/corpora/targets/spelling.py" in ours
    assert ours - set(shaping_files()) == {root / "solver/paths.py"}
