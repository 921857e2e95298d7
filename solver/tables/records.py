"""What the readers of all formats share: options, limits, raw records and the refusal."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from solver.errors import FileError, Message

MEGABYTE = 1024 * 1024
MAX_COLUMNS = 256
SAMPLE_ROWS = 50  # how far down a header is looked for, and how many rows a guess rests on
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


class TypedCell(str):
    """A cell's text, which remembers the number, date or JSON value behind it for writing back."""

    value: Any
    number_format: str | None

    @classmethod
    def of(cls, text: str, value: Any, number_format: str | None = None) -> Self:
        cell = cls(text)
        cell.value, cell.number_format = value, number_format
        return cell


class Record(NamedTuple):
    """A row that is not empty, before anything is known about its columns."""

    number: int
    cells: tuple[str, ...]
    fault: Message | None = None


@dataclass(frozen=True)
class Source:
    """A file or one of its sheets. `records` starts from the top each time it is called."""

    records: Callable[[], Iterator[Record]]
    header: tuple[str, ...] | None = None  # where the format itself names the columns
    sheet: str = ""
    delimiter: str = ""
    is_plain_text: bool = False
    notes: tuple[Message, ...] = ()


class RefusedFile(FileError):
    """The reason in both languages. `option` is the field of ReadOptions that would settle it, if any."""

    def __init__(self, code: str, en: str, zh: str, option: str = "") -> None:
        super().__init__(code, en, zh, option)
        self.message = Message(code, en, zh)
        self.option = option
        self.file_name = ""

    def __str__(self) -> str:
        return f"{self.file_name}: {self.message.en}" if self.file_name else self.message.en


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
