"""A problem reduced to what twins share: its words or characters, with numbers and names masked."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from solver.corpora.twins.numerals import DIGITS, NUMBER_WORDS

NUMBER, NAME = "#", "@"

_HAN = re.compile("[一-鿿]")
_CHINESE_NUMBER = re.compile(r"[\d零一二两三四五六七八九十]+")
_CHINESE_NAME = re.compile(
    "小[明红华强丽军刚芳亮东林兰英玲云敏方王李张]|[一-鿿](?:老师|师傅|叔叔|阿姨|伯伯|大爷)|[他她]"
)
_CHINESE_TOKEN = re.compile("[一-鿿#@]")
_CHINESE_CLAUSE = re.compile(r"[,.;?!。]")
_PLAIN_TOKEN = re.compile("[a-z]+|[一-鿿#]")
_WORD = re.compile("[A-Za-z]+|#")
_PRONOUNS = ("he", "she", "him", "her", "his", "hers", "mr", "mrs", "ms")
_ENGLISH_QUESTION = re.compile(r"\b(?:how|what|find|calculate)\b|[.?!](?=\s+\S)", re.IGNORECASE)


class Sketch(NamedTuple):
    whole: frozenset[str]
    story: frozenset[str]  # without the question
    plain: frozenset[str]  # only digits masked, since masking more can shrink an overlap
    numbers: frozenset[str]


class Sketcher:
    """Tells English names from words by how the given texts capitalise them."""

    def __init__(self, texts: Iterable[str]) -> None:
        words = {word for text in texts if not text.islower() for word in _WORD.findall(text)}
        self.common = {word for word in words if word.islower()}
        names = {word.lower() for word in words} - self.common
        self.masks = dict.fromkeys([*names, *_PRONOUNS], NAME) | dict.fromkeys(NUMBER_WORDS, NUMBER)
        self.masked = cache(self._masked)

    def __call__(self, text: str) -> Sketch:
        text = unicodedata.normalize("NFKC", text)
        numbers = frozenset(n.rstrip("0").rstrip(".") if "." in n else n for n in DIGITS.findall(text))
        text = DIGITS.sub(NUMBER, text)
        story, question = self._chinese(text) if _HAN.search(text) else self._english(text)
        return Sketch(story | question, story, frozenset(_PLAIN_TOKEN.findall(text.lower())), numbers)

    def _chinese(self, text: str) -> tuple[frozenset[str], frozenset[str]]:
        text = _CHINESE_NAME.sub(NAME, _CHINESE_NUMBER.sub(NUMBER, text))
        *story, question = [clause for clause in _CHINESE_CLAUSE.split(text) if clause.strip()] or [""]
        return frozenset(_CHINESE_TOKEN.findall("".join(story))), frozenset(_CHINESE_TOKEN.findall(question))

    def _english(self, text: str) -> tuple[frozenset[str], frozenset[str]]:
        cut = max((match.start() for match in _ENGLISH_QUESTION.finditer(text)), default=0)
        return self._words(text[:cut]), self._words(text[cut:])

    def _words(self, text: str) -> frozenset[str]:
        return frozenset(map(self.masked, _WORD.findall(text)))

    def _masked(self, word: str) -> str:
        lower = word.lower()
        return self.masks.get(lower) or (lower if lower == word or lower in self.common else NAME)


def number_masked(text: str) -> str:
    """Equal for texts that differ only in their digits, case, spacing and punctuation."""
    return re.sub(r"[^\w#]", "", DIGITS.sub(NUMBER, unicodedata.normalize("NFKC", text).lower()))
