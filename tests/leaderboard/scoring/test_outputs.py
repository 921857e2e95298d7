import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leaderboard import read_output

CASES = list(
    map(json.loads, Path(__file__).with_name("outputs.jsonl").read_text(encoding="utf-8").splitlines())
)


@pytest.mark.parametrize("kind", dict.fromkeys(case["kind"] for case in CASES))
def test_each_kind_of_output_is_read_as_a_careful_marker_would(kind):
    """The outputs and their values are model-written."""
    wanted = {case["output"]: case["value"] for case in CASES if case["kind"] == kind}
    assert {output: read_output(output).answer for output in wanted} == {
        output: str(Fraction(value)) if value else "" for output, value in wanted.items()
    }


def test_importing_the_package_imports_none_of_the_reader():
    script = "import sys, leaderboard; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"solver", "pydantic"} & set(loaded.split())


@pytest.mark.parametrize(
    ("output", "answer"),
    [
        ("12", "12"),
        ("3 km", "3"),
        ("$1,200.50.", "2401/2"),
        ("-4", "-4"),
        ("a well-known 5", "5"),
        ("25%", "1/4"),
        ("(24 - 7) * 2", "34"),
        ("6 x 7", "42"),
        ("3 + 4 = 8", "8"),
        ("She had 5, then 9. So she has 14 apples.", "14"),
        ("The answer is 7, as 3 and 4 make it.", "7"),
        ("The answer is 3 + 4 = 7 pens for 2 boys", "7"),
        ("2 bags of 9 #### 18", "18"),
        (r"\boxed{\frac{3}{4}} of 8", "3/4"),
        ("答案是１２个，共3盒", "12"),
        ("(that is 5)", "5"),
        ("The answer is 18 (9 × 2).", "18"),
        ("答案是18（9×2）", "18"),
        ("Answer: 42 (6 rows of 7)", "42"),
        (r"\boxed{3 \times 4}", "12"),
        (r"\boxed{25\%}", "1/4"),
        (r"\boxed{1{,}200}", "1200"),
        ("3, 4, 5", "5"),
        ("8 * 7 +", ""),
        ("", ""),
        ("seven", "7"),
        ("1/0", ""),
        ("9^9^9", ""),
    ],
)
def test_an_output_is_read_as_its_final_number_or_expression(output, answer):
    assert read_output(output).answer == answer


def test_an_expression_is_kept_for_its_tree_and_a_bare_number_is_not():
    assert read_output("(24-7)*2").expression == "(24 − 7) × 2"
    assert read_output("34").expression == ""


PIECES = [
    *"0123456789 .,+-−*/^%()[]{}=x#:≈e\n答案是万٣²½",
    r"\boxed{",
    r"\frac",
    "answer is",
    " or ",
    "Check:",
    "<think>",
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_output_gives_an_exact_value_or_none(output):
    answer = read_output(output).answer
    assert answer == "" or str(Fraction(answer)) == answer
