"""A language model's final answer, as a careful marker would find it."""

import re
from collections.abc import Collection, Sequence
from fractions import Fraction

from leaderboard.entry import Prediction
from leaderboard.scoring.outputs import wording
from leaderboard.scoring.outputs.mentions import Mention, concluded, is_hedged, main_clause, mentions
from leaderboard.scoring.outputs.notation import BOX_END, STRESS, plain
from leaderboard.scoring.outputs.reply import reply_in, without_checks

MAX_LENGTH = 20_000  # characters that are read, from the end of the reply
MAX_MARKERS = 20  # that are tried, from the last

_NO_ANSWER = Mention(None)
_DECIMAL = r"\d{1,30}+(?:\.\d{1,30})?+"
_OPERAND = re.compile(rf"(?<![\d.]){_DECIMAL}(?= ?[-+*/] ?[\d(])|(?:(?<=[-+*/] )|(?<=[+*/])){_DECIMAL}")

Said = tuple[str, list[Mention]]


def read_output(output: str) -> Prediction:
    """`answer` is the exact final answer, such as "7/2", or "" where the output gives none, or several."""
    found = _final(without_checks(plain(reply_in(output)[-MAX_LENGTH:]))) or _NO_ANSWER
    return Prediction() if found.value is None else Prediction(str(found.value), found.expression)


def _final(text: str) -> Mention | None:
    """The last marked answer, unless it is taken back. Without one, what the working concludes."""
    markers = list(wording.MARKER.finditer(text))[-MAX_MARKERS:]
    for marker in reversed(markers):
        rest = text[marker.end() :]
        if marker["box"] and BOX_END not in rest:
            return None
        if not rest.strip(" \n:.。"):
            if marker is markers[0] or wording.CORRECTION.search(text, markers[0].end()):
                return None
        elif not (found := _marked(text, marker)):
            if not marker["box"] and wording.REFUSAL.search(rest):
                return None
        elif corrections := list(wording.CORRECTION.finditer(rest)):
            return _conclusion(rest if marker["label"] else rest[corrections[-1].end() :])
        else:
            return found
    return _conclusion(text)


def _marked(text: str, marker: re.Match[str]) -> Mention | None:
    """The value that a box, "the answer is" or "Answer:" points to. None if it points to nothing."""
    if marker["box"]:
        return _boxed(text, marker.end())
    rest = text[marker.end() :].lstrip(" \n:")
    sentence = rest.partition("\n")[0]
    found = mentions(clause := main_clause(sentence))
    leads = bool(found and wording.LEAD_IN.fullmatch(found[0].before))
    if marker["several"]:
        return _NO_ANSWER if len({each.value for each in found}) > 1 else _in_sentence(sentence)
    if marker["statement"]:
        if not leads and (wording.REFUSAL.search(sentence) or wording.NO_VALUE_FOLLOWS.match(sentence)):
            return None
        return _leading(sentence) if leads else _in_sentence(sentence, _results(text[: marker.start()]))
    if leads and wording.BARE.fullmatch(clause.partition(", ")[0]) and "=" not in clause:
        return _leading(sentence)
    if marker["final"] and found and "=" not in rest[len(sentence) :] and not wording.REFUSAL.search(rest):
        return _in_sentence(sentence, _results(text[: marker.start()]))
    return _conclusion(rest) or (_NO_ANSWER if mentions(rest) else None)


def _boxed(text: str, start: int) -> Mention | None:
    end = text.index(BOX_END, start)
    found = _leading(text[start:end])
    line = mentions(text[text.rfind("\n", 0, start) + 1 : end + 20].partition("\n")[0])
    places = [place for place, each in enumerate(line) if found and each.value == found.value]
    return _NO_ANSWER if places and is_hedged(line, places[-1]) else found


def _conclusion(text: str) -> Mention | None:
    """Of working that marks no answer: what its last sentence with a value concludes."""
    if _breaks_off(text) or _declines(text):
        return None
    sentences = [(each, found) for each in text.split("\n") if (found := mentions(each))]
    if not sentences:
        return None
    (first, (opening, *_)), others = sentences[0], sentences[1:]
    is_bare = text.startswith(first) and re.fullmatch(r"-?[\d./%]+", first.strip(STRESS))
    if (
        is_bare
        and not wording.CORRECTION.search(text)
        and not any(wording.BARE.fullmatch(each) for each, _ in others)
    ):
        return opening  # the answer first, and its reasons after it
    operands = set(map(Fraction, _OPERAND.findall(text)))
    results = [each.value for _, found in sentences for each in found if each.is_result]
    while len(sentences) > 1 and _adds_nothing(sentences[-1], sentences[-2], operands, results):
        sentences.pop()
    earlier = [each for _, found in sentences[:-1] for each in found]
    known = {each.value for each in earlier} | operands
    return _in_sentence(sentences[-1][0], [each.value for each in earlier if each.is_result], known)


def _breaks_off(text: str) -> bool:
    last = text.rpartition("\n")[2]
    if wording.BROKEN_OFF.search(last[-30:]):
        return True
    plans = wording.PLANNING.match(last) and last[-1] not in ".。!"
    return bool(plans) and not any(
        each.is_result or each.is_stated or each.expression for each in mentions(last)
    )


def _declines(text: str) -> bool:
    """Unless it goes on to work the problem out after all."""
    if not (refusals := list(wording.REFUSAL.finditer(text))):
        return False
    after = text[refusals[-1].end() :]
    goes_on = wording.CONCLUDES.search(after)
    works = "=" in after or (goes_on and re.search(r"\d", after[goes_on.end() :]))
    return not works or bool(wording.SUPPOSING.search(after))


def _results(text: str) -> list[Fraction | None]:
    return [
        each.value for line in text.split("\n") if "=" in line for each in mentions(line) if each.is_result
    ]


def _adds_nothing(last: Said, before: Said, operands: set[Fraction], results: list[Fraction | None]) -> bool:
    """Whether a last sentence only gives a reason, or repeats what the problem gave."""
    sentence, found = last
    if all(each.is_article for each in found) or wording.TRAILING_REASON.match(sentence):
        return True
    stands_out = any(each.is_result or each.stressed for each in found)
    if stands_out or wording.CORRECTION.search(sentence) or wording.CONCLUDES.match(sentence):
        return False
    if re.fullmatch(r"\(.*\)\W?", sentence) or any(each.stressed for each in before[1]):
        return True
    return bool(results) and all(each.value in operands and each.value != results[-1] for each in found)


def _in_sentence(
    sentence: str, results: Sequence[Fraction | None] = (), known: Collection[Fraction | None] = ()
) -> Mention | None:
    found = mentions(main_clause(sentence))
    return _unless_hedged(found, concluded(found, results, known)) if found else None


def _leading(sentence: str) -> Mention | None:
    """The first value, or the last result of the arithmetic that it begins."""
    if not (found := mentions(main_clause(sentence))):
        return None
    clause = next((place for place, each in enumerate(found) if "," in each.after), len(found))
    worked = [place for place, each in enumerate(found) if place and each.is_result]
    if not worked or worked[0] > clause:
        return _unless_hedged(found, 0)
    if worked[-1] > clause:
        return _unless_hedged(found, concluded(found, (), ()))
    rounded = found[worked[-1] - 1]
    return _unless_hedged(found, worked[-1] - (rounded.after.strip() == "≈" and not rounded.expression))


def _unless_hedged(found: list[Mention], place: int) -> Mention:
    return _NO_ANSWER if is_hedged(found, place) else found[place]
