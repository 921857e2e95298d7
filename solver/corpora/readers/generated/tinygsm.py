"""Samples of TinyGSM (Liu et al. 2023). It has programs but no answers, so every doubtful row goes."""

import json
import re
from collections.abc import Iterator
from fractions import Fraction

from solver.corpora.files import manifest, read_text
from solver.corpora.records import Row, value_of
from solver.corpora.targets.plausibility import vetted
from solver.corpora.targets.programs import NOT_PLAIN, program_tree
from solver.expression import decimal_places

FILES = tuple(name for name in manifest() if name.startswith("tinygsm/"))
MAX_ANSWER = 10**7

_ASKS_FOR_A_NUMBER = re.compile(r"\b(?:how|what(?! time| day))\b[^.?]*\?$", re.IGNORECASE)
_PREAMBLE = re.compile(r"^(?:Student|Teacher|[^.:\d]{0,60}(?:[Qq]uestion|[Pp]roblem)[^.:\d]{0,30}): *")
_GUESSES = re.compile(r"assum|not (?:given|provided|specified|enough)|unknown|missing", re.IGNORECASE)


def read() -> Iterator[Row]:
    for number, name in enumerate(sorted(FILES)):
        for position, record in enumerate(json.loads(read_text(name))):
            key, program = f"{number}-{position}", record["assistant"] or ""
            text = _PREAMBLE.sub("", record["user"].strip())
            tree = program_tree(program)
            if (answer := value_of(tree)) is None:
                yield Row(key, text, flaw=NOT_PLAIN)
            else:
                yield vetted(Row(key, text, answer, tree, _flaw(text, program, answer)))


def _flaw(text: str, program: str, answer: Fraction) -> str:
    if not _ASKS_FOR_A_NUMBER.search(text) or re.search(r"\d:\d\d", text):
        return "asks for no number, or works with clock times"
    if _GUESSES.search(program) and not _GUESSES.search(text):
        return "program guesses what the text lacks"
    is_tidy = decimal_places(answer) in (0, 1, 2) or re.search("fraction|probability|percent", text)
    return "" if is_tidy and answer <= MAX_ANSWER else "unlikely answer"
