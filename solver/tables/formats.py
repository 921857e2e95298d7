"""Which reader a file needs, judged by its content first and its name second."""

import io
import sys
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from solver.tables.office import damaged, expands_too_far, read_word, read_workbook
from solver.tables.records import DEBRIS, MEGABYTE, Document, Grid, ReadOptions, RefusedFile, too_many_cells

_EXPANSION = 3  # an archive may unpack to this many times the limit on a file's size
# What is added to the library's measure of noise in each reading, which goes from 0 to 1. A short file fits
# several encodings, and its sums count as noise, so those that users bring most get a head start.
_ENCODINGS = {"ascii": -2, "utf_8": -2, "utf_16": -2, "utf_32": -2, "gb18030": 0, "cp1252": 0, "cp950": 0.35}
_ENCODINGS |= {"utf_16_le": 0.45, "utf_16_be": 0.45}
_OTHER_FORMATS = {
    b"%PDF": "PDF",
    b"{\\rtf": "RTF",
    b"\x89PNG": "PNG",
    b"\xff\xd8\xff": "JPEG",
    b"\x1f\x8b": "gzip",
    b"<?xml": "XML",
    b"<!DOCTYPE": "HTML",
    b"<html": "HTML",
}


def read_file(path: Path, options: ReadOptions) -> str | list[Grid] | Document:
    """Text, a workbook's sheets, or a Word document. The path - is standard input."""
    if str(path) == "-":
        content = sys.stdin.buffer.read(options.max_bytes + 1)
    else:
        with path.open("rb") as file:
            content = file.read(options.max_bytes + 1)
    if len(content) > options.max_bytes:
        limit = f"{options.max_bytes / MEGABYTE:g} MB"
        en = f"The file is larger than {limit}. Split it into smaller files."
        raise RefusedFile("too-large", en, f"文件超过 {limit}，请拆分成几个小文件。")
    for signature, name in _OTHER_FORMATS.items():
        if content.startswith(signature):
            raise RefusedFile(
                "unsupported-format",
                f"This format ({name}) cannot be read. Save the file as DOCX, XLSX, CSV or plain text.",
                f"无法读取这种格式（{name}）。请另存为 DOCX、XLSX、CSV 或纯文本。",
            )
    if content.startswith(b"PK\x03\x04") and _is_word(content, options):
        return read_word(content, options)
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return read_workbook(content, options)
    if sum(map(content.count, b"\n\r\t,;|:[{\x00")) > options.max_cells:
        raise too_many_cells(options.max_cells)
    return DEBRIS.sub("", _decoded(content, options.encoding).replace("\r\n", "\n").replace("\r", "\n"))


def _is_word(content: bytes, options: ReadOptions) -> bool:
    try:
        parts = ZipFile(io.BytesIO(content)).infolist()
    except (BadZipFile, ValueError, NotImplementedError):
        raise damaged() from None
    if sum(part.file_size for part in parts) > _EXPANSION * options.max_bytes:
        raise expands_too_far()
    return any(part.filename.startswith("word/") for part in parts)


def _decoded(content: bytes, encoding: str | None) -> str:
    if encoding:
        try:
            return content.decode(encoding, "replace")
        except (LookupError, ValueError):
            raise RefusedFile(
                "wrong-encoding",
                f"The file cannot be read as {encoding!r}. Usual encodings are utf-8, gbk and big5.",
                f"无法按 {encoding!r} 读取文件。常用编码有 utf-8、gbk 和 big5。",
                "encoding",
            ) from None
    from charset_normalizer import from_bytes

    readings = from_bytes(content, cp_isolation=list(_ENCODINGS), threshold=1)
    if not readings:
        raise RefusedFile(
            "unknown-encoding",
            "The file is not text, or its encoding is not recognised. Save it as UTF-8 text or as XLSX.",
            "文件不是文本，或无法识别其编码。请另存为 UTF-8 文本或 XLSX。",
            "encoding",
        )
    return str(min(readings, key=lambda reading: reading.chaos + _ENCODINGS[reading.encoding]))
