import json
import math

import pytest

from solver.checkpoint.folder import BUNDLED
from solver.expression import Number, Operation, parse
from solver.search.answers import distinct_answers
from solver.search.cues import describe
from solver.text import read_problem

SHOP = "12 boxes hold 4 pens each, and 1 box and 3 Pens are spare. How many pens?"
WALK = "小红走了6千米，又走了2千米，背着5千克的包，一共走了多少千米？"


def placed(tree, values):
    """As the decoder gives it: each number knows its place in the text."""
    if isinstance(tree, Operation):
        return Operation(tree.operator, placed(tree.left, values), placed(tree.right, values))
    return Number(tree.value, origin="text", index=values.index(tree.value)) if tree.value in values else tree


def cues_of(text, *beam):
    reading = read_problem(text)
    values = [quantity.value for quantity in reading.quantities]
    trees = [(placed(parse(expression), values), probability) for expression, probability in beam]
    return describe(distinct_answers(trees), reading)


@pytest.mark.parametrize(
    ("text", "cue", "shows", "lacks"),
    [
        (SHOP, "multiplies_like_units", "4*3", "12*4"),
        (SHOP, "adds_unlike_units", "12+4", "4+3"),
        (WALK, "multiplies_like_units", "6*2", "6*5"),
        (WALK, "adds_unlike_units", "6-5", "6-2"),
        (SHOP, "log_luck", "12/4", "4/12"),
        (SHOP, "log_luck", "12/3", "12/12"),
        (SHOP, "constants", "12*60", "12*4"),
        (SHOP, "negative_step", "3-4+12", "12-4-3"),
        ("8 kg cost $2.5 a kg, less 3. How much?", "whole_from_broken", "8*2.5", "8*3"),
        ("5 cats, 7 dogs, and the 5 leave with 9. How many?", "unused_repeats_used", "5+7", "7+9"),
    ],
)
def test_a_cue_tells_two_answers_apart(text, cue, shows, lacks):
    first, second = cues_of(text, (shows, 0.5), (lacks, 0.3))
    assert first[cue] > 0
    assert second[cue] == 0


def test_every_answer_knows_how_much_the_beam_missed():
    described = cues_of(SHOP, ("12*4", 0.5), ("4*12", 0.1), ("12+4", 0.15))
    assert [math.exp(cues["log_beyond_beam"]) for cues in described] == pytest.approx([0.25, 0.25])


def test_every_stored_weight_still_has_its_cue():
    weights = json.loads((BUNDLED / "config.json").read_text())["answer_weights"]
    assert weights
    assert set(weights) <= set(cues_of(SHOP, ("12*4", 1.0))[0])
