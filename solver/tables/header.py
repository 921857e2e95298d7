"""Which row is the header, and which column plays which role."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median_high

from solver.tables.prose import asks, is_sentence, is_title
from solver.tables.records import MAX_COLUMNS, Record, RefusedFile, quoted

_LONGEST_NAME = 80
_BRACKETED = re.compile(r"[(\[【].*?[)\]】]")
_ONE_SCRIPT = re.compile("[\u3400-\u9fff]+|[^\u3400-\u9fff]+")


def key(name: str) -> str:
    """A header without its case, width, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name[:_LONGEST_NAME]).casefold()))


def column_letter(index: int) -> str:
    return (column_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


@dataclass(frozen=True)
class Wanted:
    """The columns that a caller looks for. See `read_table`."""

    spellings: Mapping[str, Sequence[str]]
    required: Sequence[str]
    sentences: str | None
    chosen: Mapping[str, str]

    def matches(self, role: str, cells: Sequence[str]) -> dict[int, int]:
        """Column -> rank of the spelling that it has, 0 being the user's own choice or the first."""
        spellings = [key(name) for name in (self.chosen.get(role, ""), *self.spellings[role]) if key(name)]
        ranks = {index: _rank(cell, spellings) for index, cell in enumerate(cells[:MAX_COLUMNS]) if cell}
        return {index: rank for index, rank in ranks.items() if rank is not None}

    def header_score(self, cells: Sequence[str]) -> tuple[int, bool]:
        """A lone cell such as "Questions" may be a title, so a row of several cells beats it."""
        roles = [role for role in self.spellings if self.matches(role, cells)]
        if not set(roles) & set(self.required or roles):
            return 0, False
        return len(roles), len(cells) > 1 and sum(map(bool, cells)) > 1

    def find_header(self, sample: Sequence[Record]) -> Record | None:
        best = max(sample, key=lambda record: self.header_score(record.cells), default=None)
        return best if best and self.header_score(best.cells)[0] else None

    def assign(self, header: Sequence[str], body: Sequence[Record]) -> dict[str, int]:
        """Role -> column."""
        width = max([len(header), *(len(record.cells) for record in body)])
        columns = {role: _chosen_column(role, name, header, width) for role, name in self.chosen.items()}
        for role in self.spellings:
            if role in columns:
                continue
            ranks = {i: rank for i, rank in self.matches(role, header).items() if i not in columns.values()}
            if role == self.sentences:
                written = sentence_columns(body)
                found = [index for index in ranks if index in written] or written or list(ranks)
                if len(ranks) == 1 and not _holds_only_numbers(body, *ranks):
                    found = list(ranks)
                found = found or ([0] if width == 1 else [])
            else:
                found = [index for index, rank in ranks.items() if rank == min(ranks.values())]
            if len(found) > 1:
                raise _several_columns(role, found, header)
            if found:
                columns[role] = found[0]
            elif role in self.required:
                raise self._missing_column(role, header or body[0].cells)
        return columns

    def _missing_column(self, role: str, cells: Sequence[str]) -> RefusedFile:
        names, found = quoted(*self.spellings[role], most=4), quoted(*filter(None, cells))
        return RefusedFile(
            "missing-column",
            f"No column is headed {names}; the file has {found or 'none'}. Add or rename the header.",
            f"没有找到表头为 {names} 的列；文件中有 {found or '0 列'}。请添加或修改表头。",
            f"columns.{role}",
        )


def _rank(cell: str, spellings: Sequence[str]) -> int | None:
    if len(cell) > _LONGEST_NAME:
        return None
    if key(cell) in spellings:
        return spellings.index(key(cell))
    # "Answer (cm)", "题目 / Question" and "Questions" are as good as the plain word.
    bare = _BRACKETED.sub("", unicodedata.normalize("NFKC", cell))
    parts = [part for part in map(key, _ONE_SCRIPT.findall(bare)) if part]
    parts = [part if part in spellings else part.removesuffix("s") for part in parts]
    if parts and all(part in spellings for part in parts):
        return len(spellings) + min(map(spellings.index, parts))
    return None


def _column(body: Sequence[Record], index: int) -> list[str]:
    return [record.cells[index] for record in body if index < len(record.cells) and record.cells[index]]


def _holds_only_numbers(body: Sequence[Record], index: int) -> bool:
    """As a column headed "Question" does when it numbers the questions."""
    cells = _column(body, index)
    return bool(cells) and all(re.fullmatch(r"\D?\d+\W?", cell) for cell in cells)


def sentence_columns(body: Sequence[Record]) -> list[int]:
    """The columns that mostly hold questions or, if none does, sentences."""
    for test in asks, is_sentence:
        width = max((len(record.cells) for record in body), default=0)
        counts = [sum(map(test, _column(body, index))) for index in range(width)]
        if any(counts) and max(counts) >= len(body) / 4:
            return [index for index, count in enumerate(counts) if count > max(counts) / 2]
    return []


def split_unnamed(sample: Sequence[Record]) -> tuple[Record | None, int]:
    """For a table with no known header: its header row, if it has one, and where its problems begin."""
    written = sentence_columns(sample)
    if not written:
        return None, 0
    usual = median_high(sum(map(bool, record.cells)) for record in sample)
    header = None
    for position, record in enumerate(sample):
        filled = [cell for cell in record.cells if cell]
        text = "".join(record.cells[written[0] : written[0] + 1])
        if record.fault or any(map(asks, filled)):
            return header, position
        if len(filled) == 1 and (usual > 1 or is_title(filled[0])) and not (text and header):
            continue
        if header or not text or is_sentence(text) or any(re.match(r"\W?\d", cell) for cell in filled):
            return header, position
        header = record
    return None, 0


def _chosen_column(role: str, name: str, header: Sequence[str], width: int) -> int:
    named = [index for index, cell in enumerate(header) if cell == name]
    named = named or [index for index, cell in enumerate(header) if key(name) and key(cell) == key(name)]
    if len(named) > 1:
        raise _several_columns(role, named, header)
    placed = [index for index in range(width) if name.upper() in (column_letter(index), str(index + 1))]
    if named or placed:
        return (named or placed)[0]
    known = quoted(*(header or [column_letter(index) for index in range(width)]))
    raise RefusedFile(
        "no-such-column",
        f"There is no column {quoted(name)}. The columns are {known}.",
        f"没有 {quoted(name)} 这一列。现有的列：{known}。",
    )


def _several_columns(role: str, found: Sequence[int], header: Sequence[str]) -> RefusedFile:
    names = ", ".join(
        column_letter(index) + (f" {quoted(header[index])}" if index < len(header) else "") for index in found
    )
    return RefusedFile(
        "several-columns",
        f"Several columns could hold the {role}: {names}. Keep one, or rename the others.",
        f"无法确定该用哪一列：{names}。请只保留一列，或修改其他列的表头。",
        f"columns.{role}",
    )
