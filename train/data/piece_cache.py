"""The frozen layers' output for each text, computed once and kept on disk across runs."""

import hashlib
import sqlite3
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from solver.inputs.encoding import Encoded, collate, padded
from solver.network.encoder import Encoder
from solver.network.storage import quantize
from solver.paths import cache_dir
from solver.search.predict import batches_by_length


class PieceCache:
    def __init__(self, encoder: Encoder, bfloat16: bool = False) -> None:
        self.encoder, self.bfloat16 = encoder, bfloat16
        # A piece is known by its embedding, so that differently pruned vocabularies share the cache.
        embeddings = _rounded(encoder.transformer.get_input_embeddings().weight)
        self.piece_keys = np.array([hashlib.sha256(row).digest()[:8] for row in embeddings], dtype="V8")
        folder = cache_dir() / "pieces"
        folder.mkdir(parents=True, exist_ok=True)
        name = _fingerprint(encoder) + ("-bfloat16" if bfloat16 else "")
        self.db = sqlite3.connect(folder / f"{name}.db", timeout=600)
        self.db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS states (pieces BLOB PRIMARY KEY, states BLOB)"
        )

    def collate(self, problems: Sequence[Encoded]) -> dict[str, Any]:
        batch = collate(problems)
        shape = *batch["piece_ids"].shape, self.encoder.config.encoder["hidden_size"]
        states = torch.zeros(shape, dtype=torch.bfloat16 if self.bfloat16 else torch.float32)
        for row, stored in zip(
            states, self._states([problem.piece_ids for problem in problems]), strict=True
        ):
            values = torch.frombuffer(bytearray(stored), dtype=torch.float16).view(-1, row.shape[1])
            row[: len(values)] = values
        return batch | {"piece_states": states}

    def _key(self, piece_ids: np.ndarray) -> bytes:
        return hashlib.sha256(self.piece_keys[piece_ids].tobytes()).digest()

    def _states(self, texts: list[np.ndarray]) -> list[bytes]:
        keys = [self._key(text) for text in texts]
        query = f"SELECT pieces, states FROM states WHERE pieces IN ({', '.join('?' * len(keys))})"
        found = dict(self.db.execute(query, keys))
        missing = list(
            {key: text for key, text in zip(keys, texts, strict=True) if key not in found}.values()
        )
        for batch in batches_by_length([len(text) for text in missing]):
            computed = self._compute([missing[n] for n in batch])
            with self.db:
                self.db.executemany("INSERT OR IGNORE INTO states VALUES (?, ?)", computed.items())
            found |= computed
        return [found[key] for key in keys]

    @torch.no_grad()
    def _compute(self, texts: list[np.ndarray]) -> dict[bytes, bytes]:
        piece_ids = torch.as_tensor(padded(texts, -1), device=self.encoder.transformer.device)
        with torch.autocast("cpu", enabled=self.bfloat16):
            states = self.encoder.read_frozen(piece_ids).half().cpu().numpy()
        return {self._key(text): row[: len(text)].tobytes() for text, row in zip(texts, states, strict=True)}


def _rounded(weight: Tensor) -> np.ndarray:
    """Storing a matrix as int8 and loading it again does not change this."""
    return (quantize(weight)[0] if weight.ndim == 2 else weight).detach().cpu().numpy()


def _fingerprint(encoder: Encoder) -> str:
    digest = hashlib.sha256()
    for name, weight in encoder.transformer.named_parameters():
        if "word_embeddings" not in name and not weight.requires_grad:
            digest.update(_rounded(weight).tobytes())
    return digest.hexdigest()[:24]
