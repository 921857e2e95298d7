"""MAWPS (Koncel-Kedziorski et al. 2016) and the three school test sets that it contains."""

import json
from collections.abc import Iterator
from dataclasses import replace

from solver.corpora.files import SHIPPED, read_text
from solver.corpora.records import Row, checked_row, read_value
from solver.corpora.targets.equations import NEEDS_ALGEBRA, isolate_unknown


def file(name: str = "questions") -> str:
    return f"mawps/{name}.json"


def read(name: str = "questions") -> Iterator[Row]:
    for record in json.loads(read_text(file(name))):
        equations, solutions = record.get("lEquations", []), record["lSolutions"]
        answer = read_value(str(solutions[0])) if len(solutions) == 1 else None
        tree = isolate_unknown(equations[0]) if len(equations) == 1 else None
        flaw = NEEDS_ALGEBRA if equations else "no equation"
        yield checked_row(str(record["iIndex"]), record["sQuestion"], answer, tree, flaw)


def read_chinese(name: str) -> Iterator[Row]:
    """The model-translated version of AddSub, SingleOp or MultiArith."""
    lines = (SHIPPED / f"{name}.zh.tsv").read_text(encoding="utf-8").splitlines()
    chinese = dict(line.split("\t") for line in lines)
    return (replace(row, text=chinese[row.key]) for row in read(name))
