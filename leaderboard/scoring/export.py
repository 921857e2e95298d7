"""The board as JSON and as a table."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from leaderboard.entry import Result, Score
from leaderboard.scoring.ranking import MEANS, Standing, View

_DETAILS = (
    *("id", "label", "kind", "track", "training_data", "submitter", "description"),
    *("parameters", "size_bytes", "problems_per_second", "hardware"),
    *("hub_id", "hub_commit", "content_hash", "prompt", "max_new_tokens", "submitted_at", "scored_at"),
    *("chat_template", "shots", "limit", "exact_paths"),
)
_STATE = ("seen_sets", "missing", "status", "error", "hidden", "shipped")


def _summary(row: Standing) -> dict[str, Any]:
    return {
        "rank": row.rank,
        "name": row.entry.name,
        **{name: None if (mean := getattr(row, name)) is None else round(mean, 3) for name in MEANS},
        "unranked": row.unranked,
        "self_reported": row.entry.self_reported,
    }


def _details(row: Standing) -> dict[str, Any]:
    return {name: getattr(row.entry, name) for name in _DETAILS}


def as_json(rows: Sequence[Standing], view: View) -> list[dict[str, Any]]:
    """Ranks and means are those of the view; `scores` has every set, on the problems that the view counts."""
    return [
        _summary(row)
        | _details(row)
        | {name: getattr(row.entry, name) for name in _STATE}
        | {"suite": view.suite, "unseen_only": view.unseen_only}
        | {
            "scores": {
                name: _result(result, score)
                for name, result in row.entry.results.items()
                if (score := result.unseen if view.unseen_only else result.score)
            }
        }
        for row in rows
    ]


def _result(result: Result, shown: Score) -> dict[str, Any]:
    others = {name: value for name, value in asdict(result).items() if name not in ("text_hash", "score")}
    return asdict(shown) | {"accuracy": round(shown.percent, 3)} | others


def as_table(rows: Sequence[Standing], names: Sequence[str]) -> tuple[list[str], list[list[Any]]]:
    """`names` are the suite's sets."""
    header = ["rank", "name", *MEANS, "unranked", "self_reported"]
    header += [name + part for name in names for part in ("", " low", " high")] + list(_DETAILS)
    return header, [
        [
            *_summary(row).values(),
            *(cell for name in names for cell in _cells(row.scores.get(name))),
            *_details(row).values(),
        ]
        for row in rows
    ]


def _cells(score: Score | None) -> tuple[float | None, ...]:
    return (round(score.percent, 3), score.low, score.high) if score else (None, None, None)


def percent(value: float | None) -> str:
    return "–" if value is None else f"{value:.1f}"


def short_count(count: float | None) -> str:
    """77M for 76,961,152."""
    if not count:
        return "–"
    for size, unit in (1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "K"):
        if count >= size * 0.9995:  # 999,700 rounds up to 1M
            return f"{count / size:.3g}{unit}"
    return f"{count:.3g}"
