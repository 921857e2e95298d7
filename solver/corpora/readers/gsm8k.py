"""GSM8K's training set (Cobbe et al. 2021), with MathOctopus's Chinese translation."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from solver.corpora.files import read_lines
from solver.corpora.records import Row, checked_row, read_tree, read_value
from solver.corpora.targets.rounding import plain_where_exact
from solver.corpora.targets.steps import compose, with_rounding
from solver.corpora.twins.numerals import DIGITS, digits_value, mentioned_numbers
from solver.expression import Number, Tree, leaves

PROBLEMS, ENGLISH, CHINESE = FILES = ("gsm8k/train.jsonl", "gsm8k/train.en", "gsm8k/train.zh")
_STEP = re.compile(r"<<([^=<>]*)=[^<>]*>>")
_UNMARKED_RESULT = re.compile(rf"= *\$?({DIGITS.pattern})")


def read() -> Iterator[Row]:
    chinese = dict(zip(map(_letters, read_lines(ENGLISH)), read_lines(CHINESE), strict=True))
    for position, record in enumerate(map(json.loads, read_lines(PROBLEMS))):
        text = record["question"]
        row = worked_row(str(position), text, record["answer"])
        yield replace(row, translation=chinese.get(_letters(text), ""))


def worked_row(key: str, text: str, solution: str) -> Row:
    """The solution marks its steps as <<48/2=24>>, and ends in #### and the answer."""
    working, _, written = solution.rpartition("####")
    answer = read_value(written)
    steps = [step for step in map(read_tree, _STEP.findall(working)) if not isinstance(step, Number)]

    def composed(steps: Sequence[Tree | None]) -> Row:
        tree, flaw = compose(steps, text) if steps else (None, "no marked steps")
        if tree and _uses_unmarked_result(tree, working, text):
            tree, flaw = None, "a step is not marked"
        return checked_row(key, text, answer, tree and plain_where_exact(tree), flaw)

    row = composed(steps)
    if row.flaw and None not in steps:
        rounded = composed(with_rounding(list(filter(None, steps)), answer, text))
        return row if rounded.flaw else rounded
    return row


def in_chinese(rows: Iterable[Row]) -> Iterator[Row]:
    for row in rows:
        yield row.translated() if row.translation else Row(row.key, "", flaw="not translated")


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text)


def _uses_unmarked_result(tree: Tree, working: str, text: str) -> bool:
    """Such a result would pass for a constant."""
    unmarked = " ".join(line for line in working.split("\n") if "<<" not in line)
    results = set(map(digits_value, _UNMARKED_RESULT.findall(unmarked))) - mentioned_numbers(text)
    return any(leaf.value in results for leaf in leaves(tree))
