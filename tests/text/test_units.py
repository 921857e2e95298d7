from fractions import Fraction

import pytest

from solver.text.units import convert, convertible_pair, unit_at, units_named


@pytest.mark.parametrize(
    ("source", "target", "size"),
    [
        ("km", "Metres", 1000),
        ("吨", "千克", 1000),
        ("ton", "lbs", 2000),
        ("ton", "kg", 1000),
        ("元", "分", 100),
        ("分", "秒", 60),
        ("h", "m", 60),
        ("m", "cm", 100),
        ("pound", "pence", 100),
        ("pound", "oz", 16),
        ("cup", "ounces", 8),
        ("gallon", "in³", 231),
        ("mile", "ft.", 5280),
        ("acre", "sq ft", 43560),
        ("公顷", "亩", 15),
        ("斤", "两", 10),
        ("公里", "里", 2),
        ("平方米", "cm2", 10_000),
        ("立方分米", "mL", 1000),
        ("euro", "cents", 100),
        ("世纪", "个月", 1200),
    ],
)
def test_sizes_are_exact_and_ambiguous_spellings_follow_the_other_unit(source, target, size):
    assert convert(Fraction(1), *convertible_pair(units_named(source), units_named(target))) == size


@pytest.mark.parametrize(("source", "target"), [("month", "days"), ("元", "dollars"), ("kg", "m")])
def test_units_without_a_fixed_ratio_do_not_convert(source, target):
    assert convertible_pair(units_named(source), units_named(target)) is None
    with pytest.raises(ValueError, match="do not convert"):
        convert(Fraction(1), units_named(source)[0], units_named(target)[0])


@pytest.mark.parametrize(
    ("text", "spelling"),
    [
        ("5 square feet of", "square feet"),
        ("5千米", "千米"),
        ("5m35cm", "m"),
        ("5 m2.", "m2"),
        ("5 mice", None),
    ],
)
def test_the_longest_whole_spelling_is_found(text, spelling):
    mention = unit_at(text, 1)
    assert (mention and text[mention.start : mention.end]) == spelling


def test_a_unit_is_shown_in_the_language_and_number():
    foot, area = units_named("ft")[0], units_named("平方厘米")[0]
    assert [foot.display("en", 1), foot.display("en", 2), foot.display("zh")] == ["foot", "feet", "英尺"]
    assert area.display("en") == "cm²"
