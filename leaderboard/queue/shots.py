"""Worked examples for a language model, from training data in the problem's language."""

import hashlib
import re
from collections.abc import Iterable
from typing import NamedTuple

from solver.corpora import Problem, load_split
from solver.expression import Operation, format_number, to_infix

SOURCES = {"zh": "math23k", "en": "gsm8k-en"}
MAX_TEXT_LENGTH = 300
_CONCLUSIONS = {"zh": "。答案是{}。", "en": ". The answer is {}."}


class Shot(NamedTuple):
    id: str
    text: str
    reply: str


def choose(language: str, count: int, tested: Iterable[Problem]) -> list[Shot]:
    """The same for every model. None is a tested problem with other numbers."""
    barred = {_masked(problem.text) for problem in tested}
    problems = load_split(SOURCES[language], "train").problems
    shots = []
    for problem in sorted(problems, key=lambda each: hashlib.sha256(each.id.encode()).digest()):
        usable = len(problem.text) <= MAX_TEXT_LENGTH and _masked(problem.text) not in barred
        if usable and isinstance(problem.expression, Operation):
            answer = format_number(problem.answer)
            reply = f"{to_infix(problem.expression)} = {answer}{_CONCLUSIONS[language].format(answer)}"
            shots.append(Shot(problem.id, problem.text, reply))
        if len(shots) == count:
            break
    return shots


def _masked(text: str) -> str:
    return re.sub(r"[\W\d_]+", "", text.casefold())
