"""A run's output folder: the checkpoint at its top, and under run/ all that `--resume` needs."""

import contextlib
import json
import os
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from solver.checkpoint.folder import CARD_FILE, CONFIG_FILE, TOKENIZER_FILE, WEIGHTS_FILE
from solver.paths import replacing, write_atomically
from train.recipe import RecipeError

FORMAT_VERSION = 1
CHECKPOINT_FILES = (WEIGHTS_FILE, TOKENIZER_FILE, CONFIG_FILE, CARD_FILE)
ENCODER_FILES = ("tokenizer_config.json", *CHECKPOINT_FILES)  # what the MLM stage leaves
COMPLETE = "complete"  # marks a resume point whose every file was written
LAST = "last"  # in that mark: no step follows
_MAY_CHANGE = ("description", "save_minutes")


def process_count() -> int:
    return int(os.environ.get("WORLD_SIZE", "1"))


def is_main_process() -> bool:
    """Known from the launcher's environment, before torch is imported."""
    return all(os.environ.get(name, "0") == "0" for name in ("RANK", "PMI_RANK", "OMPI_COMM_WORLD_RANK"))


def note(text: str) -> None:
    if is_main_process():
        print(text, file=sys.stderr)


class Oversight(NamedTuple):
    """When a run must stop, by `time.monotonic`, and what follows each resume point while it goes on."""

    deadline: float | None = None
    after_save: Callable[[], None] = lambda: None


class RunFolder:
    def __init__(self, out: Path) -> None:
        self.out, self.state = out, out / "run"
        self.curves = self.state / "curves"
        self._record, self._lock = self.state / "run.json", self.state / "lock"
        self.recent = self.state / "recent"  # the weights of the last evaluations, for `average_last`
        self._aside = self.state / "best"

    def stage(self, number: int) -> "RunFolder":
        return RunFolder(self.out / f"stage-{number}")

    def record(self) -> dict[str, Any]:
        """The run's `settings`, the `changes` that gave them and whether it is `finished`; empty if none."""
        if not self._record.is_file():
            return {}
        try:
            record = json.loads(self._record.read_bytes())
            if record["format_version"] > FORMAT_VERSION:
                raise RecipeError(f"{self._record} was written by a newer release. Upgrade mwp-solver.")
            return {name: record[name] for name in ("format_version", "settings", "changes", "finished")}
        except (ValueError, LookupError, TypeError) as error:
            raise RecipeError(f"{self._record} is damaged. Start again in another folder.") from error

    @contextlib.contextmanager
    def claimed(self, settings: dict[str, Any], changes: Sequence[str], resume: bool) -> Iterator[None]:
        """Keeps other runs out. A start that fails before it has saved anything leaves nothing behind."""
        if not is_main_process():
            yield
            return
        if not self.record():
            self._require_unused(resume)
        existed = self.out.exists()
        with contextlib.ExitStack() as held:
            try:
                self.state.mkdir(parents=True, exist_ok=True)
                held.enter_context(FileLock(self._lock, timeout=0))
            except Timeout:
                raise RecipeError(f"Another run is using {self.out} right now.") from None
            except OSError as error:
                raise RecipeError(f"Cannot write to the folder {self.out}: {error.strerror}.") from error
            if resume:
                self._require_same(settings)
            elif self._has_progress():
                raise RecipeError(
                    f"{self.out} already holds a run. Add --resume to go on with it, or name another folder."
                )
            else:
                self._write({"settings": settings, "changes": list(changes), "finished": False})
            try:
                yield
            except Exception:
                if not resume and not self._has_progress():
                    shutil.rmtree(self.state, ignore_errors=True)
                    if not existed:
                        with contextlib.suppress(OSError):
                            self.out.rmdir()
                raise

    def _require_unused(self, resume: bool) -> None:
        if resume:
            raise RecipeError(f"{self.out} holds no run to resume. Leave out --resume to start one.")
        if self.out.is_file():
            raise RecipeError(f"{self.out} is a file. Name a new or empty folder.")
        present = {*self.out.glob("[!.]*"), *self.state.glob("*")}
        if present - {self.state, self._lock}:
            raise RecipeError(f"The folder {self.out} is not empty. Name a new or empty one.")

    def _require_same(self, settings: dict[str, Any]) -> None:
        before = self.record()["settings"]
        for name, value in sorted(settings.items(), key=lambda setting: setting[0] != "name"):
            if name not in _MAY_CHANGE and before.get(name, value) != value:
                raise RecipeError(
                    f"The run in {self.out} has {name} = {before[name]!r}, not {value!r}. Resume it as it "
                    f"was, or train onward in another folder with --set start_from={self.out}."
                )

    def _has_progress(self) -> bool:
        stages = map(RunFolder, self.out.glob("stage-*"))
        return bool(self.resume_point()) or self.has_model() or any(s._has_progress() for s in stages)

    def has_model(self) -> bool:
        return (self.out / CONFIG_FILE).is_file()

    def _write(self, record: dict[str, Any]) -> None:
        text = json.dumps({"format_version": FORMAT_VERSION} | record, indent=1)
        write_atomically(self._record, text.encode())

    def finish(self) -> None:
        self._write(self.record() | {"finished": True})
        self._remove_points()
        shutil.rmtree(self.recent, ignore_errors=True)

    def resume_point(self) -> Path | None:
        points = [mark.parent for mark in self.state.glob(f"checkpoint-*/{COMPLETE}")]
        return max(points, key=lambda point: int(point.name.partition("-")[2]), default=None)

    def reached_end(self) -> bool:
        point = self.resume_point()
        return point is not None and (point / COMPLETE).read_text() == LAST

    def complete_point(self, step: int, last: bool) -> None:
        """Only once the new resume point is whole may the others go."""
        point = self.state / f"checkpoint-{step}"
        write_atomically(point / COMPLETE, LAST.encode() if last else b"")
        self._remove_points(keep=point)

    def _remove_points(self, keep: Path | None = None) -> None:
        for point in set(self.state.glob("checkpoint-*")) - {keep}:
            (point / COMPLETE).unlink(missing_ok=True)
            shutil.rmtree(point, ignore_errors=True)

    def set_best_aside(self) -> None:
        """Before a paused run puts a better model on top, so that the pause leaves no trace in the end."""
        if not self._aside.exists():
            partial = self._aside.with_suffix(".partial")
            partial.mkdir(exist_ok=True)
            for name in ENCODER_FILES:
                if (self.out / name).is_file():
                    shutil.copy(self.out / name, partial / name)
            partial.rename(self._aside)

    def put_best_back(self) -> None:
        if self._aside.exists():
            self.move_to_top(self._aside)

    def copy_to_top(self, folder: Path) -> None:
        for name in ENCODER_FILES:
            if (folder / name).is_file():
                with replacing(self.out / name) as partial:
                    shutil.copyfile(folder / name, partial)
            else:
                (self.out / name).unlink(missing_ok=True)

    def move_to_top(self, folder: Path) -> None:
        for name in ENCODER_FILES:
            if (folder / name).is_file():
                (folder / name).replace(self.out / name)
        shutil.rmtree(folder)
