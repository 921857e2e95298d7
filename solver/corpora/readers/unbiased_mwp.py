"""UnbiasedMWP (Yang et al. 2022): several different questions on each story."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from solver.corpora.files import manifest, read_table, read_text
from solver.corpora.records import UNREADABLE, Row, checked_row, read_tree, read_value, value_of
from solver.corpora.twins.numerals import digit_numbers
from solver.expression import Number, Tree

FILES = tuple(name for name in manifest() if name.startswith("unbiased-mwp/"))
LOOKUP = "lookup"  # the kind of a question whose answer stands in the story


def read() -> Iterator[Row]:
    for name in sorted(FILES, key=lambda name: not name.endswith(".csv")):
        yield from _table_rows(name) if name.endswith(".csv") else _variant_rows(name)


def _table_rows(name: str) -> Iterator[Row]:
    for position, record in enumerate(read_table(name)):
        equation = re.sub(r"x(\d\w*)", lambda constant: constant[1].replace("_", "."), record["Equation"])
        tree = read_tree(equation, _names("n", record["Numbers"]))
        key = f"{PurePosixPath(name).stem}-{position}"
        row = checked_row(key, record["Text"], read_value(record["Answer"]), tree)
        yield _in_story(row, record["Text"].removesuffix(record["Question"]))


def _variant_rows(name: str) -> Iterator[Row]:
    """These have no answers to check against, and `nums` may list numbers that a new text lacks."""
    path = PurePosixPath(name)
    for position, record in enumerate(json.loads(read_text(name))):
        names = _names("N", record["nums"])
        written = dict(zip(names, record["nums"].split(), strict=False))
        for variant, (equation, question) in enumerate(record["equ_unbias"].items()):
            if not question.strip():
                continue
            key = f"{path.parent.name}-{path.stem.removeprefix('data_')}-{position}-{variant}"
            text, tree = record["context"] + question.strip(), read_tree(equation, names)
            used = " ".join(written.get(number, "") for number in re.findall(r"N\d+", equation))
            if (answer := value_of(tree)) is None:
                row = Row(key, text, flaw=UNREADABLE)
            elif not digit_numbers(used) <= digit_numbers(text):
                row = Row(key, text, flaw="uses a number that the text lacks")
            elif answer < 0:
                row = Row(key, text, flaw="negative answer")
            else:
                row = Row(key, text, answer, tree)
            yield _in_story(row, record["context"])


def _names(prefix: str, numbers: str) -> dict[str, Tree]:
    values = enumerate(map(read_value, numbers.split()))
    return {f"{prefix}{k}": Number(value) for k, value in values if value is not None}


def _in_story(row: Row, context: str) -> Row:
    kind = LOOKUP if isinstance(row.expression, Number) else ""
    return replace(row, kind=kind, story=re.sub(r"\W", "", context))
