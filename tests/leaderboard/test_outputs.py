from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leaderboard.scoring.outputs import read_output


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
        ("8 * 7 +", "56"),
        ("", ""),
        ("seven", ""),
        ("1/0", ""),
        ("9^9^9", ""),
    ],
)
def test_an_output_is_read_as_its_final_number_or_expression(output, answer):
    assert read_output(output).answer == answer


def test_an_expression_is_kept_for_its_tree_and_a_bare_number_is_not():
    assert read_output("(24-7)*2").expression == "(24 − 7) × 2"
    assert read_output("34").expression == ""


@given(st.text("0123456789 .,+-−*/^%()[]=x#答案是٣²½", max_size=60))
def test_any_output_gives_an_exact_value_or_none(output):
    answer = read_output(output).answer
    assert answer == "" or str(Fraction(answer)) == answer
