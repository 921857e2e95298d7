"""Expressions made from programs, equations, wording and bare answers."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from solver.corpora import fit_expression
from solver.corpora.records import checked_row
from solver.corpora.targets.dimensions import has_asked_unit
from solver.corpora.targets.linear import solve_linear
from solver.corpora.targets.plausibility import asks_for_several, vetted
from solver.corpora.targets.programs import program_tree
from solver.corpora.targets.rounding import relabelled
from solver.corpora.targets.search import expressions_for
from solver.expression import OPERATORS, canonical, evaluate, leaves, parse, walk
from solver.text import find_quantities


def fractions(text):
    return [Fraction(number) for number in text.split()]


@pytest.mark.parametrize(
    ("body", "tree"),
    [
        ("c = a * b  # all\nc -= 2\nreturn c", "30 * 4 - 2"),
        ("return a // b", "floor(30 / 4)"),
        ("return a // 5", "30 / 5"),
        ("return int(a / b)", "floor(30 / 4)"),
        ("import math\nreturn math.ceil(a / b)", "ceil(30 / 4)"),
        ("return (a + b - 1) // b", "ceil(30 / 4)"),
        ("return -(-a // b)", "ceil(30 / 4)"),
        ("return a % b", "30 mod 4"),
        ("return math.lcm(a, b, 7)", "lcm(30, 4, 7)"),
        ("return round(abs(b - a) * 0.1, 2)", "(30 - 4) * 0.1"),
        ("return round(a / b)", None),
        ("return max(a, b)", None),
        ("return missing", None),
        ("if a > b:\n    a = 1\nreturn a", None),
        ("if a > b: a = 1\nreturn a", None),
        ("a = a * a\n" * 50 + "return a", None),
    ],
    ids=range(16),
)
def test_a_plain_program_becomes_a_tree(body, tree):
    source = f'Here:\n```python\ndef f() -> int:\n"""\nIt\'s a story.\n"""\n    a = 30\nb = 4\n{body}\n```'
    assert program_tree(source) == (tree and parse(tree))


def test_a_program_is_never_run(tmp_path):
    assert program_tree(f"def f():\n    a = open({str(tmp_path / 'ran')!r}, 'w')\n    return 1") is None
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("equation", "solved"),
    [
        ("x = 3 * 4", "3 * 4"),
        ("5 * x + 3 = 7 * x - 5", "(3 + 5) / (7 - 5)"),
        ("2 * x + 6 + x = 36", "(36 - 6) / (2 + 1)"),
        ("35 * x = 40 * (x - 0.5)", "40 * 0.5 / (40 - 35)"),
        ("x - 0.2 * x = 16 + 0", "16 / (1 - 0.2)"),
        ("30 / x - 20 / x = 2", "(30 - 20) / 2"),
        ("6 / (x + 2) = 4 / x", "4 * 2 / (6 - 4)"),
        ("3 * x + 9 * x = 50 + 9 * x", "50 / 3"),
        ("2 * x + 9 = x", None),
        ("x * (x + 1) = 6", None),
        ("x + 1 = x + 1", None),
        ("x + y = 4 ; x - y = 2", None),
    ],
)
def test_a_linear_equation_is_solved_over_its_own_numbers(equation, solved):
    assert solve_linear(equation) == (solved and parse(solved))


@given(st.lists(st.integers(1, 30), min_size=5, max_size=5))
def test_a_solution_satisfies_its_equation_without_a_negative_step(numbers):
    a, b, c, d, e = numbers
    root = Fraction(e + a * b, a + c - d) if a + c != d else 0
    tree = solve_linear(f"{a} * (x - {b}) + {c} * x = {d} * x + {e}")
    assert (tree is not None) == (root > 0)
    if tree:
        assert evaluate(tree) == root
        assert all(evaluate(node) > 0 for node in walk(tree))


@pytest.mark.parametrize(
    ("text", "equation", "answer", "result"),
    [
        ("每箱装4瓶，30瓶最多装满几箱？", "30 / 4", 7, "floor(30 / 4)"),
        ("每箱装4瓶，30瓶至少需要几箱？", "8", 8, "ceil(30 / 4)"),
        ("有35瓶，喝了5瓶，每箱装4瓶，还剩几瓶？", "(35 - 5) / 4", 2, "(35 - 5) mod 4"),
        ("Cut 12 m and 18 m into equal pieces. How long is the longest?", "6", 6, "gcd(12, 18)"),
        ("每4个或6个一数都剩3个，至少有几个？", "2 * 2 * 3 + 3", 15, "lcm(4, 6) + 3"),
        ("每4个或9个一数都剩1个，至少有几个？", "2 * 2 * 3 * 3 + 1", 37, "lcm(4, 9) + 1"),
        ("Ann is 12 and Bo is 18. How much older is Bo?", "6", 6, "6"),
        ("每4个装一盒，共30个，最多能装几盒？", None, 7, None),
        ("30和4的故事。是几？", "30 / 4", 7, None),
    ],
    ids=range(9),
)
def test_a_row_is_relabelled_only_with_supporting_wording(text, equation, answer, result):
    row = relabelled(checked_row("1", text, Fraction(answer), equation and parse(equation)))
    assert row.expression == (result and parse(result))
    assert bool(row.flaw) == (result is None)


@pytest.mark.parametrize(
    ("text", "written", "fitted"),
    [
        ("15万元和4万元", "floor(15 / 4)", "floor(150000 / 40000)"),
        ("15万元和4万元", "15 mod 4", "(150000 mod 40000) / 10000"),
        ("90 and 40%", "ceil(90 / 40)", "ceil(90 / (40% * 100))"),
        ("12万和18万", "gcd(12, 18)", "gcd(120000 / 10000, 180000 / 10000)"),
    ],
)
def test_rounding_takes_both_operands_at_one_scale(text, written, fitted):
    assert fit_expression(parse(written), find_quantities(text), fractions("1 100 10000")) == parse(fitted)


@pytest.mark.parametrize(
    ("text", "tree", "flaw"),
    [
        ("A $40 hat is 25% off. How much is it?", "40 * 0.75", ""),
        ("I read 5 pages a day for a week. How many pages?", "5 * 7", ""),
        ("I read 5 pages a day. How many pages?", "5 * 9", "uses a number that the text lacks"),
        ("I have 5 and lose 8. How many are left?", "5 - 8", "a step is negative or zero"),
        ("2 share 7 cats. How many cats each?", "7 / 2", "a fraction for a count"),
        ("2 share 7 liters. How many liters each?", "7 / 2", ""),
        ("2 share $7. What is a share?", "7 // 2", "rounds where the text does not ask for it"),
        ("7 in 2 bags. How many each, and how many are left?", "7 // 2", "asks for several answers"),
    ],
    ids=range(8),
)
def test_an_implausible_solution_is_a_flaw(text, tree, flaw):
    assert vetted(checked_row("1", text, evaluate(parse(tree)), parse(tree))).flaw == flaw


@pytest.mark.parametrize(
    ("text", "several"),
    [
        ("鸡和兔各有多少只？", True),
        ("长是多少？宽是多少？", True),
        ("甲是乙的几分之几？", False),
        ("共多少只？", False),
    ],
    ids=range(4),
)
def test_a_chinese_question_for_several_answers_is_told(text, several):
    assert asks_for_several(text) == several


@pytest.mark.parametrize(
    ("question", "tree", "fits"),
    [("共多少元？", "6 * 3", True), ("共多少元？", "6 + 3", False), ("共多少千克？", "6 * 3", False)],
    ids=range(3),
)
def test_an_expression_must_have_the_asked_unit(question, tree, fits):
    assert has_asked_unit(parse(tree), f"梨每千克6元，买了3千克，{question}") == fits


@pytest.mark.parametrize(
    ("answer", "numbers", "constants", "operators", "trees"),
    [
        (24, "17 11 4", "", "+-*/", ["17 + 11 - 4", "(17 - 11) * 4"]),
        (4, "2 2", "", "+-*/", ["2 + 2", "2 * 2"]),
        (9, "3", "", "+-*/", []),
        (180, "3", "60", "+-*/", ["3 * 60"]),
        (8, "30 4", "", OPERATORS, ["ceil(30 / 4)"]),
        (7, "35 5", "", OPERATORS, ["35 / 5"]),
        (60, "4 6 10", "", ["lcm"], ["lcm(4, 6, 10)"]),
        (-3, "4 7", "", "+-", ["4 - 7"]),
        (5, "", "2 3", "+", []),
    ],
)
def test_the_search_finds_each_explanation_once(answer, numbers, constants, operators, trees):
    found = expressions_for(Fraction(answer), fractions(numbers), fractions(constants), list(operators), 5)

    def meaning(tree):
        """Rearrangements of a sum mean the same."""
        if not {node.operator for node in walk(tree) if hasattr(node, "operator")} <= set("+-"):
            return canonical(tree)
        return sorted(leaf.value for leaf in leaves(tree))

    assert sorted(map(str, map(meaning, found))) == sorted(str(meaning(parse(tree))) for tree in trees)
    assert all(evaluate(tree) == answer for tree in found)


def test_the_search_gives_the_shortest_first_and_ends_on_many_numbers():
    numbers = [Fraction(n) for n in range(11, 400, 7)]
    found = expressions_for(Fraction(29), numbers, fractions("1 2 100"), OPERATORS, 40)
    sizes = [len(leaves(tree)) for tree in found]
    assert len(set(map(canonical, found))) == 40
    assert sizes == sorted(sizes)
    assert expressions_for(Fraction(10**30 + 7), numbers, fractions("1 2 100"), OPERATORS, 1) == []
