"""A fast search for sets that share most of their tokens."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from math import ceil

import numpy as np
from scipy.sparse import csr_array

CHUNK_ROWS = 1000
PREFIX_MATCHES = 3  # k; tiny sets cannot share that many

Tokens = frozenset[str]


class OverlapIndex:
    """Finds every pair of sets with a given overlap, without comparing all pairs.

    With tokens in one fixed order, two sets that overlap by t share k tokens among the first
    (1 - t) × size + k of each (prefix filtering). Putting the rarest first leaves few pairs to check.
    """

    def __init__(self, sets: Sequence[Tokens], threshold: float) -> None:
        counts = Counter(chain.from_iterable(sets))
        self.ranks = {token: rank for rank, token in enumerate(sorted(counts, key=counts.__getitem__))}
        self.vocabulary = frozenset(counts)
        self.threshold = threshold
        self.sizes, self.tokens, prefixes = self._encode(sets)
        self.holders = prefixes.T.tocsr()

    def pairs(self, sets: Sequence[Tokens]) -> Iterator[tuple[int, int]]:
        for start in range(0, len(sets), CHUNK_ROWS):
            sizes, tokens, prefixes = self._encode(sets[start : start + CHUNK_ROWS])
            matches = (prefixes @ self.holders).tocoo()
            needed = np.minimum(PREFIX_MATCHES, (self.threshold * sizes).astype(np.int16))
            likely = matches.data >= needed[matches.row]
            rows, others = matches.row[likely], matches.col[likely]
            shared = tokens[rows].multiply(self.tokens[others]).sum(axis=1)
            close = shared / (sizes[rows] + self.sizes[others] - shared) >= self.threshold
            yield from zip((start + rows[close]).tolist(), others[close].tolist(), strict=True)

    def _encode(self, sets: Sequence[Tokens]) -> tuple[np.ndarray, csr_array, csr_array]:
        ranked = [sorted(map(self.ranks.__getitem__, tokens & self.vocabulary)) for tokens in sets]
        # Unknown tokens count as the rarest: they use up the prefix and match nothing.
        prefixes = [
            known[: max(0, len(known) - ceil(self.threshold * len(tokens) - 1e-9) + PREFIX_MATCHES)]
            for known, tokens in zip(ranked, sets, strict=True)
        ]
        return np.array([len(tokens) for tokens in sets]), self._matrix(ranked), self._matrix(prefixes)

    def _matrix(self, rows: list[list[int]]) -> csr_array:
        columns = np.fromiter(chain.from_iterable(rows), dtype=np.int32)
        starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
        ones = np.ones(len(columns), dtype=np.int16)
        return csr_array((ones, columns, starts), shape=(len(rows), len(self.ranks)))
