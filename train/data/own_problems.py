"""A user's own problems, from a file or a Hub data set: a text with an expression, an answer or both."""

import hashlib
import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from solver.checkpoint.hub import retrying, split_revision
from solver.cli import warn
from solver.corpora import Problem, Split
from solver.corpora.files import blob_hash
from solver.corpora.records import WRONG_EQUATION, read_value
from solver.corpora.records import Row as PublishedRow
from solver.corpora.targets.equations import isolate_unknown
from solver.corpora.twins.placement import hold_out
from solver.errors import ExpressionError, FileError
from solver.expression import Tree, evaluate, is_right, parse
from solver.tables import ReadOptions, Row, read_answer, read_table
from solver.tables.answers import find_decimal_mark
from solver.text import detect_language

HUB_PREFIX = "hub:"
COLUMNS = {
    "text": ("text", "original_text", "problem", "question", "题目", "问题"),
    "expression": ("expression", "equation", "formula", "算式", "表达式"),
    "answer": ("answer", "ans", "result", "答案"),
}
LIMITS = ReadOptions(max_rows=1_000_000, max_bytes=1024**3)
ROWS_NAMED = 5  # in a warning

_UNIT_IN_BRACKETS = re.compile(r"(?<=[\d%)）])\s{0,3}[(（][^\d()（）+*=-]{1,15}[)）]$")


class LeftOut(NamedTuple):
    file: str
    row: int
    text: str
    reason: str


@dataclass(frozen=True)
class OwnSplit(Split):
    row_numbers: dict[str, int]  # by the problem's id
    left_out: list[LeftOut]


class _BadRow(Exception):
    """Its argument is the reason."""


def read_problems(source: str, name: str) -> OwnSplit:
    """Rows that cannot be used are counted and named in a warning. Raises FileError if none is left."""
    if not source.startswith(HUB_PREFIX):
        return _read_file(Path(source).expanduser(), name)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "train.jsonl")
        _download(source.removeprefix(HUB_PREFIX), path)
        return _read_file(path, name)


def _download(address: str, path: Path) -> None:
    """Writes the train split of user/name[/subset][@revision] as JSON lines."""
    import datasets

    place, revision = split_revision(address)
    parts = place.split("/", 2)
    repo, subset = "/".join(parts[:2]), parts[2] if len(parts) > 2 else None
    datasets.disable_progress_bars()
    rows = retrying(
        f"load the Hub data set {address}",
        lambda: datasets.load_dataset(repo, subset, split="train", revision=revision),
    )
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row, default=str) + "\n" for row in rows)


def _read_file(path: Path, name: str) -> OwnSplit:
    table = read_table(path, columns=COLUMNS, required=["text"], options=LIMITS)
    mark = find_decimal_mark(
        (row.values.get("answer", "") for row in table.rows_with_faults()), table.delimiter
    )
    problems: dict[str, Problem] = {}
    bad: defaultdict[str, list[int]] = defaultdict(list)
    row_numbers, left_out = {}, []
    for row in table.rows_with_faults():
        try:
            problem = _problem(row, f"{name}/{len(problems)}", name, mark)
            if problems.setdefault(problem.text, problem) is not problem:
                raise _BadRow("repeats another row")
            row_numbers[problem.id] = row.number
        except _BadRow as reason:
            left_out.append(LeftOut(name, row.number, row.values.get("text", ""), str(reason)))
            bad[str(reason)].append(row.number)
    faults = "; ".join(f"{reason} ({_rows(numbers)})" for reason, numbers in bad.items())
    if not problems:
        raise FileError(f"No row of {name} can be used: {faults}.")
    if faults:
        warn(f"Left out of {name}: {faults}.")
    dropped = {reason: len(numbers) for reason, numbers in bad.items()}
    files = {name: blob_hash(path.read_bytes())}
    return OwnSplit(list(problems.values()), dropped, files, row_numbers, left_out)


def _rows(numbers: Sequence[int]) -> str:
    more = f" and {len(numbers) - ROWS_NAMED:,} more" if len(numbers) > ROWS_NAMED else ""
    return f"row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:ROWS_NAMED]))}{more}"


def _problem(row: Row, key: str, source: str, mark: str | None) -> Problem:
    text, written, answer = (row.values.get(role, "").strip() for role in COLUMNS)
    if row.fault:
        raise _BadRow("damaged text or too many cells")
    if not text:
        raise _BadRow("no text")
    if not written and not answer:
        raise _BadRow("no expression or answer")
    try:
        stated = read_answer(answer, mark) if answer else None
    except FileError as error:
        raise _BadRow("answer is not one number") from error
    tree, value = _expression(written) if written else (None, stated)
    assert value is not None
    if stated is not None and not is_right(value, stated):
        raise _BadRow(WRONG_EQUATION)
    return Problem(key, text, detect_language(text), value, tree, source)


def _expression(text: str) -> tuple[Tree, Fraction]:
    """Reads 3 + 4, 3 x 4, = 3 + 4, 3 + 4 = 7（棵）, 3 × 4 + 1 = 12 + 1 = 13, x = 3 + 4 and x - 4 = 3."""
    text = re.sub(r"(?<=[\d)%])\s*[xX]\s*(?=[\d(])", "*", text).replace("＝", "=").strip("= 。")
    sides = _UNIT_IN_BRACKETS.sub("", text).split("=")
    try:
        solved = isolate_unknown("=".join(sides[:2]))
        tree = solved or parse(sides[0])
        value = evaluate(tree)
    except ExpressionError as error:
        raise _BadRow("unreadable expression") from error
    if len(sides) > (2 if solved else 1) and not _states(sides[-1], value):
        raise _BadRow(WRONG_EQUATION)
    return tree, value


def _states(result: str, value: Fraction) -> bool:
    try:
        return is_right(value, read_value(result) or read_answer(result))
    except FileError:
        return False


def split_off_dev(problems: list[Problem], share: float) -> tuple[list[Problem], list[Problem]]:
    """Training and dev rows. Twins stay on one side, unless the rows are too alike to be parted so."""
    size = min(max(1, round(share * len(problems))), len(problems) - 1)
    held = hold_out([PublishedRow(problem.text, problem.text) for problem in problems], size)
    if not size <= len(held) <= min(2 * size, len(problems) - 1):
        texts = sorted((p.text for p in problems), key=lambda text: hashlib.sha256(text.encode()).digest())
        held = set(texts[:size])
    return [p for p in problems if p.text not in held], [p for p in problems if p.text in held]
