"""The problems of Opedal et al. 2024, made from templates. They have answers only."""

import re
from collections.abc import Iterator
from fractions import Fraction
from pathlib import PurePosixPath

from solver.corpora.files import read_table
from solver.corpora.records import NO_ANSWER, Row, read_value
from solver.corpora.targets.search import expressions_for
from solver.expression import Operation

SAMPLED = {  # one record in so many is read, since the wording is narrow
    "solving-biases/carry_500.csv": 10,
    "solving-biases/comp_trans_500.csv": 2,
    "solving-biases/cons_500.csv": 1,
}
FILES = tuple(SAMPLED)
MAX_NUMBERS = 4  # with more, the search may miss a second explanation


def read() -> Iterator[Row]:
    for name, step in SAMPLED.items():
        for position, record in enumerate(read_table(name)):
            texts = [text for column, text in record.items() if "paraphrase" in column]
            for variant, text in enumerate(texts):
                key = f"{PurePosixPath(name).stem}-{position}-{variant}"
                if position % step:
                    yield Row(key, text, flaw="outside the sample")
                else:
                    yield _row(key, text, read_value(record["answer"]))


def _row(key: str, text: str, answer: Fraction | None) -> Row:
    if not answer:
        return Row(key, text, flaw=NO_ANSWER)
    numbers = [value for value in map(read_value, re.findall(r"\d+(?:/\d+)?", text)) if value]
    trees = expressions_for(answer, numbers, limit=2) if len(numbers) <= MAX_NUMBERS else []
    if len(trees) == 1 and isinstance(trees[0], Operation):
        return Row(key, text, answer, trees[0])
    return Row(key, text, flaw="no single short expression gives the answer")
