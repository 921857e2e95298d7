"""Finds twins: problems that are the same but for numbers, names, wording or the question asked.

Overlap is Jaccard's: shared tokens over all tokens, where a token is an English word or a Chinese character.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from solver.corpora.twins.sketch import Sketch, Sketcher

WHOLE_OVERLAP = 0.75
STORY_OVERLAP = PLAIN_OVERLAP = 0.8
MIN_STORY_TOKENS = 6  # a shorter story, such as "@ has # apples", says too little
SAME_NUMBERS_OVERLAP = 0.5  # enough where two or more numbers are also the same


class TwinIndex:
    def __init__(self, texts: Sequence[str]) -> None:
        from solver.corpora.twins.overlap import OverlapIndex  # scipy is slow to import

        self.sketcher = Sketcher(texts)
        self.sketches = [self.sketcher(text) for text in texts]
        self.wholes = OverlapIndex([sketch.whole for sketch in self.sketches], WHOLE_OVERLAP)
        self.stories = OverlapIndex([_story(sketch) for sketch in self.sketches], STORY_OVERLAP)
        self.plains = OverlapIndex([sketch.plain for sketch in self.sketches], PLAIN_OVERLAP)
        self.by_numbers: defaultdict[frozenset[str], list[int]] = defaultdict(list)
        for position, sketch in enumerate(self.sketches):
            if len(sketch.numbers) >= 2:
                self.by_numbers[sketch.numbers].append(position)

    def pairs(self, texts: Sequence[str]) -> Iterator[tuple[int, int]]:
        """(position in `texts`, position of its twin in the index); a pair may come more than once."""
        sketches = [self.sketcher(text) for text in texts]
        yield from self.wholes.pairs([sketch.whole for sketch in sketches])
        yield from self.stories.pairs([_story(sketch) for sketch in sketches])
        yield from self.plains.pairs([sketch.plain for sketch in sketches])
        for position, sketch in enumerate(sketches):
            for other in self.by_numbers.get(sketch.numbers, ()):
                whole = self.sketches[other].whole
                if len(sketch.whole & whole) >= SAME_NUMBERS_OVERLAP * len(sketch.whole | whole):
                    yield position, other

    def twins_among(self, texts: Sequence[str]) -> set[int]:
        return {position for position, _ in self.pairs(texts)}


def _story(sketch: Sketch) -> frozenset[str]:
    return sketch.story if len(sketch.story) >= MIN_STORY_TOKENS else frozenset()
