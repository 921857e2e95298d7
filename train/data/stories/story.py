"""Story files: JSON lines, as templates/README.md describes them."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from solver.errors import DataError, ExpressionError
from solver.expression import Number, Tree, evaluate, leaves, parse
from train.data.stories.names import PEOPLE
from train.data.stories.slots import Slot, read_slot

DATA_DIR = Path(__file__).parent / "templates"
LANGUAGES = ("zh", "en")
SLOT = re.compile(r"\{([A-Za-z])\}")
PASSAGE = re.compile(r"\[([^][]*)\]")
QUESTION_MARKER = "{?}"

_REQUIRED = {"id": str, "numbers": dict, "zh": str, "en": str, "ask": list}
_WORDED_FRACTION = re.compile(r"(?<![\d./^])([1-9])/([2-9]|10)(?![\d.^])")


@dataclass(frozen=True)
class Question:
    expression: Tree  # a slot is a leaf labelled with its letter
    templates: Mapping[str, str]  # by language: the story with this question in place
    needs: frozenset[str]  # a passage that holds one of these slots is never dropped


@dataclass(frozen=True)
class Story:
    id: str
    topic: str
    numbers: Mapping[str, Slot]
    nouns: Mapping[str, list[dict[str, str]]]
    questions: tuple[Question, ...]


def story_files() -> list[Path]:
    return sorted(DATA_DIR.rglob("*.jsonl"))


def load_stories(path: Path) -> list[Story]:
    """Raises DataError naming the first faulty line."""
    return [read_story(line, path, number) for number, line in numbered_lines(path)]


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeDecodeError) as error:
        raise DataError(f"Cannot read {path} as UTF-8 text: {error}") from error
    return ((number, line) for number, line in enumerate(lines, start=1) if line.strip())


def read_story(line: str, path: Path, line_number: int) -> Story:
    try:
        return _story(json.loads(line), topic=path.stem)
    except (ValueError, ExpressionError) as error:
        raise DataError(f"{path.name}:{line_number}: {error}") from error


def number_slots(template: str) -> frozenset[str]:
    return frozenset(letter for letter in SLOT.findall(template) if letter.islower())


def expression_slots(expression: Tree) -> frozenset[str]:
    return frozenset(leaf.label for leaf in leaves(expression) if leaf.label.isalpha())


def _story(row: Any, topic: str) -> Story:
    if not isinstance(row, dict) or not all(isinstance(row.get(k), kind) for k, kind in _REQUIRED.items()):
        raise ValueError(f"a story is an object with {', '.join(_REQUIRED)}")
    if unknown := row.keys() - {*_REQUIRED, "nouns"}:
        raise ValueError(f"unknown field {_listed(unknown)}")
    if not all(re.fullmatch("[a-z]", letter) for letter in row["numbers"]):
        raise ValueError("numbers are named by single lower-case letters")
    numbers = {letter: read_slot(str(written)) for letter, written in row["numbers"].items()}
    nouns = _nouns(row.get("nouns", {}))
    questions = tuple(_question(row, ask, numbers) for ask in row["ask"])
    used = {slot for q in questions for template in q.templates.values() for slot in SLOT.findall(template)}
    if undefined := used - {*numbers, *nouns, *PEOPLE}:
        raise ValueError(f"slot {_listed(undefined)} is not defined")
    if unused := numbers.keys() - used:
        raise ValueError(f"number {_listed(unused)} is in no text")
    return Story(row["id"], topic, numbers, nouns, questions)


def _nouns(written: Any) -> dict[str, list[dict[str, str]]]:
    if not isinstance(written, dict) or not all(
        re.fullmatch("[A-Z]", letter) and letter not in PEOPLE and _is_texts(pairs) and pairs
        for letter, pairs in written.items()
    ):
        raise ValueError(f"nouns maps capital letters other than {_listed(set(PEOPLE))} to lists of texts")
    if any(pair.count("|") != 1 for pairs in written.values() for pair in pairs):
        raise ValueError('a noun is written "Chinese|English plural"')
    return {
        letter: [dict(zip(LANGUAGES, pair.split("|"), strict=True)) for pair in pairs]
        for letter, pairs in written.items()
    }


def _question(row: dict[str, Any], ask: Any, numbers: Mapping[str, Slot]) -> Question:
    if not _is_texts(ask) or len(ask) != 3:
        raise ValueError("a question is [expression, Chinese, English]")
    expression = _expression(ask[0], numbers)
    if evaluate(expression) <= 0:
        raise ValueError(f"{ask[0]} is not positive")
    zh, en = _joined(row["zh"], ask[1], ""), _joined(row["en"], ask[2], " ")
    if differing := number_slots(zh) ^ number_slots(en):
        raise ValueError(f"number {_listed(differing)} is in one language only")
    if missing := expression_slots(expression) - number_slots(zh):
        raise ValueError(f"{ask[0]} uses {_listed(missing)}, which its text does not give")
    if _passages(zh) != _passages(en):
        raise ValueError("the optional passages hold different numbers in the two languages")
    # Someone whom the question names must have been introduced.
    introduced = set(SLOT.findall(PASSAGE.sub("", row["zh"]))) & set(SLOT.findall(PASSAGE.sub("", row["en"])))
    named = (set(SLOT.findall(ask[1] + ask[2])) & PEOPLE.keys()) - introduced
    naming = [p for p in PASSAGE.findall(zh + en) if named.intersection(SLOT.findall(p))]
    return Question(
        expression, {"zh": zh, "en": en}, expression_slots(expression) | number_slots("".join(naming))
    )


def _expression(text: str, numbers: Mapping[str, Slot]) -> Tree:
    names: dict[str, Tree] = {letter: Number(slot.example.value, letter) for letter, slot in numbers.items()}

    def as_leaf(match: re.Match[str]) -> str:
        """The 1/2 of "a*1/2" is the story's "half": one leaf, not a division."""
        value = Fraction(match[0])
        if value >= 1 or value.denominator != int(match[2]):
            return match[0]
        name = f"fraction_{match[1]}_{match[2]}"
        names[name] = Number(value)
        return name

    return parse(_WORDED_FRACTION.sub(as_leaf, re.sub(r"(?<!\w) | (?!\w)", "", text)), names)


def _joined(story: str, question: str, space: str) -> str:
    if QUESTION_MARKER in story:
        template = story.replace(QUESTION_MARKER, question + space)
    else:
        template = story + space + question
    if stray := re.search(r"[][{}]", SLOT.sub("", PASSAGE.sub(r"\1", template))):
        raise ValueError(f"stray or nested {stray[0]!r}")
    return template


def _passages(template: str) -> set[frozenset[str]]:
    passages = {number_slots(passage) for passage in PASSAGE.findall(template)}
    if frozenset() in passages:
        raise ValueError("an optional passage holds no number")
    return passages


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _listed(names: set[str] | frozenset[str]) -> str:
    return ", ".join(sorted(names))
