"""Keeps slow results as JSON, keyed by the data files and by the code that made them."""

import hashlib
import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

from solver.corpora.files import SHIPPED
from solver.corpora.records import Problem
from solver.expression import OPERATORS, Number, from_prefix, walk
from solver.paths import cache_dir, write_atomically

_UNUSED_BY_SPLITS = ("__init__", "fitting", "spelling", "freeze", "files", "notation")


def cached(name: str, hashes: Mapping[str, str], compute: Callable[[], Any]) -> Any:
    key = hashlib.sha256(json.dumps([_code_version(), sorted(hashes.items())]).encode()).hexdigest()
    path = cache_dir() / "splits" / f"{name}.json"
    with suppress(OSError, ValueError, LookupError, TypeError):  # a missing or damaged entry is made anew
        entry = json.loads(path.read_bytes())
        if entry["key"] == key:
            return entry["value"]
    value = compute()
    with suppress(OSError):  # a cache that cannot be written only costs time
        write_atomically(path, json.dumps({"key": key, "value": value}).encode())
    return value


def _deciding_files() -> list[Path]:
    here = Path(__file__).parent
    sources = [*here.rglob("*.py"), *(here.parent / "expression").glob("*.py"), *SHIPPED.iterdir()]
    sources.append(here.parent / "text/numbers/english_words.py")  # the search for twins reads number words
    return sorted(path for path in sources if path.stem not in _UNUSED_BY_SPLITS)


@cache
def _code_version() -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in _deciding_files())).hexdigest()


def encode_problem(problem: Problem) -> dict[str, str]:
    nodes = walk(problem.expression) if problem.expression else ()
    prefix = " ".join(str(node.value) if isinstance(node, Number) else node.operator for node in nodes)
    return {**vars(problem), "answer": str(problem.answer), "expression": prefix}


def decode_problem(fields: dict[str, Any]) -> Problem:
    tokens = [token if token in OPERATORS else _number(token) for token in fields["expression"].split()]
    tree = from_prefix(tokens) if tokens else None
    exact: dict[str, Any] = {"answer": _number(fields["answer"]).value, "expression": tree}
    return Problem(**(fields | exact))


@cache
def _number(text: str) -> Number:
    return Number(Fraction(text))
