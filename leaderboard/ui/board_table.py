"""The board as HTML."""

from collections.abc import Sequence
from html import escape

from leaderboard.entry import Entry, Score
from leaderboard.scoring.export import percent, short_count
from leaderboard.scoring.published import COLUMNS, PUBLISHED
from leaderboard.scoring.ranking import Standing
from leaderboard.suites import STANDARD
from leaderboard.ui.parts import TRACK_NAMES, both, set_title, table

# Laying out every row is most of a long board's load, so style.css hides the rest until they are asked for.
FIRST_ROWS = 50

_MEANS = {  # by field of a Standing
    "mean": ("平均", "Mean"),
    "zh": ("中文", "zh"),
    "en": ("英文", "en"),
    "unseen": ("未见题", "Unseen"),
    "agreement": ("一致率", "zh = en"),
}
_NOTES = (
    (
        "各集合为正确率（%）及其 95% 置信区间；平均值中各集合权重相同。",
        "Each set shows accuracy in percent above its 95% interval. Sets weigh the same in a mean.",
    ),
    (
        "未见题：遮住数字后与标准训练集不重复的题。",
        "Unseen: only problems that equal none in the standard training splits once numbers are masked.",
    ),
    (
        "一致率：同一道题的中英文得到同一答案的比例。",
        "zh = en: how often a problem gets the same answer in both languages.",
    ),
    ("点击表头排序，点击名称查看详情。", "Choose a heading to sort, or a name for its details."),
)
LEGEND = '<ul class="lb-legend">' + "".join(f"<li>{both(*note)}</li>" for note in _NOTES) + "</ul>"


def board_table(rows: Sequence[Standing], names: Sequence[str], order: str = "") -> str:
    titles = {"rank": "#", "name": both("名称", "Name")} | {
        name: both(*title) for name, title in _MEANS.items()
    }
    titles |= {"parameters": both("参数量", "Size")} | {f"set:{name}": _set_heading(name) for name in names}
    sorting = {
        order.removeprefix("+"): f' aria-sort="{"ascending" if order.startswith("+") else "descending"}"'
    }
    head = [
        f'<th scope="col" data-column="{escape(column)}"{sorting.get(column, "")}>'
        f'<button type="button">{title}</button></th>'
        for column, title in titles.items()
    ]
    best = {
        name: max((row.scores[name].correct for row in rows if row.rank and name in row.scores), default=None)
        for name in names
    }
    show_all = both(f"显示全部 {len(rows)} 条", f"Show all {len(rows)}")
    more = f'<nav class="lb-pages lb-more"><button type="button">{show_all}</button></nav>'
    board = table(head, (_row(row, best) for row in rows), "Leaderboard", "lb-board")
    return board + more * (len(rows) > FIRST_ROWS)


def _set_heading(name: str) -> str:
    return "<span>{}</span> <span>{}</span>".format(*map(escape, set_title(name)))


def _row(row: Standing, best: dict[str, int | None]) -> str:
    entry = row.entry
    figures = [*(percent(getattr(row, name)) for name in _MEANS), short_count(entry.parameters)]
    cells = [f"<td>{row.rank or '–'}</td>", _name_cell(row), *(f"<td>{figure}</td>" for figure in figures)]
    cells += [_score_cell(row.scores.get(name), top if row.rank else None) for name, top in best.items()]
    unranked = "" if row.rank else ' class="lb-unranked"'
    return f'<tr data-id="{escape(entry.id)}"{unranked}>{"".join(cells)}</tr>'


def _score_cell(score: Score | None, best: int | None) -> str:
    if score is None:
        return "<td>–</td>"
    figure = f"<b>{score.percent:.1f}</b>" if score.correct == best else f"{score.percent:.1f}"
    return f"<td>{figure}<small>{score.low:.1f}–{score.high:.1f}</small></td>"


def _name_cell(row: Standing) -> str:
    entry = row.entry
    tags = [
        ("lb-tag", entry.label),
        ("lb-tag", "papers' data" * (entry.track == "papers")),
        ("lb-tag", "exact paths" * entry.exact_paths),
        ("lb-tag", f"{entry.shots}-shot" * bool(entry.shots)),
        *(("lb-tag lb-caution", caution) for caution in row.cautions),
    ]
    marks = "".join(f'<span class="{css_class}">{escape(text)}</span>' for css_class, text in tags if text)
    return f'<th scope="row"><button type="button">{escape(entry.name)}</button>{marks}</th>'


def details(entry: Entry) -> str:
    speed = (
        entry.problems_per_second
        and f"{entry.problems_per_second:g} problems/s ({entry.hardware or 'hardware not stated'})"
    )
    facts = {
        ("简介", "Description"): entry.description,
        ("提交者", "Submitter"): entry.submitter,
        ("赛道", "Track"): TRACK_NAMES[entry.track],
        ("训练数据", "Training data"): entry.training_data or "not stated",
        ("见过的测试集", "Test sets seen"): ", ".join(entry.seen_sets),
        ("模型", "Model"): entry.hub_id and f"{entry.hub_id}@{entry.hub_commit}",
        ("提示模板", "Prompt"): entry.prompt
        and f"{entry.prompt}\n(greedy, up to {entry.max_new_tokens} new tokens, {entry.shots} worked examples"
        f"{', in the chat template' * entry.chat_template})",
        ("精确计算", "Exact paths"): "answered some problems without the model" * entry.exact_paths,
        ("说明", "Notes"): "\n".join(note.en for note in entry.notes),
        ("参数量", "Parameters"): entry.parameters and f"{entry.parameters:,}",
        ("文件大小", "Files"): entry.size_bytes and f"{entry.size_bytes / 1e6:,.1f} MB",
        ("速度", "Speed"): speed,
        ("哈希", "SHA-256"): entry.content_hash,
        ("评分时间", "Scored"): f"{entry.scored_at[:16].replace('T', ' ')} UTC"
        + ", shipped with the package" * entry.shipped,
        ("未评分", "Not scored"): "\n".join(f"{name}: {reason}" for name, reason in entry.missing.items()),
    }
    items = "".join(
        f"<dt>{both(*term)}</dt><dd>{escape(str(text))}</dd>" for term, text in facts.items() if text
    )
    head = ["测试集 Set", "答对 Right", "正确率 Accuracy", "版本 Version"]
    rows = [
        f'<tr><th scope="row">{escape(name)}</th><td>{result.score.correct} / {result.score.total}</td>'
        f"<td>{result.score.percent:.1f}</td>"
        f"<td>{escape(result.set_hash[:8])}, scorer {result.scorer_version}</td></tr>"
        for name in dict.fromkeys([*STANDARD.names, *entry.results])
        if (result := entry.results.get(name))
    ]
    return f"<h2>{escape(entry.name)}</h2><dl>{items}</dl>" + table(
        (f"<th>{title}</th>" for title in head), rows, "Results"
    )


def published_table() -> str:
    head = [f"<th>{both('系统', 'System')}</th>", *(f"<th>{_set_heading(name)}</th>" for name in COLUMNS)]
    sources = list(dict.fromkeys(system.source for system in PUBLISHED))
    rows = []
    for system in PUBLISHED:
        figures = [*system.figures, *[None] * (len(COLUMNS) - len(system.figures))]
        mark = sources.index(system.source) + 1
        cells = "".join(f"<td>{percent(figure)}</td>" for figure in figures)
        rows.append(f'<tr><th scope="row">{system.name} <sup>{mark}</sup></th>{cells}</tr>')
    caveat = both(
        "引自论文，非本站测得，不参与排名。论文对 MathQA 的筛选以及三个小学数据集的中文译文与本站不同。",
        "Copied from the papers, not measured here, and not ranked. Their MathQA filtering and their Chinese "
        "AddSub, SingleOp and MultiArith differ from ours.",
    )
    notes = "".join(f"<li><sup>{number}</sup> {source}</li>" for number, source in enumerate(sources, 1))
    return (
        f"<h2>{both('已发表的结果', 'Published figures')}</h2><p class='lb-note'>{caveat}</p>"
        f"{table(head, rows, 'Published figures')}<ul class='lb-legend'>{notes}</ul>"
    )
