"""One solution as HTML, worded in one language. Whatever a user or a checkpoint supplied is escaped."""

from html import escape

from solver.answer_form import show_answer
from solver.expression import Operation, format_number
from solver.expression.steps import ROUNDED_PLACES, round_half_up, value_text, works_in_fractions
from solver.solution import Candidate, Solution, Source
from solver.ui.markup import icon, lang, notice
from solver.ui.solve import wording
from solver.ui.solve.tree_svg import tree_svg

LONG_ANSWER = 14  # characters that fit across a phone at full size


def solution_html(solution: Solution, language: str) -> str:
    as_typed = solution.reading.language != language
    aside = f" <small>{wording.NOT_TRANSLATED.say(language)}</small>" if as_typed else ""
    return "".join(
        f'<section class="mwp-{name}">{content}</section>'
        for name, content in (
            ("summary", _summary(solution, language)),
            ("drawing", _heading(wording.TREE, language) + _drawing(solution, language)),
            ("numbers", _heading(wording.PROBLEM, language, aside) + _numbers(solution, language)),
            ("steps", _heading(wording.STEPS, language) + _steps(solution, language)),
            ("alternatives", _heading(wording.ALTERNATIVES, language) + _alternatives(solution, language)),
        )
    )


def _heading(phrase: wording.Phrase, language: str, aside: str = "") -> str:
    return f"<h3>{phrase.say(language)}{aside}</h3>"


def _summary(solution: Solution, language: str) -> str:
    display = solution.display
    cautions = [wording.Phrase(warning.zh, warning.en) for warning in solution.warnings]
    if not solution.sure:
        cautions.append(wording.UNSURE_ADVICE)
    return (
        f"<header><h2>{wording.ANSWER.say(language)}</h2>{_confidence(solution, language)}</header>"
        f'<p class="mwp-result"><strong class="mwp-answer{" mwp-long" * (len(display) > LONG_ANSWER)}">'
        f"{escape(display)}</strong>{_exact_value(solution, language)}</p>"
        f'<p class="mwp-expression">{escape(_equation(solution))}</p>'
        + "".join(notice("warning", escape(caution.say(language))) for caution in cautions)
    )


def _confidence(solution: Solution, language: str) -> str:
    words = (wording.SURE if solution.sure else wording.UNSURE).say(language)
    return (
        f'<span class="mwp-confidence mwp-{"good" if solution.sure else "warning"}">'
        f"{icon('good' if solution.sure else 'warning')}{words} · {_probability(solution.confidence)}</span>"
    )


def _probability(probability: float) -> str:
    """Rounding never claims certainty either way."""
    percent = round(probability * 100)
    return "&lt;1%" if percent < 1 else "&gt;99%" if percent > 99 else f"{percent}%"


def _exact_value(solution: Solution, language: str) -> str:
    if solution.approximate:
        note = wording.APPROXIMATE.say(language)
    elif solution.display != str(solution.answer):
        note = f"{wording.EXACT_VALUE.say(language)} {solution.answer}"
    elif solution.answer.denominator == 1:
        return ""
    elif "/" in (decimal := format_number(solution.answer)):
        note = f"≈ {round_half_up(solution.answer, ROUNDED_PLACES)}"
    else:
        note = f"= {decimal}"
    return f' <span class="mwp-exact">{note}</span>'


def _equation(solution: Solution) -> str:
    if not isinstance(solution.tree, Operation):
        return solution.expression
    value = value_text(solution.tree, works_in_fractions(solution.tree))
    return f"{solution.expression} {'≈' if solution.approximate else '='}\N{NO-BREAK SPACE}{value}"


def _drawing(solution: Solution, language: str) -> str:
    return (
        f'<div class="mwp-tree-frame" tabindex="0" role="group" aria-label="{wording.TREE.say(language)}">'
        f"{tree_svg(solution.tree, mark_origins=True)}</div>"
    )


def _numbers(solution: Solution, language: str) -> str:
    text, unused = solution.text, solution.unused
    pieces, position = [], 0
    for quantity in solution.reading.quantities:
        kind, meaning = ("unused", wording.UNUSED) if quantity in unused else ("used", wording.USED)
        pieces.append(
            f'{escape(text[position : quantity.start])}<mark class="mwp-{kind}" '
            f'title="{format_number(quantity.value)}: {meaning.say(language)}">'
            f"{escape(text[quantity.start : quantity.end])}</mark>"
        )
        position = quantity.end
    marked = ("".join(pieces) + escape(text[position:])).strip()

    used = [source.quantity for source in solution.sources if source.quantity]
    key = [
        f'<li><span class="mwp-swatch mwp-{kind}"></span>{meaning.say(language)}'
        f'<span class="mwp-spoken">: {escape(", ".join(quantity.text for quantity in group))}</span></li>'
        for kind, meaning, group in (("used", wording.USED, used), ("unused", wording.UNUSED, unused))
        if group
    ]
    key += [_outside_number(source, language) for source in solution.sources if source.origin != "text"]
    return (
        f'<p class="mwp-problem" {lang(solution.reading.language)}>{marked}</p>'
        f'<ul class="mwp-key">{"".join(key)}</ul>'
    )


def _outside_number(source: Source, language: str) -> str:
    if source.prompt:
        fact = wording.Phrase(source.prompt.zh, source.prompt.en).say(language)
        reason = wording.FROM_PROMPT.say(language).format(fact)
    else:
        reason = wording.CONSTANT.say(language)
    return (
        f'<li class="mwp-source"><span class="mwp-outside">{escape(source.label)}</span>{escape(reason)}</li>'
    )


def _steps(solution: Solution, language: str) -> str:
    items = "".join(
        f"<li><span>{escape(wording.Phrase(step.zh, step.en).say(language))}</span> "
        f"<b>{escape(step.equation)}</b></li>"
        for step in solution.steps
    )
    return f"<ol>{items}</ol>" if items else f'<p class="mwp-none">{wording.NO_STEPS.say(language)}</p>'


def _alternatives(solution: Solution, language: str) -> str:
    items = "".join(_alternative(candidate, solution) for candidate in solution.alternatives)
    return (
        f"<ul>{items}</ul>" if items else f'<p class="mwp-none">{wording.NO_ALTERNATIVES.say(language)}</p>'
    )


def _alternative(candidate: Candidate, solution: Solution) -> str:
    return (
        f"<li><b>{escape(show_answer(candidate.tree, solution.reading).text)}</b> "
        f'<span class="mwp-working">{escape(candidate.expression)}</span> '
        f'<span class="mwp-bar" aria-hidden="true"><i style="width:{candidate.confidence:.1%}"></i></span>'
        f'<span class="mwp-chance">{_probability(candidate.confidence)}</span></li>'
    )
