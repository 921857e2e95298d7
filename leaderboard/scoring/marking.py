"""From predictions to results."""

import hashlib
import json
import re
import tempfile
from collections.abc import Mapping
from fractions import Fraction

from leaderboard.entry import SCORER_VERSION, Prediction, Predictions, Result, Score
from leaderboard.scoring.metric import AnswerAccuracy, score_of
from solver.corpora import Problem, TestSet, unseen_ids
from solver.expression import is_right

# Not the solver's number reader: a change to that must not move the pairs.
_DIGITS = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?")


def text_hash(test_set: TestSet) -> str:
    questions = [(problem.id, problem.text) for problem in test_set.problems]
    return hashlib.sha256(json.dumps(questions).encode()).hexdigest()[:16]


def score(
    test_sets: Mapping[str, TestSet], predictions: Predictions
) -> tuple[dict[str, Result], Predictions]:
    """Each set's result, and a marked prediction for every problem. A missing one is wrong."""
    marked = {name: _marked(test_set, predictions.get(name, {})) for name, test_set in test_sets.items()}
    results = {}
    for name, test_set in test_sets.items():
        unseen = unseen_ids(name)
        chinese = test_sets.get(name.removesuffix("-en") + "-zh") if name.endswith("-en") else None
        results[name] = Result(
            set_hash=test_set.hash,
            text_hash=text_hash(test_set),
            scorer_version=SCORER_VERSION,
            score=score_of([prediction.right for prediction in marked[name].values()]),
            unseen=_score_if_any([each.right for key, each in marked[name].items() if key in unseen]),
            agreement=_agreement(chinese, test_set, marked) if chinese else None,
        )
    return results, marked


def _marked(test_set: TestSet, given: Mapping[str, Prediction]) -> dict[str, Prediction]:
    predictions = {problem.id: given.get(problem.id, Prediction()) for problem in test_set.problems}
    with tempfile.TemporaryDirectory() as cache:
        computed = AnswerAccuracy(keep_in_memory=True, cache_dir=cache).compute(
            predictions=[prediction.answer for prediction in predictions.values()],
            references=[str(problem.answer) for problem in test_set.problems],
        )
    return {
        key: prediction._replace(right=right)
        for (key, prediction), right in zip(predictions.items(), computed["marks"], strict=True)
    }


def _score_if_any(marks: list[bool]) -> Score | None:
    return score_of(marks) if marks else None


def _agreement(chinese: TestSet, english: TestSet, marked: Predictions) -> Score | None:
    """How often both languages get one answer, right or wrong. Two silences are no answer."""
    twins = {problem.pair: problem for problem in chinese.problems if problem.pair}
    answers = [
        (marked[chinese.name][twin.id].answer, marked[english.name][problem.id].answer)
        for problem in english.problems
        if (twin := twins.get(problem.pair)) and _numbers_agree(twin, problem)
    ]
    return _score_if_any([bool(zh and en) and is_right(Fraction(zh), Fraction(en)) for zh, en in answers])


def _numbers_agree(first: Problem, second: Problem) -> bool:
    def numbers(problem: Problem) -> list[Fraction]:
        return sorted(Fraction(digits.replace(",", "")) for digits in _DIGITS.findall(problem.text))

    return is_right(first.answer, second.answer) and numbers(first) == numbers(second)
