"""Answer accuracy, as an `evaluate` metric."""

from fractions import Fraction
from typing import Any

import datasets
import evaluate
from scipy.stats import binomtest

from leaderboard.entry import Score
from solver.errors import ExpressionError
from solver.expression import evaluate as value_of
from solver.expression import is_right, parse


def score_of(marks: list[bool]) -> Score:
    interval = binomtest(sum(marks), len(marks)).proportion_ci(0.95, method="wilson")
    return Score(
        sum(marks), len(marks), round(100 * float(interval.low), 3), round(100 * float(interval.high), 3)
    )


class AnswerAccuracy(evaluate.Metric):
    """The share of answers within 1e-4 of the gold answer, relative to it where it is above 1."""

    def _info(self) -> evaluate.MetricInfo:
        return evaluate.MetricInfo(
            description=self.__doc__ or "",
            citation="",
            inputs_description=(
                "predictions: numbers or expressions, as text; an empty or unreadable one is wrong.\n"
                "references: the gold answers, as text.\n"
                "Returns accuracy and its 95% interval (low, high) in percent, correct, total, and each mark."
            ),
            features=datasets.Features(
                {"predictions": datasets.Value("string"), "references": datasets.Value("string")}
            ),
        )

    def _compute(self, predictions: list[str], references: list[str]) -> dict[str, Any]:
        marks = [
            _mark(text, value_of(parse(gold))) for text, gold in zip(predictions, references, strict=True)
        ]
        score = score_of(marks)
        return {"accuracy": score.percent, **vars(score), "marks": marks}


def _mark(prediction: str, gold: Fraction) -> bool:
    try:
        return is_right(value_of(parse(prediction)), gold)
    except ExpressionError:
        return False
