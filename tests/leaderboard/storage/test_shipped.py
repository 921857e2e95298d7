"""The records that ship in the package."""

import pytest

from leaderboard.entry import SCORER_VERSION
from leaderboard.intake import checks
from leaderboard.scoring import ranking, renewal
from leaderboard.scoring.rule import is_answer
from leaderboard.storage import records, store
from leaderboard.storage.database import connect
from leaderboard.storage.records import SHIPPED
from solver import Solver
from solver.checkpoint.folder import BUNDLED
from solver.corpora import EVERYDAY_SUITE, PAPER_SUITE, load_test_set


@pytest.fixture(scope="module")
def bundled_record():
    return records.decode((SHIPPED / "bundled.json.gz").read_bytes(), "bundled")


def test_a_new_board_ranks_every_shipped_record_without_the_data(no_public_data, monkeypatch, tmp_path):
    monkeypatch.setattr(records, "SHIPPED", SHIPPED)
    with connect(tmp_path / "new.db") as db:
        records.seed(db)
        rows = ranking.standings(store.visible(db), ranking.View("paper", False, None))
    assert len(rows) == len(list(SHIPPED.glob("*.json.gz"))) >= 3
    assert all(row.rank and row.entry.label and row.entry.description for row in rows)


def test_the_shipped_records_are_as_todays_scorer_marks_them(public_data, monkeypatch, board):
    monkeypatch.setattr(records, "SHIPPED", SHIPPED)
    with connect(board.path) as db:
        records.seed(db)
        current = store.entries(
            db, "id not in (select entry_id from results where scorer_version < ?)", [SCORER_VERSION]
        )
        db.execute("update results set scorer_version = 1")
        assert renewal.renew(db) == len(list(SHIPPED.glob("*.json.gz")))
        assert current and [store.get(db, entry.id) for entry in current] == current


def test_the_bundled_record_is_of_the_bundled_files(bundled_record):
    names = ["config.json", "model.safetensors", "tokenizer.json"]
    assert bundled_record.entry.content_hash == checks.content_hash(BUNDLED, names, {})


@pytest.mark.parametrize("name", [*EVERYDAY_SUITE, *PAPER_SUITE])
def test_the_bundled_model_answers_as_its_record_says(bundled_record, name, request):
    if name not in EVERYDAY_SUITE:
        request.getfixturevalue("public_data")
    problems = load_test_set(name).problems[:100]
    recorded = [bundled_record.predictions[name][problem.id].right for problem in problems]
    solutions = Solver.from_pretrained().solve_batch(problem.text for problem in problems)
    now = [
        not isinstance(found, Exception) and is_answer(found.answer, problem.answer, problem.text, name)
        for found, problem in zip(solutions, problems, strict=True)
    ]
    # Another CPU may round a near tie the other way.
    assert sum(a != b for a, b in zip(now, recorded, strict=True)) <= 1
