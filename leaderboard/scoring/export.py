"""The board as JSON and as a table."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from leaderboard import suites
from leaderboard.entry import Result, Score
from leaderboard.scoring.ranking import Standing

_MEANS = ("mean", "zh", "en", "unseen", "agreement")
_DETAILS = (
    *("id", "label", "kind", "track", "training_data", "submitter", "description"),
    *("parameters", "size_bytes", "problems_per_second", "hardware"),
    *("hub_id", "hub_commit", "content_hash", "prompt", "max_new_tokens", "submitted_at", "scored_at"),
)
_STATE = ("seen_sets", "missing", "status", "error", "hidden", "shipped")


def _summary(row: Standing) -> dict[str, Any]:
    return {
        "rank": row.rank,
        "name": row.entry.name,
        **{name: None if (mean := getattr(row, name)) is None else round(mean, 3) for name in _MEANS},
        "unranked": row.unranked,
        "self_reported": row.entry.kind == "predictions",
    }


def _details(row: Standing) -> dict[str, Any]:
    return {name: getattr(row.entry, name) for name in _DETAILS}


def as_json(rows: Sequence[Standing]) -> list[dict[str, Any]]:
    """Ranks and means are those of the view; `scores` has every set that was scored."""
    return [
        _summary(row)
        | _details(row)
        | {name: getattr(row.entry, name) for name in _STATE}
        | {"scores": {name: _result(result) for name, result in row.entry.results.items()}}
        for row in rows
    ]


def _result(result: Result) -> dict[str, Any]:
    fields = asdict(result)
    del fields["text_hash"]
    return fields.pop("score") | {"accuracy": round(result.score.percent, 3)} | fields


def as_table(rows: Sequence[Standing], suite: str) -> tuple[list[str], list[list[Any]]]:
    names = suites.SUITES[suite]
    header = ["rank", "name", *_MEANS, "unranked", "self_reported"]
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
