"""Which reader a file needs, judged by its content first and its name second."""

import re
from functools import partial
from itertools import islice
from pathlib import Path

from solver.tables.decoding import choose_encoding, read_lines
from solver.tables.delimited import delimited_source, guess_delimiter, header_delimiter, named_delimiter
from solver.tables.header import Wanted
from solver.tables.json_rows import json_source
from solver.tables.plain_text import text_source
from solver.tables.prose import is_sentence
from solver.tables.records import MEGABYTE, ReadOptions, RefusedFile, Source, too_many_rows
from solver.tables.workbook import workbook_sources

_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "XLS, DOC or a workbook with a password",
    b"%PDF": "PDF",
    b"{\\rtf": "RTF",
    b"\x89PNG": "PNG",
    b"\xff\xd8\xff": "JPEG",
    b"\x1f\x8b": "gzip",
    b"<?xml": "XML",
    b"<!DOCTYPE": "HTML",
    b"<html": "HTML",
}
_JSON_START = re.compile(r'\s*(?:\{\s*"|\[\s*[\[{"])')
_LINES_PER_ROW = 25
_HEAD_LINES = 200
_HEAD_LINE_LENGTH = 5000


def open_sources(path: Path, wanted: Wanted, options: ReadOptions) -> list[Source]:
    """One source, or one for each sheet of a workbook."""
    if path.stat().st_size > options.max_bytes:
        limit = f"{options.max_bytes / MEGABYTE:g} MB"
        raise RefusedFile(
            "too-large",
            f"The file is larger than {limit}. Split it into smaller files.",
            f"文件超过 {limit}，请拆分成几个小文件。",
        )
    with path.open("rb") as file:
        start = file.read(16)
    for signature, name in _OTHER_FORMATS.items():
        if start.startswith(signature):
            raise RefusedFile(
                "unsupported-format",
                f"This format ({name}) cannot be read. Save the file as XLSX, CSV or plain text.",
                f"无法读取这种格式（{name}）。请另存为 XLSX、CSV 或纯文本。",
            )
    if start.startswith(b"PK\x03\x04") or (start and path.suffix.lower() == ".xlsx"):
        return workbook_sources(path, options)
    return [_text_source(path, wanted, options)]


def _text_source(path: Path, wanted: Wanted, options: ReadOptions) -> Source:
    _check_line_count(path, options.max_rows)
    text_column = wanted.spellings[wanted.sentences or next(iter(wanted.spellings))][0]
    lines = partial(read_lines, path, choose_encoding(path, options.encoding))
    if options.delimiter:
        return delimited_source(lines, named_delimiter(options.delimiter))
    if options.layout and wanted.sentences:
        return text_source(lines, wanted, text_column, options)
    filled = (line for line in lines() if line.strip())
    head = [line[:_HEAD_LINE_LENGTH] for line in islice(filled, _HEAD_LINES)]
    suffix = path.suffix.lower()
    if suffix in (".json", ".jsonl", ".ndjson") or _JSON_START.match("".join(head[:2])):
        return json_source(lines, text_column, options.max_rows)
    if delimiter := header_delimiter(head, wanted):
        return delimited_source(lines, delimiter)
    if suffix == ".tsv" or _has_tabs_after_sentences(head):
        return delimited_source(lines, "\t")
    if suffix == ".csv" or not wanted.sentences:
        return delimited_source(lines, guess_delimiter(head))
    return text_source(lines, wanted, text_column, options)


def _check_line_count(path: Path, max_rows: int) -> None:
    """Empty lines are not rows, but millions of them would take long to pass over."""
    with path.open("rb") as file:
        chunks = iter(partial(file.read, MEGABYTE), b"")
        if sum(max(chunk.count(b"\n"), chunk.count(b"\r")) for chunk in chunks) > max_rows * _LINES_PER_ROW:
            raise too_many_rows(max_rows)


def _has_tabs_after_sentences(head: list[str]) -> bool:
    """Excel's "Unicode text" is a table named .txt. A tab after "1." is only indentation."""
    return sum(is_sentence(line.strip().rpartition("\t")[0]) for line in head) > len(head) / 2
