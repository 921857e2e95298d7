"""The Errors tab: one entry's wrong problems, and its accuracy by language, number of steps and kind."""

from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import gradio as gr

from leaderboard.entry import Entry, Prediction, Score
from leaderboard.errors import LeaderboardError
from leaderboard.scoring import mistakes
from leaderboard.storage import own_sets, store
from leaderboard.storage.database import connect
from leaderboard.ui import problem_cards
from leaderboard.ui.parts import (
    UNCHECKED,
    both,
    download,
    download_panel,
    entry_choices,
    entry_title,
    message,
    panel,
    table,
)
from solver.expression import to_infix
from solver.tables import write_table
from solver.ui.markup import notice

_GROUPINGS = {"language": ("语言", "Language"), "steps": ("步数", "Steps"), "kind": ("题型", "Kind")}
_ALL = ("全部 All", "")


def _analysis(
    db: Path, entry_id: object, chosen: object
) -> tuple[Entry, mistakes.Analysis, list[mistakes.Mistake]]:
    """With those of its mistakes that a visitor may see."""
    with connect(db) as database:
        entry, catalogue = store.get(database, str(entry_id)), own_sets.catalogue(database)
        if not entry or entry.hidden:
            raise LeaderboardError("Choose an entry.")
        analysis = mistakes.analyse(database, entry, [str(chosen)] * bool(chosen))
    return entry, analysis, [each for each in analysis.mistakes if catalogue.shows_answers(each.test_set)]


def errors_html(db: Path, entry_id: object, chosen: object = "", page: int = 0) -> str:
    try:
        entry, analysis, shown = _analysis(db, entry_id, chosen)
    except LeaderboardError as error:
        return notice("info", both("没有可显示的结果。", str(error)))
    left_out = [message("warning", f"{name}: {reason}") for name, reason in analysis.missing.items()]
    tables = "".join(_accuracy(by, groups) for by, groups in analysis.accuracy.items())
    return (
        f'{"".join(left_out)}<div class="lb-groups">{tables}</div>'
        f'<h2 class="lb-differences">{both("答错的题", "Wrong problems")} ({len(analysis.mistakes)})</h2>'
        + problem_cards.PRIVATE * (len(shown) < len(analysis.mistakes))
        + problem_cards.paged(shown, "", page, partial(_card, entry))
    )


def _accuracy(by: str, groups: dict[str, Score]) -> str:
    head = (both(*_GROUPINGS[by]), both("答对", "Right"), both("正确率", "Accuracy"))
    rows = (
        f'<tr><th scope="row">{escape(group)}</th><td>{score.correct} / {score.total}</td>'
        f"<td>{score.percent:.1f}</td></tr>"
        for group, score in groups.items()
    )
    return table((f"<th>{title}</th>" for title in head), rows, f"Accuracy by {by}")


def _card(entry: Entry, mistake: mistakes.Mistake) -> str:
    problem = mistake.problem
    gold = Prediction(str(problem.answer), to_infix(problem.expression) if problem.expression else "", True)
    answers = (entry_title(entry), mistake.prediction), (both("标准答案", "Gold"), gold)
    return problem_cards.card(problem.id, problem, *answers)


def _export(db: Path, entry_id: object, chosen: object) -> str:
    try:
        rows = [mistake.row() for mistake in _analysis(db, entry_id, chosen)[2]]
    except LeaderboardError as error:
        raise gr.Error(escape(str(error)), print_exception=False) from error
    return download("errors.csv", lambda path: write_table(path, mistakes.COLUMNS, rows))


def _sets(db: Path, entry_id: object, chosen: object) -> Any:
    with connect(db) as database:
        entry, catalogue = store.get(database, str(entry_id)), own_sets.catalogue(database)
    names = catalogue.in_order(entry.results if entry else ())
    suites = [suite for suite, members in catalogue.suites.items() if set(members) & set(names)]
    offered = list(dict.fromkeys(suites + names))
    return gr.update(choices=[_ALL, *offered], value=chosen if chosen in offered else "")


def build_errors_tab(db: Path) -> None:
    with gr.Tab("错题 Errors", id="errors", elem_classes="lb-tab") as tab:
        with gr.Row():
            entry = gr.Dropdown([], label="条目 Whose errors", interactive=True, min_width=260)
            sets = gr.Dropdown([_ALL], value="", label="测试集 On which set", interactive=True, min_width=260)
        with gr.Row(elem_classes="lb-actions"):
            export = gr.Button("下载错题 Download the errors", size="sm")
        waiting = notice("info", both("正在读取题目……", "Reading the problems…"))
        result, file = panel("errors", waiting, script=problem_cards.SCRIPT), download_panel()

    def turn_to(entry_id: object, chosen: object, page: gr.SelectData) -> str:
        return errors_html(db, entry_id, chosen, page.index if isinstance(page.index, int) else 0)

    both_choices, show = [entry, sets], partial(errors_html, db)
    opened = tab.select(lambda chosen: entry_choices(db, chosen)[0], entry, entry, **UNCHECKED)
    for event in opened.then, entry.input:
        event(partial(_sets, db), both_choices, sets, **UNCHECKED).then(
            show, both_choices, result, **UNCHECKED
        )
    sets.input(show, both_choices, result, **UNCHECKED)
    result.select(turn_to, both_choices, result, **UNCHECKED)  # type: ignore[attr-defined]
    export.click(partial(_export, db), both_choices, file, **UNCHECKED)
