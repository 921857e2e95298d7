"""Unbiased-DQGF (Zhou et al. 2023): a model's new questions on UnbiasedMWP's stories.

The model wrote a question for each equation, and often one that the equation does not answer.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from solver.corpora.files import read_text
from solver.corpora.records import Row, checked_row, read_tree, read_value, value_of
from solver.corpora.targets.dimensions import CLAUSE, has_asked_unit, numbers_of
from solver.expression import Operation, Tree, leaves, walk

FILE = "unbiased-dqgf/Unbiased-DQGF.json"
ORIGINAL_ID_LENGTH = 32

_LAST_OPERATORS = {  # the first wording that the question has decides
    "(?:几|多少)倍|分之几": "/",
    "比.{1,20}(?:[多少贵高长重大小快远]|便宜)了?[^多少]{0,3}(?:多少|几)|相差|剩|还": "-",
    "共|总|和是": "+*",
    "每": "/",
    "": "*/",
}
_INTRODUCED = re.compile(r"([^\d.])(\d+(?:\.\d+)?)")
_RELATIVE = re.compile("倍|%|/")


def read() -> Iterator[Row]:
    for record in json.loads(read_text(FILE)):
        key, text = record["id"], record["original_text"]
        if len(key) == ORIGINAL_ID_LENGTH:
            yield Row(key, text, flaw="is a row of UnbiasedMWP")
            continue
        tree = read_tree(record["output_original"].removeprefix("x="))
        row = checked_row(key, text, read_value(record["ans"]), tree)
        flaw = row.flaw or (_flaw(tree, text) if tree else "")
        story = re.sub(r"\W", "", "".join(CLAUSE.findall(text)[:-1]))
        yield Row(key, text, flaw=flaw) if flaw else replace(row, story=story)


def _flaw(tree: Tree, text: str) -> str:
    *story, question = CLAUSE.findall(text)
    values = [value_of(node) or 0 for node in walk(tree)]
    if not isinstance(tree, Operation) or min(values) <= 0:
        return "a step is negative or zero"
    if (values[0] * 100).denominator != 1 or (values[0] < 1 and "倍" in question):
        return "unlikely answer"
    if not has_asked_unit(tree, text):
        return "result lacks the question's unit"
    if tree.operator not in next(
        ends for words, ends in _LAST_OPERATORS.items() if re.search(words, question)
    ):
        return "last step does not fit the question"
    if not all(_adds_like_things(node, text) for node in walk(tree)):
        return "adds unlike things"
    return "" if _uses_what_is_named(tree, story, question) else "question names other quantities"


def _adds_like_things(node: Tree, text: str) -> bool:
    """The story brings in both numbers with the same word, as in 看了43页 and 看了45页, or as sides."""
    if not isinstance(node, Operation) or node.operator != "+":
        return True
    values = {leaf.value for leaf in leaves(node)}
    words = {word for word, number in _INTRODUCED.findall(text) if read_value(number) in values}
    return len(words) == 1 or words <= set("长宽高")


def _uses_what_is_named(tree: Operation, story: list[str], question: str) -> bool:
    """No unused number may be what the question names, and a comparison is no amount."""
    values = {leaf.value for leaf in leaves(tree)}
    used = [clause for clause in story if numbers_of(clause) & values]
    unused = [clause for clause in story if numbers_of(clause) and clause not in used]
    if any("比" in clause or numbers_of(clause) - values for clause in used):
        return False
    if (_pairs(question) - _pairs(",".join(used))) & _pairs(",".join(unused)):
        return False
    return not (re.search("比|倍|分之|共|总|和", question) and any(map(_RELATIVE.search, used)))


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(text))
