"""Constant prompts (MWP-BERT, section 3.2): short facts that bring in a number the problem leaves unsaid.

A table is a list of rows of two kinds, in plain JSON so that it can travel with a checkpoint:

    {"term": "hour", "words": ["小时", "hour", "hours"], "after_number": ["时", "h"]}
    {"key": "hour-minute", "needs": [["hour"], ["minute"]], "zh": "1小时=60分", "en": "1 hour = 60 minutes"}

A prompt fires when each group in `needs` has a term in the problem, and `unless` has none.
"""

import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import resources
from typing import Any, NamedTuple

from solver.errors import CheckpointError
from solver.text.characters import before, lowered
from solver.text.numbers.quantities import find_quantities
from solver.text.patterns import lazy_pattern
from solver.text.quantity import Quantity

MAX_PROMPTS = 4

_AFTER_NUMBER = lazy_pattern(
    r"(?:[\d/)_半几每一二两三四五六七八九十百千万]|多少"
    r"|\b(?:per|many|an?|one|two|three|four|five|six|seven|eight|nine|ten|twelve|\w+teen|\w+ty)"
    r"(?= |-))个? ?-? ?\Z"
)


@dataclass(frozen=True)
class Prompt:
    """A fact in both languages. `text` is the one in the problem's language, and `quantities` index it."""

    key: str
    zh: str
    en: str
    text: str
    quantities: tuple[Quantity, ...]


class _Rule(NamedTuple):
    needs: tuple[frozenset[str], ...]
    unless: frozenset[str]
    prompts: dict[str, Prompt]  # by language


def default_prompt_table() -> list[dict[str, Any]]:
    return json.loads(resources.files(__package__).joinpath("prompts.json").read_text(encoding="utf-8"))


class PromptTable:
    """A table, checked and compiled once. A faulty one raises `CheckpointError`."""

    def __init__(self, rows: Sequence[Mapping[str, Any]]) -> None:
        if not isinstance(rows, list | tuple) or not all(isinstance(row, Mapping) for row in rows):
            raise CheckpointError("The prompt table must be a list of objects.")
        self._anywhere: dict[str, set[str]] = defaultdict(set)
        self._after_number: dict[str, set[str]] = defaultdict(set)
        terms = set()
        for row in (row for row in rows if "term" in row):
            terms.add(_text(row, "term"))
            for field, index in (("words", self._anywhere), ("after_number", self._after_number)):
                for word in _words(row.get(field, []), field):
                    index[lowered(word)].add(row["term"])
        self._rules = [_rule(row, terms) for row in rows if "term" not in row]
        self._keywords = _longest_first({*self._anywhere, *self._after_number})

    def match(self, text: str, language: str) -> tuple[Prompt, ...]:
        """The first few prompts that `text` calls for, in the order of the table."""
        terms = self._terms(lowered(text))
        likely = (rule for rule in self._rules if not terms.isdisjoint(rule.needs[0]))
        fired = [
            rule for rule in likely if all(map(terms.intersection, rule.needs)) and not terms & rule.unless
        ]
        return tuple(rule.prompts[language] for rule in fired[:MAX_PROMPTS])

    def _terms(self, text: str) -> set[str]:
        terms: set[str] = set()
        for match in self._keywords.finditer(text):
            terms.update(self._anywhere.get(match[0], ()))
            if match[0] in self._after_number and _AFTER_NUMBER.search(before(text, match.start(), 12)):
                terms.update(self._after_number[match[0]])
        return terms


def _longest_first(words: set[str]) -> re.Pattern[str]:
    """One pattern for all keywords, so that 千米 hides its 米. English ones match as whole words."""
    endings = defaultdict(list)
    for word in sorted(words, key=lambda word: (-len(word), word)):
        endings[word[0]].append(re.escape(word[1:]) + ("(?![a-z])" if "a" <= word[-1] <= "z" else ""))
    branches = (
        re.escape(first) + ("(?<![a-z'].)" if "a" <= first <= "z" else "") + f"(?:{'|'.join(rest)})"
        for first, rest in endings.items()
    )
    return re.compile("|".join(branches) or "(?!)")


def _rule(row: Mapping[str, Any], terms: set[str]) -> _Rule:
    key, zh, en = (_text(row, field) for field in ("key", "zh", "en"))
    if not isinstance(row.get("needs"), list) or not row["needs"]:
        raise CheckpointError(f"The prompt {key!r} needs a list of term groups in 'needs'.")
    needs = tuple(frozenset(_words(group, "needs")) for group in row["needs"])
    unless = frozenset(_words(row.get("unless", []), "unless"))
    if unknown := unless.union(*needs) - terms:
        raise CheckpointError(f"The prompt {key!r} names the unknown term {min(unknown)!r}.")
    prompts = {
        "zh": Prompt(key, zh, en, zh, _informative(zh)),
        "en": Prompt(key, zh, en, en, _informative(en)),
    }
    values = [[quantity.value for quantity in prompt.quantities] for prompt in prompts.values()]
    if not values[0] or values[0] != values[1]:
        raise CheckpointError(
            f"The prompt {key!r} must state the same numbers, in digits, in both languages."
        )
    return _Rule(needs, unless, prompts)


def _informative(sentence: str) -> tuple[Quantity, ...]:
    """The 60 of "1 hour = 60 minutes"."""
    stated = (found for found in find_quantities(sentence) if not found.spelled)
    return tuple(found for found in stated if found.value != 1 and found.text != "1打")


def _text(row: Mapping[str, Any], field: str) -> str:
    value = row.get(field)
    if not isinstance(value, str) or not 0 < len(value) <= 200:
        raise CheckpointError(f"A row of the prompt table needs a short text in {field!r}.")
    return value


def _words(value: object, field: str) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(word, str) and word for word in value):
        raise CheckpointError(f"In the prompt table, {field!r} must be a list of words.")
    return value
