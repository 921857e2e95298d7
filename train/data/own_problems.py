"""A user's own problems, from a file or a Hub data set: text, expression and an optional answer."""

import hashlib
import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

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


class _BadRow(Exception):
    """Its argument is the reason."""


def read_problems(source: str, name: str, need_expressions: bool = True) -> Split:
    """Rows that cannot be used are counted and named in a warning. Raises FileError if none is left."""
    if not source.startswith(HUB_PREFIX):
        return _read_file(Path(source).expanduser(), name, need_expressions)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "train.jsonl")
        _download(source.removeprefix(HUB_PREFIX), path)
        return _read_file(path, name, need_expressions)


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


def _read_file(path: Path, name: str, need_expressions: bool) -> Split:
    required = ["text", "expression"] if need_expressions else ["text"]
    table = read_table(path, columns=COLUMNS, required=required, options=LIMITS)
    mark = find_decimal_mark(
        (row.values.get("answer", "") for row in table.rows_with_faults()), table.delimiter
    )
    problems: dict[str, Problem] = {}
    bad: defaultdict[str, list[int]] = defaultdict(list)
    for row in table.rows_with_faults():
        try:
            problem = _problem(row, f"{name}/{len(problems)}", name, mark, need_expressions)
            if problems.setdefault(problem.text, problem) is not problem:
                raise _BadRow("repeats another row")
        except _BadRow as reason:
            bad[str(reason)].append(row.number)
    faults = "; ".join(f"{reason} ({_rows(numbers)})" for reason, numbers in bad.items())
    if not problems:
        raise FileError(f"No row of {name} can be used: {faults}.")
    if faults:
        warn(f"Left out of {name}: {faults}.")
    dropped = {reason: len(numbers) for reason, numbers in bad.items()}
    return Split(list(problems.values()), dropped, {name: blob_hash(path.read_bytes())})


def _rows(numbers: Sequence[int]) -> str:
    more = f" and {len(numbers) - ROWS_NAMED:,} more" if len(numbers) > ROWS_NAMED else ""
    return f"row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:ROWS_NAMED]))}{more}"


def _problem(row: Row, key: str, source: str, mark: str | None, need_expression: bool) -> Problem:
    text, written, answer = (row.values.get(role, "").strip() for role in COLUMNS)
    if row.fault:
        raise _BadRow("damaged text or too many cells")
    if not text:
        raise _BadRow("no text")
    if not written and (need_expression or not answer):
        raise _BadRow("no expression")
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
    """Reads 3 + 4, 3 x 4, = 3 + 4, 3 + 4 = 7, x = 3 + 4 and x - 4 = 3."""
    text = re.sub(r"(?<=[\d)%])\s*[xX]\s*(?=[\d(])", "*", text).replace("＝", "=").strip("= ")
    left, _, right = text.partition("=")
    try:
        solved = isolate_unknown(text)
        tree = solved or parse(left)
        value = evaluate(tree)
    except ExpressionError as error:
        raise _BadRow("unreadable expression") from error
    if right and not solved and not ((stated := read_value(right)) is not None and is_right(value, stated)):
        raise _BadRow(WRONG_EQUATION)
    return tree, value


def split_off_dev(problems: list[Problem], share: float) -> tuple[list[Problem], list[Problem]]:
    """Training and dev rows. Twins stay on one side, unless the rows are too alike to be parted so."""
    size = min(max(1, round(share * len(problems))), len(problems) - 1)
    held = hold_out([PublishedRow(problem.text, problem.text) for problem in problems], size)
    if not size <= len(held) <= min(2 * size, len(problems) - 1):
        texts = sorted((p.text for p in problems), key=lambda text: hashlib.sha256(text.encode()).digest())
        held = set(texts[:size])
    return [p for p in problems if p.text not in held], [p for p in problems if p.text in held]
