"""Answer accuracy, as an `evaluate` metric."""

import tempfile
from collections.abc import Sequence
from typing import Any

import datasets
import evaluate

from leaderboard.scoring import rule
from leaderboard.scoring.marking import score_of
from solver.errors import ExpressionError
from solver.expression import evaluate as value_of
from solver.expression import parse


class AnswerAccuracy(evaluate.Metric):
    """The share of answers that meet the gold answer, in a form that the question allows."""

    def _info(self) -> evaluate.MetricInfo:
        return evaluate.MetricInfo(
            description=self.__doc__ or "",
            citation="",
            inputs_description=(
                "predictions: numbers or expressions, as text; an empty or unreadable one is wrong.\n"
                "references: the gold answers, as text.\n"
                "problems, source: optionally, the problems' texts and their test set's name.\n"
                "Returns accuracy and its 95% interval (low, high) in percent, correct, total, and each mark."
            ),
            features=datasets.Features(
                {"predictions": datasets.Value("string"), "references": datasets.Value("string")}
            ),
        )

    def _compute(
        self, predictions: list[str], references: list[str], problems: Sequence[str] = (), source: str = ""
    ) -> dict[str, Any]:
        golds = [str(value_of(parse(gold))) for gold in references]
        found = rule.marks(list(map(_exact, predictions)), golds, problems or [""] * len(golds), source)
        score = score_of(found)
        return {"accuracy": score.percent, **vars(score), "marks": found}


def _exact(prediction: str) -> str:
    try:
        return str(value_of(parse(prediction)))
    except ExpressionError:
        return ""


def marks(answers: Sequence[str], golds: Sequence[str], problems: Sequence[str], source: str) -> list[bool]:
    with tempfile.TemporaryDirectory() as cache:
        metric = AnswerAccuracy(keep_in_memory=True, cache_dir=cache)
        return metric.compute(predictions=answers, references=golds, problems=problems, source=source)[
            "marks"
        ]
