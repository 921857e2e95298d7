"""A file of another system's answers. Plain numbers are read here; what could take long waits for the job."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from leaderboard.entry import Prediction, Predictions
from leaderboard.errors import RefusedSubmission
from leaderboard.scoring.outputs.cells import has_two_readings, read_number
from leaderboard.suites import STANDARD, Catalogue
from solver.errors import Message
from solver.tables import ReadOptions, Row, Table, read_table

COLUMNS = {  # of several in one file, the earliest listed counts
    "id": ("id", "problem id", "编号"),
    "prediction": (
        *(
            "prediction",
            "predicted",
            "pred",
            "predicted answer",
            "pred answer",
            "model answer",
            "solver answer",
        ),
        *("extracted answer", "预测", "预测答案", "模型答案", "predicted expression", "predicted equation"),
        *(
            "output",
            "response",
            "model output",
            "model response",
            "completion",
            "generation",
            "输出",
            "模型输出",
        ),
    ),
    "answer": ("answer", "ans", "答案"),
    "expression": ("expression", "equation", "算式", "表达式"),
}
_NULL = re.compile(r"(?:null|none|nan|n/?a|nil|undefined|-|\?)?", re.I)


class Cells(NamedTuple):
    row: int
    answer: str
    expression: str


Unread = dict[str, dict[str, Cells]]  # by set, then by problem


@dataclass
class Taken:
    predictions: Predictions = field(default_factory=dict)
    unread: Unread = field(default_factory=dict)
    notes: list[Message] = field(default_factory=list)

    @property
    def content_hash(self) -> str:
        """The same whatever the file's format and the order of its rows."""
        content = {
            name: given | {key: cells[1:] for key, cells in self.unread.get(name, {}).items()}
            for name, given in self.predictions.items()
        }
        return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def read_predictions(
    path: Path, sets: Sequence[str] = (), catalogue: Catalogue = STANDARD, column: str = ""
) -> Taken:
    """Without `sets`, those that the file answers. With them, rows of other sets are left out."""
    options = ReadOptions(columns={"prediction": column} if column else {})
    table = read_table(path, columns=COLUMNS, required=["id"], options=options)
    scored, taken = _scored_column(table), Taken()
    ids_of = cache(lambda name: frozenset(problem.id for problem in catalogue.load(name).problems))
    first_rows: dict[str, int] = {}
    either: list[Row] = []
    for row in table.rows_with_faults():
        key = row.values["id"].strip()
        name = key.partition("/")[0]
        if row.fault and row.fault.code != "damaged-text":  # a model may well write a broken character
            raise _in_row(table, row, row.fault)
        if key in first_rows:
            en = f"the id {key[:60]!r} is repeated from row {first_rows[key]}."
            raise _in_row(table, row, Message("repeated-id", en, f"编号与第 {first_rows[key]} 行重复。"))
        first_rows[key] = row.number
        if sets and name in catalogue.names and name not in sets:
            continue
        if name not in catalogue.names or key not in ids_of(name):
            en = f"unknown id {key[:60]!r}. `problems` lists the ids."
            raise _in_row(table, row, Message("unknown-id", en, f"没有编号为 {key[:60]!r} 的题目。"))
        cells = _cells(row, scored)
        value = read_number(cells.answer, decimal_comma=table.delimiter == ";")
        either += [row] * has_two_readings(cells.answer)
        taken.predictions.setdefault(name, {})[key] = Prediction("" if value is None else str(value))
        if cells.expression or (cells.answer and value is None):
            answer = cells.answer if value is None else str(value)
            taken.unread.setdefault(name, {})[key] = cells._replace(answer=answer)

    _keep_answered(taken, table, scored, sets, catalogue)
    if either and table.delimiter == ";":
        taken.notes.append(_decimal_comma(either[0].number, either[0].values[scored]))
    empty = sum(
        key not in taken.unread.get(name, {}) and not (key in given and given[key].answer)
        for name, given in taken.predictions.items()
        for key in ids_of(name)
    )
    if empty:
        en = f"Problems that {table.name} lacks or leaves empty count as wrong: {empty:,}."
        taken.notes.append(Message("absent", en, f"文件中缺少或留空的题目按答错计：{empty:,} 道。"))
    return taken


def _scored_column(table: Table) -> str:
    for role in "prediction", "answer", "expression":
        if role in table.columns:
            return role
    raise RefusedSubmission(
        "no-prediction-column",
        f"{table.name} has no column named prediction, output, response, answer or expression.",
        "文件中没有名为 prediction、output、response、answer 或 expression 的列。",
    )


def _cells(row: Row, scored: str) -> Cells:
    """Beside a prediction, an answer and its expression are the gold ones. No expression stands in for it."""
    answer, expression = ("" if _NULL.fullmatch(text) else text for text in (
        row.values[scored].strip() * (scored != "expression"), row.values.get("expression", "").strip()
    ))  # fmt: skip
    if scored == "prediction" and ("answer" in row.values or not answer):
        expression = ""
    return Cells(row.number, answer, expression)


def _keep_answered(
    taken: Taken, table: Table, scored: str, sets: Sequence[str], catalogue: Catalogue
) -> None:
    column, asked = table.header[table.columns[scored]][:60], sets or catalogue.in_order(taken.predictions)
    taken.predictions = {
        name: given
        for name in catalogue.in_order(asked)
        if name in taken.unread or any(each.answer for each in taken.predictions.get(name, {}).values())
        for given in [taken.predictions[name]]
    }
    if not taken.predictions:
        raise RefusedSubmission(
            "nothing-answered",
            f"The column {column!r} of {table.name} answers no problem of {', '.join(asked)}.",
            f"{column!r} 列没有回答 {'、'.join(asked)} 中的任何题目。",
        )
    en, zh = f"The column {column!r} is scored.", f"评分依据的是 {column!r} 列。"
    if scored == "prediction" and "answer" in table.columns:
        ignored = table.header[table.columns["answer"]][:60]
        en, zh = f"{en} The column {ignored!r} is not read.", f"{zh}未读取 {ignored!r} 列。"
    taken.notes.append(Message("scored-column", en, zh))
    if left_out := [name for name in asked if name not in taken.predictions]:
        en = f"These sets are not scored, since the file answers nothing of them: {', '.join(left_out)}."
        taken.notes.append(
            Message("unanswered", en, f"文件没有回答这些测试集，不予评分：{'、'.join(left_out)}。")
        )


def _in_row(table: Table, row: Row, fault: Message) -> RefusedSubmission:
    return RefusedSubmission(
        fault.code, f"{table.name}, row {row.number}: {fault.en}", f"第 {row.number} 行：{fault.zh}"
    )


def _decimal_comma(row: int, cell: str) -> Message:
    read = cell.replace(",", ".")
    return Message(
        "decimal-comma",
        f"In a file with semicolons, a number such as {cell} in row {row} is read as the decimal {read}.",
        f"在用分号分隔的文件中，第 {row} 行的 {cell} 这样的数按小数 {read} 读取。",
    )
