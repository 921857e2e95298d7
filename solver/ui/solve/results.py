"""What the two boxes lead to: a line that compares the outcomes, and a pane for each language."""

import json
from collections.abc import Mapping, Sequence
from html import escape

from solver.errors import RefusedProblem, SolverError
from solver.solution import Solution
from solver.ui.markup import Tone, bilingual, lang, notice
from solver.ui.solve import wording
from solver.ui.solve.agreement import answers_agree, trees_agree
from solver.ui.solve.pane import solution_sections
from solver.ui.solve.wording import LANGUAGES, Phrase

Outcome = Solution | SolverError

INVITATION_HTML = f'<p class="mwp-invitation">{bilingual(wording.INVITATION)}</p>'
OFFLINE_HTML = notice("warning", bilingual(wording.OFFLINE), "mwp-offline")


def results_html(outcomes: Mapping[str, Outcome]) -> str:
    """`outcomes` holds, by language, the outcome of each box that was filled: one or both."""
    if len(outcomes) == 2:
        return _verdict(*_comparison(outcomes["zh"], outcomes["en"])) + _panes(outcomes, first="zh")
    (outcome,) = outcomes.values()
    if isinstance(outcome, SolverError):
        return _verdict("error", _reason(outcome))
    panes = _panes(dict.fromkeys(LANGUAGES, outcome), first=outcome.language)
    return _verdict("info", wording.ONE_PROBLEM) + panes


def for_boxes(texts: Sequence[str], html: str) -> str:
    """page.js marks a result as stale whenever the boxes no longer hold the texts that it is for."""
    return (
        f'<div class="mwp-outcome" data-texts="{escape(json.dumps(texts))}">'
        f"{notice('warning', bilingual(wording.STALE), 'mwp-stale-note')}{html}</div>"
    )


def model_failure_html(error: SolverError) -> str:
    return _verdict("error", Phrase(wording.MODEL_FAILED.zh, wording.MODEL_FAILED.en.format(error)))


def _comparison(first: Outcome, second: Outcome) -> tuple[Tone, Phrase]:
    if isinstance(first, SolverError) and isinstance(second, SolverError):
        return "error", wording.NEITHER_SOLVED
    if isinstance(first, SolverError) or isinstance(second, SolverError):
        return "info", wording.NOT_COMPARED
    if not answers_agree(first, second):
        return "warning", wording.DISAGREE
    pairs = zip(first.parts, second.parts, strict=True)
    same_trees = all(trees_agree(one.tree, other.tree) for one, other in pairs)
    return "good", wording.ALL_AGREE if same_trees else wording.ANSWERS_AGREE


def _verdict(tone: Tone, phrase: Phrase) -> str:
    return notice(tone, bilingual(phrase), "mwp-verdict")


def _reason(error: SolverError) -> Phrase:
    if isinstance(error, RefusedProblem):
        return Phrase(error.message.zh, error.message.en)
    return Phrase(wording.NOT_SOLVED.zh, f"{wording.NOT_SOLVED.en} {error}")


def _panes(outcomes: Mapping[str, Outcome], first: str) -> str:
    """On a phone the panes are stacked, and `first` comes on top."""
    solved = {
        language: solution_sections(outcome, language)
        for language, outcome in outcomes.items()
        if isinstance(outcome, Solution)
    }
    panes = ""
    for language in LANGUAGES:
        outcome = outcomes[language]
        if isinstance(outcome, SolverError):
            kind, content = "mwp-refused", notice("error", bilingual(_reason(outcome)))
        else:
            kind, content = "mwp-solved", "".join(solved[language])
        panes += (
            f'<article id="pane-{language}" class="mwp-pane {kind}" {lang(language)} '
            f'aria-label="{wording.LANGUAGE_NAME.say(language)}">{content}</article>'
        )
    rows = max(map(len, solved.values()), default=1)
    return f'<div class="mwp-panes mwp-{first}-first" style="--rows:{rows}">{panes}</div>'
