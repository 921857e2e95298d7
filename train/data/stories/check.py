"""Finds the faults in story files that a program can see. Whether an expression fits its words is not one."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from solver.errors import DataError
from solver.text import detect_language
from train.data.stories.render import render, unread
from train.data.stories.story import LANGUAGES, SLOT, Story, numbered_lines, read_story

CHECKED_VARIANTS = 4


def check_files(paths: Iterable[Path], variants: int = CHECKED_VARIANTS) -> tuple[list[Story], list[str]]:
    """The stories that could be read, and one line for each fault."""
    stories, faults = [], []
    first_seen: dict[tuple[str, str], str] = {}
    for path in paths:
        for number, line in numbered_lines(path):
            try:
                story = read_story(line, path, number)
            except DataError as error:
                faults.append(str(error))
                continue
            place = f"{path.name}:{number}"
            found = [
                *_repeats(story, place, first_seen),
                *_question_faults(story),
                *_misread(story, variants),
            ]
            faults += [f"{place}: {story.id}: {fault}" for fault in found]
            stories.append(story)
    return stories, faults


def _repeats(story: Story, place: str, first_seen: dict[tuple[str, str], str]) -> Iterator[str]:
    keys = {("id", story.id)} | {
        (f"{language} text", SLOT.sub("_", question.templates[language]))
        for question in story.questions
        for language in LANGUAGES
    }
    yield from sorted({f"same {key[0]} as {first_seen[key]}" for key in keys if key in first_seen})
    first_seen.update({key: place for key in keys if key not in first_seen})


def _question_faults(story: Story) -> Iterator[str]:
    count = len(story.questions)
    if count == 0:
        yield "no question"
    if len({repr(question.expression) for question in story.questions}) < count:
        yield "two questions have the same expression"
    if any(len({q.templates[language] for q in story.questions}) < count for language in LANGUAGES):
        yield "two questions have the same words"


def _misread(story: Story, variants: int) -> Iterator[str]:
    """The first rendering, if any, that the solver's reader does not read as it was meant."""
    for rendering in render(story, variants, seed=0):
        if lost := [amount.text for amount in unread(rendering.text, rendering.amounts)]:
            yield f"{', '.join(lost)} is not read back from: {rendering.text}"
            return
        if detect_language(rendering.text) != rendering.language:
            yield f"not read as {rendering.language}: {rendering.text}"
            return
