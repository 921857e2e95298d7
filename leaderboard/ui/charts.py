"""Two scatter charts as inline SVG, which costs the page no charting library."""

import math
from collections.abc import Callable, Sequence
from html import escape
from typing import NamedTuple

from leaderboard.scoring.export import short_count
from leaderboard.scoring.ranking import Standing
from leaderboard.ui.parts import both

WIDTH, HEIGHT = 440, 320
LEFT, RIGHT, TOP, BOTTOM = 46, 420, 14, 276
MAX_LABELS = 8
LABEL_LENGTH = 24
CHARACTER_WIDTH, LINE_HEIGHT = 6.5, 13


class _Axis(NamedTuple):
    title: str
    ticks: Sequence[float]
    show: Callable[[float], str] = "{:g}".format

    def share(self, value: float) -> float:
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


_Point = tuple[Standing, float, float]
_PERCENT = range(0, 101, 20)


def charts(rows: Sequence[Standing]) -> str:
    by_language = [(row, row.en, row.zh) for row in rows if row.en is not None and row.zh is not None]
    by_size = [
        (row, math.log10(row.entry.parameters), row.mean)
        for row in rows
        if row.entry.parameters and row.mean is not None
    ]
    figures = []
    if by_language:
        drawing = _scatter(
            by_language,
            _Axis("英文 English (%)", _PERCENT),
            _Axis("中文 Chinese (%)", _PERCENT),
            diagonal=True,
        )
        figures.append((both("中文与英文正确率", "Chinese against English"), drawing))
    if by_size:
        powers = [power for _, power, _ in by_size]
        ticks = range(math.floor(min(powers)), math.floor(max(powers)) + 2)
        sizes = _Axis("参数量 Parameters", ticks, lambda power: short_count(10**power))
        figures.append(
            (
                both("正确率与模型大小", "Accuracy against size"),
                _scatter(by_size, sizes, _Axis("平均 Mean (%)", _PERCENT)),
            )
        )
    if not figures:
        return ""
    key = both("空心点为自报结果或未排名的条目。", "Hollow points are self-reported or unranked.")
    drawn = "".join(f"<figure><h2>{title}</h2>{drawing}</figure>" for title, drawing in figures)
    return f'<div class="lb-charts">{drawn}</div><p class="lb-note">{key}</p>'


def _scatter(points: Sequence[_Point], across: _Axis, up: _Axis, diagonal: bool = False) -> str:
    def x(value: float) -> int:
        return round(LEFT + across.share(value) * (RIGHT - LEFT))

    def y(value: float) -> int:
        return round(BOTTOM - up.share(value) * (BOTTOM - TOP))

    grid = "".join(f"M{x(tick)} {TOP}V{BOTTOM}" for tick in across.ticks) + "".join(
        f"M{LEFT} {y(tick)}H{RIGHT}" for tick in up.ticks
    )
    parts = [
        f'<path class="lb-grid" d="{grid}"/>',
        f'<path class="lb-equal" d="M{LEFT} {BOTTOM}L{RIGHT} {TOP}"/>' * diagonal,
    ]
    parts += [f'<text x="{x(tick)}" y="{BOTTOM + 17}">{across.show(tick)}</text>' for tick in across.ticks]
    parts += [f'<text x="{LEFT - 15}" y="{y(tick) + 4}">{up.show(tick)}</text>' for tick in up.ticks]
    parts.append(f'<text x="{(LEFT + RIGHT) // 2}" y="{HEIGHT - 6}">{across.title}</text>')
    parts.append(f'<text transform="translate(12 {(TOP + BOTTOM) // 2}) rotate(-90)">{up.title}</text>')
    for row, a, b in reversed(points):  # the leaders are drawn last, on top
        solid = ' class="lb-solid"' * bool(row.rank and not row.entry.self_reported)
        tooltip = f"{escape(row.entry.name)}: {across.show(round(a, 4 if not diagonal else 1))}, {b:.1f}"
        parts.append(f'<circle cx="{x(a)}" cy="{y(b)}" r="4.5"{solid}><title>{tooltip}</title></circle>')
    parts += _labels([(row.entry.name, x(a), y(b)) for row, a, b in points[:MAX_LABELS]])
    opening = f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{up.title}, {across.title}">'
    return opening + "".join(parts) + "</svg>"


def _labels(points: list[tuple[str, int, int]]) -> list[str]:
    """A name goes on whichever side of its point is free, or is left to the tooltip."""
    taken: list[tuple[float, float, int]] = [(x - 4, x + 4, y) for _, x, y in points]
    labels = []
    for name, x, y in points:
        text = name if len(name) <= LABEL_LENGTH else name[: LABEL_LENGTH - 1] + "…"
        width = CHARACTER_WIDTH * sum(1 if char.isascii() else 2 for char in text)
        for start, anchor, edge in ((x + 8, "start", x + 8), (x - 8 - width, "end", x - 8)):
            clashes = any(
                start < right and left < start + width and abs(y - level) < LINE_HEIGHT
                for left, right, level in taken
            )
            if LEFT <= start <= WIDTH - width and not clashes:
                taken.append((start, start + width, y))
                labels.append(
                    f'<text class="lb-label" x="{edge}" y="{y + 4}" '
                    f'style="text-anchor:{anchor}">{escape(text)}</text>'
                )
                break
    return labels
