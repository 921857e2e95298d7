"""CMATH (Wei et al. 2023)."""

import json
from collections.abc import Iterator

from solver.corpora.files import read_lines
from solver.corpora.records import Row, read_value

FILE = "cmath/cmath_dev.jsonl"


def read() -> Iterator[Row]:
    for position, record in enumerate(map(json.loads, read_lines(FILE))):
        yield Row(
            str(position), record["input"], read_value(record["golden"]), kind=f"grade {record['grade']}"
        )
