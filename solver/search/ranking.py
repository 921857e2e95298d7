"""From the beam's answers to candidates with confidences, best first.

`choose_by="tree"` keeps the beam's order and probabilities, as the papers do. `choose_by="answer"` adds
up the trees that give one value, then scores each answer by a weighted sum of its cues. A softmax over
those scores and a fixed zero for "none of them" gives the confidence. Training fits the weights on dev
problems, so one small model both picks the answer and calibrates it.
"""

import math
from collections.abc import Mapping

from solver.search.answers import Answer
from solver.search.cues import describe
from solver.solution import Candidate
from solver.text import Reading


def rank(
    answers: list[Answer], reading: Reading, choose_by: str, weights: Mapping[str, float]
) -> list[Candidate]:
    if choose_by == "tree":
        confidences = [answer.tree_probability for answer in answers]
    elif not weights:
        confidences = [answer.probability for answer in answers]
    else:
        scores = [
            sum(weights.get(name, 0.0) * cue for name, cue in cues.items())
            for cues in describe(answers, reading)
        ]
        top = max([0.0, *scores])
        total = math.exp(-top) + sum(math.exp(score - top) for score in scores)
        confidences = [math.exp(score - top) / total for score in scores]
    ranked = sorted(zip(confidences, answers, strict=True), key=lambda pair: -pair[0])
    return [
        Candidate(answer.tree, answer.value, round(min(confidence, 1.0), 4), answer.approximate)
        for confidence, answer in ranked
    ]
