"""The text that the model reads: one spelling for all the ways that people and data sets punctuate."""

import re
from collections.abc import Sequence

from solver.text import Quantity
from solver.text.labels import find_labels
from solver.text.reading import with_stand_ins

SLOT = "\ue000"  # stands for a quantity; a private-use character that is removed from users' text
HAN = "\u3400-\u9fff"

_PUNCTUATION = str.maketrans({"。": ".", "，": ",", "、": ",", "!": ".", '"': " "})
_BRACKETED_SLOT = re.compile(rf"\( ?{SLOT} ?\)")
_LOOSE_SPACE = re.compile(r" (?=[.,;:?)%])|(?<=[($]) | ?([/-]) ?| (')(?: (?=(?:s|t|re|ve|ll|d|m)\b))?")
_HAN_GAP = re.compile(rf"(?<=[{HAN}]) (?=[{HAN}])")
_BESIDE_HAN = re.compile(rf"(?<=[{HAN}]) | (?=[{HAN}])")
_STAND_IN = "\0"  # no cleaned text holds one
_UNREAD = re.compile(f"[#{SLOT}]")
_ENGLISH_CUE = re.compile(r"\b(?:how|what|find|calculate|work out|determine|compute)\b", re.IGNORECASE)
_CHINESE_CUE = re.compile(r"多少|几|(?<![要需请追])求|多[长大高远宽重久深]")
_LONGEST_LEAD = 24  # characters before a Chinese question word that can still belong to the question


def with_slots(text: str, quantities: Sequence[Quantity]) -> str:
    """The text, cleaned and tidied, with SLOT in the place of each quantity."""
    slotted = with_stand_ins(text, quantities, _STAND_IN)
    text = slotted.edited((start, end, " ") for start, end in find_labels(slotted.text)).text
    text = _UNREAD.sub(" ", text).replace(_STAND_IN, SLOT)
    text = " ".join(text.translate(_PUNCTUATION).split())
    text = _BRACKETED_SLOT.sub(SLOT, text)
    text = _LOOSE_SPACE.sub(lambda match: match[1] or match[2] or "", text)
    if len(_HAN_GAP.findall(text)) * 5 < len(text):  # a few spaces are pauses; many are word segmentation
        text = _HAN_GAP.sub(",", text)
    return _BESIDE_HAN.sub("", text).rstrip(".,?:; ")


def question_span(text: str) -> tuple[int, int]:
    """Where the question stands: the clause of the last question word, or else the last clause."""
    if cues := list(_CHINESE_CUE.finditer(text)):
        cue = cues[-1].start()
        start = max(cue - _LONGEST_LEAD, _clause_start(text, cue))
    elif cues := list(_ENGLISH_CUE.finditer(text)):
        start = cue = cues[-1].start()
    else:
        start = cue = _clause_start(text, len(text))
    stop = re.search(r"[.,;?]", text[cue:])
    return start, cue + stop.start() if stop else len(text)


def _clause_start(text: str, position: int) -> int:
    return max(text.rfind(mark, 0, position) for mark in ".,;?") + 1
