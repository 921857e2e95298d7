"""From the beam's trees to distinct answers with probabilities.

`choose_by="tree"` keeps the beam's order and probabilities, as the papers do. `choose_by="answer"` adds
up the trees that give one value, then scores each answer by a weighted sum of the cues below. A softmax
over those scores and a fixed zero for "none of them" gives the confidence. Training fits the weights on
dev problems, so one small model both picks the answer and calibrates it.
"""

import math
import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

from solver.errors import ExpressionError
from solver.expression import Operation, Tree, decimal_places, evaluate, evaluate_flagged, leaves, walk
from solver.solution import Candidate
from solver.text import Reading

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


class Answer(NamedTuple):
    """A distinct value, with its likeliest tree."""

    tree: Tree
    value: Fraction
    approximate: bool
    tree_probability: float
    probability: float  # of all its trees


def distinct_answers(trees: Iterable[tuple[Tree, float]]) -> list[Answer]:
    """`trees` come best first, with their probabilities. A tree without a value is ruled out."""
    answers: dict[Fraction, Answer] = {}
    for tree, probability in trees:
        try:
            value, approximate = evaluate_flagged(tree)
        except ExpressionError:
            continue
        answer = answers.get(value, Answer(tree, value, approximate, probability, 0.0))
        answers[value] = answer._replace(probability=answer.probability + probability)
    return list(answers.values())


def cues(answer: Answer, reading: Reading) -> dict[str, float]:
    steps = [evaluate(node) for node in walk(answer.tree) if isinstance(node, Operation)][1:]
    picked = [leaf.index for leaf in leaves(answer.tree) if leaf.origin == "text"]
    unused = sum(n not in picked and not q.spelled for n, q in enumerate(reading.quantities))
    asks_share = bool(_ASKS_SHARE.search(reading.text))
    all_whole = all(quantity.value.denominator == 1 for quantity in reading.quantities)
    has_fraction = any(quantity.form == "fraction" for quantity in reading.quantities)
    broken = answer.value.denominator != 1 and not asks_share
    return {
        "bias": 1.0,
        "log_probability": math.log(max(answer.probability, 1e-30)),
        "log_doubt": math.log(max(1 - answer.probability, 1e-4)),
        "negative": answer.value < 0 and all(quantity.value >= 0 for quantity in reading.quantities),
        "zero": answer.value == 0,
        "broken_count": broken and bool(_ASKS_COUNT.search(reading.text)),
        "broken_from_whole": broken and all_whole,
        "endless": broken and not has_fraction and decimal_places(answer.value) is None,
        "endless_and_large": broken and abs(answer.value) > 2 and decimal_places(answer.value) is None,
        "negative_step": any(step < 0 for step in steps),
        "broken_step": all_whole and any(step.denominator != 1 for step in steps),
        "exact_division": not broken and not asks_share and _divides(answer.tree),
        "some_unused": unused > 0,
        "more_unused": min(max(unused - 1, 0), 3),
        "reused": min(len(picked) - len(set(picked)), 3),
        "bare_number": not isinstance(answer.tree, Operation),
        "log_steps": math.log1p(len(steps)),
        "log_length": math.log(len(reading.text.encode()) / 150),
    }


def _divides(tree: Tree) -> bool:
    return any(isinstance(node, Operation) and node.operator == "/" for node in walk(tree))


def rank(
    answers: list[Answer], reading: Reading, choose_by: str, weights: Mapping[str, float]
) -> list[Candidate]:
    if choose_by == "tree":
        confidences = [answer.tree_probability for answer in answers]
    elif not weights:
        confidences = [answer.probability for answer in answers]
    else:
        scores = [
            sum(weights.get(name, 0.0) * cue for name, cue in cues(answer, reading).items())
            for answer in answers
        ]
        top = max([0.0, *scores])
        total = math.exp(-top) + sum(math.exp(score - top) for score in scores)
        confidences = [math.exp(score - top) / total for score in scores]
    ranked = sorted(zip(confidences, answers, strict=True), key=lambda pair: -pair[0])
    return [
        Candidate(answer.tree, answer.value, round(min(confidence, 1.0), 4), answer.approximate)
        for confidence, answer in ranked
    ]
