"""From a text to its exact answers."""

from collections.abc import Sequence
from dataclasses import replace

from solver.errors import ExpressionError, RefusedProblem
from solver.exact import refusals
from solver.exact.chart import Chart
from solver.exact.grammar import RULES
from solver.exact.terms import Exact, Task
from solver.exact.tokens import Token, tokenise
from solver.expression import evaluate
from solver.text import MAX_CHARACTERS, detect_language

MAX_TOKENS = 300
_Found = tuple[tuple[Task, int, int], ...]  # each task with its first token, and the one after its last


def solve_exactly(text: str) -> Exact | None:
    """The answers to a text that is wholly calculations, equations or conversions; None for any other.

    Raises RefusedProblem if it is of these kinds and has no answer.
    """
    tokens = tokenise(text) if len(text) <= MAX_CHARACTERS else None
    if not tokens:
        return None
    if len(tokens) > MAX_TOKENS:
        raise RefusedProblem(refusals.TOO_DEEP)
    try:
        found = _tasks(tokens)
        if not found and any("LINE" in token.kinds for token in tokens):  # one question over several lines
            tokens = [token for token in tokens if "LINE" not in token.kinds]
            found = _tasks(tokens)
        return _answers(text, tokens, found) if found else None
    except RecursionError:
        raise RefusedProblem(refusals.TOO_DEEP) from None
    except ExpressionError as error:
        raise RefusedProblem(refusals.without_value(error)) from None


def _tasks(tokens: Sequence[Token]) -> _Found:
    """The reading of all the tokens that has the fewest tasks, and then the fewest words outside them."""
    chart = Chart(RULES, _with_dangling(tokens))
    best: dict[int, tuple[tuple[int, int], _Found]] = {0: ((0, 0), ())}
    for start in range(len(tokens)):
        if start not in best:
            continue
        (count, outside), found = best[start]
        steps = [
            (end, (count + 1, outside), (*found, (task, start, end)))
            for end, task in chart.read("task", start).items()
        ]
        steps += [(end, (count, outside + end - start), found) for end in chart.read("filler", start)]
        for end, cost, longer in steps:
            if end not in best or cost < best[end][0]:
                best[end] = cost, longer
    return best[len(tokens)][1] if len(tokens) in best else ()


def _with_dangling(tokens: Sequence[Token]) -> list[dict[str, object]]:
    """Mark each = that waits for its answer. In a row such as "3+4= 5+6=", all of them do."""
    kinds = [token.kinds for token in tokens]
    last = next((some for some in reversed(kinds) if "BETWEEN" not in some), {})
    for n, some in enumerate(kinds):
        if "EQUALS" in some and ("EQUALS" in last or n + 1 == len(kinds) or "BETWEEN" in kinds[n + 1]):
            kinds[n] = some | {"DANGLING": None}
    return kinds


def _answers(text: str, tokens: Sequence[Token], found: _Found) -> Exact:
    language = detect_language(text)
    methods, parts = [], []
    for task, start, end in found:
        exact = task(language)
        question = text if len(found) == 1 else text[tokens[start].start : tokens[end - 1].end]
        methods.append(exact.method)
        parts += [replace(part, question=question.strip()) for part in exact.parts]
    for part in parts:
        evaluate(part.tree)
    return Exact(methods[0], tuple(parts))
