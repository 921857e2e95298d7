"""A worksheet's rows, solved a few at a time and compared with the file's own answers."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from pathlib import Path

from solver.answer_form import show_answer
from solver.errors import Message, RefusedProblem, SolverError
from solver.expression import is_right
from solver.solution import Solution
from solver.solver import Solver
from solver.tables import ReadOptions, Row, Table, read_answer, read_table
from solver.tables.answers import find_decimal_mark
from solver.tables.header import column_letter
from solver.tables.records import RefusedFile, quoted

CHUNK = 32  # enough for batching to pay, few enough to report progress and to stop promptly

COLUMNS = {
    "problem": (
        *("question", "problem", "题目", "问题", "text", "word problem", "math problem", "exercise"),
        *("question text", "problem text", "original text", "sQuestion"),
        *("应用题", "题干", "试题", "习题", "题目内容", "题目描述", "题", "題目", "問題", "應用題"),
    ),
    "answer": (
        *("correct answer", "expected answer", "expected", "answer key", "正确答案", "标准答案", "参考答案"),
        *(
            "answer",
            "答案",
            "final answer",
            "ans",
            "gold",
            "result",
            "结果",
            "得数",
            "solution",
            "lSolutions",
        ),
    ),
}


@dataclass(frozen=True)
class Worksheet:
    table: Table
    decimal_mark: str | None

    @property
    def has_answers(self) -> bool:
        return "answer" in self.table.columns


@dataclass(frozen=True)
class Outcome:
    """One row's result. It has either a solution or an error."""

    row: Row
    solution: Solution | None
    error: Message | None
    agrees: bool | None  # None where the file gives no readable answer
    answer_fault: RefusedFile | None

    @property
    def text(self) -> str:
        return self.row.values["problem"]

    @property
    def expected(self) -> str:
        return self.row.values.get("answer", "")


@dataclass
class Tally:
    rows: int = 0
    refused: int = 0
    unsure: int = 0
    checked: int = 0
    agreeing: int = 0
    unreadable: int = 0

    def add(self, outcome: Outcome) -> None:
        self.rows += 1
        self.refused += outcome.solution is None
        self.unsure += outcome.solution is not None and not outcome.solution.sure
        self.checked += outcome.agrees is not None
        self.agreeing += outcome.agrees is True
        self.unreadable += outcome.answer_fault is not None

    def summary(self) -> list[Message]:
        solved, total, unsure, refused = self.rows - self.refused, self.rows, self.unsure, self.refused
        en = f"Solved {solved:,} of {total:,} ({unsure:,} not sure, {refused:,} refused)."
        zh = f"共 {total:,} 题，解出 {solved:,} 题（{unsure:,} 题没有把握，{refused:,} 题无法求解）。"
        lines = [Message("solved", en, zh)]
        if self.checked:
            share = f"{self.agreeing / self.checked:.1%}"
            en = f"Accuracy: {share} ({self.agreeing:,} of {self.checked:,} agree with the file's answers)."
            zh = f"正确率 {share}（核对了 {self.checked:,} 题，{self.agreeing:,} 题与文件中的答案一致）。"
            lines.append(Message("accuracy", en, zh))
        if self.unreadable:
            en = f"Answers that could not be read, and were not counted: {self.unreadable:,}."
            lines.append(Message("unreadable", en, f"有 {self.unreadable:,} 个答案无法识别，未计入正确率。"))
        return lines


def open_worksheet(path: Path, options: ReadOptions) -> Worksheet:
    """Raises FileError."""
    table = read_table(path, columns=COLUMNS, required=["problem"], options=options, sentences="problem")
    if options.decimal_mark or "answer" not in table.columns:
        return Worksheet(table, options.decimal_mark)
    answers = (row.values["answer"] for row in table.rows_with_faults())
    return Worksheet(table, find_decimal_mark(answers, table.delimiter))


def describe_columns(table: Table) -> Message | None:
    """Which columns were used, wherever there was a choice."""
    if len(table.header) == 1 or table.is_plain_text:
        return None
    names = {role: f"{column_letter(at)} {quoted(table.header[at])}" for role, at in table.columns.items()}
    if "answer" not in names:
        return Message(
            "no-answers",
            f"Problems from column {names['problem']}. No column of answers was found to check.",
            f"题目取自 {names['problem']} 列。没有表头为“答案”的列，因此不核对答案。",
        )
    return Message(
        "columns",
        f"Problems from column {names['problem']}, answers from column {names['answer']}.",
        f"题目取自 {names['problem']} 列，答案取自 {names['answer']} 列。",
    )


def solve_worksheet(worksheet: Worksheet, solver: Solver) -> Iterator[Outcome]:
    rows = worksheet.table.rows_with_faults()
    while chunk := list(islice(rows, CHUNK)):
        results = iter(solver.solve_batch([row.values["problem"] for row in chunk if not row.fault]))
        for row in chunk:
            yield _outcome(row, row.fault or next(results), worksheet.decimal_mark)


def _outcome(row: Row, result: Solution | SolverError | Message, decimal_mark: str | None) -> Outcome:
    solution = result if isinstance(result, Solution) else None
    error = None if isinstance(result, Solution) else _message(result)
    if row.fault or not (row.values["problem"] and row.values.get("answer")):
        return Outcome(row, solution, error, None, None)
    try:
        expected = read_answer(row.values["answer"], decimal_mark)
    except RefusedFile as fault:
        return Outcome(row, solution, error, None, fault.with_traceback(None))
    return Outcome(row, solution, error, solution is not None and agrees(solution, expected), None)


def _message(error: SolverError | Message) -> Message:
    if isinstance(error, Message):
        return error
    return error.message if isinstance(error, RefusedProblem) else Message("error", str(error), str(error))


def agrees(solution: Solution, expected: Fraction) -> bool:
    """With the exact answer, or with the answer as shown: 3.33 for "≈ 3.33", and 85 or 0.85 for "85%"."""
    shown = show_answer(solution.tree, solution.reading)
    digits = Fraction(shown.text.strip("≈ %"))
    forms = [solution.answer, shown.meaning, digits, *([digits / 100] if shown.form == "percent" else [])]
    return any(is_right(form, expected) for form in forms)
