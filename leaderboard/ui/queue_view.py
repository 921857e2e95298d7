"""The queue, the jobs that ended last, a receipt and a visitor's own entries, as HTML."""

from collections.abc import Sequence
from html import escape

from leaderboard.entry import Entry, now
from leaderboard.scoring.ranking import suite_means
from leaderboard.suites import STANDARD, Catalogue
from leaderboard.ui.parts import both, told
from solver.errors import Message
from solver.ui.markup import Tone, notice


def queue_html(waiting: Sequence[Entry], ended: Sequence[Entry], catalogue: Catalogue = STANDARD) -> str:
    items = [_item(entry, _waiting_state(entry, place)) for place, entry in enumerate(waiting, 1)]
    items += [_item(entry, f"<p>{_ending(entry, catalogue)}</p>{_not_scored(entry)}") for entry in ended]
    empty = f'<p class="lb-note">{both("没有等待中的提交。", "Nothing is waiting.")}</p>' * (not waiting)
    return f'<h2>{both("队列", "Queue")}</h2>{empty}<ul class="lb-queue">{"".join(items)}</ul>'


def receipt_html(entry: Entry | None, said: Sequence[Message], catalogue: Catalogue) -> str:
    """It follows the entry: green only once the entry is on the board."""
    if entry is None or entry.hidden:
        return notice("info", both("此条目已撤回或被移除。", "The entry was withdrawn or removed."))
    tone: Tone = "info" if entry.waiting else "error" if entry.status == "failed" else "good"
    state = both("已加入队列。", "is in the queue.") if entry.waiting else _ending(entry, catalogue)
    notes = (told("info" if note.code in _REMARKS else "warning", note) for note in [*said, *entry.notes])
    return notice(tone, f"<b>{escape(entry.name)}</b> {state}") + "".join(notes)


_REMARKS = ("scored-column", "corrected", "shots")


def own_html(entries: Sequence[Entry]) -> str:
    items = "".join(
        f'<li><b>{escape(entry.name)}</b><button type="button" data-id="{entry.id}">'
        f"{both('撤回', 'Withdraw')}</button></li>"
        for entry in reversed(entries)
    )
    return f'<h2>{both("我的条目", "Your entries")}</h2><ul class="lb-queue lb-own">{items}</ul>' * bool(
        items
    )


def _item(entry: Entry, state: str) -> str:
    by = f" <small>{escape(entry.submitter)}</small>" * bool(entry.submitter)
    return f'<li class="lb-{entry.status}"><b>{escape(entry.name)}</b>{by}{state}</li>'


def _waiting_state(entry: Entry, place: int) -> str:
    if entry.status == "queued" and entry.retry_at > now():
        time = f"{entry.retry_at[11:19]} UTC"
        return f"<p>{both(f'Hub 繁忙，将于 {time} 重试', f'The Hub is busy: trying again at {time}')}</p>"
    if entry.status == "queued":
        return f"<p>{both(f'排在第 {place} 位', f'Place {place} in the queue')}</p>"
    if not entry.progress:
        return f"<p>{both('正在加载…', 'Loading…')}</p>"
    bar = f'<progress aria-label="Progress" value="{entry.progress:.2f}"></progress>'
    return f"<p>{both('正在评分', 'Scoring')} {entry.progress:.0%}</p>{bar}"


def _ending(entry: Entry, catalogue: Catalogue) -> str:
    if entry.status == "failed":
        return both(f"失败：{entry.error_zh}", f"Failed: {entry.error}")
    means = {
        name if name in catalogue.own else name.capitalize(): mean
        for name, mean in suite_means(entry, catalogue).items()
    } or {name: result.score.percent for name, result in entry.results.items()}
    figures = escape(", ".join(f"{name} {mean:.1f}" for name, mean in means.items()))
    state = (
        ("试跑完成，不参与排名。", "A trial, not ranked.") if entry.limit else ("已上榜。", "On the board.")
    )
    return f"{both(*state)} {figures}"


def _not_scored(entry: Entry) -> str:
    if entry.status == "failed" or not entry.missing:
        return ""
    names, reason = ", ".join(entry.missing), next(iter(entry.missing.values()))
    return f"<p>{both('有测试集未评分。', f'Not scored: {names}. {reason}')}</p>"
