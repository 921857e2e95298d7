"""The model-written zh/en pairs that ship in the package."""

import json
from collections.abc import Iterator
from dataclasses import replace

from solver.corpora.files import SHIPPED
from solver.corpora.records import Row, checked_row, read_tree, read_value


def read(language: str) -> Iterator[Row]:
    for record in map(json.loads, (SHIPPED / "everyday.jsonl").read_text(encoding="utf-8").splitlines()):
        answer, tree = read_value(record["answer"]), read_tree(record["expression"])
        yield replace(checked_row(record["id"], record[language], answer, tree), kind=record["kind"])
