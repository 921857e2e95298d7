"""Whether a submission may join the queue, given what the board already holds."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from sqlite_utils import Database

from leaderboard.entry import Entry
from leaderboard.errors import RefusedSubmission
from leaderboard.queue import jobs
from leaderboard.settings import Settings
from leaderboard.storage import store
from leaderboard.suites import Catalogue

ANONYMOUS = "anonymous"
_SYSTEM = ("content_hash", "prompt", "max_new_tokens", "chat_template", "shots", "limit")


class Admitted(NamedTuple):
    entry: Entry  # the new one, or its submitter's earlier one
    needs_job: bool = True
    corrected: tuple[str, ...] = ()  # the earlier entry's fields that have changed


@dataclass(frozen=True)
class Admission:
    db: Database
    catalogue: Catalogue
    settings: Settings
    by_operator: bool

    def check_early(self, entry: Entry) -> None:
        """Before any download or unpacking. A correction is within every limit, and is not yet known."""
        same_name = store.entries(self.db, "name = ? collate nocase", [entry.name])
        if not any(_same_hands(other, entry) for other in same_name):
            self._check_limits(entry)

    def admit(self, entry: Entry, declared: Collection[str]) -> Admitted:
        """`declared` names the fields that the submitter filled in. Call it within a transaction."""
        others = [
            other
            for other in store.entries(
                self.db, "name = ? collate nocase or content_hash = ?", [entry.name, entry.content_hash]
            )
            # The operator may repeat a shipped run, to check it or to replace it.
            if (other.results or other.waiting) and not (self.by_operator and (other.shipped or other.hidden))
        ]
        admitted = Admitted(entry)
        if namesake := next((each for each in others if each.name.casefold() == entry.name.casefold()), None):
            others.remove(namesake)
            if namesake.limit and _same_hands(namesake, entry) and not _same_system(namesake, entry):
                store.erase(self.db, namesake.id)  # a trial gives way to the next run under its name
            else:
                admitted = self._continued(namesake, entry, declared)
        if admitted.needs_job:
            if repeated := next((other for other in others if self._repeats(other, admitted.entry)), None):
                raise _duplicate(repeated)
            self._check_limits(admitted.entry)
        return admitted

    def _check_limits(self, entry: Entry) -> None:
        if len(jobs.waiting(self.db)) >= (most := self.settings.max_queue):
            raise RefusedSubmission(
                "queue-full",
                f"The queue is full ({most:g} submissions). Try again later.",
                f"队列已满（{most:g} 个提交），请稍后再试。",
            )
        # Visitors without a name are told apart by their browsers. A failure costs nothing.
        recent = (
            "submitter = :submitter collate nocase and (submitter != :anonymous or owner = :owner) "
            "and id != :id and submitted_at > :since and not shipped "
            "and (status != 'failed' or scored_at != '')"
        )
        since = (datetime.now(UTC) - timedelta(days=1)).isoformat()
        values = {"submitter": entry.submitter, "owner": entry.owner, "id": entry.id}
        count = self.db.table("entries").count_where(
            recent, values | {"anonymous": ANONYMOUS, "since": since}
        )
        if not self.by_operator and count >= (most := self.settings.max_daily_submissions):
            raise RefusedSubmission(
                "daily-limit",
                f"{entry.submitter} has reached the limit of {most:g} submissions in 24 hours.",
                f"{entry.submitter} 已达到 24 小时内 {most:g} 次提交的上限。",
            )

    def _repeats(self, earlier: Entry, entry: Entry) -> bool:
        """It adds nothing, or the two would share a ranking. Someone's partial run keeps no full one out."""
        taken = earlier.sets if earlier.waiting else self.catalogue.current_results(earlier)
        shared = set(entry.sets).intersection(taken)
        return _same_system(earlier, entry) and (
            not self._new_sets(earlier, entry) or any(map(shared.issuperset, self.catalogue.suites.values()))
        )

    def _continued(self, earlier: Entry, entry: Entry, declared: Collection[str]) -> Admitted:
        _check_continues(earlier, entry)
        changes: dict[str, Any] = {
            name: getattr(entry, name) for name in declared if getattr(entry, name) != getattr(earlier, name)
        }
        if changes.get("track") == "papers" and (earlier.exact_paths or earlier.status == "running"):
            raise RefusedSubmission(
                "not-applied",
                f"Nothing was changed: the papers track is scored on the model alone, and {earlier.name!r} "
                "was not. Withdraw it and submit it again.",
                "未作任何更改：论文赛道只对模型本身评分，此条目不是这样评分的。请撤回后重新提交。",
            )
        # A set that could not be had last time is worth another try, under the same name.
        if not self._new_sets(earlier, entry) and (
            earlier.waiting or not earlier.missing.keys() & entry.sets
        ):
            if not changes and not earlier.waiting:
                raise _duplicate(earlier)
            corrected = replace(earlier, **changes, revision=earlier.revision + bool(changes))
            return Admitted(corrected, False, tuple(changes))
        if earlier.waiting:
            raise RefusedSubmission(
                "still-waiting",
                f"Nothing was changed: {earlier.name!r} is still being scored. Add more sets afterwards.",
                f"未作任何更改：{earlier.name!r} 仍在评分，请在完成后再添加测试集。",
            )
        extended = replace(
            replace(earlier, **changes),
            sets=self.catalogue.in_order([*earlier.results, *earlier.missing, *entry.sets]),
            kept_sets=list(self.catalogue.current_results(earlier)),
            seen_sets=self.catalogue.in_order(earlier.seen_sets + entry.seen_sets),
            **{
                name: getattr(entry, name)
                for name in ("hub_id", "hub_commit", "run_model", "unread", "notes")
            },
        )
        return Admitted(extended, True, tuple(changes))

    def _new_sets(self, earlier: Entry, entry: Entry) -> set[str]:
        tried = (
            earlier.sets if earlier.waiting else [*self.catalogue.current_results(earlier), *earlier.missing]
        )
        return set(entry.sets).difference(tried)


def _check_continues(earlier: Entry, entry: Entry) -> None:
    en, zh = f"The name {entry.name!r} is taken: choose another", f"名称 {entry.name!r} 已被占用，请换一个"
    if not _same_hands(earlier, entry):
        raise RefusedSubmission("name-taken", f"{en}.", f"{zh}。")
    if not _same_system(earlier, entry):
        raise RefusedSubmission(
            "name-taken",
            f"{en}, or withdraw your earlier entry first. Nothing was changed.",
            f"{zh}，或先撤回你之前的条目。未作任何更改。",
        )


def _same_hands(earlier: Entry, entry: Entry) -> bool:
    other_browser = earlier.owner and entry.owner and earlier.owner != entry.owner
    return earlier.submitter == entry.submitter and not (other_browser or earlier.hidden or earlier.shipped)


def _same_system(first: Entry, second: Entry) -> bool:
    return all(getattr(first, name) == getattr(second, name) for name in _SYSTEM)


def _duplicate(earlier: Entry) -> RefusedSubmission:
    en, zh = (
        ("These predictions were", "这些预测")
        if earlier.self_reported
        else ("This checkpoint was", "此检查点")
    )
    day = earlier.submitted_at[:10]
    return RefusedSubmission(
        "duplicate",
        f"{en} already submitted as {earlier.name!r}, on {day}. Nothing was changed.",
        f"{zh}已于 {day} 以 {earlier.name!r} 的名称提交过。未作任何更改。",
    )
