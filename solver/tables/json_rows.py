"""JSON and JSON lines, whichever of the two the file's name promises."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from solver.errors import Message
from solver.tables.decoding import DAMAGE, without_debris
from solver.tables.records import (
    MAX_COLUMNS,
    Record,
    RefusedFile,
    Source,
    TypedCell,
    quoted,
    too_many_columns,
    too_many_rows,
)

_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)  # NaN is pandas' empty cell
_COMMENT_OR_LAST_COMMA = re.compile(
    r'("[^"\\]*+(?:\\.[^"\\]*+)*+"?)|//.*|/\*[\s\S]*?(?:\*/|\Z)|,(?=\s*[\]}])'
)
_OPENS_DOCUMENT = re.compile(r"^\[|^/\*|[\[{]$")
_GAP = re.compile(r"[\s,]*")
_SURROGATE = re.compile("[\ud800-\udfff]")


class _BadLine(str):
    pass


def json_source(lines: Callable[[], Iterator[str]], text_column: str, max_rows: int) -> Source:
    """An item that is a bare string goes under `text_column`."""
    document = None if _is_one_item_a_line(lines()) else _document_items("".join(lines()), max_rows)

    def items() -> Iterator[tuple[int, Any]]:
        return _line_items(lines()) if document is None else enumerate(document, 1)

    if all(isinstance(item, list) for _, item in islice(items(), max_rows + 1)):
        return Source(lambda: (Record(number, tuple(map(_cell, item))) for number, item in items() if item))
    names = _column_names(items(), max_rows)
    return Source(lambda: _records(items(), list(names)), header=tuple(names.values()) or (text_column,))


def _is_one_item_a_line(lines: Iterator[str]) -> bool:
    head = [item for _, item in islice(_line_items(lines), 20)]
    broken = [item for item in head if isinstance(item, _BadLine)]
    if len(head) < 2 or (isinstance(head[0], _BadLine) and _OPENS_DOCUMENT.search(head[0])):
        return False
    return len(broken) <= len(head) / 2 or any(isinstance(item, dict) for item in head)


def _line_items(lines: Iterator[str]) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(lines, 1):
        if (text := line.strip()) and not text.startswith(("//", "#")):
            try:
                yield number, _decode_line(text.removesuffix(","))
            except (ValueError, RecursionError):
                yield number, _BadLine(text)


def _decode_line(text: str) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError:
        return _DECODER.decode(_mended(text))


def _mended(text: str) -> str:
    """Without the comments and last commas of JSON typed by hand. Line numbers stay as they were."""
    return _COMMENT_OR_LAST_COMMA.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)


def _document_items(text: str, max_rows: int) -> list[Any]:
    try:
        try:
            values = list(islice(_values(text), max_rows + 1))
        except json.JSONDecodeError:
            values = list(islice(_values(_mended(text)), max_rows + 1))
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", 1)
        cause = getattr(error, "msg", "nested too deeply, or a number is too long").removesuffix(" at")
        raise RefusedFile(
            "not-json", f"Line {line} is not valid JSON: {cause}.", f"第 {line} 行不是有效的 JSON：{cause}。"
        ) from None
    return _unwrap(values[0]) if len(values) == 1 else values


def _values(text: str) -> Iterator[Any]:
    """Some data sets are indented objects, one after another."""
    position = 0
    while (gap := _GAP.match(text, position)) and gap.end() < len(text):
        value, position = _DECODER.raw_decode(text, gap.end())
        yield value


def _unwrap(document: Any) -> list[Any]:
    """The rows of [...], {"problems": [...]}, {"p1": {...}, "p2": {...}} or a single {...}."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    if document and all(isinstance(value, dict) for value in document.values()):
        return [{"id": name, **value} for name, value in document.items()]
    if any(isinstance(value, str) and re.search("[?？]", value) for value in document.values()):
        return [document]
    lists = {name: value for name, value in document.items() if isinstance(value, list) and value}
    lists = {name: value for name, value in lists.items() if isinstance(value[0], dict)} or lists
    if len(lists) > 1:
        raise RefusedFile(
            "several-lists",
            f"The file holds several lists: {quoted(*lists)}. Keep only the list of rows.",
            f"文件中有多个列表：{quoted(*lists)}。请只保留题目所在的列表。",
        )
    return next(iter(lists.values()), [document])


def _column_names(items: Iterator[tuple[int, Any]], max_rows: int) -> dict[str, str]:
    """Each key once, as first spelled. "Answer" in one row and "answer" in the next are one column."""
    names: dict[str, str] = {}
    for count, (_, item) in enumerate(items, 1):
        if isinstance(item, dict):
            for identity, name in zip(_identities(item), item, strict=True):
                if identity not in names:
                    names[identity] = _cell(name)
        if count > max_rows:
            raise too_many_rows(max_rows)
        if len(names) > MAX_COLUMNS:
            raise too_many_columns()
    return names


def _identities(item: dict[str, Any]) -> list[str]:
    folded = [name.strip().casefold() for name in item]
    return folded if len(set(folded)) == len(folded) else list(item)


def _records(items: Iterator[tuple[int, Any]], columns: list[str]) -> Iterator[Record]:
    for number, item in items:
        if isinstance(item, dict):
            values = dict(zip(_identities(item), item.values(), strict=True))
            if item:
                yield Record(number, tuple(_cell(values.get(column)) for column in columns))
        elif columns or isinstance(item, _BadLine):
            shown = quoted(_cell(item))
            en, zh = f"This row is not a valid JSON object: {shown}", f"这一行不是有效的 JSON 对象：{shown}"
            yield Record(number, (), Message("not-json", en, zh))
        else:
            yield Record(number, (_cell(item),))


def _cell(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return _SURROGATE.sub(DAMAGE, without_debris(value)).strip()
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return TypedCell.of(str(int(value)), value)
    return TypedCell.of(_SURROGATE.sub(DAMAGE, json.dumps(value, ensure_ascii=False)), value)
