"""MathQA (Amini et al. 2019), adapted to arithmetic as in section 2.1 and Table 5 of Tan et al."""

import json
import re
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import islice

from solver.corpora.files import read_text
from solver.corpora.records import UNREADABLE, Row, value_of
from solver.corpora.targets.rounding import is_supported, rounded
from solver.corpora.twins.numerals import digits_value
from solver.expression import Number, Operation, Tree, is_right, parse, walk

PI = "3.1416"
MAX_NODES = 400  # a formula that reuses its steps can unfold into a huge tree
FUNCTIONS = {
    "add": "a + b",
    "subtract": "a - b",
    "multiply": "a * b",
    "divide": "a / b",
    "power": "a ^ b",
    "speed": "a / b",
    "negate": "0 - a",
    "negate_prob": "1 - a",
    "inverse": "1 / a",
    "sqrt": "a ^ 0.5",
    "stream_speed": "(a + b) / 2",
    "original_price_before_loss": "b * 100 / (100 - a)",
    "original_price_before_gain": "b * 100 / (100 + a)",
    "p_after_gain": "b * (100 + a) / 100",
    "square_area": "a ^ 2",
    "square_perimeter": "4 * a",
    "square_edge_by_area": "a ^ 0.5",
    "square_edge_by_perimeter": "a / 4",
    "rectangle_area": "a * b",
    "rectangle_perimeter": "2 * (a + b)",
    "diagonal": "(a ^ 2 + b ^ 2) ^ 0.5",
    "triangle_area": "a * b / 2",
    "triangle_perimeter": "a + b + c",
    "rhombus_area": "a * b / 2",
    "quadrilateral_area": "a * (b + c) / 2",
    "circle_area": f"{PI} * a ^ 2",
    "circumface": f"2 * {PI} * a",
    "volume_cube": "a ^ 3",
    "surface_cube": "6 * a ^ 2",
    "cube_edge_by_volume": "a ^ (1 / 3)",
    "volume_rectangular_prism": "a * b * c",
    "volume_cylinder": f"{PI} * a ^ 2 * b",
    "volume_cone": f"{PI} * a ^ 2 * b / 3",
    "volume_sphere": f"4 / 3 * {PI} * a ^ 3",
    "surface_sphere": f"4 * {PI} * a ^ 2",
}
WHOLE_NUMBER_FUNCTIONS = {  # the paper leaves these out, so only training takes them
    "floor": "floor(a)",
    "reminder": "a mod b",
    "gcd": "gcd(a, b)",
    "lcm": "lcm(a, b)",
}
_NUMBER = re.compile(r"\d[\d,]*\.?\d*|\.\d+")  # the data set's own rule: nK is the K-th match
_STEP = re.compile(r"(\w+)\(([^)]*)\)")


def file(split: str) -> str:
    return f"mathqa/{split}.json"


def read(split: str, powers: bool = False) -> Iterator[Row]:
    """The answer is the formula's value, because the options are rounded."""
    functions = FUNCTIONS | WHOLE_NUMBER_FUNCTIONS if split == "train" else FUNCTIONS
    for position, record in enumerate(json.loads(read_text(file(split)))):
        key, text = str(position), record["Problem"]
        steps = _STEP.findall(record["linear_formula"])
        if any(function not in functions for function, _ in steps):
            yield Row(key, text, flaw="function outside arithmetic")
            continue
        tree = _tree(steps, text)
        value = value_of(tree)
        if tree is None or value is None:
            yield Row(key, text, flaw=UNREADABLE)
        elif flaw := _option_flaw(record, value):
            yield Row(key, text, flaw=flaw)
        elif not is_supported(tree, text):
            yield Row(key, text, flaw="rounds where the text does not ask for it")
        elif not powers and any(isinstance(node, Operation) and node.operator == "^" for node in walk(tree)):
            yield Row(key, text, flaw="uses a power")
        else:
            yield Row(key, text, value, tree, kind=record.get("category", ""))


def _tree(steps: list[tuple[str, str]], text: str) -> Tree | None:
    known: dict[str, Tree] = {f"n{k}": Number(digits_value(n)) for k, n in enumerate(_NUMBER.findall(text))}
    try:
        for position, (function, listed) in enumerate(steps):
            arguments = [known.get(name) or _constant(name) for name in listed.replace(" ", "").split(",")]
            known[f"#{position}"] = _filled(_template(function), dict(zip("abc", arguments, strict=False)))
        tree = known[f"#{len(steps) - 1}"]
    except (KeyError, ValueError):
        return None
    return None if any(islice(walk(tree), MAX_NODES, None)) else tree


@cache
def _template(function: str) -> Tree:
    return parse(
        (FUNCTIONS | WHOLE_NUMBER_FUNCTIONS)[function],
        {name: Number(Fraction(0), label=name) for name in "abc"},
    )


def _filled(template: Tree, arguments: dict[str, Tree]) -> Tree:
    if isinstance(template, Number):
        return arguments[template.label] if template.label else template
    if template.operator == "floor":
        if (tree := rounded("floor", arguments["a"])) is None:
            raise ValueError("Only a quotient can be rounded.")
        return tree
    return Operation(template.operator, _filled(template.left, arguments), _filled(template.right, arguments))


def _constant(name: str) -> Number:
    return Number(digits_value(name.removeprefix("const_").replace("_", ".").replace("pi", PI)))


def _option_flaw(record: dict[str, str], value: Fraction) -> str:
    option = re.search(rf"\b{record['correct']} \) (.*?)(?:, '?[a-e] \) |$)", record["options"])
    if option and re.search(r"\d *[/:] *\d", option[1]):
        return "option is a fraction or a ratio"
    number = re.search(rf"(^- ?)?({_NUMBER.pattern})", option[1]) if option else None
    if number is None:
        return "option is not a number"
    gold = digits_value(number[2]) * (-1 if number[1] else 1)
    places = len(number[2].partition(".")[2])
    return "" if is_right(round(value, places), gold) else "formula misses the correct option"
