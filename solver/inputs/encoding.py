"""From a read problem to arrays: the one tokenising path for training and solving."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from solver.checkpoint.schema import SolverConfig
from solver.inputs.features import IN_PROMPT, IN_QUESTION, OF_WORDS, Features, place_of, quantity_features
from solver.inputs.wording import HAN, SLOT, question_span, with_slots
from solver.text import PromptTable, Quantity, Reading, read_problem

_LATIN_WORD = re.compile(rf"[^\W{HAN}]+")


@dataclass(frozen=True)
class Encoded:
    """One problem. Its *choices* are the operators, then the constants, then its quantities."""

    piece_ids: np.ndarray  # [pieces]
    piece_words: np.ndarray  # [pieces], the word that each piece belongs to
    features: np.ndarray  # [words, len(Features)]
    quantity_words: list[int]  # the prompts' quantities, then the problem's
    choice_of: dict[Fraction, int]  # each value's first choice
    groups: list[int]  # for each choice, the first choice of the same value
    values: list[float]  # of the constants, then the quantities


class _Word(NamedTuple):
    pieces: list[int]
    features: Features


class InputEncoder:
    def __init__(self, config: SolverConfig, tokenizer: Tokenizer) -> None:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        self.config, self.tokenizer = config, tokenizer
        self.prompts = PromptTable(config.prompt_table) if config.prompt_table else None
        self.constants = [Fraction(constant) for constant in config.constants]
        self._choice_of: dict[Fraction, int] = {}
        self._groups = list(range(len(config.operators)))
        _add_choices(self.constants, self._choice_of, self._groups)
        self._values = [float(constant) for constant in self.constants]
        self.first, self.last = tokenizer.encode("").ids
        tokenizer.encode_special_tokens = True  # "<s>" in a problem is text
        self.bare_space = tokenizer.token_to_id("▁")
        self.unknown = tokenizer.token_to_id("<unk>") or tokenizer.token_to_id("[UNK]") or 0
        self.placeholder = tokenizer.token_to_id(config.quantity_token)
        if config.quantity_token and self.placeholder is None:
            raise ValueError(f"the tokenizer lacks the quantity token {config.quantity_token!r}")

    def read(self, text: str) -> Reading:
        return read_problem(text, self.prompts)

    def encode(self, reading: Reading) -> Encoded:
        words = [_Word([self.first], Features())]
        quantities: list[Quantity] = []
        for prompt in reading.prompts:
            words += self._words(prompt.text, prompt.quantities, in_prompt=True)
            quantities += prompt.quantities
        words += self._words(reading.text, reading.quantities, in_prompt=False)
        words.append(_Word([self.last], Features()))
        quantities += reading.quantities

        values = [quantity.value for quantity in quantities]
        _add_choices(values, choice_of := self._choice_of.copy(), groups := self._groups.copy())
        return Encoded(
            piece_ids=np.array([piece for word in words for piece in word.pieces], dtype=np.int32),
            piece_words=np.array([n for n, word in enumerate(words) for _ in word.pieces], dtype=np.int32),
            features=np.array([word.features for word in words], dtype=np.int8),
            quantity_words=[n for n, word in enumerate(words) if word.features.form],
            choice_of=choice_of,
            groups=groups,
            values=[*self._values, *map(float, values)],
        )

    def _words(self, text: str, quantities: Sequence[Quantity], in_prompt: bool) -> Iterator[_Word]:
        text = with_slots(text, quantities) + (";" if in_prompt else "")
        text = text.lower() if self.config.lowercase else text
        first, last = question_span(text)
        question, story = text[first:last].lower(), (text[:first] + text[last:]).lower()
        ascending = sorted({quantity.value for quantity in quantities})
        offset = 0
        for part, quantity in zip(text.split(SLOT), [*quantities, None], strict=True):
            for pieces, start, end in self._split(part):
                asked = first < offset + end <= last
                place = IN_PROMPT if in_prompt else place_of(part[start:end].lower(), asked, question, story)
                yield _Word(pieces, OF_WORDS[place])
            offset += len(part) + 1
            if quantity:
                place = IN_PROMPT if in_prompt else IN_QUESTION if first < offset <= last else 0
                yield _Word(self._quantity_pieces(quantity), quantity_features(quantity, place, ascending))

    def _quantity_pieces(self, quantity: Quantity) -> list[int]:
        if self.placeholder is not None and self.config.quantity_token:
            return [self.placeholder]
        return [piece for piece, _, _ in self._pieces(quantity.text)] or [self.unknown]

    def _pieces(self, text: str) -> list[tuple[int, int, int]]:
        encoding = self.tokenizer.encode(text, add_special_tokens=False)
        spans = zip(encoding.ids, encoding.offsets, strict=True)
        return [(piece, start, end) for piece, (start, end) in spans if piece != self.bare_space]

    def _split(self, text: str) -> Iterator[tuple[list[int], int, int]]:
        """Words with their places. Pooled, a word is a Latin word or any other single character."""
        pieces = self._pieces(text)
        if not self.config.pool_words:
            yield from (([piece], start, end) for piece, start, end in pieces)
            return
        # By offsets, since XLM-R calls a whole Chinese sentence one word. A piece that spans several
        # Han characters stays one word.
        word_end = {n: match.end() for match in _LATIN_WORD.finditer(text) for n in range(*match.span())}
        words: dict[int, tuple[list[int], int, int]] = {}
        for piece, start, end in pieces:
            key = word_end.get(end - 1, end)
            words.setdefault(key, ([], start, key))[0].append(piece)
        yield from words.values()


def _add_choices(values: Sequence[Fraction], choice_of: dict[Fraction, int], groups: list[int]) -> None:
    for value in values:
        groups.append(choice_of.setdefault(value, len(groups)))


def padded(rows: Sequence[np.ndarray | Sequence[float]], fill: float = 0) -> np.ndarray:
    arrays = [np.asarray(row) for row in rows]
    table = np.full(
        (len(arrays), max(map(len, arrays)), *arrays[0].shape[1:]),
        fill,
        dtype=np.int64 if isinstance(fill, int) else float,
    )
    for row, array in zip(table, arrays, strict=True):
        row[: len(array)] = array
    return table


def collate(problems: Sequence[Encoded]) -> dict[str, np.ndarray]:
    """Padding is -1 wherever a mask is derived from it."""
    return {
        "piece_ids": padded([problem.piece_ids for problem in problems], -1),  # [B, pieces]
        "piece_words": padded([problem.piece_words for problem in problems], -1),  # [B, pieces]
        "features": padded([problem.features for problem in problems]),  # [B, words, features]
        "quantity_words": padded([problem.quantity_words for problem in problems]),  # [B, quantities]
        "groups": padded([problem.groups for problem in problems], -1),  # [B, choices]
        "values": padded([problem.values for problem in problems], np.nan),  # [B, constants + quantities]
    }
