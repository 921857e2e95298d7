"""A problem's questions, each rewritten as a problem of its own: the story, then one plain question."""

import re
from dataclasses import dataclass, field, replace

from solver.text.cleaning import clean
from solver.text.language import detect_language
from solver.text.patterns import lazy_pattern
from solver.text.questions import each_chinese, each_english
from solver.text.questions.clauses import Clause, clauses_of, ratio_in
from solver.text.questions.follow_ups import (
    asks_remainder,
    completed,
    refers_back,
    stated,
    states_rate,
    with_missing_verb,
)
from solver.text.questions.passage import Passage, joined

MAX_QUESTIONS = 12

_SUPPOSES = lazy_pattern(r"^(?:and )?(?:if|suppose)\b|^(?:如果|若|假如|假设|要是)")
_LINK = lazy_pattern(r"^(?:(?:and|then|also|so) )+(?:by )?|,? (?:and|or)$|^(?:请问|问|那么|则):?")
_EQUAL = lazy_pattern(r"同样多|一样多|相等|相同|平均分|\b(?:equal(?:ly)?|evenly|same (?:number|amount))\b")
_ASKS_HOW_MANY = lazy_pattern(r"(?:多少|几)(?![元钱分倍])|\bhow many\b")
_OPEN_STEM = lazy_pattern(
    r"(?:求|计算|\b(?:find|calculate|work out|what (?:is|are)|how m\w+)\b[^.?!]{0,60}):?$"
)


@dataclass(frozen=True)
class Question:
    words: str  # what asks for the answer
    asked: str  # the same, folded, with any instruction on the answer's form
    story: str  # the facts that it may use, folded
    problem: Passage  # story and question, for the model
    language: str
    group: int  # questions that ask the same of different things share it
    takes_remainder: bool = False  # asks what the question before it leaves over
    stands_for_several: bool = False  # asks about each of some things that could not be found

    @property
    def ratio(self) -> list[int]:
        return ratio_in(self.story)

    @property
    def says_equal(self) -> bool:
        """Whether the story allows its things to have the same amount."""
        return bool(_EQUAL.search(self.story))

    @property
    def counts(self) -> bool:
        """Whether it asks how many, and not how much."""
        return bool(_ASKS_HOW_MANY.search(self.asked))


@dataclass
class _Asking:
    ask: Passage
    conditions: list[Passage] = field(default_factory=list)  # facts stated since the question before
    instructions: list[Passage] = field(default_factory=list)


def split_questions(text: str) -> list[Question]:
    """In the order asked, and never none: a text that asks nothing is one question.

    It stops soon after MAX_QUESTIONS.
    """
    cleaned = clean(text)
    problem = Passage.of(cleaned.text, cleaned.places)
    language = detect_language(problem.folded)
    story, askings, afterword = _outline(clauses_of(each_english.with_question(problem), language))
    space = " " * (language == "en")
    each = each_english if language == "en" else each_chinese

    questions: list[Question] = []
    group = 0
    for n, asking in enumerate(askings[: MAX_QUESTIONS + 1]):
        if n and (whole := completed(asking.ask, askings[n - 1].ask, joined(story, space), language)):
            asking.ask = whole
        if language == "en" and n + 1 < len(askings):
            asking.ask = with_missing_verb(asking.ask, askings[n + 1].ask) or asking.ask
        takes_remainder = n > 0 and not asking.conditions and asks_remainder(asking.ask, askings[n - 1].ask)
        known = [*story, *_carried(askings[:n], asking, takes_remainder, language), *asking.conditions]
        facts = joined([*known, *afterword], space)
        group += not (n and not asking.conditions and _are_parallel(askings[n - 1].ask, asking.ask))
        singles = each.single_questions(asking.ask, facts)
        for ask in singles[: MAX_QUESTIONS + 1] or [asking.ask]:
            if len(askings) > 1 or len(singles) > 1:
                ask = _plain(ask, language, opens=not known or known[-1].folded[-1] != ",")
            questions.append(
                Question(
                    words=_as_written(joined([*_own_conditions(asking, n), ask], space), language),
                    asked=joined([ask, *asking.instructions], space).folded,
                    story=facts.folded,
                    problem=joined([*known, ask, *afterword, *asking.instructions], space),
                    language=language,
                    group=group,
                    takes_remainder=takes_remainder,
                    stands_for_several=not singles,
                )
            )
    return questions if len(questions) > 1 else [replace(questions[0], problem=problem)]


def _are_parallel(first: Passage, second: Passage) -> bool:
    """As in "How many are boys and how many are girls?": neither brings a number or leans on the other."""
    both = f"{first.folded} {second.folded}"
    return not refers_back(both) and not re.search(r"\d", both)


def _as_written(words: Passage, language: str) -> str:
    text = " ".join(words.text.split())
    return text.replace("?", "？") if language == "zh" else text


def _own_conditions(asking: _Asking, position: int) -> list[Passage]:
    return [words for words in asking.conditions if position or _SUPPOSES.search(words.folded)]


def _outline(clauses: list[Clause]) -> tuple[list[Passage], list[_Asking], list[Passage]]:
    """The story, the questions, and the facts that come after the last question."""
    clauses = [clause for clause in _with_stem_shared(clauses) if clause.role != "chatter"] or clauses
    asks = [n for n, clause in enumerate(clauses) if clause.role == "ask"]
    if not asks:
        words = [clause.words for clause in clauses if clause.role != "instruction"] or [Passage()]
        instructions = [clause.words for clause in clauses if clause.role == "instruction"]
        return words[:-1], [_Asking(words[-1], [], instructions)], []

    start = _first_question_start(clauses, asks[0]) if len(asks) > 1 else asks[0]
    story = [clause.words for clause in clauses[:start]]
    askings: list[_Asking] = []
    facts: list[Passage] = []
    for clause in clauses[start:]:
        if clause.role == "ask":
            askings.append(_Asking(clause.words, facts))
            facts = []
        elif clause.role == "instruction" and askings:
            askings[-1].instructions.append(clause.words)
        else:
            facts.append(clause.words.without(_LINK))
    return story, askings, facts


def _first_question_start(clauses: list[Clause], ask: int) -> int:
    """At its label, or at an "if" in its sentence: what is supposed there may not hold for the others."""
    for n in range(ask, 0, -1):
        if clauses[n].labelled or _SUPPOSES.search(clauses[n].words.folded):
            return n
        if clauses[n].opens_sentence:
            break
    return ask


def _with_stem_shared(clauses: list[Clause]) -> list[Clause]:
    """ "Find (a) the area (b) the perimeter" becomes "Find the area", "Find the perimeter"."""
    first = next((n for n, clause in enumerate(clauses) if clause.labelled), None)
    if first is None or any(clause.role == "ask" for clause in clauses[first:-1]):
        return clauses
    stem = clauses[first - 1].words if first else Passage()
    if not _OPEN_STEM.search(stem.folded):
        if any(clause.role == "ask" for clause in clauses):
            return clauses
        first, stem = first + 1, Passage()
    opening = stem.strip() + " " if stem else stem
    return [
        *clauses[: first - 1],
        *(
            Clause(opening + clause.words, "ask", True, True) if clause.labelled else clause
            for clause in clauses[first - 1 :][bool(stem) :]
        ),
    ]


def _carried(earlier: list[_Asking], asking: _Asking, takes_remainder: bool, language: str) -> list[Passage]:
    """What earlier questions state. What they suppose, or mention in asking, counts only if needed."""
    own = joined([*asking.conditions, asking.ask], " ").folded
    supposes_anew = any(_SUPPOSES.search(words.folded) for words in asking.conditions)
    needs = refers_back(own)
    carried = []
    for other in earlier:
        supposed = any(_SUPPOSES.search(words.folded) for words in other.conditions)
        if needs or not (supposed and supposes_anew):
            carried += other.conditions
        if takes_remainder and other is earlier[-1]:
            carried.append(_plain(other.ask, language))  # it tells how the things were packed or shared
        elif (needs or states_rate(other.ask)) and (
            statement := stated(other.ask.without(_LINK).strip(), language)
        ):
            carried.append(statement)
    return carried


def _plain(ask: Passage, language: str, opens: bool = True) -> Passage:
    ask = ask.strip().without(_LINK)
    if language == "zh":
        return ask + ("。" if ask.folded.startswith("求") else "" if ask.folded.endswith("=") else "？")
    opening = ask.folded.partition(" ")[0]
    capital = ask.text[:1].upper() if opens and ask.text[:1].isascii() else ask.text[:1]
    ask = Passage(capital + ask.text[1:], ask.folded, ask.places)
    commands = opening in ("find", "calculate", "work", "determine", "compute", "draw", "estimate")
    return ask + ("." if commands else "?" if opening.isalpha() or opening == "what's" else "")
