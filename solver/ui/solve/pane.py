"""One solution as HTML, worded in one language. Whatever a user or a checkpoint supplied is escaped."""

from html import escape

from solver.expression import Operation, format_number
from solver.expression.steps import ROUNDED_PLACES, round_half_up, value_text, works_in_fractions
from solver.solution import Candidate, Solution, Source
from solver.text.questions.unit_kinds import is_money
from solver.ui.markup import Tone, icon, lang, notice
from solver.ui.solve import wording
from solver.ui.solve.tree_svg import tree_svg

LONG_ANSWER = 14  # characters that fit across a phone at full size


def solution_sections(solution: Solution, language: str) -> list[str]:
    """One question is worked out in full. Several get their answers first, and then a section each."""
    if solution.several:
        sections = [("summary", _answers(solution, language))]
        sections += [("part", _part(part, language)) for part in solution.parts]
    else:
        sections = [("summary", _summary(solution, language)), *_working(solution, language).items()]
    return [f'<section class="mwp-{name}">{content}</section>' for name, content in sections]


def _working(part: Solution, language: str) -> dict[str, str]:
    as_typed = part.language != language
    aside = f" <small>{wording.NOT_TRANSLATED.say(language)}</small>" if as_typed else ""
    working = {
        "drawing": _heading(wording.TREE, language) + _drawing(part, language),
        "numbers": _heading(wording.PROBLEM, language, aside) + _numbers(part, language),
        "steps": _heading(wording.STEPS, language) + _steps(part, language),
    }
    if part.method == "model":
        working["alternatives"] = _heading(wording.ALTERNATIVES, language) + _alternatives(part, language)
    return working


def _heading(phrase: wording.Phrase, language: str, aside: str = "") -> str:
    return f"<h3>{phrase.say(language)}{aside}</h3>"


def _summary(solution: Solution, language: str) -> str:
    return (
        f"<header><h2>{wording.ANSWER.say(language)}</h2>{_confidence(solution, language)}</header>"
        f'<p class="mwp-result">{_answer(solution)}{_exact_value(solution, language)}</p>'
        f'<p class="mwp-expression">{escape(_equation(solution))}</p>{_cautions(solution, language)}'
    )


def _answers(solution: Solution, language: str) -> str:
    items = "".join(
        f'<li>{_question(part)}<p class="mwp-result">{_answer(part)}{_exact_value(part, language)}'
        f"{_confidence(part, language)}</p></li>"
        for part in solution.parts
    )
    heading = wording.ANSWERS if len(solution.parts) > 1 else wording.ANSWER
    return f"<h2>{heading.say(language)}</h2><ol>{items}</ol>{_cautions(solution, language)}"


def _part(part: Solution, language: str) -> str:
    working = {
        name: f'<div class="mwp-{name}">{html}</div>' for name, html in _working(part, language).items()
    }
    del working["drawing"]
    return (
        f'{_question(part, "h3")}<p class="mwp-expression">{escape(_equation(part))}</p>'
        f"{_drawing(part, language)}{working.pop('steps')}"
        f"<details><summary>{wording.MORE.say(language)}</summary>{''.join(working.values())}</details>"
    )


def _question(part: Solution, tag: str = "p") -> str:
    return f'<{tag} class="mwp-question" {lang(part.language)}>{escape(part.question)}</{tag}>'


def _answer(part: Solution) -> str:
    """A unit after the number is set smaller."""
    written = part.display_with_unit
    number = part.display if written.startswith(part.display) else written
    unit = f"<small>{escape(written.removeprefix(number))}</small>" if written != number else ""
    long = " mwp-long" * (len(number) > LONG_ANSWER)
    return f'<strong class="mwp-answer{long}" {lang(part.language)}>{escape(number)}{unit}</strong>'


def _cautions(solution: Solution, language: str) -> str:
    cautions = [wording.Phrase(warning.zh, warning.en) for warning in solution.warnings]
    if not all(part.sure for part in solution.parts):
        cautions.append(wording.UNSURE_ADVICE)
    return "".join(notice("warning", escape(caution.say(language))) for caution in cautions)


def _confidence(part: Solution, language: str) -> str:
    if part.method == "model":
        verdict = wording.SURE if part.sure else wording.UNSURE
        words = f"{verdict.say(language)} · {_probability(part.confidence)}"
    else:
        words = wording.EXACT_METHODS[part.method].say(language)
    tone: Tone = "good" if part.sure else "warning"
    return f'<span class="mwp-confidence mwp-{tone}">{icon(tone)}{words}</span>'


def _probability(probability: float) -> str:
    """Rounding never claims certainty either way."""
    percent = round(probability * 100)
    return "&lt;1%" if percent < 1 else "&gt;99%" if percent > 99 else f"{percent}%"


def _exact_value(part: Solution, language: str) -> str:
    """Beside a rounded answer stands its exact value, and beside a fraction its decimal."""
    shown = part.show(part)
    if part.approximate:
        note = wording.APPROXIMATE.say(language)
    elif is_money(part.unit, part.text):
        return ""
    elif shown.text.startswith("≈"):
        percent = shown.form == "percent"
        note = (
            f"{wording.EXACT_VALUE.say(language)} {shown.meaning if percent else format_number(part.answer)}"
        )
    elif shown.form != "fraction":
        return ""
    elif "/" in (decimal := format_number(part.answer)):
        note = f"≈ {round_half_up(part.answer, ROUNDED_PLACES)}"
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
    if solution.method == "model":
        key += [_outside_number(source, language) for source in solution.sources if source.origin != "text"]
    return (
        f'<p class="mwp-problem" {lang(solution.language)}>{marked}</p>'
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
        f"<li><b>{escape(solution.show(candidate).text)}</b> "
        f'<span class="mwp-working">{escape(candidate.expression)}</span> '
        f'<span class="mwp-bar" aria-hidden="true"><i style="width:{candidate.confidence:.1%}"></i></span>'
        f'<span class="mwp-chance">{_probability(candidate.confidence)}</span></li>'
    )
