from fractions import Fraction

import pytest

from solver.errors import FileError
from solver.tables import read_answer
from solver.tables.answers import find_decimal_mark

FORMS = {
    "7/2": ["3.5", "7/2", "3 1/2", "3½", "3又1/2", "３．５", "3.50 m", "x = 3.5", "(7/2)", "[3.5]", "≈3.5"],
    "17/20": ["85%", "85 %", "85％", ".85", "百分之八十五", "8.5e-1"],
    "12": [
        "12个",
        "12（个）",
        "十二",
        "twelve",
        "12 apples",
        "12.",
        "12m²",
        "12 cm2",
        "12平方米",
        "5+7=12(个)",
        "一盒有12个",
    ],
    "1200": ["1,200", "$1,200.00", "¥1200", "1200元", "1 200", "1.2E+03", "1200千克"],
    "-4": ["-4", "−4", "-$4", "-4°C"],
    "0": ["0"],
}


@pytest.mark.parametrize(("text", "value"), [(text, value) for value in FORMS for text in FORMS[value]])
def test_an_answer_as_people_write_it(text, value):
    assert read_answer(text) == Fraction(value)


@pytest.mark.parametrize("text", ["2026-01-02", "1/2/2026", "2026/1/2 0:00", "2-Jan", "Mar-04", "1月2日"])
def test_a_fraction_turned_into_a_date_is_flagged(text):
    with pytest.raises(FileError, match="is a date"):
        read_answer(text)


@pytest.mark.parametrize(
    "text",
    ["", "n/a", "#DIV/0!", "1/0", "3 and 5", "3小时20分", "3:4", "3-4", "4π", "1e999999", "9" * 5000],
    ids=lambda text: text[:10],
)
def test_anything_but_one_number_is_flagged(text):
    with pytest.raises(FileError, match="not one number"):
        read_answer(text)


@pytest.mark.parametrize(
    ("answers", "delimiter", "values"),
    [
        (["1,200", "7"], ",", ["1200", "7"]),
        (["1,200", "3.5"], ";", ["1200", "3.5"]),
        (
            ["1,200", "3,5", "1.750", "0,125", "1.234,5 m", "12,5%"],
            ";",
            ["1.2", "3.5", "1750", "0.125", "1234.5", "0.125"],
        ),
    ],
)
def test_the_column_settles_what_a_comma_means(answers, delimiter, values):
    mark = find_decimal_mark(answers, delimiter)
    assert [read_answer(answer, mark) for answer in answers] == [Fraction(value) for value in values]


@pytest.mark.parametrize(
    ("answers", "delimiter"), [(["1,200", "7"], ";"), (["1.200"], ";"), (["3,5", "2.5"], ",")]
)
def test_a_comma_that_nothing_settles_is_not_guessed(answers, delimiter):
    with pytest.raises(FileError, match="two ways") as refusal:
        read_answer(answers[0], find_decimal_mark(answers, delimiter))
    assert refusal.value.option == "decimal_mark"
