"""Training rows in NumPy arrays: each column's values end to end, with where each row's begin."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from solver.paths import replacing

COLUMNS = {
    "piece_ids": np.int32,
    "piece_words": np.int16,
    "features": np.int8,
    "quantity_words": np.int16,
    "groups": np.int16,
    "values": np.float64,
    "targets": np.int16,
    "rivals": np.int16,  # for a row with an answer alone, its other possible targets, each followed by -1
}
Row = dict[str, np.ndarray]


class Rows:
    def __init__(self, arrays: Mapping[str, np.ndarray], file_name: str = "") -> None:
        self.arrays, self.file_name = dict(arrays), file_name

    @classmethod
    def of(cls, rows: Sequence[Row]) -> Self:
        arrays = {}
        for name, kind in COLUMNS.items():
            arrays[name] = np.concatenate([np.empty(0, kind), *(row[name] for row in rows)])
            arrays[f"{name}.starts"] = np.cumsum([0, *(len(row[name]) for row in rows)])
        return cls(arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            return cls(arrays, path.name)

    def save(self, path: Path) -> None:
        with replacing(path) as partial, partial.open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, **self.arrays)

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.arrays["piece_ids.starts"])

    def __len__(self) -> int:
        return len(self.arrays["piece_ids.starts"]) - 1

    def __getitem__(self, number: int) -> Row:
        spans = {name: self.arrays[f"{name}.starts"][number : number + 2] for name in COLUMNS}
        return {name: self.arrays[name][start:end] for name, (start, end) in spans.items()}


def as_row(**columns: Any) -> Row:
    return {name: np.asarray(columns[name], kind).ravel() for name, kind in COLUMNS.items()}
