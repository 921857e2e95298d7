"""Which row is the header, and which column plays which role."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from solver.tables.records import SAMPLE_ROWS, Record, RefusedFile, quoted

_LONGEST_NAME = 80
_BRACKETED = re.compile(r"[(\[【].*?[)\]】]")
_ONE_SCRIPT = re.compile("[\u3400-\u9fff]+|[^\u3400-\u9fff]+")


@lru_cache(maxsize=1024)
def key(name: str) -> str:
    """A header without its case, width, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


def column_letter(index: int) -> str:
    return (column_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


@dataclass(frozen=True)
class Wanted:
    """The columns that a caller looks for. See `read_table`."""

    spellings: Mapping[str, Sequence[str]]
    required: Sequence[str]
    chosen: Mapping[str, str]

    @cached_property
    def _keys(self) -> dict[str, list[str]]:
        named = {role: (self.chosen.get(role, ""), *names) for role, names in self.spellings.items()}
        return {role: [key(name) for name in names if key(name)] for role, names in named.items()}

    def matches(self, role: str, cells: Sequence[str]) -> dict[int, int]:
        """Column -> rank of the spelling that it has, 0 being the user's own choice or the first."""
        short = ((index, cell) for index, cell in enumerate(cells) if 0 < len(cell) <= _LONGEST_NAME)
        ranks = {index: _rank(cell, self._keys[role]) for index, cell in short}
        return {index: rank for index, rank in ranks.items() if rank is not None}

    def header_score(self, cells: Sequence[str]) -> tuple[int, bool]:
        """A lone cell such as "Questions" may be a title, so a row of several cells beats it."""
        roles = [role for role in self.spellings if self.matches(role, cells)]
        if not set(roles) & set(self.required or roles):
            return 0, False
        return len(roles), sum(map(bool, cells)) > 1

    def find_header(self, records: Sequence[Record]) -> Record | None:
        best = max(records[:SAMPLE_ROWS], key=lambda record: self.header_score(record.cells), default=None)
        return best if best and self.header_score(best.cells)[0] else None

    def assign(self, header: Sequence[str], width: int, known: Mapping[str, int]) -> dict[str, int]:
        """Role -> column. The user's choice comes first, then what the caller knows, then the header."""
        chosen = {role: _chosen_column(role, name, header, width) for role, name in self.chosen.items()}
        columns = {**known, **chosen}
        for role in self.spellings:
            ranks = {i: rank for i, rank in self.matches(role, header).items() if i not in columns.values()}
            found = [index for index, rank in ranks.items() if rank == min(ranks.values())]
            if role not in columns and found:
                if len(found) > 1:
                    raise several_columns(role, found, header)
                columns[role] = found[0]
        return columns

    def missing_column(self, role: str, cells: Sequence[str]) -> RefusedFile:
        names, found = quoted(*self.spellings[role], most=4), quoted(*filter(None, cells))
        return RefusedFile(
            "missing-column",
            f"No column is headed {names}; the file has {found or 'none'}. Add or rename the header.",
            f"没有找到表头为 {names} 的列；文件中有 {found or '0 列'}。请添加或修改表头。",
            f"columns.{role}",
        )


def _rank(cell: str, spellings: Sequence[str]) -> int | None:
    if key(cell) in spellings:
        return spellings.index(key(cell))
    # "Answer (cm)", "题目 / Question" and "Questions" are as good as the plain word.
    parts = [part if part in spellings else part.removesuffix("s") for part in _words(cell)]
    if parts and all(part in spellings for part in parts):
        return len(spellings) + min(map(spellings.index, parts))
    return None


@lru_cache(maxsize=1024)
def _words(cell: str) -> list[str]:
    bare = _BRACKETED.sub("", unicodedata.normalize("NFKC", cell))
    return [part for part in map(key, _ONE_SCRIPT.findall(bare)) if part]


def _chosen_column(role: str, name: str, header: Sequence[str], width: int) -> int:
    named = [index for index, cell in enumerate(header) if cell == name]
    named = named or [
        index for index, cell in enumerate(header) if key(name) and key(cell[:_LONGEST_NAME]) == key(name)
    ]
    if len(named) > 1:
        raise several_columns(role, named, header)
    placed = [index for index in range(width) if name.upper() in (column_letter(index), str(index + 1))]
    if named or placed:
        return (named or placed)[0]
    known = quoted(*(header or [column_letter(index) for index in range(width)]))
    raise RefusedFile(
        "no-such-column",
        f"There is no column {quoted(name)}. The columns are {known}.",
        f"没有 {quoted(name)} 这一列。现有的列：{known}。",
    )


def several_columns(role: str, found: Sequence[int], header: Sequence[str]) -> RefusedFile:
    names = ", ".join(
        column_letter(index) + (f" {quoted(header[index])}" if index < len(header) else "") for index in found
    )
    return RefusedFile(
        "several-columns",
        f"Several columns could hold the {role}: {names}. Keep one, or rename the others.",
        f"无法确定该用哪一列：{names}。请只保留一列，或修改其他列的表头。",
        f"columns.{role}",
    )
