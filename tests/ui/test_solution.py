import json

import pytest

from tests.ui.solutions import solution

PRINTER = "In room 12 a printer prints eighteen pages per minute. How many pages does it print in 2 hours?"


@pytest.mark.parametrize(
    ("text", "expression", "equations"),
    [
        ("50, 4, 6", "n0-n1*n2", ["4 × 6 = 24", "50 − 24 = 26"]),
        ("3, 4", "(n0+n1)*(n0+n1)", ["3 + 4 = 7", "7 × 7 = 49"]),
        ("50 less 20%", "n0*(1-n1)", ["1 − 20% = 80%", "50 × 80% = 40"]),
        ("6 over 1/4", "n0/(1-n1)", ["1 − 1/4 = 3/4", "6 ÷ (3/4) = 8"]),
        ("9, 3, 5", "n0-(n1-n2)", ["3 − 5 = -2", "9 − (-2) = 11"]),
        ("2, 3", "n0^0.5*n1", ["2^0.5 ≈ 1.4142", "1.4142 × 3 ≈ 4.2426"]),
        ("just 7", "n0", []),
    ],
)
def test_steps_follow_the_working_order(text, expression, equations):
    assert [step.equation for step in solution(text, expression).steps] == equations


def test_steps_are_worded_in_both_languages():
    steps = solution("9, 5, 8", "(n0-n1)^2/n2").steps
    assert [step.en for step in steps] == ["Subtract 5 from 9", "Square 4", "Divide 16 by 8"]
    assert [step.zh for step in steps] == ["用 9 减去 5", "求 4 的平方", "用 16 除以 8"]


def test_each_number_says_where_it_came_from():
    described = solution(PRINTER, "n1*n2*p60*1").to_dict()
    pages, hours, minutes, one = described["sources"]
    assert (pages["value"], PRINTER[pages["start"] : pages["end"]]) == ("18", "eighteen")
    assert (hours["origin"], minutes["origin"], one["origin"]) == ("text", "prompt", "constant")
    assert "60" in minutes["en"]
    assert "60" in minutes["zh"]
    assert described["unused"] == [{"value": "12", "text": "12", "start": 8, "end": 10}]


def test_the_dictionary_is_plain_json_with_exact_values():
    solved = solution("Share 7 pies among 2 tables.", "n0/n1", alternatives=[("n0*n1", 0.05)])
    described = solved.to_dict()
    assert json.loads(json.dumps(described)) == described
    assert (described["answer"], described["value"], described["display"]) == ("7/2", 3.5, "3.5")
    assert described["tree"] == {
        "operator": "/",
        "value": "7/2",
        "left": {"label": "7", "value": "7", "origin": "text"},
        "right": {"label": "2", "value": "2", "origin": "text"},
    }
    (alternative,) = described["alternatives"]
    assert (alternative["answer"], alternative["expression"]) == ("14", "7 × 2")


def test_warnings_come_in_both_languages():
    solved = solution("Juan tiene 5 manzanas y compra 3 más. ¿Cuántas tiene?", "n0+n1")
    (warning,) = solved.to_dict()["warnings"]
    assert warning.keys() == {"code", "en", "zh"}
