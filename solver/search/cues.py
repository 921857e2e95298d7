"""Signs that an answer is right or wrong, as numbers for `ranking` to weigh.

Checkpoints store their weights under these names, so a cue keeps its name and its meaning. A new one may be
added: a checkpoint without a weight for it ignores it.
"""

import math
import re
from collections.abc import Sequence
from fractions import Fraction

from solver.expression import Number, Operation, Tree, decimal_places, evaluate, leaves, walk
from solver.search.answers import Answer
from solver.text import Reading

Cues = dict[str, float]

# The step decoder sees its own values, and in cross-validation on dev the other cues added nothing to it.
STEP_CUES = (
    *("bias", "probability", "log_probability", "log_beyond_beam", "some_unused"),
    *("negative", "broken_count", "log_luck", "bare_number", "constants", "multiplies_like_units"),
)

_MEASURES = (
    "(?:kilo|centi|milli|deci)?(?:met(?:er|re)|gram|lit(?:er|re))s|miles|feet|inches|yards|pounds|ounces|tons"
    "|gallons|cups|hours|minutes|seconds|days|years|dollars|yuan|square|cubic|times|percent|[kcm]?[mgl]"
)
_ASKS_COUNT = re.compile(
    rf"how many (?!(?:more |fewer |total )?(?:{_MEASURES})\b)"
    r"|(?:多少|几)[个人名只本棵辆张支枝朵条头匹台件箱盒袋包块页道颗粒双套瓶位间排组次把根盆筐枚份](?!小时)",
    re.IGNORECASE,
)
_ASKS_SHARE = re.compile(
    r"分之几|率|几折|几成|比是|fraction|percent|%\s*\?|ratio|probability|what part", re.IGNORECASE
)
_UNIT = re.compile(
    r"[\s)）]*([a-z]+?(?=s?\b)|(?:[千厘毫分公小]|[平立]方[千厘分]?)?[\u3400-\u9fff])", re.IGNORECASE
)


def describe(answers: Sequence[Answer], reading: Reading) -> list[Cues]:
    """The same cues, in the same order, for each answer."""
    shared = {
        "bias": 1.0,
        "log_length": math.log(len(reading.text.encode()) / 150),
        "log_beyond_beam": _log_rest(sum(answer.probability for answer in answers)),
    }
    asks_share = bool(_ASKS_SHARE.search(reading.text))
    asks_count = bool(_ASKS_COUNT.search(reading.text))
    found = (_UNIT.match(reading.text, quantity.end) for quantity in reading.quantities)
    units = [unit[1].lower() if unit else "" for unit in found]
    return [
        shared
        | _of_probability(answer.probability)
        | _of_values(answer, reading, asks_share, asks_count)
        | _of_numbers_used(answer.tree, reading)
        | _of_units(answer.tree, units)
        for answer in answers
    ]


def _of_probability(probability: float) -> Cues:
    return {
        "probability": probability,
        "log_probability": math.log(max(probability, 1e-30)),
        "log_doubt": _log_rest(probability),
    }


def _of_values(answer: Answer, reading: Reading, asks_share: bool, asks_count: bool) -> Cues:
    """A value is broken if it is not whole, and endless if its decimals never end."""
    operations = _operations(answer.tree)
    steps = [evaluate(node) for node in operations[1:]]
    divisions = [(evaluate(node.left), evaluate(node.right)) for node in operations if node.operator == "/"]
    all_whole = all(_is_whole(quantity.value) for quantity in reading.quantities)
    has_fraction = any(quantity.form == "fraction" for quantity in reading.quantities)
    broken = not _is_whole(answer.value) and not asks_share
    endless = broken and decimal_places(answer.value) is None
    used = [leaf.value for leaf in leaves(answer.tree) if leaf.origin == "text"]
    return {
        "negative": answer.value < 0 and all(quantity.value >= 0 for quantity in reading.quantities),
        "zero": answer.value == 0,
        "broken_count": broken and asks_count,
        "broken_from_whole": broken and all_whole,
        "whole_from_broken": _is_whole(answer.value) and not all(map(_is_whole, used)),
        "endless": endless and not has_fraction,
        "endless_and_large": endless and abs(answer.value) > 2,
        "negative_step": any(step < 0 for step in steps),
        "broken_step": all_whole and not all(map(_is_whole, steps)),
        "exact_division": not broken and not asks_share and bool(divisions),
        "log_luck": min(sum(_log_luck(*division) for division in divisions), 6.0),
        "bare_number": not operations,
        "log_steps": math.log1p(len(steps)),
    }


def _log_luck(dividend: Fraction, divisor: Fraction) -> float:
    """A division by n comes out whole by chance once in n, so one that does was probably meant."""
    lucky = dividend != divisor and _is_whole(dividend / divisor)
    return math.log(abs(divisor.numerator)) if lucky else 0.0


def _of_numbers_used(tree: Tree, reading: Reading) -> Cues:
    numbers = leaves(tree)
    picked = [leaf.index for leaf in numbers if leaf.origin == "text"]
    used = {leaf.value for leaf in numbers if leaf.origin == "text"}
    unused = [q.value for n, q in enumerate(reading.quantities) if n not in picked and not q.spelled]
    return {
        "some_unused": bool(unused),
        "more_unused": min(max(len(unused) - 1, 0), 3),
        "unused_repeats_used": not used.isdisjoint(unused),
        "reused": min(len(picked) - len(set(picked)), 3),
        "constants": min(sum(leaf.origin == "constant" and leaf.value != 1 for leaf in numbers), 3),
    }


def _of_units(tree: Tree, units: Sequence[str]) -> Cues:
    """The word after a number stands for its unit. Only operations on two of the text's numbers count."""

    def unit(node: Tree) -> str:
        if isinstance(node, Number) and node.origin == "text" and node.index is not None:
            return units[node.index]
        return ""

    pairs = [(node.operator, unit(node.left), unit(node.right)) for node in _operations(tree)]
    alike = {(operator, left == right) for operator, left, right in pairs if left and right}
    return {
        "multiplies_like_units": ("*", True) in alike,
        "adds_unlike_units": ("+", False) in alike or ("-", False) in alike,
    }


def _operations(tree: Tree) -> list[Operation]:
    return [node for node in walk(tree) if isinstance(node, Operation)]


def _is_whole(value: Fraction) -> bool:
    return value.denominator == 1


def _log_rest(probability: float) -> float:
    return math.log(max(1 - probability, 1e-4))
