"""Problems with their answers and trees, ten to a page, as the Compare and Errors tabs list them."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from html import escape
from typing import TypeVar

from leaderboard.entry import Prediction
from leaderboard.ui.parts import both
from solver.corpora import Problem
from solver.errors import ExpressionError
from solver.expression import format_number, parse, walk
from solver.ui.markup import Tone, icon, lang, notice
from solver.ui.solve.tree_svg import tree_svg

PAGE_SIZE = 10
MAX_DRAWN_NODES = 41  # drawing works out every node, which a submitted expression can make slow

SCRIPT = """element.addEventListener("click", (event) => {
  const button = event.target.closest("button[data-set]");
  if (!button) return;
  trigger("select", {index: Number(button.dataset.page), value: button.dataset.set});
  element.querySelector(".lb-differences")?.scrollIntoView();
});"""
PRIVATE = notice(
    "info",
    both(
        "此测试集的答案不公开，因此不列出题目。",
        "This set's answers are private, so its problems are not listed.",
    ),
)

_Item = TypeVar("_Item")


def link(name: str, page: int, content: str) -> str:
    return f'<button type="button" data-set="{escape(name)}" data-page="{page}">{content}</button>'


def paged(items: Sequence[_Item], name: str, page: int, draw: Callable[[_Item], str]) -> str:
    count = len(items)
    page = min(max(page, 0), max(count - 1, 0) // PAGE_SIZE)
    start, end = page * PAGE_SIZE, min(count, (page + 1) * PAGE_SIZE)
    earlier = link(name, page - 1, both("上一页", "Previous")) * (page > 0)
    later = link(name, page + 1, both("下一页", "Next")) * (end < count)
    pages = f'<nav class="lb-pages">{earlier}<span>{start + 1}–{end} / {count}</span>{later}</nav>'
    return "".join(map(draw, items[start:end])) + pages * (count > PAGE_SIZE)


def card(problem_id: str, problem: Problem | None, *answers: tuple[str, Prediction]) -> str:
    """Each answer has its title, as HTML."""
    text = f"<p {lang(problem.language)}>{escape(problem.text)}</p>" if problem else ""
    gold = f" · {both('正确答案', 'Right answer')} {_value(problem.answer)}" if problem else ""
    return (
        f'<article class="lb-problem">{text}<p class="lb-note">{escape(problem_id)}{gold}</p>'
        f"<div>{''.join(_answer(*each) for each in answers)}</div></article>"
    )


def _value(value: Fraction) -> str:
    exact = format_number(value)
    return exact if len(exact) <= 20 or abs(value) > 10**300 else f"≈{float(value):.8g}"


def _answer(title: str, prediction: Prediction) -> str:
    tone: Tone = "good" if prediction.right else "error"
    verdict = both("对", "right") if prediction.right else both("错", "wrong")
    heading = f'{title} <span class="lb-verdict mwp-{tone}">{icon(tone)}{verdict}</span>'
    return f"<section><h3>{heading}</h3>{_working(prediction)}</section>"


def _working(prediction: Prediction) -> str:
    with suppress(ExpressionError):  # a bare answer has no tree
        if len(list(walk(tree := parse(prediction.expression)))) <= MAX_DRAWN_NODES:
            return f'<div class="mwp-tree-frame" tabindex="0">{tree_svg(tree)}</div>'
    shown = _value(Fraction(prediction.answer)) if prediction.answer else both("无答案", "No answer")
    written = f'<p class="lb-note">{escape(prediction.expression)}</p>' * bool(prediction.expression)
    return f'<p class="lb-bare">{shown}</p>{written}'
