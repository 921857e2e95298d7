import pytest

from solver.errors import RefusedProblem
from solver.text import MAX_CHARACTERS, MAX_QUANTITIES, detect_language, read_problem


def warnings(text):
    return [warning.code for warning in read_problem(text).warnings]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (None, "not_text"),
        (b"3 pens", "not_text"),
        ("", "empty"),
        (" \n\u3000\u200b", "empty"),
        ("How many pens are left?", "no_number"),
        ("一共有多少千克？", "no_number"),
        ("5" + "x" * MAX_CHARACTERS, "too_long"),
        ("add " + "7 + " * (MAX_QUANTITIES + 1), "too_many_quantities"),
        ("add 5 and " + "9" * 101, "number_too_long"),
        ("add 5 and 0." + "９" * 99, "number_too_long"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_bad_input_is_refused_in_both_languages(text, code):
    with pytest.raises(RefusedProblem) as refusal:
        read_problem(text)
    message = refusal.value.message
    assert (message.code, detect_language(message.en), detect_language(message.zh)) == (code, "en", "zh")


def test_text_at_the_limits_is_read_whole():
    text = (f"add {'9' * 100}" + " + 7" * (MAX_QUANTITIES - 1)).rjust(MAX_CHARACTERS)
    reading = read_problem(text)
    assert reading.text == text
    assert len(reading.quantities) == MAX_QUANTITIES
    assert reading.quantities[-1].end == MAX_CHARACTERS


@pytest.mark.parametrize(
    ("text", "language"),
    [("Tom有5个apple，吃了2个", "zh"), ("小明 has 5 pens and buys 2 more", "en"), ("5+2", "en")],
)
def test_language_is_that_of_most_of_the_text(text, language):
    assert read_problem(text).language == language


@pytest.mark.parametrize(
    "text",
    [
        "Juan tiene 5 manzanas y compra 3 más. ¿Cuántas tiene?",
        "Marie a 5 pommes. Elle en mange 2. Combien en reste-t-il ?",
        "Tom hat 5 Äpfel und kauft 3. Wie viele hat er?",
        "りんごが5個あります。3個食べると何個残りますか。",
        "사과가 5개 있습니다. 3개를 먹으면 몇 개가 남습니까?",
        "У Маши 5 яблок. Она съела 2. Сколько осталось?",
    ],
)
def test_another_language_gets_a_warning(text):
    assert warnings(text) == ["other_language"]


@pytest.mark.parametrize(
    "text",
    [
        "3 pens, $2 each. Total?",
        "José buys 3 piñatas, café 2",
        "r = 5, θ = 30°, π = 3.14. Arc?",
    ],
)
def test_ordinary_problem_gets_no_warning(text):
    assert warnings(text) == []
