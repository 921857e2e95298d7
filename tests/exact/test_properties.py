import operator
import random
import subprocess
import sys
from contextlib import suppress
from fractions import Fraction

from solver.errors import RefusedProblem
from solver.exact import solve_exactly
from solver.exact.words import lexicon
from solver.expression import evaluate

SIGNS = {
    operator.add: ("+", " + ", " plus ", "加"),
    operator.sub: ("-", " − ", " minus ", "减去"),
    operator.mul: ("×", "*", " x ", " times ", "乘"),
    operator.truediv: ("÷", " / ", " divided by ", "除以"),
}


def number(rng):
    a, b = rng.randint(1, 99), rng.randint(2, 12)
    return rng.choice(
        [
            (str(a), Fraction(a)),
            (f"{a}.{b}", Fraction(f"{a}.{b}")),
            (f"{a}/{b}", Fraction(a, b)),
            (f"{a} 1/{b}", a + Fraction(1, b)),
            (f"{a}%", Fraction(a, 100)),
            (f"(-{a})", Fraction(-a)),
        ]
    )


def calculation(rng, depth):
    """A text with only the brackets that it needs, its value, and how tightly it binds."""
    if not depth or rng.random() < 0.2:
        return *number(rng), 3
    function = rng.choice(list(SIGNS))
    binds = 1 if function in (operator.add, operator.sub) else 2
    (left, a, left_binds), (right, b, right_binds) = calculation(rng, depth - 1), calculation(rng, depth - 1)
    if not b:
        return left, a, left_binds
    left, right = f"[{left}]" if left_binds < binds else left, f"({right})" if right_binds <= binds else right
    return left + rng.choice(SIGNS[function]) + right, function(a, b), binds


def answer(text):
    exact = solve_exactly(text)
    assert exact and len(exact.parts) == 1, text
    return evaluate(exact.parts[0].tree)


def test_random_calculations_agree_with_fractions():
    rng = random.Random(1)
    for _ in range(300):
        text, value, binds = calculation(rng, 3)
        if binds < 3:
            text = rng.choice(["{}", "{}=", "What is {}?", "计算：{}=( )"]).format(text)
            assert answer(text) == value, text


def test_random_equations_agree_with_fractions():
    rng = random.Random(2)
    for _ in range(80):
        (a, p), (b, q), (c, r), (d, s) = (number(rng) for _ in range(4))
        x = rng.choice("xyn□○")
        if p != r:
            assert answer(f"{a}×{x}+{b}={c}×{x}-{d}") == (-s - q) / (p - r)
            assert answer(f"{a}×({x}-{b})={c}×{x}") == p * q / (p - r)
        assert answer(f"{a}÷({x}+{b})={c}") == p / r - q
        assert answer(f"({x}-{a})÷{b}+{c}={d}") == (s - r) * q + p
        assert answer(f"{a}:{x}={b}:{c}") == p * r / q


def test_any_jumble_of_known_words_is_answered_refused_or_left_alone():
    rng = random.Random(3)
    words = list(lexicon())
    common = [
        "0",
        "3",
        "12",
        "2.5",
        "3/4",
        "5%",
        "x",
        "m",
        "米",
        "分",
        "=",
        "+",
        "÷",
        "(",
        ")",
        "( )",
        "的",
        "\n",
    ]
    answered = 0
    for _ in range(1000):
        text = rng.choice(["", " "]).join(rng.choice(rng.choice([words, common, common])) for _ in range(5))
        with suppress(RefusedProblem):
            if exact := solve_exactly(text):
                answered += 1
                assert all(isinstance(evaluate(part.tree), Fraction) for part in exact.parts), text
    assert answered


def test_a_story_loads_no_grammar():
    program = (
        "import sys; from solver.exact import solve_exactly;"
        "assert solve_exactly('Tom has 3 pens and buys 4. How many has he?') is None;"
        "assert 'solver.exact.grammar' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
