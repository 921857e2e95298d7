"""Ape210K (Zhao et al. 2020), and the rules of MWP-BERT's section 4.1 that make Ape-clean of it."""

import json
import re
from collections.abc import Iterator

from solver.corpora.files import read_lines
from solver.corpora.records import Row, checked_row, read_tree, read_value
from solver.expression import Number, Operation, Tree

MAX_TEXT_TOKENS = 100
MAX_EQUATION_TOKENS = 20
_TOKEN = re.compile(r"\d*\(\d+/\d+\)|\d+\.?\d*%?|\S")  # a number, a character or a sign


def file(split: str) -> str:
    return f"ape210k/{split}.ape.json"


def read(split: str, clean: bool = True) -> Iterator[Row]:
    for record in map(json.loads, read_lines(file(split))):
        text, equation = record["original_text"], record.get("equation", "").removeprefix("x=")
        tree = read_tree(equation.replace(":", "/"))
        row = checked_row(record["id"], text, read_value(record.get("ans", "")), tree)
        flaw = _cleaning_flaw(text, equation, tree) if clean else ""
        yield row.flawed(flaw) if flaw else row


def _cleaning_flaw(text: str, equation: str, tree: Tree | None) -> str:
    is_fraction = isinstance(tree, Operation) and re.fullmatch(r"\(+\d+/\d+\)+", equation)
    if isinstance(tree, Number) or is_fraction:
        return "only an answer, no equation"
    if len(_TOKEN.findall(text)) > MAX_TEXT_TOKENS:
        return f"text over {MAX_TEXT_TOKENS} tokens"
    if len(_TOKEN.findall(equation)) > MAX_EQUATION_TOKENS:
        return f"equation over {MAX_EQUATION_TOKENS} tokens"
    return ""
