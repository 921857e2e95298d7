"""The Compare tab: two entries, a paired test for each set, and the problems on which they differ."""

from functools import partial
from html import escape
from pathlib import Path

import gradio as gr

from leaderboard.entry import Entry
from leaderboard.errors import LeaderboardError
from leaderboard.scoring.comparison import Difference, SetComparison, compare
from leaderboard.storage import own_sets, store
from leaderboard.storage.database import connect
from leaderboard.suites import Catalogue
from leaderboard.ui.parts import UNCHECKED, both, entry_choices, entry_title, message, panel, table
from leaderboard.ui.problem_cards import PRIVATE, SCRIPT, card, link, paged
from solver.ui.markup import notice


def comparison_html(db: Path, first_id: object, second_id: object, chosen: str = "", page: int = 0) -> str:
    with connect(db) as database:
        first, second = (store.get(database, str(each)) for each in (first_id, second_id))
        if not first or not second or first.hidden or second.hidden or first.id == second.id:
            return notice("info", both("请选择两个不同的条目。", "Choose two different entries."))
        try:
            compared = compare(database, first, second)
        except LeaderboardError as error:
            return notice("info", both("这两个条目没有可比的测试集。", str(error)))
        shown = next((each for each in compared if each.name == chosen), None) or next(
            (each for each in compared if each.differences), compared[0]
        )
        differences = _differences(first, second, shown, page, own_sets.catalogue(database))
    return _summary(first, second, compared, shown) + differences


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
            f'<tr{" class=lb-chosen" * (each is shown)}><th scope="row">'
            f"{link(each.name, 0, escape(each.name))}</th>"
            f"{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"
        )
    method = both(
        "精确 McNemar 检验，经 Holm 法校正；校正后 p < 0.05 才判定更好。点击测试集查看分歧题目。",
        "Exact McNemar test, adjusted over these sets by Holm's method. One entry is called better where "
        "the adjusted p is under 0.05. Choose a set to see its problems.",
    )
    return (
        f'<p class="lb-pair"><span><b>A</b> {entry_title(first)}</span>'
        f"<span><b>B</b> {entry_title(second)}</span></p>"
        + table((f"<th>{title}</th>" for title in titles), rows, "Comparison")
        + f'<p class="lb-note">{method}</p>'
    )


def _p(value: float) -> str:
    return "&lt; 0.001" if value < 0.001 else f"{value:.3f}"


def _differences(
    first: Entry, second: Entry, compared: SetComparison, page: int, catalogue: Catalogue
) -> str:
    name, count = compared.name, len(compared.differences)
    title = both("只有一方答对的题", "problems that only one gets right")
    heading = f'<h2 class="lb-differences">{escape(name)}: {title} ({count})</h2>'
    if not catalogue.shows_answers(name):
        return heading + PRIVATE
    loaded, missing = catalogue.load_available([name])
    same_version = name in loaded and loaded[name].hash == first.results[name].set_hash
    problems = {problem.id: problem for problem in loaded[name].problems} if same_version else {}
    if count and not problems:
        heading += message("warning", missing.get(name, "These results are for another version of the set."))

    def draw(each: Difference) -> str:
        answers = (f"A: {entry_title(first)}", each.first), (f"B: {entry_title(second)}", each.second)
        return card(each.problem_id, problems.get(each.problem_id), *answers)

    return heading + paged(compared.differences, name, page, draw)


def build_compare_tab(db: Path) -> None:
    with gr.Tab("对比 Compare", id="compare", elem_classes="lb-tab") as tab:
        with gr.Row():
            pair = [
                gr.Dropdown([], label=f"条目 Entry {letter}", interactive=True, min_width=260)
                for letter in "AB"
            ]
        waiting = notice("info", both("正在读取题目……", "Reading the problems…"))
        result = panel("comparison", waiting, script=SCRIPT)

    def turn_to(first: object, second: object, chosen: gr.SelectData) -> str:
        page = chosen.index if isinstance(chosen.index, int) else 0
        return comparison_html(db, first, second, str(chosen.value), page)

    show = partial(comparison_html, db)
    tab.select(partial(entry_choices, db), pair, pair, **UNCHECKED).then(show, pair, result, **UNCHECKED)
    gr.on([each.input for each in pair], show, pair, result, **UNCHECKED)
    result.select(turn_to, pair, result, **UNCHECKED)  # type: ignore[attr-defined]
