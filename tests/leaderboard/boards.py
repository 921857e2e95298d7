"""A board to test on, and things to submit to it."""

import json
import shutil
import time
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

from leaderboard import suites
from leaderboard.entry import SCORER_VERSION, Entry, Result, Score, now
from leaderboard.intake import submission
from leaderboard.queue import job, jobs, worker
from leaderboard.scoring import ranking
from leaderboard.settings import Settings
from leaderboard.storage import own_sets, store
from leaderboard.storage.database import connect
from solver.corpora import frozen_hash, load_test_set

EN, ZH = "everyday-en", "everyday-zh"
PATIENCE_SECONDS = 300


@dataclass
class Board:
    path: Path

    def submit(self, name="Entry", tell=lambda message: None, **declared):
        if "predictions" not in declared:
            declared.setdefault("sets", [EN])
        return submission.submit(self.path, submission.Submission(name, **declared), tell)

    def submit_rows(self, name, rows, **declared):
        return self.submit(name, predictions=write_rows(self.path.parent / "rows.jsonl", rows), **declared)

    def work(self, **limits):
        """Empties the queue, and gives the number of jobs run."""
        count = 0
        while worker.work_once(self.path, Settings(**limits)):
            count += 1
        return count

    def scored(self, name, rows, **declared):
        self.submit_rows(name, rows, **declared)
        self.work()
        return self[name]

    def add(self, *entries):
        with connect(self.path) as db:
            for entry in entries:
                store.save(db, entry, {name: {} for name in entry.results})

    def __getitem__(self, name):
        with connect(self.path) as db:
            return store.find(db, name)

    def entries(self):
        with connect(self.path) as db:
            return store.entries(db)

    def waiting(self):
        with connect(self.path) as db:
            return [entry.name for entry in jobs.waiting(db)]

    def predictions(self, name):
        with connect(self.path) as db:
            return store.predictions(db, store.find(db, name).id)

    def standings(self, suite="everyday", **view):
        with connect(self.path) as db:
            return ranking.standings(store.visible(db), ranking.View(suite, **view), own_sets.catalogue(db))

    def names(self):
        return [row.entry.name for row in self.standings()]


def run_job_here(self, folder, polite):
    job.serve(folder)
    return True


def answers(*sets, right=None):
    """Rows for every problem. In each set the first `right` have the gold answer; by default, all."""
    return [
        {"id": problem.id, "answer": str(problem.answer + 1000 * (right is not None and place >= right))}
        for name in sets or (ZH, EN)
        for place, problem in enumerate(load_test_set(name).problems)
    ]


def rows_of(seed):
    """Two rows, which no other seed gives: the board takes no predictions twice."""
    first, second = answers(EN)[:2]
    return [first, second | {"answer": zlib.crc32(str(seed).encode())}]


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def made_up(name, percent, suite="paper", **fields):
    """A finished entry with 100 problems a set. `percent` is one figure for all, or a figure by set."""
    figures = percent if isinstance(percent, dict) else dict.fromkeys(suites.SUITES[suite], percent)
    results = {
        each: Result(frozen_hash(each), "", SCORER_VERSION, score(figure), score(figure // 2))
        for each, figure in figures.items()
    }
    fields = {"kind": "solver", "status": "done", "scored_at": now()} | fields
    return Entry(name, sets=list(figures), results=results, **fields)


def score(correct, total=100):
    percent = 100 * correct / total
    return Score(correct, total, max(percent - 5, 0), min(percent + 5, 100))


def changed_copy(checkpoint, target, file="config.json", **settings):
    shutil.copytree(checkpoint, target)
    path = target / file
    path.write_text(json.dumps((json.loads(path.read_text()) if path.exists() else {}) | settings))
    return target


def zipped(checkpoint, target, inside="", extra=()):
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in checkpoint.iterdir():
            archive.write(path, inside + path.name)
        for name, content in extra:
            archive.writestr(name, content)
    return target


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)
    return found
