"""A worksheet's problems, solved a few at a time and checked against the file's own answers."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from solver.errors import Message, RefusedProblem, SolverError
from solver.solution import Solution
from solver.solver import Solver
from solver.tables.records import RefusedFile
from solver.worksheet.checking import Verdict, check
from solver.worksheet.sheet import Problem, Worksheet

CHUNK = 32  # enough for batching to pay, few enough to report progress and to stop promptly
_AGREES: dict[Verdict | None, bool] = {"agrees": True, "rounded": True, "differs": False}


@dataclass(frozen=True)
class Outcome:
    """One problem's result. It has either a solution or an error."""

    problem: Problem
    solution: Solution | None
    error: Message | None
    verdict: Verdict | None = None  # None where the file gives no answer
    answer_fault: RefusedFile | None = None

    @property
    def agrees(self) -> bool | None:
        return _AGREES.get(self.verdict)


@dataclass
class Tally:
    rows: int = 0
    refused: int = 0
    unsure: int = 0
    verdicts: Counter[Verdict | None] = field(default_factory=Counter)

    def add(self, outcome: Outcome) -> None:
        self.rows += 1
        self.refused += outcome.solution is None
        self.unsure += outcome.solution is not None and not outcome.solution.sure
        self.verdicts[outcome.verdict] += 1

    def summary(self) -> list[Message]:
        solved, total, unsure, refused = self.rows - self.refused, self.rows, self.unsure, self.refused
        en = f"Solved {solved:,} of {total:,} ({unsure:,} not sure, {refused:,} refused)."
        zh = f"共 {total:,} 题，解出 {solved:,} 题（{unsure:,} 题没有把握，{refused:,} 题无法求解）。"
        lines = [Message("solved", en, zh)]
        rounded, unchecked = self.verdicts["rounded"], self.verdicts["could not check"]
        agreeing = self.verdicts["agrees"] + rounded
        if checked := agreeing + self.verdicts["differs"]:
            share = f"{agreeing / checked:.1%}"
            en = f"Accuracy: {share} ({agreeing:,} of {checked:,} checked answers agree"
            en += f", {rounded:,} of them rounded)." if rounded else ")."
            zh = f"正确率 {share}（核对了 {checked:,} 题，{agreeing:,} 题一致"
            zh += f"，其中 {rounded:,} 题是近似值）。" if rounded else "）。"
            lines.append(Message("accuracy", en, zh))
        if unchecked:
            en = f"Could not check {unchecked:,} of the file's answers. The accuracy leaves them out."
            lines.append(Message("unchecked", en, f"有 {unchecked:,} 个答案无法核对，未计入正确率。"))
        return lines


def solve_worksheet(worksheet: Worksheet, solver: Solver) -> Iterator[Outcome]:
    for start in range(0, len(worksheet.problems), CHUNK):
        chunk = worksheet.problems[start : start + CHUNK]
        results = iter(solver.solve_batch([problem.text for problem in chunk if not problem.fault]))
        for problem in chunk:
            yield _outcome(problem, problem.fault or next(results), worksheet.decimal_mark)


def _outcome(problem: Problem, result: Solution | SolverError | Message, decimal_mark: str | None) -> Outcome:
    if not isinstance(result, Solution):
        return Outcome(problem, None, _message(result), "could not check" if problem.expected else None)
    if not problem.expected:
        return Outcome(problem, result, None)
    try:
        return Outcome(problem, result, None, check(result, problem.expected, decimal_mark))
    except RefusedFile as fault:
        return Outcome(problem, result, None, "could not check", fault.with_traceback(None))


def _message(error: SolverError | Message) -> Message:
    if isinstance(error, Message):
        return error
    return error.message if isinstance(error, RefusedProblem) else Message("error", str(error), str(error))
