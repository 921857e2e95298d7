"""From a text to its exact answers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from solver.errors import ExpressionError, RefusedProblem
from solver.exact import refusals
from solver.exact.chart import Chart
from solver.exact.terms import Exact, Task
from solver.exact.tokens import Token, tokenise
from solver.expression import evaluate
from solver.text import MAX_CHARACTERS, detect_language, normalize
from solver.text.cleaning import clean

MAX_TOKENS = 300
_PASTED = frozenset("\\$<&*#>`|\n([（【AＡQ第例")  # without one of these there is nothing to clean away

_ASKS_FOR_LETTER = r"(?<=[\d)）]) (?=[A-Za-z] ?(?:是|等于|[=＝]|is) ?(?:多少|几|what)?[\W_]{0,9}$)"


class _Found(NamedTuple):
    task: Task
    tokens: Sequence[Token]


def solve_exactly(text: str) -> Exact | None:
    """The answers to a text that is wholly calculations, equations or conversions; None for any other.

    Raises RefusedProblem if it is of these kinds and has no answer.
    """
    if len(text) > MAX_CHARACTERS:
        return None
    if _PASTED.isdisjoint(text):
        return _solve(text)
    versions = [clean(text).text, text]
    if "\n" in text:  # cleaning joins lines, which here are likelier to be one question each
        versions.insert(0, "\n".join(clean(line).text for line in text.splitlines()))
    return next(filter(None, map(_solve, dict.fromkeys(versions))), None)


def _solve(text: str) -> Exact | None:
    tokens = tokenise(_with_last_letter_apart(text))
    if not tokens:
        return None
    if len(tokens) > MAX_TOKENS:
        raise RefusedProblem(refusals.TOO_DEEP)
    try:
        found = next(filter(None, map(_tasks, _readings(text, tokens))), None)
        return _answers(text, found) if found else None
    except RecursionError:
        raise RefusedProblem(refusals.TOO_DEEP) from None
    except ExpressionError as error:
        raise RefusedProblem(refusals.without_value(error)) from None
    except RefusedProblem as refusal:
        if refusal.message == refusals.SEVERAL_UNKNOWNS and "=" not in normalize(text):
            return None  # "A is 1/5 of B" is a story about numbers
        raise


def _with_last_letter_apart(text: str) -> str:
    """In "5x=3x+14 x是多少" the last x asks, and does not multiply 14."""
    space = re.search(_ASKS_FOR_LETTER, text) if " " in text else None
    if space and "=" in normalize(text[: space.start()]):
        return f"{text[: space.start()]};{text[space.end() :]}"
    return text


def _readings(text: str, tokens: list[Token]) -> Iterator[list[Token]]:
    """The tokens as they are, and then the less likely ways to take them."""
    yield tokens
    if any("LINE" in token.kinds for token in tokens):  # one question over several lines
        yield (tokens := [token for token in tokens if "LINE" not in token.kinds])
    units = [token for token in tokens if "UNIT" in token.kinds and "IN" not in token.kinds]
    if units and all("LETTER" in token.kinds for token in units):  # 4m + 3 = 19 has no metres
        yield [token.without("UNIT") for token in tokens]
    if (pointed := re.sub(r"(?<=\d)。(?=\d)", ".", text)) != text:  # as a Chinese keyboard types 3.5
        yield tokenise(pointed) or []
    if "," in text:  # gcd(12,180) has two numbers
        apart = tokenise(text.replace(",", "，")) or []
        if len(apart) <= MAX_TOKENS and any({"COMMON", "AVERAGE"} & token.kinds.keys() for token in apart):
            yield apart


def _tasks(tokens: Sequence[Token]) -> tuple[_Found, ...]:
    """The reading of all the tokens that has the fewest tasks, and then the fewest words outside them."""
    from solver.exact.grammar import RULES  # a story never gets this far

    chart = Chart(RULES, _with_dangling(tokens))
    # By the place reached, and by whether another task may begin there.
    best: dict[tuple[int, bool], tuple[tuple[int, int], tuple[_Found, ...]]] = {(0, True): ((0, 0), ())}
    for start, is_open in ((start, is_open) for start in range(len(tokens)) for is_open in (True, False)):
        if (start, is_open) not in best:
            continue
        (count, outside), found = best[start, is_open]
        steps = [
            ((end, is_open or "STOP" in tokens[start].kinds), (count, outside + end - start), found)
            for end in chart.read("filler", start)
        ]
        steps += [
            ((end, _may_follow(tokens, end)), (count + 1, outside), (*found, _Found(task, tokens[start:end])))
            for end, task in (chart.read("task", start) if is_open else {}).items()
        ]
        for state, cost, longer in steps:
            if state not in best or cost < best[state][0]:
                best[state] = cost, longer
    whole = [value for (end, _), value in best.items() if end == len(tokens)]
    found = min(whole, key=lambda value: value[0])[1] if whole else ()
    return () if len(found) > 1 and any(map(_is_lone_number, found)) else found


def _may_follow(tokens: Sequence[Token], end: int) -> bool:
    """Whether a task may begin where one has just ended, with no stop between them: 3+4= 5+6=."""
    if end == len(tokens) or {"BETWEEN", "GAP", "NEGATIVE"} & tokens[end].kinds.keys():
        return False
    return tokens[end].start > tokens[end - 1].end or bool({"EQUALS", "GAP"} & tokens[end - 1].kinds.keys())


def _is_lone_number(found: _Found) -> bool:
    return sum(not {"OPEN", "CLOSE"} & token.kinds.keys() for token in found.tokens) == 1


def _with_dangling(tokens: Sequence[Token]) -> list[dict[str, object]]:
    """Mark each = that waits for its answer. In a row such as "3+4= 5+6=", all of them do."""
    kinds = [token.kinds for token in tokens]
    last: dict[str, object] = next((some for some in reversed(kinds) if "BETWEEN" not in some), {})
    for n, some in enumerate(kinds):
        if "EQUALS" in some and ("EQUALS" in last or n + 1 == len(kinds) or "BETWEEN" in kinds[n + 1]):
            kinds[n] = some | {"DANGLING": None}
    return kinds


def _answers(text: str, found: Sequence[_Found]) -> Exact:
    language = detect_language(text)
    methods, parts = [], []
    for task, tokens in found:
        exact = task(language)
        question = text if len(found) == 1 else text[tokens[0].start : tokens[-1].end]
        methods.append(exact.method)
        parts += [replace(part, question=question.strip()) for part in exact.parts]
    for part in parts:
        evaluate(part.tree)
    return Exact(methods[0], tuple(parts))
