"""Fills a story's templates with drawn numbers, names, nouns and optional passages."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from solver.corpora.targets.spelling import written_scale
from solver.expression import Number, Operation, Tree, evaluate
from solver.text import find_quantities
from train.data.stories.names import draw_names
from train.data.stories.slots import Amount
from train.data.stories.story import LANGUAGES, PASSAGE, SLOT, Question, Story, number_slots
from train.data.stories.values import ValueDrawer
from train.data.stories.wording import write_number

KEEP_PASSAGE = 0.5
SPELLED_TEXTS = 0.2
SPELLED_NUMBERS = 0.6  # within such a text

_SENTENCE_START = re.compile(r"(?:^|[.?!] )$")


@dataclass(frozen=True)
class Rendering:
    question: int
    variant: int
    language: str
    text: str
    expression: Tree
    answer: Fraction
    amounts: tuple[Amount, ...]  # the slots' values that the text shows


def render(story: Story, variants: int, seed: int) -> Iterator[Rendering]:
    """The questions of a variant share their numbers and names, so only the question tells them apart."""
    drawer = ValueDrawer(story)
    for variant in range(variants):
        rng = Random(f"{seed}/{story.id}/{variant}")
        amounts = drawer.draw(rng)
        words = _draw_words(story, rng)
        for index, question in enumerate(story.questions):
            expression = _with_values(question.expression, amounts)
            answer = evaluate(expression)
            for language, template in _choose_passages(question, rng).items():
                shown = {letter: amounts[letter] for letter in sorted(number_slots(template))}
                spelled = _choose_spelled(shown, rng)
                text = _fill(template, language, shown, words[language], spelled)
                if spelled and unread(text, shown.values()):  # as in "room four"
                    text = _fill(template, language, shown, words[language], set())
                yield Rendering(index, variant, language, text, expression, answer, tuple(shown.values()))


def unread(text: str, amounts: Iterable[Amount]) -> list[Amount]:
    """The amounts that the solver's reader does not find, alone or within 7打 or 3元5角."""
    found = find_quantities(text)
    read = {q.value * scale for q in found for scale in (1, written_scale(q))}
    read |= {part for quantity in found for part, _ in quantity.parts}
    return [amount for amount in amounts if amount.value not in read]


def _choose_spelled(letters: Iterable[str], rng: Random) -> set[str]:
    if rng.random() >= SPELLED_TEXTS:
        return set()
    return {letter for letter in letters if rng.random() < SPELLED_NUMBERS}


def _draw_words(story: Story, rng: Random) -> dict[str, dict[str, str]]:
    nouns: dict[str, dict[str, str]] = {}
    for letter, pairs in story.nouns.items():
        nouns[letter] = rng.choice([pair for pair in pairs if pair not in nouns.values()] or pairs)
    return {
        language: draw_names(language, rng) | {letter: pair[language] for letter, pair in nouns.items()}
        for language in LANGUAGES
    }


def _with_values(tree: Tree, amounts: Mapping[str, Amount]) -> Tree:
    if isinstance(tree, Number):
        return Number(amounts[tree.label].value if tree.label in amounts else tree.value)
    return Operation(tree.operator, _with_values(tree.left, amounts), _with_values(tree.right, amounts))


def _choose_passages(question: Question, rng: Random) -> dict[str, str]:
    kept: dict[frozenset[str], bool] = {}  # by the numbers in a passage, so that both languages agree

    def choose(passage: re.Match[str]) -> str:
        letters = number_slots(passage[1])
        if letters not in kept:
            kept[letters] = bool(letters & question.needs) or rng.random() < KEEP_PASSAGE
        return passage[1] if kept[letters] else ""

    return {
        language: " ".join(PASSAGE.sub(choose, template).split())
        for language, template in question.templates.items()
    }


def _fill(
    template: str, language: str, amounts: Mapping[str, Amount], words: Mapping[str, str], spelled: set[str]
) -> str:
    text, *rest = SLOT.split(template)
    for letter, after in zip(rest[::2], rest[1::2], strict=True):
        if letter in amounts:
            following = " {" if after == " " else after  # a bare space leads to a noun's slot
            word = write_number(amounts[letter], language, text, following, letter in spelled)
        else:
            word = words[letter]
        if language == "en" and word[:1].islower() and _SENTENCE_START.search(text):
            word = word[0].upper() + word[1:]
        text += word + after
    return text
