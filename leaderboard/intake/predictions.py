"""A file of another system's answers."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from leaderboard.entry import Prediction, Predictions
from leaderboard.errors import RefusedSubmission
from leaderboard.scoring.outputs import read_expression
from solver.corpora import TEST_SETS, load_test_set
from solver.errors import ExpressionError, FileError
from solver.expression import evaluate as value_of
from solver.expression import is_right, parse
from solver.tables import Row, read_answer, read_table
from solver.tables.answers import find_decimal_mark
from solver.tables.records import TypedCell

COLUMNS = {
    "id": ("id", "problem id", "problem_id", "编号"),
    "answer": ("answer", "prediction", "predicted", "答案"),
    "expression": ("expression", "equation", "算式", "表达式"),
}
# An expression in the answer column. Without one of these signs it could be a date or a range.
_ARITHMETIC = re.compile(r"[\d.%()/ \-−]*[\d%)] *[+*×÷^][\d.%()/ \-−+*×÷^]+")
_UNKNOWN = re.compile(r"^\s*[xX]?\s*=")


def read_predictions(path: Path, sets: Sequence[str], warn: Callable[[str], object]) -> Predictions:
    """For each of `sets`, or else for each set that the file answers. Rows of other sets are left out."""
    table = read_table(path, columns=COLUMNS, required=["id"])
    if table.columns.keys() == {"id"}:
        raise RefusedSubmission(f"{table.name} has neither an answer nor an expression column.")
    column = table.columns.get("answer")
    written = (row.cells[column] for row in table if column is not None)
    mark = find_decimal_mark((cell for cell in written if not isinstance(cell, TypedCell)), table.delimiter)
    predictions: Predictions = {name: {} for name in sets}
    first_rows: dict[str, int] = {}
    unreadable, ids_of = [], cache(_ids)
    for row in table:
        key = row.values["id"].strip()
        name, where = key.partition("/")[0], f"{table.name}, row {row.number}"
        if key in first_rows:
            raise RefusedSubmission(f"{where}: the id {key[:60]!r} is repeated from row {first_rows[key]}.")
        first_rows[key] = row.number
        if sets and name in TEST_SETS and name not in sets:
            continue
        if name not in TEST_SETS or key not in ids_of(name):
            raise RefusedSubmission(f"{where}: unknown id {key[:60]!r}. `problems` lists the ids.")
        try:
            is_number = column is not None and isinstance(row.cells[column], TypedCell)
            prediction = _prediction(row, "." if is_number else mark)
        except (FileError, ExpressionError) as error:
            prediction = Prediction()
            unreadable.append(f"row {row.number}: {str(error)[:200]}")
        predictions.setdefault(name, {})[key] = prediction
    if not any(predictions.values()):
        raise RefusedSubmission(f"{table.name} answers no problem of {', '.join(sets)}.")
    if unreadable:
        warn(
            f"Rows without a readable value count as wrong: {len(unreadable):,}. The first is {unreadable[0]}"
        )
    if absent := sum(len(ids_of(name)) - len(given) for name, given in predictions.items()):
        warn(f"Problems that are not in {table.name} count as wrong: {absent:,}.")
    return {name: predictions[name] for name in TEST_SETS if name in predictions}


def _ids(name: str) -> frozenset[str]:
    return frozenset(problem.id for problem in load_test_set(name).problems)


def _prediction(row: Row, decimal_mark: str | None) -> Prediction:
    """Where a row has both, the answer counts, and the expression is kept if it gives that answer."""
    answer = row.values.get("answer", "").strip()
    expression = _UNKNOWN.sub("", row.values.get("expression", "")).partition("=")[0].strip()
    if not answer:
        if not expression:
            raise FileError("It is empty.")
        return read_expression(expression)
    if _ARITHMETIC.fullmatch(answer):
        return read_expression(answer)
    value = read_answer(answer, decimal_mark)
    with suppress(ExpressionError):
        if is_right(value_of(parse(expression)), value):
            return Prediction(str(value), read_expression(expression).expression)
    return Prediction(str(value))
