"""What the Submit tab does with its form, and what the tabs make of a submitter's words."""

from dataclasses import replace
from html import escape

import pytest

from leaderboard.scoring.ranking import View, standings
from leaderboard.ui.board_table import board_table, details
from leaderboard.ui.charts import charts
from leaderboard.ui.queue_view import queue_html
from leaderboard.ui.submit_tab import submit_form
from tests.leaderboard.boards import answers, made_up, write_rows

MARKUP = '"><img src=x>'


@pytest.fixture
def form(tmp_path):
    rows = write_rows(tmp_path / "rows.jsonl", answers())
    return {"source": "predictions", "predictions": str(rows), "name": "Mine", "submitter": "typed"}


def test_on_a_space_the_submitter_is_the_login_and_nobody_else(board, form, monkeypatch):
    monkeypatch.setenv("SYSTEM", "spaces")
    monkeypatch.setenv("SPACE_ID", "tester/demo")
    assert "Sign in" in submit_form(board.path, form, None)
    assert "is in the queue" in submit_form(board.path, form, "visitor")
    assert [entry.submitter for entry in board.entries()] == ["visitor"]


def test_a_visitor_without_a_name_is_not_the_operator(board, form, monkeypatch):
    monkeypatch.setenv("MWP_MAX_DAILY_SUBMISSIONS", "1")
    submit_form(board.path, form | {"submitter": ""}, None)
    assert "anonymous has reached" in submit_form(board.path, form | {"submitter": " ", "name": "B"}, None)


def test_the_form_reads_no_folder_on_the_server(board, form, hub, tiny_checkpoint, monkeypatch):
    monkeypatch.chdir(tiny_checkpoint.parents[1])
    relative = f"{tiny_checkpoint.parent.name}/{tiny_checkpoint.name}"
    for path, reason in (tiny_checkpoint, "not a Hub id"), (relative, "missing or private"):
        asked = form | {"source": "hub_id", "hub_id": str(path), "suites": ["everyday"]}
        assert reason in submit_form(board.path, asked, None)
    assert board.entries() == []


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"predictions": None}, "Choose a file"),
        ({"source": "hub_id"}, "Hub id"),
        ({"source": "hub_id", "hub_id": "visitor/model", "suites": []}, "at least one suite"),
        ({"source": "hub_id", "hub_id": MARKUP, "suites": ["paper"]}, escape(MARKUP)),
        ({"name": None}, "needs a name"),
    ],
)
def test_an_incomplete_form_says_what_it_lacks(board, form, change, reason):
    assert reason in submit_form(board.path, form | change, None)


def test_every_text_of_an_entry_is_escaped_wherever_it_is_shown():
    texts = "submitter description label hub_id prompt hardware training_data error"
    entry = made_up(
        MARKUP, 50, parameters=10**6, problems_per_second=1, **dict.fromkeys(texts.split(), MARKUP)
    )
    entry.missing = {"mgsm-en": MARKUP}
    rows = standings([entry], View())
    queue = queue_html([replace(entry, status="queued")], [entry, replace(entry, status="failed")])
    for html in board_table(rows, "paper"), charts(rows), details(entry), queue:
        assert "<img" not in html and escape(MARKUP) in html
