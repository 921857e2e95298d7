"""Model-written homework as people paste it. It is a test set, but none of the leaderboard's."""

import json
from dataclasses import dataclass
from fractions import Fraction

from solver.corpora.files import SHIPPED


@dataclass(frozen=True)
class Homework:
    language: str
    kind: str
    text: str
    answers: list[Fraction]  # every asked answer, in order; empty where the solver should decline
    unit: str | None  # of the first answer


def load_homework() -> list[Homework]:
    records = map(json.loads, (SHIPPED / "homework.jsonl").read_bytes().splitlines())
    return [Homework(**record | {"answers": list(map(Fraction, record["answers"]))}) for record in records]
