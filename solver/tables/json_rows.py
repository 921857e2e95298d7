"""JSON and JSON lines, whichever of the two the file's name promises."""

import json
import math
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from solver.errors import Message
from solver.tables.delimited import first_lines
from solver.tables.records import (
    DEBRIS,
    MAX_COLUMNS,
    Grid,
    ReadOptions,
    Record,
    RefusedFile,
    TypedCell,
    filled,
    quoted,
    require,
    too_many_cells,
    too_many_columns,
    too_many_rows,
)

_JSON_START = re.compile(r'\s*+(?:\{\s*+"|\[\s*+[\[{"])')
_ITEM_LINE = re.compile(r'\{.*\}\s*|\[.*\]\s*|".*"\s*|\{.{1999}')


def is_json(text: str, suffix: str) -> bool:
    return suffix in (".json", ".jsonl", ".ndjson") or bool(_JSON_START.match(text))


def json_grid(text: str, text_column: str, options: ReadOptions) -> Grid:
    """An item that is a bare string goes under `text_column`."""
    require("pyjson5", "pyjson5")  # JSON5 allows the comments and last commas of a file typed by hand
    head = first_lines(text)
    whole = sum(bool(_ITEM_LINE.fullmatch(line)) for line in head)
    one_a_line = len(head) > 1 and 2 * whole >= len(head) and head[0].strip() not in ("[", "{")
    items = list(islice(_lines(text) if one_a_line else enumerate(_document(text), 1), options.max_rows + 2))
    if len(items) > options.max_rows + 1:
        raise too_many_rows(options.max_rows)
    if all(isinstance(item, list) for _, item in items):
        return Grid([Record(number, cells) for number, item in items if (cells := filled(map(_cell, item)))])
    names: dict[str, str] = {}  # "Answer" in one row and "answer" in the next are one column
    for _, item in items:
        if isinstance(item, dict):
            names |= {key: name for key, name in zip(_keys(item), item, strict=True) if key not in names}
        if len(names) > MAX_COLUMNS:
            raise too_many_columns()
    if len(names) * len(items) > options.max_cells:
        raise too_many_cells(options.max_cells)
    records = [_record(number, item, names) for number, item in items if item != {}]
    return Grid(records, header=tuple(map(_cell, names.values())) or (text_column,))


def _lines(text: str) -> Iterator[tuple[int, Any]]:
    from pyjson5 import Json5Exception, decode

    for number, line in enumerate(text.split("\n"), 1):
        if (line := line.strip()) and not line.startswith(("//", "#")):
            try:
                yield number, decode(line.removesuffix(","))
            except Json5Exception:
                yield number, _not_an_object(line)


def _document(text: str) -> list[Any]:
    from pyjson5 import Json5Exception, Json5NestingTooDeep, decode

    listed = "[" + text.replace("}\n{", "},\n{") + "\n]"  # some data sets are objects, one after another
    try:
        values = decode(listed)
    except Json5Exception as error:
        place = re.search(r"near (\d+)", str(error.message))
        line = listed.count("\n", 0, min(int(place[1]), len(listed) - 2)) + 1 if place else 1
        cause = ": it is nested too deeply" * isinstance(error, Json5NestingTooDeep)
        en, zh = f"Line {line} is not valid JSON{cause}.", f"第 {line} 行不是有效的 JSON。"
        raise RefusedFile("not-json", en, zh) from None
    return _unwrap(values[0]) if len(values) == 1 else values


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


def _keys(item: dict[str, Any]) -> list[str]:
    folded = [name.strip().casefold() for name in item]
    return folded if len(set(folded)) == len(folded) else list(item)


def _record(number: int, item: Any, names: dict[str, str]) -> Record:
    if isinstance(item, dict):
        values = dict(zip(_keys(item), item.values(), strict=True))
        return Record(number, tuple(_cell(values.get(key)) for key in names))
    if isinstance(item, Message):
        return Record(number, (), item)
    return Record(number, (), _not_an_object(_cell(item))) if names else Record(number, (_cell(item),))


def _not_an_object(text: str) -> Message:
    shown = quoted(text)
    return Message(
        "not-json", f"This row is not a valid JSON object: {shown}", f"这一行不是有效的 JSON 对象：{shown}"
    )


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return DEBRIS.sub("", value).strip()
    if type(value) is int:
        return TypedCell.of(str(value), value)
    if value is None or (isinstance(value, float) and math.isnan(value)):  # NaN is pandas' empty cell
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return TypedCell.of(str(int(value)), value)
    return TypedCell.of(json.dumps(value, ensure_ascii=False), value)
