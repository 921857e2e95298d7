"""The phrases of quantities.jsonl, numbers.jsonl and forms.tsv are model-written and model-labelled."""

import json
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solver.text import FORMS, find_quantities, normalize


def lines(name):
    return Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()


ROWS = map(json.loads, lines("quantities.jsonl") + lines("numbers.jsonl"))
PHRASES = [(row["text"], row["values"]) for row in ROWS]
PHRASES += [
    (text, listed.split()) for text, _, listed in (line.partition("\t") for line in lines("forms.tsv"))
]


def values(text):
    return [quantity.value for quantity in find_quantities(text)]


@pytest.mark.parametrize(("text", "expected"), PHRASES)
def test_phrase_gives_its_values(text, expected):
    assert values(text) == [Fraction(value) for value in expected]


@pytest.mark.parametrize(
    ("text", "written", "form", "spelled"),
    [
        ("costs $1,200.", "1,200", "integer", False),
        ("长２．５米", "２．５", "decimal", False),
        ("用了(3/5)吨", "(3/5)", "fraction", False),
        ("Half of it", "Half", "fraction", True),
        ("rose 150 % today", "150 %", "percent", False),
        ("增产两成", "两成", "percent", True),
        ("打八折出售", "八折", "discount", True),
        ("twice as old", "twice", "multiple", True),
        ("three times as old", "three", "integer", True),
        ("是零下3度", "零下3", "integer", False),
        ("共1.5万人", "1.5万", "integer", False),
        ("\ufeffİ\u200b has 1\u200b2 pens", "1\u200b2", "integer", False),
    ],
)
def test_quantity_keeps_its_form_and_its_place_in_the_original(text, written, form, spelled):
    (quantity,) = find_quantities(text)
    assert (text[quantity.start : quantity.end], quantity.form, quantity.spelled) == (written, form, spelled)


def in_chinese(number):
    if number < 10:
        return "零一二三四五六七八九"[number]
    scales = ((10**8, "亿"), (10**4, "万"), (1000, "千"), (100, "百"), (10, "十"))
    scale, numeral = next(pair for pair in scales if number >= pair[0])
    times, rest = divmod(number, scale)
    tail = ("零" if rest * 10 < scale else "") + in_chinese(rest) if rest else ""
    return in_chinese(times) + numeral + tail


def in_english(number):
    for scale, word in ((10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= scale:
            times, rest = divmod(number, scale)
            tail = (" and " if rest < 100 else " ") + in_english(rest) if rest else ""
            return f"{in_english(times)} {word}{tail}"
    if number >= 20:
        tens = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"][
            number // 10 - 2
        ]
        return f"{tens}-{in_english(number % 10)}" if number % 10 else tens
    ones = "zero one two three four five six seven eight nine"
    teens = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
    return f"{ones} {teens}".split()[number]


# Zeros are where number words go wrong, so draw many.
WHOLE_NUMBERS = st.text("0000123456789", min_size=1, max_size=12).map(int).filter(bool)


@settings(max_examples=300)
@given(WHOLE_NUMBERS)
def test_whole_number_reads_the_same_in_every_spelling(number):
    spellings = [
        f"有{in_chinese(number)}元",
        f"He has {in_english(number)} pens",
        f"${number:,}.",
        f"共{number}个",
    ]
    assert [values(text) for text in spellings] == [[number]] * 4


@given(st.integers(1, 99), st.integers(1, 98), st.integers(1, 99))
def test_mixed_number_reads_the_same_in_every_spelling(whole, top, more):
    bottom = top + more
    in_numerals = f"{in_chinese(whole)}又{in_chinese(bottom)}分之{in_chinese(top)}"
    for text in (
        f"{whole} {top}/{bottom}",
        f"{whole}({top}/{bottom})",
        f"{whole}又{top}/{bottom}",
        in_numerals,
    ):
        assert values(f"长{text}米") == [whole + Fraction(top, bottom)]


PIECES = [
    *"零〇一二两三五十百千万亿半点折成又个块米负0125.,/() -%½²٣\n\u200b",
    *("分之", "百分之", "零下", "1,000"),
    *(
        f"{word} "
        for word in ("a", "one", "twenty", "hundred", "dozen", "and", "half", "thirds", "point", "minus")
    ),
]


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text())
def test_any_text_gives_ordered_places_that_do_not_overlap(text):
    done = 0
    for quantity in find_quantities(text):
        assert done <= quantity.start < quantity.end <= len(text)
        assert text[quantity.start : quantity.end] == quantity.text
        assert quantity.form in FORMS
        done = quantity.end


@pytest.mark.parametrize("huge", ["9" * 5000, "0." + "1" * 5000, "1" * 5000 + "万"])
def test_absurdly_long_number_is_no_quantity(huge):
    assert values(f"{huge} and 7") == [7]


def test_normalize_evens_out_widths_spaces_and_quotes():
    assert normalize("\ufeff Ｔｏｍ’s\u00a0１２\u200b％\r\n“pens”？") == 'Tom\'s 12% "pens"?'


@pytest.mark.parametrize("text", ["1½ cups", "5²", "120，150", "气温是−３．５℃"])
def test_normalize_changes_no_value(text):
    assert values(normalize(text)) == values(text) != []
