"""Training problems from the story files."""

from collections.abc import Iterable
from pathlib import Path

from solver.corpora import Problem
from train.data.stories.render import render
from train.data.stories.story import Story, load_stories, story_files

SOURCE = "stories"


def generate(variants: int, seed: int, paths: Iterable[Path] | None = None) -> list[Problem]:
    """`variants` problems for each story, question and language.

    A problem depends only on the seed, its story and its variant number, never on the other stories.
    """
    stories = [story for path in (story_files() if paths is None else paths) for story in load_stories(path)]
    return [problem for story in stories for problem in story_problems(story, variants, seed)]


def story_problems(story: Story, variants: int, seed: int) -> list[Problem]:
    problems = []
    for rendering in render(story, variants, seed):
        pair = f"{SOURCE}/{story.id}/{rendering.question}/{rendering.variant}"
        problems.append(
            Problem(
                id=f"{pair}/{rendering.language}",
                text=rendering.text,
                language=rendering.language,
                answer=rendering.answer,
                expression=rendering.expression,
                source=SOURCE,
                kind=story.topic,
                pair=pair,
            )
        )
    return problems
