import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from solver.expression import leaves, parse
from solver.inputs.features import ECHOES_QUESTION, IN_QUESTION_AND_STORY
from solver.inputs.trees import to_choices, to_tree
from solver.inputs.wording import SLOT, question_span, with_slots
from solver.text import find_quantities
from tests.tiny import tiny_model


@pytest.fixture(scope="module")
def inputs():
    return tiny_model(lowercase=True)[1]


def tidy(text):
    return with_slots(text, find_quantities(text)).replace(SLOT, "N")


@pytest.mark.parametrize(
    ("typed", "published"),
    [
        (
            "She hasn't read 1/4 of Al's book. How many?",
            "She hasn ' t read ( 1 / 4 ) of Al ' s book . How many ?",
        ),
        ("It costs $5, at 3 km/h", "It costs $ 5 , at 3 km / h ."),
        ("小明有 5 个苹果 吃了 2 个 还剩几个", "小明有５个苹果，吃了两个，还剩几个？"),
    ],
)
def test_spacing_and_punctuation_do_not_change_what_is_read(typed, published):
    assert tidy(typed) == tidy(published)


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Tom has 5 pens. How many pens are red, if 2 are blue?", "How many pens are red"),
        ("有5支笔，红笔有几支？", "红笔有几支"),
        ("长是5米，宽是3米，求面积。", "求面积"),
        ("The side is 5 m. The area is", " The area is"),
    ],
)
def test_the_question_is_found(text, question):
    assert tidy(text)[slice(*question_span(tidy(text)))] == question


def test_words_shared_by_story_and_question_are_marked(inputs):
    encoded = inputs.encode(inputs.read("Tom has 5 apples and 3 pens. How many pens?"))
    pieces = [inputs.tokenizer.id_to_token(piece) for piece in encoded.piece_ids]
    places = {
        word: [p for w, p in zip(pieces, encoded.features[:, 0], strict=True) if w == word] for word in pieces
    }
    assert places["pens"] == [ECHOES_QUESTION, IN_QUESTION_AND_STORY]
    assert places["apples"] == [0]


def test_pooled_words_are_quantities_han_characters_and_latin_words():
    _, inputs = tiny_model(quantity_token="", pool_words=True)
    encoded = inputs.encode(inputs.read("小明has 125 zebras"))
    assert np.bincount(encoded.piece_words).tolist() == [1, 1, 1, 1, 3, 6, 1]
    assert encoded.quantity_words == [4]


@given(st.text(st.characters(codec=None), max_size=40), st.sampled_from(["", "#", SLOT, "[SEP]", "\ud800"]))
def test_any_text_keeps_its_quantities(inputs, noise, trap):
    reading = inputs.read(f"has 5 pens {trap}{noise} and 7 more")
    encoded = inputs.encode(reading)
    prompted = sum(len(prompt.quantities) for prompt in reading.prompts)
    assert len(encoded.quantity_words) == len(reading.quantities) + prompted
    assert (encoded.piece_ids == inputs.last).sum() == 1


@pytest.mark.parametrize(
    ("text", "expression", "sources"),
    [
        ("4 boxes with 4 pens", "4*4", [("text", 0, "4"), ("text", 1, "4")]),
        ("打八折后是40元", "40/(1-0.8)", [("text", 1, "40"), ("constant", None, "1"), ("text", 0, "80%")]),
        ("3小时是多少分钟", "3*60", [("text", 0, "3"), ("prompt", 0, "60")]),
    ],
)
def test_each_leaf_knows_where_it_came_from(inputs, text, expression, sources):
    reading, operators = inputs.read(text), inputs.config.operators
    encoded = inputs.encode(reading)
    tree = to_tree(to_choices(parse(expression), encoded, operators), encoded, reading, operators)
    assert [(leaf.origin, leaf.index, leaf.label or str(leaf.value)) for leaf in leaves(tree)] == sources
