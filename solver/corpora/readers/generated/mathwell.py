"""MATHWELL (Christ et al. 2024): problems and programs that models wrote and people judged."""

from collections.abc import Iterator

from solver.corpora.files import read_table
from solver.corpora.records import Row, checked_row, read_value
from solver.corpora.targets.plausibility import vetted
from solver.corpora.targets.programs import NOT_PLAIN, program_tree

FILE = "mathwell/annotations.csv"
REJECTED = "judged unsolvable or wrong"


def read() -> Iterator[Row]:
    for position, record in enumerate(read_table(FILE)):
        key, text = str(position), record["question"].strip()
        if is_approved(record):
            tree = program_tree(record["solution"])
            yield vetted(checked_row(key, text, read_value(record["answer"]), tree, NOT_PLAIN))
        else:
            yield Row(key, text, flaw=REJECTED)


def is_approved(record: dict[str, str]) -> bool:
    return read_value(record["solvability"]) == read_value(record["accuracy"]) == 1
