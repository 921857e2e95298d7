"""The queue, and the jobs that ended last, as HTML."""

from collections.abc import Sequence
from html import escape

from leaderboard.entry import Entry
from leaderboard.scoring.ranking import View, standings
from leaderboard.suites import SUITES
from leaderboard.ui.parts import both


def queue_html(waiting: Sequence[Entry], ended: Sequence[Entry]) -> str:
    items = [_item(entry, _waiting_state(entry, place)) for place, entry in enumerate(waiting, 1)]
    items += [_item(entry, _ended_state(entry)) for entry in ended]
    empty = f'<p class="lb-note">{both("没有等待中的提交。", "Nothing is waiting.")}</p>' * (not waiting)
    return f'<h2>{both("队列", "Queue")}</h2>{empty}<ul class="lb-queue">{"".join(items)}</ul>'


def _item(entry: Entry, state: str) -> str:
    by = f" <small>{escape(entry.submitter)}</small>" * bool(entry.submitter)
    return f'<li class="lb-{entry.status}"><b>{escape(entry.name)}</b>{by}{state}</li>'


def _waiting_state(entry: Entry, place: int) -> str:
    if entry.status == "queued":
        return f"<p>{both(f'排在第 {place} 位', f'Place {place} in the queue')}</p>"
    if not entry.progress:
        return f"<p>{both('正在加载…', 'Loading…')}</p>"
    bar = f'<progress aria-label="Progress" value="{entry.progress:.2f}"></progress>'
    return f"<p>{both('正在评分', 'Scoring')} {entry.progress:.0%}</p>{bar}"


def _ended_state(entry: Entry) -> str:
    if entry.status == "failed":
        return f"<p>{both('失败：', 'Failed:')} {escape(entry.error)}</p>"
    means = {suite: standings([entry], View(suite))[0].mean for suite in SUITES}
    figures = ", ".join(
        f"{suite.capitalize()} {mean:.1f}" for suite, mean in means.items() if mean is not None
    )
    state = f"<p>{both('已上榜。', 'On the board.')} {figures or 'No suite is complete.'}</p>"
    if entry.missing:
        reason = next(iter(entry.missing.values()))
        state += f"<p>Not scored: {escape(', '.join(entry.missing))}. {escape(reason)}</p>"
    return state
