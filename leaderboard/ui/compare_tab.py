"""The Compare tab: two entries, a paired test for each set, and the problems on which they differ."""

from fractions import Fraction
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import gradio as gr

from leaderboard import suites
from leaderboard.entry import Entry, Prediction
from leaderboard.errors import LeaderboardError
from leaderboard.scoring.comparison import SetComparison, compare
from leaderboard.scoring.ranking import View, standings
from leaderboard.storage import store
from leaderboard.storage.database import connect
from leaderboard.ui.parts import READING, both, message, panel, table
from solver.errors import ExpressionError
from solver.expression import format_number, parse
from solver.ui.markup import icon, lang, notice
from solver.ui.solve.tree_svg import tree_svg

PAGE_SIZE = 10

_SCRIPT = """element.addEventListener("click", (event) => {
  const button = event.target.closest("button[data-set]");
  if (!button) return;
  trigger("select", {index: Number(button.dataset.page), value: button.dataset.set});
  element.querySelector(".lb-differences")?.scrollIntoView();
});"""


def comparison_html(
    db: Path, first_id: str | None, second_id: str | None, chosen: str = "", page: int = 0
) -> str:
    with connect(db) as database:
        first, second = (store.get(database, str(each)) for each in (first_id, second_id))
        if not first or not second or first.hidden or second.hidden or first.id == second.id:
            return notice("info", both("请选择两个不同的条目。", "Choose two different entries."))
        try:
            compared = compare(database, first, second)
        except LeaderboardError as error:
            return message("info", str(error))
    shown = next((each for each in compared if each.name == chosen), None) or next(
        (each for each in compared if each.differences), compared[0]
    )
    return _summary(first, second, compared, shown) + _differences(first, second, shown, page)


def _summary(first: Entry, second: Entry, compared: list[SetComparison], shown: SetComparison) -> str:
    titles = [both("测试集", "Set"), "A", "B", both("更好的", "Better")]
    titles += [both("仅 A 对", "Only A"), both("仅 B 对", "Only B"), "p", both("校正后", "Adjusted p")]
    rows = []
    for each in compared:
        winner = "<b>A</b>" if each.only_first > each.only_second else "<b>B</b>"
        cells = [f"{entry.results[each.name].score.percent:.1f}" for entry in (first, second)]
        cells.append(winner if each.significant else "–")
        cells += [str(each.only_first), str(each.only_second), _p(each.p_value), _p(each.adjusted_p_value)]
        rows.append(
            f'<tr{" class=lb-chosen" * (each is shown)}><th scope="row">{_link(each.name, 0, each.name)}</th>'
            f"{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"
        )
    method = both(
        "精确 McNemar 检验，经 Holm 法校正；校正后 p < 0.05 才判定更好。点击测试集查看分歧题目。",
        "Exact McNemar test, adjusted over these sets by Holm's method. One entry is called better where "
        "the adjusted p is under 0.05. Choose a set to see its problems.",
    )
    return (
        table((f"<th>{title}</th>" for title in titles), rows, "Comparison")
        + f'<p class="lb-note">{method}</p>'
    )


def _p(value: float) -> str:
    return "&lt; 0.001" if value < 0.001 else f"{value:.3f}"


def _link(name: str, page: int, content: str) -> str:
    return f'<button type="button" data-set="{name}" data-page="{page}">{content}</button>'


def _differences(first: Entry, second: Entry, compared: SetComparison, page: int) -> str:
    name, count = compared.name, len(compared.differences)
    page = min(max(page, 0), max(count - 1, 0) // PAGE_SIZE)
    start, end = page * PAGE_SIZE, min(count, (page + 1) * PAGE_SIZE)
    loaded, missing = suites.load_available([name])
    same_version = name in loaded and loaded[name].hash == first.results[name].set_hash
    problems = {problem.id: problem for problem in loaded[name].problems} if same_version else {}
    title = both("只有一方答对的题", "problems that only one gets right")
    parts = [f'<h2 class="lb-differences">{name}: {title} ({count})</h2>']
    if count and not problems:
        parts.append(
            message("warning", missing.get(name, "These results are for another version of the set."))
        )
    for difference in compared.differences[start:end]:
        problem = problems.get(difference.problem_id)
        text = f"<p {lang(problem.language)}>{escape(problem.text)}</p>" if problem else ""
        answers = _answer("A", first, difference.first) + _answer("B", second, difference.second)
        gold = f" · {both('正确答案', 'Right answer')} {_value(problem.answer)}" if problem else ""
        parts.append(
            f'<article class="lb-problem">{text}<p class="lb-note">{escape(difference.problem_id)}{gold}'
            f"</p><div>{answers}</div></article>"
        )
    if count > PAGE_SIZE:
        earlier = _link(name, page - 1, both("上一页", "Previous")) * (page > 0)
        later = _link(name, page + 1, both("下一页", "Next")) * (end < count)
        parts.append(f'<nav class="lb-pages">{earlier}<span>{start + 1}–{end} / {count}</span>{later}</nav>')
    return "".join(parts)


def _value(value: Fraction) -> str:
    exact = format_number(value)
    return exact if len(exact) <= 20 or abs(value) > 10**300 else f"≈{float(value):.8g}"


def _answer(letter: str, entry: Entry, prediction: Prediction) -> str:
    verdict = (
        f"{icon('good')}{both('对', 'right')}"
        if prediction.right
        else f"{icon('error')}{both('错', 'wrong')}"
    )
    try:
        body = f'<div class="mwp-tree-frame" tabindex="0">{tree_svg(parse(prediction.expression))}</div>'
    except ExpressionError:  # a bare answer has no tree
        shown = _value(Fraction(prediction.answer)) if prediction.answer else both("无答案", "No answer")
        body = f'<p class="lb-bare">{shown}</p>'
    tone = "mwp-good" if prediction.right else "mwp-error"
    heading = f'{letter}: {escape(entry.name)} <span class="lb-verdict {tone}">{verdict}</span>'
    return f"<section><h3>{heading}</h3>{body}</section>"


def _choices(db: Path, *chosen: str | None) -> list[Any]:
    with connect(db) as database:
        entries = [row.entry for row in standings(store.visible(database), View())]
    ids = [entry.id for entry in entries]
    unused = iter(each for each in ids if each not in chosen)
    choices = [(entry.name, entry.id) for entry in entries]
    return [gr.update(choices=choices, value=each if each in ids else next(unused, None)) for each in chosen]


def build_compare_tab(db: Path) -> None:
    with gr.Tab("对比 Compare", id="compare", elem_classes="lb-tab") as tab:
        with gr.Row():
            pair = [
                gr.Dropdown([], label=f"条目 Entry {letter}", interactive=True, min_width=260)
                for letter in "AB"
            ]
        waiting = notice("info", both("正在读取题目……", "Reading the problems…"))
        result = panel("comparison", waiting, script=_SCRIPT)

    def turn_to(first: str | None, second: str | None, chosen: gr.SelectData) -> str:
        page = chosen.index if isinstance(chosen.index, int) else 0
        return comparison_html(db, first, second, str(chosen.value), page)

    show = partial(comparison_html, db)
    tab.select(partial(_choices, db), pair, pair, **READING).then(show, pair, result, **READING)
    gr.on([each.input for each in pair], show, pair, result, **READING)
    result.select(turn_to, pair, result, **READING)  # type: ignore[attr-defined]
