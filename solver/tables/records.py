"""What the readers of all formats share: options, limits, raw records and the refusal."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple, Self

from solver.errors import FileError, Message

MEGABYTE = 1024 * 1024
MAX_COLUMNS = 256
SAMPLE_ROWS = 50  # how far down a header is looked for, and how many rows a guess rests on
DAMAGE = "\ufffd"  # stands for bytes that could not be decoded; the row that holds it gets an error
# Padding, Ctrl-Z, the marks of files joined end to end, colour codes (they hold digits) and code fences.
DEBRIS = re.compile(r"[\x00\x1a\ufeff]++|\x1b\[[\d;]*+m|```\w*+ *+$", re.M)
LAYOUTS = ("lines", "numbered", "paragraphs")


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Settles what a file leaves open. None means: find out from the file."""

    encoding: str | None = None
    delimiter: str | None = None
    sheet: str | None = None
    layout: str | None = None  # of plain text: one of LAYOUTS
    decimal_mark: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)  # role -> header, letter or position
    max_bytes: int = 20 * MEGABYTE
    max_rows: int = 50_000

    @property
    def max_cells(self) -> int:
        """Empty ones too: a cell takes one byte in a file, and many times that in memory."""
        return max(self.max_bytes, 20 * MEGABYTE) // 10


class TypedCell(str):
    """A cell's text, which remembers the number, date or JSON value behind it for writing back."""

    value: Any

    @classmethod
    def of(cls, text: str, value: Any) -> Self:
        cell = cls(text)
        cell.value = value
        return cell


class Record(NamedTuple):
    """A row that is not empty, before anything is known about its columns."""

    number: int
    cells: tuple[str, ...]
    fault: Message | None = None


@dataclass(frozen=True)
class Grid:
    """The rows of a file, or of one of its sheets."""

    records: list[Record]
    header: tuple[str, ...] | None = None  # where the format itself names the columns
    sheet: str = ""
    delimiter: str = ""


@dataclass(frozen=True)
class Document:
    """A Word file's paragraphs and tables, in order."""

    blocks: list[str | list[list[str]]]


class RefusedFile(FileError):
    """The reason in both languages. `option` is the field of ReadOptions that would settle it, if any."""

    def __init__(self, code: str, en: str, zh: str, option: str = "") -> None:
        super().__init__(code, en, zh, option)
        self.message = Message(code, en, zh)
        self.option = option
        self.file_name = ""

    def __str__(self) -> str:
        return f"{self.file_name}: {self.message.en}" if self.file_name else self.message.en


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Whatever goes wrong with the file becomes a refusal that names it."""
    try:
        yield
    except RefusedFile as error:
        error.file_name = path.name
        raise
    except OSError as error:
        cause = error.strerror or error
        en, zh = f"Cannot read {path}: {cause}.", f"无法读取文件：{cause}。"
        raise RefusedFile("cannot-open", en, zh) from None


def require(module: str, package: str) -> None:
    """An installation for solving alone has no libraries for files other than text and CSV."""
    if not find_spec(module):
        en = f"This kind of file needs a package that is not installed. Run: pip install {package}"
        raise RefusedFile("missing-package", en, f"处理这种文件需要先安装：pip install {package}")


def filled(cells: Iterable[str]) -> tuple[str, ...]:
    """Without the empty cells at the end."""
    kept = list(cells)
    while kept and not kept[-1]:
        kept.pop()
    if len(kept) > MAX_COLUMNS:
        raise too_many_columns()
    return tuple(kept)


def no_rows() -> RefusedFile:
    return RefusedFile(
        "no-rows", "The file is empty, or has nothing under its header.", "文件是空的，或表头下面没有内容。"
    )


def too_many_cells(limit: int) -> RefusedFile:
    return RefusedFile(
        "too-many-cells",
        f"The file has more than {limit:,} cells, counting empty ones. Keep only those in use.",
        f"文件超过 {limit:,} 个单元格（含空单元格），请只保留用到的行和列。",
    )


def too_many_rows(limit: int) -> RefusedFile:
    return RefusedFile(
        "too-many-rows",
        f"The file has more than {limit:,} rows. Split it into smaller files.",
        f"文件超过 {limit:,} 行，请拆分成几个小文件。",
    )


def too_many_columns() -> RefusedFile:
    return RefusedFile(
        "too-many-columns",
        f"The file has more than {MAX_COLUMNS} columns. Keep only the ones you need.",
        f"文件超过 {MAX_COLUMNS} 列，请只保留需要的列。",
    )


def quoted(*texts: str, limit: int = 40, most: int = 8) -> str:
    """Users' words, short enough for a one-line message."""
    flat = (" ".join(text.split()) for text in texts[:most])
    shown = ", ".join(f'"{text[:limit]}…"' if len(text) > limit else f'"{text}"' for text in flat)
    return f"{shown}, …" if len(texts) > most else shown
