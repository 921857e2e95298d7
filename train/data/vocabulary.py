"""Prunes a multilingual unigram tokenizer to Chinese and English. It never sees test text."""

import json
import re
from collections.abc import Iterable

from tokenizers import Tokenizer

from train.recipe import RecipeError

COMMON_WORDS = 16_000
_HAN_PIECE = re.compile("▁?([\u4e00-\u9fff]+)")
_ANY_SPELLING = re.compile("▁?[ -~]|▁|[a-z]{2}")  # with these, every English word can be spelled


def common_words(english: Tokenizer) -> list[str]:
    """A WordPiece vocabulary lists its words by frequency."""
    by_frequency = sorted(english.get_vocab().items(), key=lambda entry: entry[1])
    return [word for word, _ in by_frequency if word.isascii() and word.isalpha()][:COMMON_WORDS]


def prune(tokenizer: Tokenizer, texts: Iterable[str]) -> tuple[Tokenizer, list[int]]:
    """Keeps the pieces of `texts`, Han characters and simplified Chinese words. Also returns the old ids."""
    description = json.loads(tokenizer.to_str())
    if description["model"]["type"] != "Unigram":
        raise RecipeError("Only a unigram tokenizer can be pruned: use --set common_words_from=.")
    used = {piece for text in texts for piece in tokenizer.encode(text).ids}
    used.add(description["model"]["unk_id"])
    used.update(token["id"] for token in description["added_tokens"])
    vocabulary = description["model"]["vocab"]
    kept = [n for n, (piece, _) in enumerate(vocabulary) if n in used or _is_common(piece)]
    new_id = {old: new for new, old in enumerate(kept)}

    description["model"]["vocab"] = [[vocabulary[n][0], round(vocabulary[n][1], 4)] for n in kept]
    description["model"]["unk_id"] = new_id[description["model"]["unk_id"]]
    description["added_tokens"] = [
        token | {"id": new_id[token["id"]]} for token in description["added_tokens"] if token["id"] in new_id
    ]
    for token in description["post_processor"].get("special_tokens", {}).values():
        token["ids"] = [new_id[old] for old in token["ids"]]
    return Tokenizer.from_str(json.dumps(description)), kept


def _is_common(piece: str) -> bool:
    if han := _HAN_PIECE.fullmatch(piece):
        return len(piece) == 1 or han[1].encode("gb2312", "ignore").decode("gb2312") == han[1]
    return bool(_ANY_SPELLING.fullmatch(piece))
