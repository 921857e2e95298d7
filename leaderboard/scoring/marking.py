"""From predictions to results."""

import hashlib
import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from statistics import NormalDist

from leaderboard.entry import SCORER_VERSION, Entry, Prediction, Predictions, Result, Score
from leaderboard.scoring import rule
from solver.corpora import TEST_SETS, Problem, TestSet, unseen_ids
from solver.expression import is_right

Marks = Callable[[Sequence[str], Sequence[str], Sequence[str], str], list[bool]]

# Not the solver's number reader: a change to that must not move the pairs.
_DIGITS = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?")
_Z = NormalDist().inv_cdf(0.975)


def text_hash(test_set: TestSet) -> str:
    questions = [(problem.id, problem.text) for problem in test_set.problems]
    return hashlib.sha256(json.dumps(questions).encode()).hexdigest()[:16]


def score_of(marks: Sequence[bool]) -> Score:
    """With Wilson's interval, which takes less to work out than SciPy takes to import."""
    right, total = sum(marks), len(marks)
    middle, reach = right + _Z**2 / 2, _Z * math.sqrt(right * (total - right) / total + _Z**2 / 4)
    low, high = (abs(round(100 * end / (total + _Z**2), 3)) for end in (middle - reach, middle + reach))
    return Score(right, total, low, high)


def is_unanswered(entry: Entry, given: Mapping[str, Prediction]) -> bool:
    """A file that answers nothing of a set has not taken it. A model that answers nothing has."""
    return entry.self_reported and not any(each.answer for each in given.values())


def not_markable(entry: Entry, test_sets: Mapping[str, TestSet], stored: Predictions) -> dict[str, str]:
    """The sets on which stored predictions cannot be marked, and why."""
    reasons = {}
    for name, test_set in test_sets.items():
        earlier = entry.results.get(name)
        if name not in stored:
            reasons[name] = f"No predictions are stored for {name}: submit again."
        elif is_unanswered(entry, stored[name]):
            reasons[name] = f"The file has no readable answer for {name}."
        elif earlier and earlier.text_hash != text_hash(test_set):
            reasons[name] = f"The problems of {name} have changed since they were answered: submit again."
    return reasons


def score(
    test_sets: Mapping[str, TestSet], predictions: Predictions, marks: Marks = rule.marks
) -> tuple[dict[str, Result], Predictions]:
    """Each set's result, and a marked prediction for every problem. A missing one is wrong."""
    marked = {name: _marked(each, predictions.get(name, {}), marks) for name, each in test_sets.items()}
    results = {}
    for name, test_set in test_sets.items():
        unseen = unseen_ids(name) if name in TEST_SETS else frozenset()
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


def _marked(test_set: TestSet, given: Mapping[str, Prediction], marks: Marks) -> dict[str, Prediction]:
    predictions = {problem.id: given.get(problem.id, Prediction()) for problem in test_set.problems}
    found = marks(
        [prediction.answer for prediction in predictions.values()],
        [str(problem.answer) for problem in test_set.problems],
        [problem.text for problem in test_set.problems],
        test_set.name,
    )
    return {
        key: prediction._replace(right=right)
        for (key, prediction), right in zip(predictions.items(), found, strict=True)
    }


def _score_if_any(marks: list[bool]) -> Score | None:
    return score_of(marks) if marks else None


def _agreement(chinese: TestSet, english: TestSet, marked: Predictions) -> Score | None:
    """How often both languages get one answer, right or wrong. Two silences are no answer."""
    twins = {problem.pair: problem for problem in chinese.problems if problem.pair}
    return _score_if_any(
        [
            _same(marked[chinese.name][twin.id], marked[english.name][problem.id])
            for problem in english.problems
            if (twin := twins.get(problem.pair)) and _numbers_agree(twin, problem)
        ]
    )


def _same(zh: Prediction, en: Prediction) -> bool:
    if not zh.answer or not en.answer:
        return False
    return (zh.right and en.right) or is_right(Fraction(zh.answer), Fraction(en.answer), rounded=False)


def _numbers_agree(first: Problem, second: Problem) -> bool:
    def numbers(problem: Problem) -> list[Fraction]:
        return sorted(Fraction(digits.replace(",", "")) for digits in _DIGITS.findall(problem.text))

    return is_right(first.answer, second.answer) and numbers(first) == numbers(second)
