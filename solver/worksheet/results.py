"""Outcomes as JSON objects or as table rows, with the user's own columns kept."""

import re
from collections.abc import Generator, Iterable
from pathlib import Path
from typing import Any

from solver.solution import Solution
from solver.tables.writing import JSON_SUFFIXES, distinct_names, object_writer, table_writer
from solver.text import detect_language
from solver.worksheet.sheet import Worksheet
from solver.worksheet.solving import Outcome

# A user's column with one of these names gets a prefix, in refused rows too, so that every row has one shape.
RESULT_KEYS = frozenset(
    {"text", "answer", "value", "display", "expression", "confidence", "sure", "approximate", "language"}
    | {"warnings", "steps", "sources", "unused", "alternatives", "tree", "parts", "unit", "question"}
    | {"method", "error", "expected", "agrees", "check", "answer_error"}
)


def as_object(worksheet: Worksheet, outcome: Outcome) -> dict[str, Any]:
    others = [index for index in range(len(worksheet.header)) if index not in worksheet.columns.values()]
    names = (worksheet.header[index] for index in others)
    keys = distinct_names(f"input_{name}" if name in RESULT_KEYS else name for name in names)
    result: dict[str, Any] = {
        key: outcome.problem.cells[index] for key, index in zip(keys, others, strict=True)
    }
    if outcome.solution:
        result |= outcome.solution.to_dict()
    elif outcome.error:
        result |= {"text": outcome.problem.text, "error": outcome.error.en}
    if worksheet.has_answers:
        result |= {"expected": outcome.problem.expected, "agrees": outcome.agrees, "check": outcome.verdict}
    if outcome.answer_fault:
        result["answer_error"] = outcome.answer_fault.message.en
    return result


def table_header(worksheet: Worksheet) -> list[str]:
    own = worksheet.header
    names = ["answer", "value", "expression", "confidence", "sure", "agrees", "error", "warnings"]
    names += ["unit", "answers", "check"]
    added = [f"solver_{name}" for name in names if name not in ("agrees", "check") or worksheet.has_answers]
    return [*own, *distinct_names([*own, *added])[len(own) :]]


def as_row(worksheet: Worksheet, outcome: Outcome) -> list[Any]:
    """Messages are in the problem's language."""
    language, solution = detect_language(outcome.problem.text), outcome.solution
    solved: list[Any] = [None] * 5
    warnings = [outcome.answer_fault.message] if outcome.answer_fault else []
    if solution:
        answer = solution.answer if _is_plain(solution.display) else solution.display
        confidence = round(solution.confidence, 3)
        solved = [answer, float(solution.answer), solution.expression, confidence, solution.sure]
        warnings += solution.warnings
    return [
        *outcome.problem.cells,
        *solved,
        *([outcome.agrees] if worksheet.has_answers else []),
        getattr(outcome.error, language, None),
        " ".join(getattr(warning, language) for warning in warnings),
        solution and solution.unit,
        solution and all_answers(solution),
        *([outcome.verdict] if worksheet.has_answers else []),
    ]


def all_answers(solution: Solution) -> str:
    return "; ".join(part.display_with_unit for part in solution.parts)


def _is_plain(display: str) -> bool:
    """Such an answer goes out as a Fraction, which the writer keeps from becoming a date."""
    return bool(re.fullmatch(r"[-\d./]+", display))


def save_results(
    worksheet: Worksheet, outcomes: Iterable[Outcome], path: Path
) -> Generator[Outcome, None, None]:
    """Passes each outcome on once it is written. The file appears at the end, and only then."""
    if path.suffix.lower() in JSON_SUFFIXES:
        with object_writer(path) as write_object:
            for outcome in outcomes:
                write_object(as_object(worksheet, outcome))
                yield outcome
    else:
        with table_writer(path, table_header(worksheet)) as write_row:
            for outcome in outcomes:
                write_row(as_row(worksheet, outcome))
                yield outcome
